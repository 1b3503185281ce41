"""Notices a table whose rows are groups of cases: counts of an outcome, or events out of trials."""

import re

import numpy as np

from bot.tables import answers
from bot.tables.questions import FileQuestion, Hints, ask, reading
from bot.wording import brief
from engine.arrays import Indices
from engine.dataset import MAX_CLASSES
from engine.identifiers import is_named_like_id, name_words
from engine.table import Column, Table

ROWS_STUDIED = 5_000
# With no name to go by, only a table as small as those in a textbook is suspect.
MOST_COLUMNS_UNNAMED = 8
MOST_GROUPS_UNNAMED = 100
MOST_TRIALS_UNNAMED = 50
_SURELY_COUNTS = {"n", "count", "counts", "freq"}
_COUNT_NAME = re.compile(
    r"n|(.* )?(counts?|freq|frequency|total)|(n|no|num|number) .*|number|cases|weights?|wt|fweight"
    r"|anzahl|häufigkeit|effectifs?|frecuencia|aantal"
)
_TRIALS_NAME = re.compile(
    r"n|(.* )?(total|trials|tries|attempts|tested|exposed|treated|at risk|out of|size)( .*)?"
    r"|n .*|gesamt"
)
_MATCHED_SET = re.compile(r"(.* )?(pair|set|stratum|match|block)( .*)?")


def grouping_question(table: Table, target: Column) -> FileQuestion | None:
    """Ask even about a column that is not in use: it changes what every row means."""
    if table.is_counted:
        return None
    if (
        target.unit.startswith("/")
        and len(target.distinct) > 2
        and answers.CASES not in target.answers
    ):
        return ask(
            f"{target.name} holds scores out of {target.unit[1:]}. If they count events, put the "
            "trials in a column of their own, and give it as trials. Or are they classes?",
            ("Classes", reading(target.name, answers.CASES)),
        )
    counting = [
        column
        for column in table.columns
        if column is not target and answers.CASES not in column.answers and _could_count(column)
    ]
    if _could_count(target) and answers.CASES not in target.answers:
        question = _about_trials(table, target, counting)
        if question:
            return question
    if not 2 <= len(target.distinct) <= MAX_CLASSES or (target.distinct % 1).any():
        return None
    counting.sort(key=lambda column: not _COUNT_NAME.fullmatch(name_words(column.name)))
    for column in counting[:MOST_COLUMNS_UNNAMED]:
        if _counts_cases(table, target, column):
            example = int(np.nanmax(column.values))
            return ask(
                f"This looks like a table of counts. Does a row where {column.name} is "
                f"{example:,} stand for {example:,} cases?",
                (f"Yes, {brief(column.name)} counts cases", Hints(count=column.name)),
                ("No, each row is one case", reading(column.name, answers.CASES)),
            )
    return None


def is_named_like_count(column: Column) -> bool:
    return column.name != "N" and name_words(column.name) in _SURELY_COUNTS  # N is nitrogen too


def _could_count(column: Column) -> bool:
    if column.is_text or column.unit or is_named_like_id(column):
        return False
    values = column.values[:ROWS_STUDIED]
    values = values[~np.isnan(values)]
    if len(values) > 5 and values[0] == 1 and (np.diff(values) == 1).all():
        return False  # it numbers the rows
    return bool(len(values) and values.min() >= 0 and values.max() > 1 and not (values % 1).any())


def _counts_cases(table: Table, target: Column, counter: Column) -> bool:
    """In a table of counts, each kind of case has one row for each outcome, and no more."""
    is_named = bool(_COUNT_NAME.fullmatch(name_words(counter.name)))
    if not is_named and len(table.columns) > MOST_COLUMNS_UNNAMED:
        return False
    rows = min(table.rows, ROWS_STUDIED)
    others = [c for c in table.columns if c is not target and c is not counter]
    sizes = {c.name: len(np.unique(c.values[:rows])) for c in others}
    if is_named_like_count(counter) and _kinds([*others, target], rows).max() + 1 == rows:
        return True
    # Row numbers differ in every row, and so may the percentages beside named counts.
    others = [
        column
        for column in others
        if sizes[column.name] <= 0.7 * rows or not (is_named or is_named_like_id(column))
    ]
    if not others or (not is_named and any(map(_names_a_set, others))):
        return False
    kinds = _kinds(others, rows)
    cells = int(_kinds([*others, target], rows).max()) + 1
    if cells < rows and not is_named_like_count(counter):
        return False
    outcomes = np.bincount(np.unique([kinds, _kinds([target], rows)], axis=1)[0])
    share_paired = float(np.mean(outcomes[kinds] > 1))
    return rows >= 4 and 4 * cells >= rows and share_paired >= (0.5 if is_named else 0.8)


def _names_a_set(column: Column) -> bool:
    """Matched pairs have one row for each outcome too."""
    return is_named_like_id(column) or bool(_MATCHED_SET.fullmatch(name_words(column.name)))


def _kinds(columns: list[Column], rows: int) -> Indices:
    """Number the first rows so that those which agree in all these columns share a number."""
    kinds = np.zeros(rows, dtype=np.intp)
    for column in columns:
        values = np.unique(column.values[:rows], return_inverse=True)[1]
        kinds = np.unique(kinds * rows + values, return_inverse=True)[1]
    return kinds


def _about_trials(table: Table, target: Column, counting: list[Column]) -> FileQuestion | None:
    seldom_recur = table.rows <= min(MOST_GROUPS_UNNAMED, 2.5 * len(target.distinct))
    # Counts of two outcomes take four rows, so fewer can only be groups.
    may_be_events = table.rows < 4 or (seldom_recur and target.distinct[-1] > 2)
    if len(target.distinct) < 3 and not may_be_events:
        return None
    bounds = [c for c in counting if not (target.values > c.values).any()]
    trials = [c for c in bounds if _TRIALS_NAME.fullmatch(name_words(c.name))]
    is_named = bool(trials)
    failures: list[Column] = []
    # Classes recur, and counts of events mostly do not.
    if not trials and seldom_recur:
        place = table.columns.index(target)
        trials = sorted(bounds, key=lambda c: abs(table.columns.index(c) - place - 0.25))
        failures = [c for c in counting if abs(table.columns.index(c) - place) == 1][::-1]
    elif not trials:
        trials = [c for c in bounds if _caps(c, target)]
        failures = [c for c in counting if np.ptp(c.values + target.values) == 0]
    if not trials and not failures:
        return None
    name = target.name
    out_of = [
        (f"Events out of {brief(c.name)}", Hints(trials=c.name, events=name)) for c in trials[:2]
    ]
    the_rest = [
        (
            f"Events, and {brief(c.name)} counts the rest",
            Hints(trials=c.name, events=name).merged(reading(c.name, answers.FAILURES)),
        )
        for c in failures[:2]
    ]
    return ask(
        f"{name} runs from {target.distinct[0]:,.0f} to {target.distinct[-1]:,.0f}. Does it count "
        "the events in a group of cases, or are these numbers classes?",
        *(out_of + the_rest if is_named else the_rest + out_of),
        ("Classes", reading(name, answers.CASES)),
    )


def _caps(bound: Column, target: Column) -> bool:
    """Whether a column that the target never passes is more than a larger number by chance."""
    lowest, highest = target.distinct[[0, -1]].tolist()
    if len(bound.distinct) == 1:  # groups of one size
        return bool(
            bound.distinct[0] == highest
            or (lowest == 0 and bound.distinct[0] <= MOST_TRIALS_UNNAMED)
        )
    is_reached = bool((target.values == bound.values).any())
    return is_reached and lowest == 0 and highest >= 3
