"""One column: the S-curve. With many columns, the same curve against the score z."""

import numpy as np

from bot.plots import theme
from bot.plots.chart import Dots, Frame, Key, Label, Line, Mark
from bot.plots.theme import Pen, Wash
from bot.views.picture import plain
from bot.views.plane import missing_boundary
from bot.views.rows import column_scale, value_scale
from bot.views.scales import Categories, Scale, scatter, share_axis
from bot.views.stage import WRONG, Stage, pairs, scores_on, strokes
from bot.wording import exact
from engine.arrays import Array
from engine.model import logit, sigmoid
from engine.session import Session

CURVE_POINTS = 321
OVERLAP = Wash(theme.faded(theme.RULE, 0.16))
OBSERVED = theme.Marker("diamond", 20, theme.PAPER, theme.VIOLET, 3.5)


class Outcomes(Stage):
    """The rows at height 0 or 1 along one axis, and the model's p between them."""

    def lay_out(self, title: str, scale: Scale, values: Array) -> None:
        self.scale = scale
        self.places, self.values = scale.grid(CURVE_POINTS)
        labels = self.rows.labels
        crowded = len(labels) > 40
        heights = labels + (0.05 * scatter(len(labels), 1) if crowded else _stacked(values, labels))
        self.points = pairs(scale.spread(values), heights)
        self.dots = self.rows.dots(self.points)
        y = share_axis(f"probability of {plain(self.data.classes[1])}", 0.09)
        keys = *self.rows.keys(self.data.classes), WRONG, Key("model", theme.CURVE)
        self.frame = Frame(title, scale.axis, y, (*keys, Key("boundary", theme.BOUNDARY)))

    def scores(self, session: Session) -> Array:
        """Return z all along the axis."""
        return self.values

    def line(self, heights: Array) -> Array:
        points = pairs(self.places, heights)
        return strokes(points.reshape(-1, 2, 2)) if isinstance(self.scale, Categories) else points

    def crossings(self, scores: Array, cut: float) -> Array:
        """Return the places at which the scores pass `cut`."""
        before = np.flatnonzero(np.diff(scores >= cut))
        share = (cut - scores[before]) / (scores[before + 1] - scores[before])
        return np.asarray(self.places[before] + share * np.diff(self.places)[before])

    def uprights(self, places: Array, pen: Pen) -> Line:
        return Line(strokes(pairs(places[:, None], np.array([-9.0, 9.0]))), pen)

    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        scores, threshold = self.scores(session), session.threshold
        level = pairs(self.places[[0, -1]], threshold)
        if isinstance(self.scale, Categories):
            boundary = Line(level, theme.BOUNDARY)
        else:
            boundary = self.uprights(self.crossings(scores, logit(threshold)), theme.BOUNDARY)
        # Name the threshold at the end where the curve is farther from it.
        end = int(abs(sigmoid(scores[-1]) - threshold) > abs(sigmoid(scores[0]) - threshold))
        anchor = end, int(threshold > 0.8)
        return [
            Line(level, theme.GUIDE),
            *others,
            boundary,
            Line(self.line(sigmoid(scores)), theme.CURVE),
            *self.dots,
            self.rows.rings(self.points, session),
            Label(tuple(level[end]), f"threshold {exact(threshold)}", anchor, theme.MUTED),
        ]

    def query_at(self, value: float) -> list[Mark]:
        x = float(self.scale.place(np.array(value)))
        p = float(sigmoid(self.session.scores_at(self.session.query))[0])
        guides = np.array([(x, -1), (x, p), (self.places[0], p)])
        return [Line(guides, theme.QUERY_GUIDE), Dots(guides[1:2], theme.QUERY)]


def _stacked(values: Array, labels: Array) -> Array:
    """Return small steps inward that stop equal rows from hiding each other."""
    same = (values == values[:, None]) & (labels == labels[:, None])
    repeats = np.tril(same, -1).sum(axis=1)
    return np.asarray(repeats * min(0.035, 0.12 / max(repeats.max(), 1)) * (1 - 2 * labels))


class Curve(Outcomes):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        (self.column,) = self.data.columns
        values = self.data.table[self.column].values[self.rows.places]
        self.is_numeric = self.column not in self.data.levels
        title = "The S-curve" if self.is_numeric else "Probability by group"
        self.lay_out(title, column_scale(self.data, self.column, session.query), values)
        self.about = f"The model's {self.frame.y.label} against {plain(self.column)}, with the rows at 0 and 1."

    def scores(self, session: Session) -> Array:
        return scores_on(session, {self.column: self.values})

    def trace(self, session: Session, pen: Pen) -> list[Mark]:
        return [Line(self.line(sigmoid(self.scores(session))), pen)]

    def query(self) -> list[Mark]:
        return self.query_at(self.session.query[0][1])

    def remark(self) -> str:
        return missing_boundary(self.session, self.scores(self.session))


class Scores(Outcomes):
    traces = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        scores = self.rows.design @ session.weights
        self.asked = session.scores_at(session.query).tolist() if session.query else []
        scale = value_scale("score z", scores, [-4.0, 4.0, *self.asked])
        self.lay_out("Outcomes against the score", scale, scores)
        self.about = "The sigmoid, with each row at its score z and its outcome, 0 or 1."

    def query(self) -> list[Mark]:
        return self.query_at(self.asked[0])
