"""Chooses what to model in an uploaded table: the likely targets, and the sensible features.

Rule 4: a column is judged by its values as well as its name.
"""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bot.tables import answers
from bot.tables.asking import next_question
from bot.tables.cells import quoted
from bot.tables.questions import Answer, Hints, Unclear, reading
from bot.wording import count, exact, number, shorten
from engine.arrays import Mask
from engine.dataset import MAX_CLASSES, MAX_DESIGN_CELLS, Dataset, prepare
from engine.edits import usable_terms
from engine.errors import Refusal, listed
from engine.event import with_event
from engine.identifiers import is_id, name_words
from engine.recipe import Recipe
from engine.table import Column, Table
from engine.terms import MAX_TERMS, plain_terms

_FILLERS = re.compile(r"\d+|yes|no|true|false|not|is|has|had|was|did|do|you|the|in|[an]")
AN_ID = "differs in every row, like an ID"
_OUTCOME_NAME = re.compile(
    r"\b(y|target|label|class|outcome|result|status|response|decision|verdict|diagnosis|species"
    r"|pass(ed)?|admit(ted)?|surviv\w+|died|death|churn\w*|success|approved|bought|won)\b"
)
MOST_OFFERS = 3
MOST_CODES = 7
FEWEST_ROWS_PER_CODE = 4


@dataclass(frozen=True)
class Choice:
    data: Dataset
    left_out: tuple[tuple[str, str], ...]  # (column, why), in plain text


def likely_targets(table: Table) -> list[tuple[str, str]]:
    """Return every column's name and a short description, the likeliest outcomes first."""

    def rank(place: int) -> tuple[bool, ...]:
        column = table.columns[place]
        classes = len(column.distinct)
        is_continuous = classes > 2 and (column.distinct % 1).any()
        possible = 2 <= classes <= min(MAX_CLASSES, column.filled - 1) and not is_continuous
        return (
            possible and not column.doubt,
            possible and bool(_OUTCOME_NAME.search(name_words(column.name))),
            classes == 2,
            possible and place == len(table.columns) - 1,
            possible and column.is_text,
        )

    ordered = sorted(range(len(table.columns)), key=rank, reverse=True)
    return [(table.columns[place].name, describe(table.columns[place])) for place in ordered]


def describe(column: Column) -> str:
    """Say in under 100 characters what a column holds."""
    values = column.distinct
    if not len(values):
        return "empty"
    if column.is_identifier:
        return "text that differs in every row"
    if len(values) <= (4 if column.is_text else 2):
        labels = [shorten(column.label(value), 18) for value in values.tolist()]
        return listed(labels, last="or") if len(labels) > 1 else f"always {labels[0]}"
    if column.is_text:
        return "values that need a closer look" if column.doubt else f"{len(values):,} categories"
    low, high = (_round(value) for value in values[[0, -1]].tolist())
    unit = f"out of {column.unit[1:]}" if column.unit.startswith("/") else f"in {column.unit}"
    return f"numbers from {low} to {high}" + (f", {unit}" if column.unit else "")


def choose(
    table: Table, base: Recipe, target: str, features: str | None, positive: str | None
) -> Choice:
    """Prepare a model of `target` on the named features, or else on every sensible column."""
    source = table[table.source_of(target)]
    if not source.filled:
        raise Refusal(f"{source.name} is empty, so there is nothing to predict.")
    if question := next_question(table, target, ()):
        raise Unclear(question)
    outcome = table[target]
    if outcome.is_identifier and outcome.filled > 2:
        raise Refusal(
            f"{outcome.name} {AN_ID}. Choose a target with classes, such as pass or fail."
        )
    are_named = bool(features and features.strip())
    if features and are_named:
        terms, identifiers = usable_terms(features, table)
        left_out = dict.fromkeys(identifiers, AN_ID)
    else:
        names, left_out = _sensible_columns(table, outcome)
        terms = plain_terms(*names)
    if not terms:
        reasons = " ".join(f"{name}: {why.rstrip('.')}." for name, why in [*left_out.items()][:4])
        raise Refusal(
            f"No column is left to predict {outcome.name} from. {reasons} "
            "To use a column anyway, name it in the features option (in /course add, columns)."
        )
    if question := next_question(table, None, terms, optional=not are_named):
        raise Unclear(question)
    recipe = replace(base, target=outcome.name, positive=positive, terms=terms)
    return Choice(prepare(table, with_event(table, recipe)), tuple(left_out.items()))


