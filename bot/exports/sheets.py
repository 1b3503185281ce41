"""data.csv and coefficients.csv, safe to open in a spreadsheet."""

import codecs
import math
import re
from collections.abc import Iterable

import msgspec
import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset
from engine.exact.inference import estimates
from engine.model import class_probabilities, sigmoid
from engine.session import Session
from engine.table import Column

MOST_PROBABILITIES = 2_000_000  # past this, softmax gives only the likeliest class's
CELLS_PER_PIECE = 50_000
FEWEST_PIECES = 100  # so that the rows can be dealt evenly into several files


def as_text(text: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would run as a formula."""
    return f"'{text}" if re.match(r"\s*[=+\-@']|[\t\r]", text) else text


def data_columns(data: Dataset) -> list[Column]:
    """Return the columns that data.csv starts with: an upload's row numbers, ..., the target."""
    names, target = data.table.names[:2] if data.is_cloud else data.columns, data.recipe.target
    read = [name for name in dict.fromkeys([*names, *data.read_columns]) if name != target]
    columns = [data.table[name] for name in [*read, target]]
    if data.recipe.upload is None:
        return columns
    name = _unused("row", [column.name for column in columns])
    return [Column(name, np.arange(1.0, data.table.rows + 1)), *columns]


def _unused(name: str, taken: list[str]) -> str:
    """A file's own column may be called "row" or "split"."""
    while name in taken:
        name += "_"
    return name


def event_value(data: Dataset, outcome: int) -> float:
    """Return what the target's column holds for a class other than the reference."""
    return float(data.training_values(data.recipe.target)[(data.train.labels == outcome).argmax()])


def data_csv(session: Session) -> tuple[bytes, list[bytes]]:
    """Return the header, and the rows in pieces: training and test rows in the table's order."""
    data = session.data
    rows = np.concatenate([split.rows for split in data.splits])
    order = np.argsort(rows, kind="stable")
    scores = np.concatenate([split.design @ session.weights for split in data.splits])[order]
    columns = [Column(c.name, c.values[rows[order]], c.levels) for c in data_columns(data)]
    held_out = (order >= len(data.train.rows)).astype(float)
    columns += [*_probabilities(data, scores), Column("split", held_out, ("train", "test"))]

    names: list[str] = []
    for column in columns:
        names.append(_unused(column.name, names))
    labels = [np.array([_cell(level) for level in c.levels], dtype=object) for c in columns]
    size = max(1, min(CELLS_PER_PIECE // len(columns), max(len(rows) // FEWEST_PIECES, 200)))
    pieces = []
    for start in range(0, len(rows), size):
        values = [column.values[start : start + size] for column in columns]
        cells = [
            known[v.astype(np.intp)].tolist() if len(known) else _numerals(v)
            for v, known in zip(values, labels, strict=True)
        ]
        pieces.append(b"\n".join(map(b",".join, zip(*cells, strict=True))) + b"\n")
    header = _line(names)
    return _mark([header, *pieces]) + header, pieces


def coefficients_csv(session: Session) -> bytes:
    header = "outcome term estimate standard_error p_value ci_low ci_high"
    lines = [_line([*header.split(), "per", "odds_ratio", "odds_ratio_low", "odds_ratio_high"])]
    for term in estimates(session):
        weights = [term.coefficient, term.low, term.high]
        ratios = [term.step, *(None if w is None else _exp(w * term.step) for w in weights)]
        cells = [term.outcome, term.name, term.coefficient, term.standard_error, term.p_value]
        odds = ratios if term.is_odds_ratio else [None] * len(ratios)
        lines.append(_line([*cells, term.low, term.high, *odds]))
    return _mark(lines) + b"".join(lines)


def _probabilities(data: Dataset, scores: Array) -> list[Column]:
    if not data.is_softmax:
        return [Column("probability", sigmoid(scores))]
    every = class_probabilities(scores)
    if every.size > MOST_PROBABILITIES:
        likeliest = Column("predicted", every.argmax(axis=1).astype(float), data.outcomes)
        return [likeliest, Column("probability", every.max(axis=1))]
    return [Column(f"probability[{o}]", p) for o, p in zip(data.outcomes, every.T, strict=True)]


def _numerals(values: Array) -> list[bytes]:
    """Write the shortest digits that read back exactly. msgspec is far quicker than repr."""
    numerals = msgspec.json.encode(values.tolist())[1:-1] + b","
    return numerals.replace(b".0,", b",").split(b",")[:-1]


def _cell(value: object) -> bytes:
    if not isinstance(value, str):
        return b"" if value is None else repr(value).encode()
    text = as_text(value)
    # Some spreadsheets split at semicolons and tabs too.
    return (
        '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', text) else text
    ).encode()


def _line(values: Iterable[object]) -> bytes:
    return b",".join(map(_cell, values)) + b"\n"


def _mark(pieces: list[bytes]) -> bytes:
    """Return the byte order mark if it is needed: without it, Excel garbles accents."""
    return b"" if all(piece.isascii() for piece in pieces) else codecs.BOM_UTF8


def _exp(power: float) -> float:
    return math.exp(power) if power < 709 else math.inf
