"""Two columns: the rows in a plane, shaded by probability or by the likeliest class."""

import math

import numpy as np

from bot.plots import theme
from bot.plots.chart import Bands, ColourBar, Contour, Dots, Field, Frame, Key, Mark
from bot.plots.theme import Pen
from bot.views.picture import plain, quoted
from bot.views.rows import column_scale
from bot.views.scales import Scale
from bot.views.stage import WRONG, Stage, pairs, scores_on
from bot.wording import exact, probability
from engine.arrays import Array
from engine.model import log_softmax, logit, sigmoid
from engine.session import Session

FINE_GRID = 57
# The z at which each shade gives way to the next: p = 0.025, 0.075, ..., 0.975.
SHADE_LEVELS = np.array([-1e300, *(logit((step + 0.5) / 20) for step in range(20)), 1e300])


class Plane(Stage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        data = self.data
        self.columns = sorted(data.columns) if data.is_cloud else data.columns
        self.scales = [column_scale(data, name, session.query) for name in self.columns]
        x, y = (
            scale.spread(data.table[name].values[self.rows.places], seed)
            for seed, (name, scale) in enumerate(zip(self.columns, self.scales, strict=True))
        )
        self.points = np.column_stack([x, y])
        self.dots = self.rows.dots(self.points)
        self._grids: dict[int, tuple[Array, Array, dict[str, Array]]] = {}
        across, up = map(plain, self.columns)
        self.about = f"A scatter plot of {up} against {across}, shaded by the model's prediction."
        shading = f"probability of {plain(data.classes[1])}"
        self.frame = Frame(
            "Decision boundary",
            self.scales[0].axis,
            self.scales[1].axis,
            (*self.rows.keys(data.classes), WRONG, Key("boundary", theme.BOUNDARY)),
            ColourBar(shading, theme.SHADES, ((0, "0"), (1, "1")), session.threshold),
            grid=False,
            square=data.is_cloud,
        )

    def is_flat(self, session: Session) -> bool:
        """Whether z is a flat plane over these axes, so that its corners tell everything."""
        features = session.data.features
        return all(type(scale) is Scale for scale in self.scales) and all(
            len(feature.parts) == 1 and feature.parts[0].power == 1 for feature in features
        )

    def scores(self, session: Session, points: int) -> Field:
        """Return z on a grid. Under softmax, the values have one more dimension."""
        if points not in self._grids:
            (xs, across), (ys, up) = (scale.grid(points) for scale in self.scales)
            values = np.tile(across, len(up)), np.repeat(up, len(across))
            self._grids[points] = xs, ys, dict(zip(self.columns, values, strict=True))
        xs, ys, columns = self._grids[points]
        scores = scores_on(session, columns)
        return Field(xs, ys, scores.reshape(len(ys), len(xs), *scores.shape[1:]))

    def field(self, session: Session) -> Field:
        return self.scores(session, 2 if self.is_flat(session) else FINE_GRID)

    def boundary(self, field: Field, threshold: float, pen: Pen, height: float = 0) -> list[Mark]:
        cut = logit(threshold)
        crosses = field.values.min() < cut < field.values.max()
        return [Contour(field, cut, pen, height)] if crosses else []

    def trace(self, session: Session, pen: Pen) -> list[Mark]:
        return self.boundary(self.field(session), session.threshold, pen)

    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        field = self.field(session)
        return [
            Bands(field, SHADE_LEVELS, theme.SHADES),
            *others,
            *self.dots,
            self.rows.rings(self.points, session),
            *self.boundary(field, session.threshold, theme.BOUNDARY),
        ]

    def query_point(self) -> Array:
        asked = dict(self.session.query)
        scales = zip(self.columns, self.scales, strict=True)
        return pairs(*(scale.place(np.array(asked[name])) for name, scale in scales))

    def query(self) -> list[Mark]:
        return [Dots(self.query_point(), theme.QUERY)]

    def remark(self) -> str:
        return missing_boundary(self.session, self.field(self.session).values)


def missing_boundary(session: Session, scores: Array) -> str:
    """Explain why no boundary crosses a plot that spans these scores, if none does."""
    cut = logit(session.threshold)
    if scores.min() < cut < scores.max():
        return ""
    verdict = quoted(session.data.classes[int(scores.min() >= cut)])
    if math.isinf(cut):
        reason = "every p is at least 0" if cut < 0 else "p never quite reaches 1"
        return (
            f"There is no boundary at threshold {exact(session.threshold)}: {reason}, "
            f"so every point is predicted {verdict}."
        )
    if not session.weights[1:].any():
        return (
            f"There is no boundary: with zero weights, p is {probability(float(sigmoid(scores.max())))} "
            f"everywhere, so every point is predicted {verdict}."
        )
    side = "above" if scores.min() >= cut else "below"
    return (
        f"No boundary crosses this plot: p stays {side} the threshold all over it, "
        f"so every point is predicted {verdict}."
    )


class Regions(Plane):
    """Three or more classes: each has the region in which it is the likeliest."""

    # How far a class's ln p is ahead of the runner-up's, and the tint that shows it.
    LEADS, TINTS = np.array([0, 0.5, 1, 2, 4, 1e300]), (0.1, 0.16, 0.22, 0.28, 0.34)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.frame = self.frame._replace(title="The likeliest class", bar=None)

    def leads(self, session: Session) -> dict[int, Field]:
        """Return, for each class that wins somewhere, how far it is ahead of its best rival."""
        xs, ys, scores = self.scores(session, FINE_GRID + 24)
        logs = log_softmax(scores.reshape(len(xs) * len(ys), -1))
        second, first = np.sort(logs, axis=1)[:, -2:].T
        leads = {}
        for index in np.unique(logs.argmax(axis=1)[first > second]).tolist():
            lead = logs[:, index] - np.where(logs[:, index] == first, second, first)
            leads[index] = Field(xs, ys, lead.reshape(len(ys), len(xs)).astype(np.float32))
        return leads

    def trace(self, session: Session, pen: Pen) -> list[Mark]:
        # Two classes share each border, and dashes drawn twice would fill each other's gaps.
        fields = list(self.leads(session).values())
        marks: list[Mark] = []
        while len(fields) > 1:
            field = fields.pop()
            marks.append(Contour(field, 0, pen))
        return marks

    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        leads = self.leads(session)
        shading = [
            Bands(
                field,
                self.LEADS,
                tuple(theme.mix(theme.PAPER, theme.CLASS_COLOURS[index], t) for t in self.TINTS),
            )
            for index, field in leads.items()
        ]
        casing = Pen(theme.BOUNDARY.casing or theme.INK, 7)
        borders = [
            Contour(field, 0, pen)
            for pen in (casing, Pen(theme.YELLOW, 4))
            for field in leads.values()
        ]
        return [*shading, *others, *borders, *self.dots, self.rows.rings(self.points, session)]

    def remark(self) -> str:
        if not self.session.weights.any():
            return "There are no regions yet: with zero weights, every class is equally likely."
        if len(self.leads(self.session)) < 2:
            return "No boundary crosses this plot: the same class is the likeliest all over it."
        return ""
