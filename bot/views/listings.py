"""The two views that are text: the data's rows, and the history."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.wording import count, escape, lines, number, probability, shorten
from engine.model import class_probabilities, predict
from engine.session import Session

ROWS_PER_PAGE = 20
HISTORY_LINES = 12
MOST_COLUMNS = 2  # so that a line fits on a phone
CELL_WIDTH = 9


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
    legend = f"p is the model's probability of {meaning}; ✗ is an error"
    legend += "; T is a test row." if data.test else "."
    text = lines(
        f"The model gets {count(session.metrics.errors, 'training row')} wrong. {legend}",
        _table(session, page),
        f"-# Page {page:,} of {pages:,} · `/export` has every row and column in use.",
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
    columns = [data.table[name] for name in data.columns[:MOST_COLUMNS]]
    table = [["row", *(column.name for column in columns), "truth", "p", ""]]
    for index, (place, label) in enumerate(zip(places, labels, strict=True)):
        values = [(column, column.values[rows[place]]) for column in columns]
        table.append(
            [
                str(rows[place] + 1),
                *(c.label(v) if c.is_text or len(c.label(v)) < 7 else number(v) for c, v in values),
                data.classes[label].removeprefix(f"{data.recipe.target}="),
                probability(chances[index, label if data.is_softmax else 1]).replace(" ", ""),
                ("✓" if verdicts[index] == label else "✗")
                + ("T" if place >= judged[0].rows else ""),
            ]
        )
    # A backtick could end the code block, where nothing can be escaped.
    cells = [
        [shorten(" ".join(cell.replace("`", "'").split()), CELL_WIDTH) for cell in row]
        for row in table
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    body = (" ".join(map(str.rjust, row, widths)).rstrip() for row in cells)
    return "\n".join(["```", *body, "```"])


def history_listing(look: Look) -> Listing:
    changes = [
        f"**{change.number}** · {escape(change.author_name or 'someone')}: {escape(change.action)}"
        for change in look.history
    ]
    lead = "The latest changes, newest first:" if changes else "Nobody has changed this model yet."
    return Listing("history", lines(lead, *changes))
