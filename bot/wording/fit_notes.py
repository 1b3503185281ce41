"""What a reader must know before trusting a fit, in plain text, the gravest first."""

import math
from collections import Counter
from itertools import groupby

import numpy as np

from bot.wording import brief, count, exact, term_label
from bot.wording.ratios import place
from engine.dataset import Dataset
from engine.errors import listed
from engine.exact.contrast import Results
from engine.exact.diagnosis import Cut, LopsidedLevel, far_outliers, simple_causes
from engine.exact.penalties import asked_l2
from engine.exact.result import Fit
from engine.recipe import exclusion_command

MOST_RARE_ROWS = 10  # more are not to be thrown away


def fit_notes(data: Dataset, fit: Fit, most: int) -> list[str]:
    """Return the notes. A list inside one stops after `most` items, and says how many are left."""
    notes = []
    if not fit.converged:
        notes.append(
            "The fit did not converge, so these weights are not to be reported and have no "
            "p-values. Try fewer terms, or /fit l2:1."
        )
    if fit.separation != "none" and asked_l2(fit, len(data.classes)):
        notes.append(
            "The data show separation, so the L2 penalty alone keeps some weights finite. "
            "There are no standard errors or p-values."
        )
    elif fit.separation != "none":
        notes.append(f"{_separation(data, fit, most)} {_remedy(data, fit)}")
    elif fit.method == "l2":
        notes.append(
            "L2 shrinks the weights on purpose, so there are no standard errors or p-values."
        )
    reasons: dict[str, list[str]] = {}
    for name, why in fit.dropped:
        reasons.setdefault(why, []).append(brief(term_label(data, name)))
    for why, names in reasons.items():
        each = why if len(names) == 1 else why.replace("it", "each", 1)
        notes.append(f"Dropped {listed(names, most + 1)}: {each}.")
    influential = {row for caution in fit.cautions or () for row in caution.rows}
    outliers = [far for far in far_outliers(data) if far.row not in influential]
    command = exclusion_command(data.recipe, [far.row for far in outliers])
    for column, group in groupby(outliers, lambda far: far.column):
        found = list(group)
        rows = listed([str(far.row) for far in found])
        values = listed([exact(far.value) for far in found])
        lead = (
            f"Row {rows} is a far outlier" if len(found) == 1 else f"Rows {rows} are far outliers"
        )
        notes.append(
            f"{lead}: {data.table.short_name(column)} is {values}, and the median is "
            f"{exact(found[0].median)}. Check for a typo: on its wrong side, one far row can sway "
            f"a fit. To fit without: {command}"
        )
    return notes


def reading_notes(results: Results) -> list[str]:
    """Say why some lines of the table of weights are shorter than others."""
    notes = []
    if any(effect.partners or effect.form == "power" for effect in results.effects):
        notes.append(
            "Weights that share a column act together, so none is an odds ratio by itself."
        )
    fit = results.fit
    if fit.method == "firth" and fit.converged and len(fit.profiles) < len(results.weights):
        notes.append("Firth’s intervals are slow to find, so /export works out the missing ones.")
    return notes


def _separation(data: Dataset, fit: Fit, most: int) -> str:
    kind = "Complete" if fit.separation == "complete" else "Quasi-complete"
    causes = simple_causes(data, fit)
    said = [_level(data, c) if isinstance(c, LopsidedLevel) else _cut(data, c) for c in causes]
    if not said or (fit.separation == "complete" and not _splits_every_row(data, causes)):
        terms = listed([brief(term_label(data, name)) for name in fit.separating_terms], most + 1)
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
            settled[cause.column] += cause.rows if len(cause.present) == 1 else 0
        elif cause.edge != cause.other_edge and not data.is_softmax:
            return True
    return len(data.train.rows) in settled.values()


def _what_is_split(data: Dataset, fit: Fit, most: int) -> str:
    if fit.separation == "complete":
        return f"all {len(data.train.rows):,} rows"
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
    """Give the counts of the class that the level lacks, there and elsewhere."""
    where = f"with {place(data, ((cause.column, cause.value),))}"
    if data.is_softmax:
        if cause.rows == 1:
            return f"the only row {where} is {brief(data.classes[cause.present[0]])}"
        absent = [brief(name) for c, name in enumerate(data.classes) if c not in cause.present]
        return f"none of the {cause.rows:,} rows {where} is {listed(absent, 3, 'or')}"
    labels, events = data.train.labels, cause.counts[1]
    return (
        f"“{brief(data.classes[1])}” occurs in {events:,} of {count(cause.rows, 'row')} {where}, "
        f"against {int(labels.sum()) - events:,} of the other {len(labels) - cause.rows:,}"
    )


def _cut(data: Dataset, cause: Cut) -> str:
    own, other = ("more", "less") if cause.above else ("less", "more")
    # Three digits of the gap between the two are plenty.
    gap = abs(cause.edge - cause.other_edge) or abs(cause.edge) / 1e6 or 1.0
    decimals = 2 - math.floor(math.log10(gap))
    edge, other_edge = (exact(round(v, decimals)) for v in (cause.edge, cause.other_edge))
    rows = int(np.count_nonzero(data.train.labels == cause.outcome))
    return (
        f"{data.table.short_name(cause.column)} is {edge} or {own} in {rows:,} of {rows:,} "
        f"“{brief(data.classes[cause.outcome])}” rows, and {other_edge} or {other} in the other "
        f"{len(data.train.rows) - rows:,}"
    )


def _remedy(data: Dataset, fit: Fit) -> str:
    if fit.method == "firth":
        return (
            "No ordinary fit exists, as larger weights always fit better. "
            "Firth’s penalty sets their size, so report these counts too."
        )
    lost = "they have no odds ratios" if fit.standard_errors else "there are no intervals"
    return (
        "No ordinary fit exists, as some weights would grow without end. An L2 penalty holds "
        f"them, so {lost} or p-values. {_softmax_cure(data, fit)}"
    ).strip()


def _softmax_cure(data: Dataset, fit: Fit) -> str:
    levels = [cause for cause in simple_causes(data, fit) if isinstance(cause, LopsidedLevel)]
    if not (levels and fit.standard_errors):  # more than levels is at fault
        example = data.example_outcome
        return f"For intervals, model one class against the rest: /target positive:{example}"
    columns = listed(
        list(dict.fromkeys(data.table.short_name(level.column) for level in levels)), 3
    )
    if sum(level.rows for level in levels) > MOST_RARE_ROWS:
        return (
            f"To get them, merge levels of {columns} in your file, or leave it out with /features."
        )
    rare = np.any([data.table[level.column].values == level.value for level in levels], axis=0)
    command = exclusion_command(data.recipe, (np.flatnonzero(rare) + 1).tolist())
    return f"To get them, merge rare levels of {columns} in your file, or use {command}"
