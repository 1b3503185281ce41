"""One column: the S-curve. With many columns, the same curve against the score z."""

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Dots, Frame, Key, Label, Line, Mark
from bot.plots.theme import Pen, Wash
from bot.views.band import BAND, band_area
from bot.views.plane import missing_boundary
from bot.views.rows import column_scale, value_scale
from bot.views.scales import Categories, Scale, category_axis, scatter, share_axis
from bot.views.stage import BOUNDARY, WRONG, Stage, boxes, pairs, same_weights, scores_on, strokes
from bot.wording import brief, exact, named
from engine.arrays import Array, Indices
from engine.exact.inference import probability_interval
from engine.exact.steps import two_values
from engine.model import logit, sigmoid
from engine.session import Session

CURVE_POINTS, MOST_STACKED = 321, 40
OVERLAP = Wash(theme.faded(theme.GREEN, 0.09))
OBSERVED = theme.Marker("diamond", 24, theme.PAPER, theme.VIOLET, 3.5)
MIDPOINT = theme.Marker("circle", 15, theme.PAPER, theme.INK, 3)


class Along(Stage):
    """Probabilities above one axis."""

    def use_scale(self, scale: Scale) -> None:
        self.scale = scale
        self.places, self.values = scale.grid(CURVE_POINTS)

    def line(self, heights: Array) -> Array:
        """Join one height per place. Nothing lies between categories, so the line breaks there."""
        points = pairs(self.places, heights)
        return strokes(points.reshape(-1, 2, 2)) if isinstance(self.scale, Categories) else points


class Outcomes(Along):
    """Two classes: the rows at height 0 or 1, and the model's p between them."""

    def lay_out(self, title: str, scale: Scale, values: Array) -> None:
        self.use_scale(scale)
        self.points = pairs(scale.spread(values), _heights(values, self.rows.labels))
        y = share_axis(f"probability of {brief(self.data.classes[1])}", 0.09)
        keys = *self.rows.keys(self.data.classes), WRONG, Key("model", theme.CURVE), BOUNDARY
        self.frame = Frame(title, scale.axis, y, keys)

    def scores(self, session: Session) -> Array:
        """Return z all along the axis."""
        return self.values

    def crossings(self, scores: Array, cut: float) -> Array:
        """Return the places at which the scores pass `cut`."""
        before = np.flatnonzero(np.diff(scores >= cut))
        share = (cut - scores[before]) / (scores[before + 1] - scores[before])
        return np.asarray(self.places[before] + share * np.diff(self.places)[before])

    def level(self, height: float, pen: Pen) -> Line:
        return Line(pairs(self.places[[0, -1]], height), pen)

    def boundary(self, scores: Array, cut: float, pen: Pen) -> Line:
        if isinstance(self.scale, Categories):
            return self.level(float(sigmoid(cut)), pen)
        return Line(strokes(pairs(self.crossings(scores, cut)[:, None], np.array([-9, 9]))), pen)

    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        scores, threshold = self.scores(session), session.threshold
        heights = sigmoid(scores)
        # Name the threshold at the end where the curve is farther from it, away from the rows.
        end = int(abs(heights[-1] - threshold) > abs(heights[0] - threshold))
        at = self.places[-end], min(max(threshold, 0.06), 0.94)
        below = threshold > 0.7 or 0.3 < threshold < 0.5
        if threshold == 0.5:  # the midpoint's label takes the side away from the curve
            below = bool(heights[-end] < 0.5)
        return [
            self.level(threshold, theme.THRESHOLD),
            *others,
            self.boundary(scores, logit(threshold), theme.BOUNDARY),
            Line(self.line(heights), theme.CURVE),
            *self.judged(session),
            Label(at, f"threshold {exact(threshold)}", (end, below), theme.AMBER),
        ]

    def earlier(self, before: Session) -> list[Mark]:
        if not same_weights(before, self.session):
            return super().earlier(before)
        return [
            self.level(before.threshold, theme.BEFORE._replace(width=2)),
            self.boundary(self.scores(before), logit(before.threshold), theme.BEFORE),
        ]

    def query_at(self, value: float) -> list[Mark]:
        x = float(self.scale.place(np.array(value)))
        p = float(sigmoid(self.session.scores_at(self.session.query))[0])
        guides = np.array([(x, -1), (x, p), (self.places[0], p)])
        return [Line(guides, theme.QUERY_GUIDE), Dots(guides[1:2], theme.QUERY)]


def _heights(values: Array, labels: Indices) -> Array:
    """Return each row's outcome, nudged so that equal rows do not hide each other."""
    if len(labels) > MOST_STACKED:
        return labels + 0.05 * scatter(len(labels), 1)
    repeats = np.tril((values == values[:, None]) & (labels == labels[:, None]), -1).sum(axis=1)
    return np.asarray(
        labels + repeats * min(0.035, 0.12 / max(repeats.max(), 1)) * (1 - 2 * labels)
    )


