"""The two views that are text: the data's rows, and the history."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.wording import count, escape, lines, number, shorten, two_places
from engine.dataset import Dataset
from engine.model import class_probabilities, predict
from engine.session import Session
from engine.table import Column

ROWS_PER_PAGE = 20
HISTORY_LINES = 12
MOST_COLUMNS = 2
TABLE_WIDTH = 27  # characters that fit 300 px
TRUTH_WIDTH, NAME_WIDTH = 6, 5


class PastChange(NamedTuple):
    number: int
    author_name: str | None
    action: str


class Look(NamedTuple):
    """What a view in words is about."""

    session: Session
    page: int = 1
    history: Sequence[PastChange] = ()  # the newest first


class Listing(NamedTuple):
    view: str
    text: str
    page: int = 1
    pages: int = 1


def data_listing(look: Look) -> Listing:
    session, data = look.session, look.session.data
    pages = -(-data.rows // ROWS_PER_PAGE)
    page = min(max(look.page, 1), pages)
    meaning = "its true class" if data.is_softmax else escape(shorten(data.classes[1], 40))
    legend = f"p is the probability of {meaning}. ✗ is an error"
    legend += ", and T a test row." if data.test else "."
    text = lines(
        _table(session, page),
        f"{legend} The model gets {count(session.metrics.errors, 'training row')} wrong.",
        f"-# Page {page:,} of {pages:,} · `/export` has every column in use.",
    )
    return Listing("data", text, page, pages)


def _table(session: Session, page: int) -> str:
    data = session.data
    judged = [m for m in (session.metrics, session.test_metrics) if m]
    rows = np.concatenate([split.rows for split in data.splits])
    places = np.argsort(rows, kind="stable")[(page - 1) * ROWS_PER_PAGE : page * ROWS_PER_PAGE]
    scores = np.concatenate([m.scores for m in judged])[places]
    labels = np.concatenate([m.labels for m in judged])[places]
    chances, verdicts = class_probabilities(scores), predict(scores, session.threshold)
    prefix = data.target_condition.column if data.target_condition else f"{data.recipe.target}="
    truths = [data.classes[label].removeprefix(prefix) for label in labels]
    shown = chances[np.arange(len(labels)), labels if data.is_softmax else 1].tolist()
    judgements = [
        _chance(p, 2 if len(data.columns) > 1 else 3)
        + ("✓" if is_right else "✗")
        + ("T" if place >= judged[0].rows else " " if data.test else "")
        for p, is_right, place in zip(shown, verdicts == labels, places, strict=True)
    ]
    first = _aligned("row", [str(row + 1) for row in rows[places]])
    last = [_aligned("true", [_cell(truth, TRUTH_WIDTH) for truth in truths])]
    last.append(_aligned("p  ", judgements))
    room = TABLE_WIDTH - sum(len(column[0]) + 1 for column in (first, *last)) + 1
    middle = []
    for name in data.columns[:MOST_COLUMNS]:
        cells = [_value(data, data.table[name], row) for row in rows[places]]
        width = max(len(cell) for cell in [*cells, name[:NAME_WIDTH]])
        if width < room:
            middle.append(_aligned(_cell(name, width), cells))
            room -= width + 1
    body = (" ".join(row).rstrip() for row in zip(first, *middle, *last, strict=True))
    return "\n".join(["```", *body, "```"])


def _chance(p: float, decimals: int) -> str:
    """The model is never certain, so the ends are bounds. They are as wide as any other p."""
    least = 10.0**-decimals
    text = f"{min(max(p, least), 1 - least):.{decimals}f}"
    return f"<{text[1:]}" if p < least else f">{text[1:]}" if p > 1 - least else text


def _value(data: Dataset, column: Column, row: int) -> str:
    value = float(column.values[row])
    if data.is_cloud:
        return two_places(value)
    label = column.label(value)
    return _cell(label, TRUTH_WIDTH) if column.is_text or len(label) < 7 else number(value)


def _cell(text: str, width: int) -> str:
    """A backtick could end the code block, where nothing can be escaped."""
    return shorten(" ".join(text.replace("`", "'").split()), width)


def _aligned(title: str, cells: list[str]) -> list[str]:
    width = max(map(len, [title, *cells]))
    return [cell.rjust(width) for cell in (title, *cells)]


def history_listing(look: Look) -> Listing:
    changes = [
        f"**{change.number}** · {escape(change.author_name or 'someone')}: {escape(change.action)}"
        for change in look.history
    ]
    lead = "The latest changes, newest first:" if changes else "Nobody has changed this model yet."
    return Listing("history", lines(lead, *changes))
