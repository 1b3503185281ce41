"""Rule 1: a row that does not fit its columns is not a case.

Such a row is words where the columns hold something else, as a second header is, or figures
about other rows, as a total is. A label alone never decides: a student may be called Max.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from bot.tables.cells import Cell, texts_in, tidy
from bot.tables.profiles import ColumnProfile, profiles_of
from engine.arrays import Array, Mask

EDGE_ROWS = 5  # extra headers and unlabelled totals are this near to the top or the bottom
CELLS_JUDGED = 40  # of a row
ROWS_JUDGED = 30  # of those with one label; they speak for the rest
MOST_SUBTOTALS = 2_000

_Figure = Callable[[Array], float | np.floating]
_FIGURES: dict[_Figure, str] = {
    np.sum: "total totals totale totaal subtotal sum summe gesamt ergebnis gesamtergebnis somme",
    np.mean: "mean average avg mittelwert durchschnitt moyenne promedio gemiddelde",
    np.median: "median",
    len: "count",
    lambda values: np.std(values, ddof=1): "sd std stdev stddev deviation",
    np.min: "min minimum",
    np.max: "max maximum possible",
}
_FIGURE_OF = {word: figure for figure, words in _FIGURES.items() for word in words.split()}
_STEMS = [word for word in _FIGURE_OF if not any(w in word and w != word for w in _FIGURE_OF)]
_ALSO_NAMES = {"min", "max", "sum", "sd"}
_OUT_OF = re.compile(
    r"(out of|(max|maximum|full)\W+(points?|marks?|score|grade))\W*", re.IGNORECASE
)
_MOST_LABEL_WORDS = 6


def find_misfits(columns: list[list[Cell]], short: list[int]) -> set[int]:
    """Return the rows that are no cases. The `short` ones left off cells at their ends."""
    rows = len(columns[0])
    if 3 <= rows <= 5 and _is_total_of_few(profiles_of(columns, {rows - 1})):
        return {rows - 1}
    if rows < 4:
        return set()
    labelled = _labelled_rows(columns)
    suspects = {row for group in labelled.values() for row in group}
    edge = min(EDGE_ROWS, rows // 4)
    profiles = profiles_of(columns, {*range(edge), rows - 1, *suspects})
    found = {row for row in short[:MOST_SUBTOTALS] if _is_heading(profiles, row)}
    for row in range(min(EDGE_ROWS, rows // 2)):
        if _is_wordy(profiles, row) or _is_full_marks(profiles, row):
            found.add(row)
        elif row not in suspects:
            break
    is_case = np.ones(rows, dtype=bool)
    is_case[[*found, *suspects]] = False
    summaries = {key: _summaries(profiles, is_case, group, *key) for key, group in labelled.items()}
    # If Max is a student, so is Min.
    has_people = any(word in _ALSO_NAMES and not group for (_, word), group in summaries.items())
    for (place, word), group in summaries.items():
        others = [p for p in profiles if p is not profiles[place]]
        is_doubted = has_people and word in _ALSO_NAMES
        found.update(row for row in group if not is_doubted or _lacks_a_key(others, row))
    found.update(_bare_subtotals(profiles, is_case))
    if is_case[-1] and rows > 5 and _is_bare_total(profiles, is_case):
        found.add(rows - 1)
    return found


def _is_total_of_few(profiles: list[ColumnProfile]) -> bool:
    """Whether the last of a few rows has a label of its own, and the sums of the others."""
    row = len(profiles[0].cells) - 1
    numbers = list(_numbers(profiles, row))
    labels = [p for p in profiles if not p.is_numeric and p.text(row)]
    if not labels or any(p.cells.count(p.cells[row]) > 1 for p in labels):
        return False
    is_named = any(_FIGURE_OF.get(_telling_word(p.text(row))) is np.sum for p in labels)
    enough = len(numbers) >= (1 if is_named else 2)
    return enough and all(
        p.usual.max() < value == p.usual.sum() or (is_named and value == p.usual.sum())
        for p, value in numbers
    )


def _is_wordy(profiles: list[ColumnProfile], row: int) -> bool:
    """Whether nearly every cell that can be judged is unlike the rest of its column."""
    # Above a column of ticks, a second header repeats the option that is ticked.
    judged = (p.fits(row) for p in profiles[:CELLS_JUDGED] if len(p.labels) != 1)
    verdicts = [verdict for verdict in judged if verdict is not None]
    unlike = verdicts.count(False)
    fewest = 1 if _lacks_a_key(profiles, row) else 2
    return unlike >= fewest and unlike >= 0.8 * len(verdicts)


def _is_heading(profiles: list[ColumnProfile], row: int) -> bool:
    """Whether a row is one piece of text that is no label of the first column."""
    first, *others = profiles
    if any(p.cells[row] != "" for p in others) or not first.text(row):
        return False
    return not first.fits(row)


def _lacks_a_key(profiles: list[ColumnProfile], row: int) -> bool:
    """Whether a row leaves blank a column that every case fills, such as its name or ID."""
    blank = (p for p in profiles[:CELLS_JUDGED] if not str(p.cells[row]).strip())
    return any(p.is_always_filled for p in blank)


def _has_a_label(profiles: list[ColumnProfile], row: int) -> bool:
    return any(p.labels and p.fits(row) for p in profiles[:CELLS_JUDGED])


def _numbers(profiles: list[ColumnProfile], row: int) -> Iterator[tuple[ColumnProfile, float]]:
    for profile in profiles[:CELLS_JUDGED]:
        if (value := profile.number(row)) is not None:
            yield profile, value


def _reaches_every_top(profiles: list[ColumnProfile], row: int) -> bool:
    numbers = list(_numbers(profiles, row))
    has_marks = any(len(np.unique(p.usual)) > 2 for p, _ in numbers)
    return has_marks and len(numbers) > 1 and all(value >= p.usual.max() for p, value in numbers)


def _is_full_marks(profiles: list[ColumnProfile], row: int) -> bool:
    """Whether a row gives what each task is out of, in whatever language."""
    is_marked = _OUT_OF.fullmatch(profiles[0].text(row)) or _lacks_a_key(profiles, row)
    return bool(is_marked) and _reaches_every_top(profiles, row) and not _has_a_label(profiles, row)


def _labelled_rows(columns: list[list[Cell]]) -> dict[tuple[int, str], list[int]]:
    """Find the rows with a label such as "North Total", by its column and its telling word."""
    found: dict[tuple[int, str], list[int]] = defaultdict(list)
    for place, cells in enumerate(columns[:CELLS_JUDGED]):
        if not (stems := _stems_in(cells)):
            continue
        search = re.compile("|".join(stems), re.IGNORECASE).search
        texts = [cell for cell in set(cells) if isinstance(cell, str) and search(cell)]
        words = {
            cell: word
            for cell, text in zip(texts, tidy(texts), strict=True)
            if (word := _telling_word(text))
        }
        for row, cell in enumerate(cells if words else ()):
            if cell in words:
                found[place, words[cell]].append(row)
    most = min(MOST_SUBTOTALS, len(columns[0]) // 2)
    return {key: rows for key, rows in found.items() if len(rows) <= most}


def _stems_in(cells: list[Cell]) -> list[str]:
    texts = texts_in(cells)
    are_labels = len(start := set(texts[:200])) < 100 and any(text[:1].isalpha() for text in start)
    letters = (
        "".join(set(texts) if are_labels else texts)
        .encode()
        .translate(None, b"0123456789.,- ")
        .lower()
    )
    # Looking for single letters is quick, and rules most words out of a column of IDs.
    return [s for s in _STEMS if all(c in letters for c in s.encode()) and s.encode() in letters]


def _telling_word(label: str) -> str:
    """Return the first or last word of a label, if it names a figure."""
    words = re.findall(r"[^\W_]+", label.casefold())
    if not 0 < len(words) <= _MOST_LABEL_WORDS:
        return ""
    return next((word for word in (words[-1], words[0]) if word in _FIGURE_OF), "")


def _summaries(
    profiles: list[ColumnProfile], is_case: Mask, group: list[int], place: int, word: str
) -> list[int]:
    """Judge the rows with one label together, or a rating of "Average" might pass for a figure."""
    judged = group[:ROWS_JUDGED]
    found = [row for row in judged if _sums_up(profiles, is_case, row, place, word)]
    if 2 * len(found) > len(judged):
        return found + group[ROWS_JUDGED:]
    cells, last = profiles[place].cells, len(is_case) - 1
    is_own_label = group[-1] == last and cells.count(cells[last]) == 1
    return [last] if is_own_label and _sums_up(profiles, is_case, last, place, word) else []


def _sums_up(profiles: list[ColumnProfile], is_case: Mask, row: int, place: int, word: str) -> bool:
    """Whether a row's cells bear out its label."""
    numbers = list(_numbers(profiles, row))
    others = [p for p in profiles if p is not profiles[place]]
    is_first = not any(p.text(row) for p in profiles[:place])
    if is_first and profiles[place].is_numeric and not _has_a_label(others, row):
        return True  # the label stands where a case has a number
    has_a_label = _has_a_label(others, row)
    is_like_a_case = _has_a_label([p for p in others if p.is_always_filled], row)
    if has_a_label and word in _ALSO_NAMES:
        return False
    if has_a_label and not _lacks_a_key(others, row):
        # A subtotal may repeat its group's name, but then its figures must show what it is.
        needed = max(2, len(numbers))
    elif word in _ALSO_NAMES:
        needed = max(1 if _lacks_a_key(others, row) else 2, len(numbers))
    elif (not is_like_a_case and _lacks_a_key(others, row)) or any(
        p.is_unusual(value) for p, value in numbers
    ):
        return True
    elif _FIGURE_OF[word] is np.max:
        # Bonus marks and codes for no answer may lie above what a task is out of.
        return 2 * sum(value >= float(np.quantile(p.usual, 0.75)) for p, value in numbers) > len(
            numbers
        )
    else:
        needed = len(numbers) // 2 + 1
    matches = (_is_figure(p, is_case, row, _FIGURE_OF[word]) for p, _ in numbers)
    return sum(matches) >= needed


