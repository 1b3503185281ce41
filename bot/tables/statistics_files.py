"""Reads SPSS and Stata files, with their value labels and declared missing values."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np

from bot.tables import limits
from bot.tables.cells import Cell, loose_values, tidy
from bot.tables.codes import declared_missing, with_missing_option
from bot.tables.layout import Layout
from bot.tables.names import name_columns
from bot.tables.questions import Hints
from engine.errors import Refusal
from engine.numerals import SEAM

SPSS_STARTS = (b"$FL2", b"$FL3")
# Not blanks, which beside a single value would mean "no".
NO_NUMBER, NO_LABEL = "NA", "#N/A"


def is_stata(content: bytes) -> bool:
    """Before Stata 13, a file started with its version, its byte order and a 1."""
    is_old = len(content) > 3 and 104 <= content[0] <= 115 and content[1:3] in (b"\1\1", b"\2\1")
    return is_old or content.startswith(b"<stata_dta>")


def read_statistics_file(content: bytes, hints: Hints) -> Layout:
    import pyreadstat  # most uploads never need it

    is_spss = content.startswith(SPSS_STARTS)
    read = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    try:
        _, meta = read(io.BytesIO(content), metadataonly=True, output_format="dict")
        most_rows = _check_size(meta.number_rows or 0, meta.variable_storage_width)
        data, meta = read(io.BytesIO(content), row_limit=most_rows + 1, output_format="dict")
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        OverflowError,
    ) as error:
        raise Refusal(
            f"The {'SPSS' if is_spss else 'Stata'} file is damaged or cut short. "
            "Save it again, or export it as CSV, and upload that."
        ) from error
    rows = max(map(len, data.values()), default=0)
    _check_size(rows, meta.variable_storage_width)  # a file need not say how long it is
    names = tidy(str(name or "") for name in data)
    hints = with_missing_option(hints, names)
    columns, orders = [], {}
    for name, (variable, values) in zip(names, data.items(), strict=True):
        if meta.readstat_variable_types[variable] == "float":
            values = _as_typed(values)
        labels = meta.variable_value_labels.get(variable, {})
        columns.append(_cells(values, labels, declared_missing(hints.about(name))))
        # Stata's lettered missing values may have labels too, and come after the numbers.
        orders[name] = [labels[c] for c in sorted(labels, key=lambda c: (isinstance(c, str), c))]
    named, namesakes = name_columns(names, columns)
    return Layout(named, range(1, rows + 1), decimal="point", namesakes=namesakes, orders=orders)


def _check_size(rows: int, widths: Mapping[str, int]) -> int:
    """Refuse what is too large once unpacked. Return the most rows that would be allowed."""
    row_bytes = max(1, sum(widths.values()))
    limits.check_columns(len(widths))
    limits.check_rows(rows)
    limits.check_cells(rows * len(widths))
    limits.check_unpacked_size(rows * row_bytes)
    by_cells = limits.MAX_CELLS // max(1, len(widths))
    return min(limits.MAX_ROWS, by_cells, limits.MAX_UNPACKED_BYTES // row_bytes)


def _as_typed(values: list[Any]) -> list[Any]:
    """Stata keeps 4.1 in four bytes, which read as 4.0999999."""
    exact = {v: float(str(np.float32(v))) for v in set(values) if isinstance(v, float)}
    return list(map(exact.get, values, values))


def _cells(values: list[Any], labels: Mapping[Any, str], missing: list[str]) -> list[Cell]:
    """Use the labels if every value has one. With only its ends labelled, a scale is numbers."""
    gaps = set(loose_values(missing).tolist()) if missing else set()
    known = {value for value in set(values) if value is not None and value == value} - gaps
    cells: dict[Any, Cell]
    if known and known - {""} <= labels.keys():
        cells = {value: labels.get(value, "").replace(SEAM, "") or NO_LABEL for value in known}
    else:
        cells = {
            v: float(v) if isinstance(v, int | float) else str(v).replace(SEAM, "") for v in known
        }
    gap = NO_LABEL if any(isinstance(cell, str) for cell in cells.values()) else NO_NUMBER
    return [cells.get(value, gap) for value in values]
