"""Reads Weka's ARFF files: attributes are declared first, and then come the rows."""

import csv
import io
import re

from bot.tables import answers, limits
from bot.tables.cells import Cell, tidy
from bot.tables.delimited import decode
from bot.tables.layout import Layout, uneven_line
from bot.tables.names import name_columns
from bot.tables.questions import Hints
from engine.errors import Refusal

_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\n\r]*+)*+@relation\b", re.IGNORECASE)
_DATA = re.compile(r"^[ \t]*@data\b.*$", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+('[^'\n]*'|"[^"\n]*"|[^\s{]+)[ \t]*(.*)""", re.IGNORECASE | re.MULTILINE
)


def is_arff(content: bytes) -> bool:
    return bool(_START.match(content))


def read_arff(content: bytes) -> Layout:
    text, notes = decode(content)
    head, *body = _DATA.split(io.StringIO(text, newline=None).read(), maxsplit=1)
    names, levels = _attributes(head)
    rows, lines = [], []
    first_line = head.count("\n") + 1
    for number, line in enumerate("".join(body).split("\n"), start=first_line):
        if (line := line.strip()) and not line.startswith("%"):
            rows.append(_row(line, number, levels))
            lines.append(number)
            limits.check_rows(len(rows))
            limits.check_cells(len(rows) * len(names))
    columns: list[list[Cell]] = [[row[place] for row in rows] for place in range(len(names))]
    named, namesakes = name_columns(names, columns)
    nominal = [(name, answers.CATEGORIES) for name, has in zip(names, levels, strict=True) if has]
    declared = Hints(answers=tuple(nominal))
    orders = dict(zip(names, levels, strict=True))
    return Layout(
        named, lines, notes, "point", namesakes=namesakes, declared=declared, orders=orders
    )


def _attributes(head: str) -> tuple[list[str], list[tuple[str, ...]]]:
    """Return each attribute's name, and its values if it is nominal."""
    from scipy.io import arff  # most uploads never need it

    declared = _ATTRIBUTE.findall(head)
    limits.check_columns(len(declared))
    # SciPy reads the types. It takes no strings, and only some names, so those are kept from it.
    types = [re.sub(r"(?i)^(string|date)\b.*", "numeric", kind) for _, kind in declared]
    plain = "".join(f"@attribute a{place} {kind}\n" for place, kind in enumerate(types))
    cell_limit = csv.field_size_limit()
    try:
        _, meta = arff.loadarff(io.StringIO(f"@relation upload\n{plain}@data\n"))
    except (arff.ArffError, ValueError, csv.Error, StopIteration) as error:
        raise Refusal(
            "The ARFF file declares an attribute that is not numeric, nominal, a string or a "
            "date. Correct its @attribute lines, or save the table as CSV, and upload that."
        ) from error
    finally:
        csv.field_size_limit(cell_limit)  # SciPy lifts it for the whole process
    names = tidy(name.strip('"') for name, _ in declared)
    return names, [meta[name][1] or () for name in meta.names()]


def _row(line: str, number: int, levels: list[tuple[str, ...]]) -> list[str]:
    """Split a line. SciPy would guess the quotes from the first one, and has no sparse rows."""
    if line.startswith("{"):
        return _sparse_row(line, number, levels)
    cells = _split(line, number)
    if len(cells) != len(levels):
        raise uneven_line(number, len(cells), len(levels))
    return cells


def _split(line: str, number: int) -> list[str]:
    if not (quote := re.search("['\"]", line)):
        return line.split("," if "," in line else None)
    try:
        return next(csv.reader([line], quotechar=quote[0], escapechar="\\", skipinitialspace=True))
    except csv.Error:
        raise Refusal(f"Line {number:,} of the file has a cell that is far too long.") from None


def _sparse_row(line: str, number: int, levels: list[tuple[str, ...]]) -> list[str]:
    """In "{1 5, 3 yes}", what is left out is 0, or a nominal attribute's first value."""
    cells = [values[0] if values else "0" for values in levels]
    for place, value in re.findall(r"""([0-9]{1,9})\s+('[^']*'|"[^"]*"|[^,}]+)""", line):
        if int(place) >= len(cells):
            raise uneven_line(number, int(place) + 1, len(cells))
        cells[int(place)] = value.strip('"')
    return cells