def _sensible_columns(table: Table, target: Column) -> tuple[list[str], dict[str, str]]:
    labelled = ~np.isnan(target.values)
    source = table.source_of(target.name)
    others = [column for column in table.columns if column.name != source]
    faults = {c.name: _fault(c, target, labelled, is_alone=len(others) == 1) for c in others}
    rows, most_rows = labelled, int(labelled.sum())
    room = min(MAX_TERMS, MAX_DESIGN_CELLS // most_rows)
    limit = f"{MAX_TERMS} terms" if room == MAX_TERMS else f"{MAX_DESIGN_CELLS:,} design cells"
    # The columns that cost the fewest terms and rows get the first places.
    for column in sorted(others, key=lambda c: (_terms_needed(c), -c.filled)):
        if faults[column.name]:
            continue
        kept = rows & ~np.isnan(column.values)
        if _terms_needed(column) > room:
            faults[column.name] = f"would pass the limit of {limit}"
        elif 2 * kept.sum() < most_rows:
            faults[column.name] = "its gaps would leave under half of the rows"
        elif (
            kept.sum() < rows.sum() and np.setdiff1d(target.values[rows], target.values[kept]).size
        ):
            faults[column.name] = "is missing for every row of one class"
        else:
            rows, room = kept, room - _terms_needed(column)
    chosen = [name for name, fault in faults.items() if not fault]
    return chosen, {name: fault for name, fault in faults.items() if fault}


def unsuitable_columns(data: Dataset) -> tuple[tuple[str, str], ...]:
    """Return each column that is not in use and would not be chosen, with the reason."""
    _, faults = _sensible_columns(data.table, data.table[data.recipe.target])
    return tuple((name, why) for name, why in faults.items() if name not in data.columns)


def _terms_needed(column: Column) -> int:
    return 1 if column.doubt else max(1, len(column.levels) - 1)


def _fault(column: Column, target: Column, labelled: Mask, is_alone: bool) -> str:
    """Return why a column makes no sensible feature, or nothing if it does."""
    both = labelled & ~np.isnan(column.values)
    values = column.values[both]
    if not column.filled:
        return "is empty"
    if 2 * len(values) < labelled.sum():
        return f"is nearly empty: {count(column.filled, 'cell')} filled"
    if values.min() == values.max() and not answers.is_open(column):
        return f"never varies: always {quoted(column.label(values[0]))}"
    if column.is_identifier:
        return AN_ID
    if answers.LEAVE_OUT in column.answers:
        return "you left it out"
    if answers.SHARES_ITS_NAME in column.answers and not is_alone:
        return "shares its name with another column"
    if answers.NAMES_ITS_ROW in column.answers and not is_alone:
        return "differs in every line of the file, like an ID"
    if column.doubt and not answers.is_open(column):
        return column.doubt
    if not column.doubt and len(column.levels) > max(5, column.filled / 2):
        return "is text that differs in most rows"
    if is_id(column) and not is_alone:
        return "looks like an ID or a row number"
    if len(column.distinct) == len(target.distinct) <= min(MAX_CLASSES, len(values) / 2):
        pairs = np.unique(values + 1j * target.values[both])
        agrees = len(pairs) == len(np.unique(pairs.real)) == len(np.unique(pairs.imag))
        if agrees and not is_alone and _restates(column, target, pairs):
            return f"is a copy of {target.name}, so it would give the answer away"
    return ""


def _restates(column: Column, target: Column, pairs: NDArray[np.complex128]) -> bool:
    """A strong predictor can match the outcome in every row too, so look at the words."""
    labels = [(column.label(pair.real), target.label(pair.imag)) for pair in pairs.tolist()]
    ours, theirs = (_stems(c) for c in (column, target))
    return (
        len(pairs) > 2
        or bool(ours & theirs)
        or bool(_OUTCOME_NAME.search(name_words(column.name)))
        or all(a.casefold() == b.casefold() for a, b in labels)
    )


def _stems(column: Column) -> set[str]:
    """Return how the words of a column's name and labels start, so that passed matches pass."""
    words = name_words(" ".join([column.name, *column.levels])).split()
    return {word[:4] for word in words if not _FILLERS.fullmatch(word)}


def _round(value: float) -> str:
    is_whole = value % 1 == 0 and abs(value) < 1e12
    return exact(value) if is_whole or len(exact(value)) <= 6 else number(value)


def offers(choice: Choice) -> list[Answer]:
    """Return other readings of the file, which go beside a finished model and hold nothing up."""
    data = choice.data
    offered = [
        Answer(
            f"Treat {data.table.short_name(column.name)} as categories",
            reading(column.name, answers.CATEGORIES),
        )
        for column in coded_columns(data)
    ]
    if data.table.misfits:
        offered.insert(0, Answer("Bring skipped rows back", Hints(keep_rows=True)))
    return offered[:MOST_OFFERS]


def coded_columns(data: Dataset) -> list[Column]:
    """Return the columns in use as amounts that hold a few whole codes, such as 1 to 3."""
    shaped = {f.column for term in data.recipe.terms for f in term if str(f) != f.column}
    amounts = [data.table[name] for name in data.columns if name not in {*data.levels, *shaped}]
    return [column for column in amounts if _holds_codes(column)]


def _holds_codes(column: Column) -> bool:
    codes = column.distinct
    if column.unit or not 3 <= len(codes) <= min(MOST_CODES, column.filled / FEWEST_ROWS_PER_CODE):
        return False
    return bool(codes[0] in (0, 1) and np.all(np.diff(codes) == 1))
