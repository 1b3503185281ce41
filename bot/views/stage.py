"""A stage is the axes and the rows on which models are drawn: one, or many for comparison."""

from abc import ABC, abstractmethod

import numpy as np

from bot.plots import theme
from bot.plots.chart import Frame, Key, Mark
from bot.plots.theme import Pen
from bot.views.rows import rows_of
from engine.arrays import Array
from engine.session import Session

WRONG = Key("wrong", theme.error_ring(12))
LARGEST_SCORE = 1e12  # far enough for any picture, and safe to interpolate


class Stage(ABC):
    """Made for one session. It can also draw other sessions that read the same columns."""

    frame: Frame  # whose legend explains what `scene` draws
    points: Array  # where each drawn row lies
    about: str  # what kind of picture this is, for the alt text
    traces = True  # whether `trace` can show a model as a line

    def __init__(self, session: Session) -> None:
        self.session, self.data, self.rows = session, session.data, rows_of(session.data)

    @abstractmethod
    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        """Draw a model in full, with the traces of other models behind its own."""

    def trace(self, session: Session, pen: Pen) -> list[Mark]:
        """Draw a model as one line: its boundary, or its curve."""
        return []

    @abstractmethod
    def query(self) -> list[Mark]:
        """Mark the session's query point."""

    def remark(self) -> str:
        """Say, in Markdown, what a reader could not tell from the picture or might misread."""
        return ""

    def with_keys(self, *keys: Key) -> Frame:
        return self.frame._replace(legend=(*self.frame.legend, *keys))


def scores_on(session: Session, columns: dict[str, Array]) -> Array:
    """Return z at made-up points, kept finite however far out they lie."""
    with np.errstate(over="ignore", invalid="ignore"):
        scores = session.data.design_at(columns) @ session.weights
    return np.where(np.isnan(scores), 0, scores).clip(-LARGEST_SCORE, LARGEST_SCORE)


def pairs(*coordinates: Array | float) -> Array:
    """Join x, y and perhaps height into points. A single number stands for all of them."""
    return np.stack(np.broadcast_arrays(*map(np.atleast_1d, coordinates)), axis=-1).astype(float)


def strokes(lines: Array) -> Array:
    """Join lines, (lines, points, 2 or 3), into one that lifts the pen between them."""
    gaps = np.full((len(lines), 1, lines.shape[2]), np.nan)
    return np.concatenate([lines, gaps], axis=1).reshape(-1, lines.shape[2])


def boxes(
    left: Array | float, bottom: Array | float, right: Array | float, top: Array | float
) -> Array:
    """Return the corners of rectangles."""
    corners = (left, bottom), (right, bottom), (right, top), (left, top)
    return np.stack(np.broadcast_arrays(*(pairs(x, y) for x, y in corners)), axis=1)