class Curve(Outcomes):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        (self.column,) = self.data.columns
        self.cells = self.data.table[self.column].values
        # Nothing lies between the two values of a switch, unless a query asks about it.
        both = two_values(self.data, self.column) or ()
        self.is_switch = bool(both)
        drawn = [*dict(session.query).values(), *self.cells[self.rows.places]]
        two_groups = np.isin(drawn, both).all()
        self.is_numeric = self.column not in self.data.levels and not two_groups
        title = "The S-curve" if self.is_numeric else "Probability by group"
        if self.is_numeric and self.data.conditions:
            title = "The model’s steps"
        scale = column_scale(self.data, self.column, session.query)
        if two_groups:
            axis = category_axis(self.data.table.short_name(self.column), list(map(exact, both)))
            scale = Categories(axis, np.array(both))
        self.lay_out(title, scale, self.cells[self.rows.places])
        self.about = (
            f"The model's {self.frame.y.label} against {self.data.table.short_name(self.column)}, "
            "with each row at its outcome, 0 or 1."
        )

    def scores(self, session: Session) -> Array:
        return scores_on(session, {self.column: self.values})

    def trace(self, session: Session, pen: Pen) -> list[Mark]:
        return [Line(self.line(sigmoid(self.scores(session))), pen)]

    def query(self) -> list[Mark]:
        return self.query_at(dict(self.session.query)[self.column])

    def midpoint(self) -> float | None:
        """Return -b / w, where p = 0.5, if the model is a plain S-curve that is not flat."""
        if self.data.names[1:] != [self.column] or self.is_switch:
            return None
        bias, slope = self.session.coefficients.tolist()
        return -bias / slope if slope else None

    def overlap(self) -> tuple[float, float]:
        """Return the range in which both outcomes occur. It runs backwards if there is none."""
        values, labels = self.cells[self.data.train.rows], self.data.train.labels
        classes = values[labels == 0], values[labels == 1]
        return max(c.min() for c in classes), min(c.max() for c in classes)

    def annotations(self) -> tuple[list[Mark], list[Key]]:
        behind: list[Mark] = []
        keys = []
        low, high = self.overlap()
        if self.is_numeric and low < high:
            left, right = self.scale.place(np.array([low, high]))
            behind.append(Areas(boxes(left, -1, right, 2), OVERLAP))
            keys.append(Key("both outcomes", OVERLAP))
        if band := probability_interval(
            self.session, self.data.design_at({self.column: self.values})
        ):
            behind.append(band_area(self.places, band))
            keys.append(BAND)
        if isinstance(self.scale, Categories):
            keys.append(Key("observed share", OBSERVED))
        return behind, keys

    def highlights(self) -> list[Mark]:
        if isinstance(self.scale, Categories):
            slots = self.scale.place(self.cells[self.data.train.rows]).astype(int)
            rows, ones = np.bincount(slots), np.bincount(slots, self.data.train.labels)
            seen = np.flatnonzero(rows)
            marker = OBSERVED if len(rows) < 25 else OBSERVED._replace(size=10, edge_width=2)
            return [Dots(pairs(seen, ones[seen] / rows[seen]), marker)]
        midpoint = self.midpoint()
        if midpoint is None or not self.values[0] < midpoint < self.values[-1]:
            return []
        x = float(self.scale.place(np.array(midpoint)))
        guides = np.array([(x, -1), (x, 0.5), (self.places[0], 0.5)])
        # The curve leaves two corners round its midpoint free. Use the one with more room.
        leftward = bool(x > self.places.mean())
        below = bool(self.session.weights[1] > 0) != leftward
        text = f"midpoint {self.scale.write(midpoint)}"
        marks: list[Mark] = [Line(guides, theme.GUIDE)] if self.session.threshold != 0.5 else []
        at = x + (0.01 - 0.02 * leftward) * np.ptp(self.places), 0.51 - 0.02 * below
        return [*marks, Dots(guides[1:2], MIDPOINT), Label(at, text, (leftward, below))]

    def remark(self) -> str:
        return missing_boundary(self.session, self.scores(self.session))

    def facts(self) -> str:
        if not self.is_numeric:
            return ""
        name, write = named(self.data.table.short_name(self.column)), self.scale.write
        midpoint, (low, high) = self.midpoint(), self.overlap()
        if low < high:
            mixing = f"Both outcomes occur from {write(low)} to {write(high)}."
        elif low == high:
            mixing = f"The two outcomes meet only at {write(low)}."
        else:
            mixing = f"The outcomes do not mix: they part between {write(high)} and {write(low)}."
        if midpoint is None:
            return mixing
        middle = f"{name} = −b/w = {write(midpoint)}"
        return f"The midpoint, where the probability is 0.5, is at {middle}. {mixing}"


class Scores(Outcomes):
    """The rows move and the curve stays, so other weights cannot be traced."""

    trail_length = 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.asked = session.scores_at(session.query).tolist() if session.query else []
        self.about = "The sigmoid, with each row at its score z and its outcome, 0 or 1."
        self.make_room([])

    def make_room(self, sessions: list[Session]) -> None:
        own, *others = (self.rows.design @ each.weights for each in [self.session, *sessions])
        ends = [float(end(scores)) for scores in others for end in (np.min, np.max)]
        scale = value_scale("score z, from all the terms", own, [*ends, *self.asked], least=4)
        self.lay_out("Outcomes against the score", scale, own)

    def judged(self, session: Session) -> list[Mark]:
        points = pairs(self.scale.place(self.rows.design @ session.weights), self.points[:, 1])
        return self.rows.judged(points, session)

    def query(self) -> list[Mark]:
        return self.query_at(self.asked[0])

    def remark(self) -> str:
        if self.session.weights[1:].any():
            return missing_boundary(self.session, self.values)
        return "With zero weights, all rows score alike."