def _is_figure(profile: ColumnProfile, is_case: Mask, row: int, figure: _Figure) -> bool:
    """Whether a cell is this figure of all cases, or of those since the last such row."""
    before = np.flatnonzero(~is_case[:row])
    start = int(before[-1]) + 1 if len(before) else 0
    for values in (profile.values[is_case], profile.values[start:row]):
        known = values[np.isfinite(values)]
        if len(known) > 1:
            with np.errstate(all="ignore"):
                expected = float(figure(known))
            is_rounded = figure not in (np.sum, np.min, np.max, len)
            if abs(profile.values[row] - expected) <= abs(expected) * (
                0.02 if is_rounded else 1e-6
            ):
                return True
    return False


def _bare_subtotals(profiles: list[ColumnProfile], is_case: Mask) -> list[int]:
    """Find the rows that leave the first cell blank, if they hold the sums of the rows above."""
    cells = profiles[0].cells
    if not 1 < cells.count("") <= min(MOST_SUBTOTALS, len(cells) // 3):
        return []
    blank = [row for row, cell in enumerate(cells) if cell == "" and is_case[row]]
    is_case = is_case.copy()
    is_case[blank] = False
    for row in blank[:ROWS_JUDGED]:
        numbers = list(_numbers(profiles, row))
        if len(numbers) < 2 or not all(_is_figure(p, is_case, row, np.sum) for p, _ in numbers):
            return []
    return blank


def _is_bare_total(profiles: list[ColumnProfile], is_case: Mask) -> bool:
    """Whether the last row is every column's sum or mean, with no label that is known here."""
    row, above = len(is_case) - 1, is_case.copy()
    above[row] = False
    numbers = list(_numbers(profiles, row))
    if len(numbers) < 2 or _has_a_label(profiles, row):
        return False
    if all(value > p.usual.max() for p, value in numbers):
        return all(_is_figure(p, above, row, np.sum) for p, _ in numbers)
    is_odd = any(p.is_unusual(value) for p, value in numbers)
    return is_odd and all(_is_figure(p, above, row, np.mean) for p, _ in numbers)
