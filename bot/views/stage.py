"""A stage is the axes and the rows on which models are drawn: one, or many for comparison."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from bot.plots import theme
from bot.plots.chart import Contour, Dots, Frame, Key, Line, Mark
from bot.plots.theme import Pen
from bot.views.rows import rows_of
from engine.arrays import Array, Indices
from engine.session import Session

WRONG = Key("wrong", theme.error_ring(12))
BOUNDARY = Key("boundary", theme.BOUNDARY)
QUERY = Key("query", theme.QUERY)
LARGEST_SCORE = 1e12  # far enough for any picture, and safe to interpolate


class Stage(ABC):
    """Made for one session. It can also draw other sessions that read the same columns."""

    frame: Frame  # whose legend explains what `scene` draws
    points: Array  # where each drawn row lies
    about: str  # what kind of picture this is, for the alt text
    trail_length = 8  # how many earlier epochs can be traced without clutter

    def __init__(self, session: Session) -> None:
        self.session, self.data, self.rows = session, session.data, rows_of(session.data)

    @abstractmethod
    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        """Draw a model in full, with the traces of other models behind its own."""

    @abstractmethod
    def query(self) -> list[Mark]:
        """Mark the session's query point."""

    def trace(self, session: Session, pen: Pen) -> list[Mark]:
        """Draw a model as one line, its boundary or its curve, if this stage can."""
        return []

    def earlier(self, before: Session) -> list[Mark]:
        """Draw, dashed, what the last change moved."""
        return self.trace(before, theme.BEFORE)

    def make_room(self, sessions: list[Session]) -> None:  # noqa: B027
        """Widen the axes for other sessions, where the rows move with the weights."""

    def annotations(self) -> tuple[list[Mark], list[Key]]:
        """Return what only a still picture has time for, to go behind the scene."""
        return [], []

    def highlights(self) -> list[Mark]:
        """Return what only a still picture has time for, to go in front of the scene."""
        return []

    def remark(self) -> str:
        """Say, in Markdown, what a reader could not tell from the picture or might misread."""
        return ""

    def facts(self) -> str:
        """Say, in Markdown, what otherwise only the picture shows."""
        return ""

    @property
    def dots(self) -> list[Mark]:
        return self.rows.dots(self.points)

    def judged(self, session: Session) -> list[Mark]:
        """Draw the rows, with a ring on each that this model gets wrong."""
        return self.rows.judged(self.points, session)


def with_legend(frame: Frame, marks: Iterable[Mark], *more: Key) -> Frame:
    """Add keys, and drop those of a line or an error ring that the marks do not hold."""
    pens, has_rings = set(), False
    for mark in marks:
        if isinstance(mark, Contour) or (isinstance(mark, Line) and len(mark.points)):
            pens.add((mark.pen.colour[:3], mark.pen.dashes))
        elif isinstance(mark, Dots) and len(mark.points):
            has_rings |= mark.marker.edge == theme.RED

    def is_drawn(key: Key) -> bool:
        if isinstance(key.style, Pen):
            return (key.style.colour[:3], key.style.dashes) in pens
        return has_rings or key.style != WRONG.style

    return frame._replace(legend=(*filter(is_drawn, frame.legend), *more))


def same_weights(one: Session, other: Session) -> bool:
    """Whether two sessions give the same p everywhere. A term that one lacks has weight 0."""
    first, second = (
        {name: w for name, w in zip(s.data.names, s.coefficients.tolist(), strict=True) if w != 0}
        for s in (one, other)
    )
    return first == second


def spaced(positions: Array, wanted: int) -> list[int]:
    """Choose places along a path, both ends included, about evenly by the distance travelled."""
    last = len(positions) - 1
    if last < wanted:
        return list(range(last + 1))
    steps = np.linalg.norm(np.diff(positions.reshape(last + 1, -1), axis=0), axis=1)
    # A little weight for time itself, so that the slow end of a run is not skipped.
    travelled = np.append(0, np.cumsum(steps + (steps.mean() / 4 or 1)))
    ideal = np.searchsorted(travelled, np.linspace(0, travelled[-1], wanted))
    ranks = np.arange(wanted)
    chosen = np.minimum(np.maximum.accumulate(ideal - ranks), last + 1 - wanted) + ranks
    return [int(index) for index in chosen]


def recorded(session: Session) -> tuple[list[int], Array]:
    """Return the epochs of the run whose weights were kept, and those weights."""
    kept = [point for point in session.run if point.weights]
    weights = np.array([point.weights for point in kept]).reshape(-1, *session.weights.shape)
    return [point.epoch for point in kept], weights


def scores_on(session: Session, columns: dict[str, Array]) -> Array:
    """Return z at made-up points, kept finite however far out they lie."""
    with np.errstate(over="ignore", invalid="ignore"):
        scores = session.data.design_at(columns) @ session.weights
    return np.where(np.isnan(scores), 0, scores).clip(-LARGEST_SCORE, LARGEST_SCORE)


def pairs(*coordinates: Array | Indices | float) -> Array:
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
