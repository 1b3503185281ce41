"""What a change of rows, terms or outcome did to the data, and what became of the weights."""

from collections.abc import Iterable

import numpy as np

from bot.wording import count, escape, exact, lines, named, shorten, term_label
from engine.carrying import shared_features
from engine.catalogue import CATALOGUE
from engine.conditions import Condition, write_conditions
from engine.dataset import Dataset
from engine.edits import usable_terms
from engine.errors import listed
from engine.long_names import shortened
from engine.recipe import write_spans
from engine.rows import chosen_rows
from engine.session import Session
from engine.terms import plain_terms

MOST_TERMS_NAMED, MOST_REMOVED_NAMED = 6, 3


def redraw_note(setting: str, value: float, before: Session, after: Session) -> str:
    data, is_seed = after.data, setting == "seed"
    if data.recipe == before.data.recipe:
        return f"The {setting} is already {exact(value)}, so nothing changed."
    if not (data.is_cloud or data.recipe.holdout):
        return (
            "The seed does not apply to these rows, which are fixed. "
            "It is kept for a holdout, mini-batches and the point clouds."
        )
    what = "New test rows."
    if data.is_cloud:
        what = "New points." if is_seed else "The points have moved."
    return f"{what} {_weights(before, after)}".strip()


def dataset_note(same_data: bool, before: Session, after: Session) -> str:
    old, data = before.data, after.data
    if same_data:
        if data.recipe == old.recipe:
            return f"Nothing changed. {_rows(old, data) or 'No row is excluded or held out.'}"
        return lines(
            _rows(old, data),
            _redrawn(old, data),
            outcome_note(after) if data.classes != old.classes else "",
            _weights(before, after),
            threshold_note(before, after),
        )
    terms, weights = "", _weights(before, after) if old.predicts_the_same(data) else ""
    is_kept = data.recipe.terms == old.recipe.terms and data.table.names == old.table.names
    if is_kept and data.recipe.terms != plain_terms(*CATALOGUE[data.recipe.source].columns):
        noun = "term is" if len(data.features) == 1 else "terms are"
        terms = f"The {noun} still {_terms(data, data.names[1:])}. "
    return lines(
        f"**{data.recipe.source}**: {CATALOGUE[data.recipe.source].about}.",
        _rows(old if data.recipe.source == old.recipe.source else data, data),
        (terms + weights).strip(),
        outcome_note(after) if _is_other_outcome(old, data) else "",
        threshold_note(before, after),
    )


def about_data(session: Session) -> str:
    """Say where the rows come from, and which are in use."""
    data, recipe = session.data, session.data.recipe
    source = escape(recipe.source)
    if recipe.upload is not None:
        return lines(source, _rows(data, data))
    entry = CATALOGUE[recipe.source]
    credit = f" ({entry.credit})" if entry.credit else ""
    return lines(f"{source}: {entry.about}{credit}.", _rows(data, data), outcome_note(session))


def _is_other_outcome(old: Dataset, new: Dataset) -> bool:
    return old.table.names == new.table.names and not old.predicts_the_same(new)


def _rows(old: Dataset, new: Dataset) -> str:
    """Say which rows are set aside, and which no longer are."""
    notes = []
    if new.recipe.where:
        where = _conditions(new, new.recipe.where)
        notes.append(f"Using {new.rows:,} of {new.table.rows:,} rows, with {where}.")
    elif old.recipe.where:
        notes.append(f"Rows are no longer chosen by value: {new.rows:,} are in use.")
    if new.recipe.exclude:
        notes.append(f"Excluded: {_row_numbers(_excluded(new))}.")
    if back := _excluded(old) - _excluded(new):
        notes.append(f"Back in use: {_row_numbers(back)}.")
    if new.test and new.recipe.test:
        instead = ", in place of the holdout" if old.recipe.holdout else ""
        rows, which = count(len(new.test.rows), "row"), _conditions(new, new.recipe.test)
        notes.append(f"Testing on the {rows} with {which}{instead}.")
        notes += _unsorted(new)
    elif new.test:
        instead = ", drawn by chance now" if old.recipe.test else ""
        rows = count(len(new.test.rows), "row is", "rows are")
        notes.append(f"{rows} held out to test on{instead}.")
    elif old.test:
        notes.append("No row is held out now.")
    return " ".join(notes)


def _conditions(data: Dataset, conditions: Iterable[Condition]) -> str:
    return escape(shorten(shortened(write_conditions(conditions), data.table.names), 300))


def _unsorted(data: Dataset) -> list[str]:
    """A row that misses the cell which would decide is neither a training row nor a test row."""
    chosen, notes = chosen_rows(data.table, data.recipe), []
    for name in dict.fromkeys(condition.column for condition in data.recipe.test):
        if gaps := int(np.isnan(data.table[name].values[chosen]).sum()):
            notes.append(f"Left out: {count(gaps, 'row')} with no {named(name)}.")
    return notes


