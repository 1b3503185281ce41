"""The form in which a table is stored: a version byte, then MessagePack.

Stored tables outlive the code. A new field goes last, with a default for the tables that lack it.
For any other change, add a version and go on reading this one.
"""

from typing import Any

import msgspec
import numpy as np

from engine.arrays import Array
from engine.errors import Refusal
from engine.table import Column, Table

VERSION = b"\x01"
FLOATS = "<f8"
INTEGERS = ("<i1", "<i2", "<i4")  # the lowest value of each marks a missing cell
MOST_DECIMALS = 9


class _Column(msgspec.Struct, array_like=True):
    name: str
    dtype: str
    decimals: int
    cells: bytes
    levels: tuple[str, ...]
    doubt: str
    unit: str
    notes: tuple[str, ...]
    choices: tuple[tuple[str, str], ...] = ()
    answers: tuple[str, ...] = ()
    decimal_comma: bool = False


class _Table(msgspec.Struct, array_like=True):
    columns: list[_Column]
    class_names: tuple[str, ...]
    notes: tuple[str, ...]
    misfits: int = 0
    is_counted: bool = False


def pack(table: Table) -> bytes:
    """Return the same bytes for equal tables, and lose no digit."""
    columns = [_Column(c.name, *_shrink(c.values), **_details(c)) for c in table.columns]
    stored = _Table(columns, table.class_names, table.notes, table.misfits, table.is_counted)
    return VERSION + msgspec.msgpack.encode(stored)


def unpack(blob: bytes) -> Table:
    if not blob.startswith(VERSION):
        raise Refusal("This upload was stored by a newer logitbot. Upload the file again.")
    stored = msgspec.msgpack.decode(memoryview(blob)[1:], type=_Table)
    columns = (Column(c.name, _expand(c), **_details(c)) for c in stored.columns)
    return Table(
        tuple(columns), stored.class_names, stored.notes, stored.misfits, stored.is_counted
    )


def _details(column: Column | _Column) -> dict[str, Any]:
    """Return the fields that are stored as they are: all those after the cells."""
    names = _Column.__struct_fields__
    return {name: getattr(column, name) for name in names[names.index("cells") + 1 :]}


def _shrink(values: Array) -> tuple[str, int, bytes]:
    """Store 3.25 as 325 with two decimals, in the narrowest type that gives every value back."""
    missing = np.isnan(values)
    known = np.where(missing, 0.0, values)
    largest = float(np.abs(known).max(initial=0))
    for decimals in range(MOST_DECIMALS + 1):
        scale = 10**decimals
        dtype = next((d for d in INTEGERS if largest * scale < np.iinfo(d).max), None)
        if dtype and all((np.rint(v * scale) / scale == v).all() for v in (known[:100], known)):
            whole = np.where(missing, np.iinfo(dtype).min, np.rint(known * scale))
            return dtype, decimals, whole.astype(dtype).tobytes()
    return FLOATS, 0, np.where(missing, np.nan, values).astype(FLOATS).tobytes()


def _expand(column: _Column) -> Array:
    cells = np.frombuffer(column.cells, column.dtype)
    values: Array = cells.astype(np.float64) / 10**column.decimals
    if column.dtype != FLOATS:
        values[cells == np.iinfo(column.dtype).min] = np.nan
    values.flags.writeable = False
    return values
