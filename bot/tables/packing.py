"""The form in which a table is stored: a version byte, then MessagePack.

Stored tables outlive the code. To change the form, add a version and go on reading this one.
"""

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


class _Table(msgspec.Struct, array_like=True):
    columns: list[_Column]
    class_names: tuple[str, ...]
    notes: tuple[str, ...]


def pack(table: Table) -> bytes:
    """Return the same bytes for equal tables, and lose no digit."""
    columns = [
        _Column(c.name, *_shrink(c.values), c.levels, c.doubt, c.unit, c.notes)
        for c in table.columns
    ]
    return VERSION + msgspec.msgpack.encode(_Table(columns, table.class_names, table.notes))


def unpack(blob: bytes) -> Table:
    if not blob.startswith(VERSION):
        raise Refusal("This upload was stored by a newer logitbot. Upload the file again.")
    stored = msgspec.msgpack.decode(memoryview(blob)[1:], type=_Table)
    columns = (
        Column(c.name, _expand(c), c.levels, c.doubt, c.unit, c.notes) for c in stored.columns
    )
    return Table(tuple(columns), stored.class_names, stored.notes)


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