def _redrawn(old: Dataset, new: Dataset) -> str:
    """Warn that a change in the test scores is not all the doing of what was asked for."""
    if not (old.test and new.test and old.recipe.holdout == new.recipe.holdout > 0):
        return ""
    if not np.isin(new.test.rows, old.train.rows).any():
        return ""
    return "The test rows were drawn anew, so test scores do not compare with earlier ones."


def threshold_note(before: Session, after: Session) -> str:
    is_reset = after.threshold != before.threshold
    return f"The threshold is back at {exact(after.threshold)}." if is_reset else ""


def _excluded(data: Dataset) -> set[int]:
    return {row for first, last in data.recipe.exclude for row in range(first, last + 1)}


def _row_numbers(rows: set[int]) -> str:
    spans = shorten(write_spans((row, row) for row in rows), 80)
    return f"row {spans}" if len(rows) == 1 else f"rows {spans}"


def _weights(before: Session, after: Session) -> str:
    if before.would_leak_into(after.data):
        cause = "The old weights had learnt from some of the test rows"
        if after.fit:
            return f"{cause}, so **the fit was done again** without them."
        if before.learning.fit:
            return f"{cause}, so **they restart at 0**. A new fit failed: `/fit` says why."
        return f"{cause}, so **they restart at 0**. `/train` again for a fair test."
    if not after.weights.any():
        return "The weights start at 0." if before.weights.any() else ""
    if before.fit and after.data.recipe != before.data.recipe:
        return "The weights are kept, but were fitted to other rows. `/fit` updates them."
    return "The weights are kept."


def features_note(typed: str | None, before: Session, after: Session) -> str:
    old, data = before.data, after.data
    notes = []
    if data.recipe == old.recipe:
        notes.append(f"Nothing changed: the model has {_terms(data, data.names[1:])}.")
    # A new reference level renames the dummies, but adds no term and removes none.
    if added := _features_not_in(old, data):
        at_zero = "" if after.fit else ", at weight 0 until trained"
        notes.append(f"New{at_zero}: {_terms(data, added)}.")
    if removed := _features_not_in(data, old):
        notes.append(f"Removed: {_terms(old, removed, MOST_REMOVED_NAMED)}.")
        if after.learning.fit and not after.fit:
            notes.append("The weights are still the old fit's. `/fit` updates them.")
    if data.recipe.standardize != old.recipe.standardize:
        scale = "z-scores" if data.recipe.standardize else "the data's own units"
        notes.append(f"Training now works on {scale}.")
    if firsts := [first for first in _references(data) if first not in _references(old)]:
        notes.append(f"Other levels are compared with {listed(firsts, 4)}.")
    if data.is_softmax and data.classes != old.classes:
        notes.append(f"Other classes are compared with **{named(data.classes[0])}**.")
    if typed and (identifiers := usable_terms(typed, data.table)[1]):
        left_out = escape(listed(identifiers, 4))
        notes.append(f"Left out, as text that differs in every row: {left_out}.")
    notes += [_missing_cells(old, data, was_fitted=bool(before.learning.fit)), _redrawn(old, data)]
    if before.would_leak_into(data):
        notes.append(_weights(before, after))
    return lines(*notes)


def _references(data: Dataset) -> list[str]:
    return [
        f"{named(name)} = {named(next(iter(levels)))}"
        for name, levels in data.levels.items()
        if name not in data.groups
    ]


def _features_not_in(other: Dataset, data: Dataset) -> list[str]:
    shared = {0, *shared_features(data, other)}
    return [name for at, name in enumerate(data.names) if at not in shared]


def _missing_cells(old: Dataset, new: Dataset, was_fitted: bool) -> str:
    was, now = (np.concatenate([split.rows for split in data.splits]) for data in (old, new))
    lost, back = (int(np.isin(a, b, invert=True).sum()) for a, b in [(was, now), (now, was)])
    changes = [f"Missing cells cost {count(lost, 'more row')}."] if lost else []
    if back:
        changes.append(f"{count(back, 'row')} with a missing cell came back.")
    if changes and was_fitted:
        changes.append("AIC cannot be compared with that of a fit on the earlier rows.")
    return " ".join(changes)


def _terms(data: Dataset, names: Iterable[str], most: int = MOST_TERMS_NAMED) -> str:
    return listed([named(term_label(data, name)) for name in names], most)


def target_note(before: Session, after: Session) -> str:
    if after.data.recipe == before.data.recipe:
        softmax = ""
        if len(after.data.outcomes) > len(after.data.classes):
            softmax = (
                f" For every class at once, use /target column:{escape(after.data.recipe.target)}"
            )
        return f"Nothing changed. {outcome_note(after)}{softmax}"
    weights = "The fit was done again." if after.fit else "The weights start at 0."
    return lines(outcome_note(after), weights, threshold_note(before, after))


def outcome_note(session: Session) -> str:
    data = session.data
    if not data.is_softmax:
        return f"Modelling **{named(data.classes[1])}** against {named(data.classes[0])}."
    return (
        f"With {len(data.classes)} classes this is softmax, and the others are compared with "
        f"{named(data.classes[0])}. For one class against the rest, "
        f"use /target positive:{escape(data.example_outcome)}"
    )
