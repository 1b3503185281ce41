"""What a reader must know before trusting a fit, in plain text, the gravest first."""

import math
from collections import Counter

from bot.wording import brief, exact
from engine.dataset import Dataset
from engine.errors import listed
from engine.exact.diagnosis import Cut, LopsidedLevel, far_outliers, simple_causes
from engine.exact.result import Fit


def fit_notes(data: Dataset, fit: Fit, most: int) -> list[str]:
    """Return the notes. A list inside one stops after `most` items, and says how many are left."""
    notes = []
    if not fit.converged:
        notes.append(
            "The fit did not converge, so these weights are not to be reported and have no "
            "p-values. Try fewer terms, or /fit l2:1."
        )
    if fit.separation != "none":
        notes.append(f"{_separation(data, fit, most)} {_remedy(fit)}")
    elif fit.method == "l2":
        notes.append(
            "L2 shrinks the weights on purpose, so there are no standard errors or p-values."
        )
    reasons: dict[str, list[str]] = {}
    for name, why in fit.dropped:
        reasons.setdefault(why, []).append(brief(name))
    for why, names in reasons.items():
        each = why if len(names) == 1 else why.replace("it", "each", 1)
        notes.append(f"Dropped {listed(names, most + 1)}: {each}.")
    notes += [
        f"Row {far.row} is a far outlier: {brief(far.column)} is {exact(far.value)}, and the "
        f"median is {exact(far.median)}. Check it: on its wrong side, one far row can sway a fit. "
        f"To leave it out: /dataset current exclude:{far.row}"
        for far in far_outliers(data)
    ]
    if references := [f"{brief(c)} = {brief(next(iter(v)))}" for c, v in data.levels.items()]:
        plural = "s" if len(references) > 1 else ""
        notes.append(f"Reference level{plural}: {listed(references, most + 1)}.")
    if any(len(f.parts) > 1 or f.parts[0].power > 1 for f in data.features):
        notes.append(
            "Terms that share a column move together, so do not read their odds ratios one by one."
        )
    return notes


def _separation(data: Dataset, fit: Fit, most: int) -> str:
    kind = "Complete" if fit.separation == "complete" else "Quasi-complete"
    causes = simple_causes(data, fit)
    said = [_level(data, c) if isinstance(c, LopsidedLevel) else _cut(data, c) for c in causes]
    if not said or (fit.separation == "complete" and not _splits_every_row(data, causes)):
        terms = listed([brief(name) for name in fit.separating_terms], most + 1)
        terms += " together split" if len(fit.separating_terms) > 1 else " splits"
        together = f"{terms} {_what_is_split(data, fit, most)} without error"
        said = [together] if data.is_softmax else [together, *said]
    if len(said) > most + 1:
        said[most:] = [f"and {len(said) - most} more such cases"]
    return f"{kind} separation: {'; '.join(said)}."


def _splits_every_row(data: Dataset, causes: list[LopsidedLevel | Cut]) -> bool:
    """Whether one column is enough to explain a complete separation."""
    settled: Counter[str] = Counter()
    for cause in causes:
        if isinstance(cause, LopsidedLevel):
            settled[cause.column] += cause.rows * (len(cause.present) == 1)
        elif cause.edge != cause.other_edge and not data.is_softmax:
            return True
    return len(data.train.rows) in settled.values()


def _what_is_split(data: Dataset, fit: Fit, most: int) -> str:
    if fit.separation == "complete":
        return "the classes"
    names, pairs = [brief(name) for name in data.classes], fit.separated_classes
    apart = [n for c, n in enumerate(names) if sum(c in pair for pair in pairs) == len(names) - 1]
    if apart:
        return f"{listed(apart, most + 1)} from the other classes"
    if pairs:
        return listed([f"{names[a]} from {names[b]}" for a, b in pairs], most + 1)
    if fit.separated_rows:
        return f"{fit.separated_rows:,} of the {len(data.train.rows):,} rows"
    return "some rows from a class that is not theirs"


def _level(data: Dataset, cause: LopsidedLevel) -> str:
    where = f"with {brief(cause.column)} = {brief(cause.level)}"
    if len(cause.present) == 1:
        outcome = brief(data.classes[cause.present[0]])
        if cause.rows == 1:
            return f"the only row {where} is {outcome}"
        return f"all {cause.rows:,} rows {where} are {outcome}"
    absent = [brief(name) for c, name in enumerate(data.classes) if c not in cause.present]
    return f"no row {where} is {listed(absent, 3, 'or')}"


def _cut(data: Dataset, cause: Cut) -> str:
    own, other = ("more", "less") if cause.above else ("less", "more")
    # Three digits of the gap between the two are plenty.
    gap = abs(cause.edge - cause.other_edge) or abs(cause.edge) / 1e6 or 1.0
    decimals = 2 - math.floor(math.log10(gap))
    edge, other_edge = (exact(round(v, decimals)) for v in (cause.edge, cause.other_edge))
    return (
        f"{brief(cause.column)} is {edge} or {own} in every "
        f"{brief(data.classes[cause.outcome])} row, and {other_edge} or {other} in all the others"
    )


def _remedy(fit: Fit) -> str:
    remedy = (
        "Firth’s penalty keeps them finite; trust their signs more than their sizes."
        if fit.method == "firth"
        else "The L2 penalty keeps them finite, and so there are no standard errors or p-values."
    )
    return f"Larger weights always fit better, so no finite maximum-likelihood fit exists. {remedy}"
