"""Two columns: the rows in a plane, shaded by probability or by the likeliest class."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from bot.plots import theme
from bot.plots.chart import Bands, ColourBar, Contour, Dots, Frame, Mark, Stripes, Terrain
from bot.plots.theme import Pen
from bot.views.picture import sentences
from bot.views.rows import column_scale, rows_of
from bot.views.scales import Scale
from bot.views.stage import BOUNDARY, WRONG, Stage, pairs, scores_on
from bot.wording import brief, exact, named
from engine.arrays import Array
from engine.dataset import Dataset, Point
from engine.model import logit
from engine.session import Session

Grid = tuple[Array, Array, dict[str, Array]]  # xs, ys, and each column's value at every crossing

FINE_GRID = 57
# The z at which each shade gives way to the next: p = 0.05, 0.15, ..., 0.95.
SHADE_LEVELS = np.array([-1e300, *(logit((step + 0.5) / 10) for step in range(10)), 1e300])


class Floor:
    """The two axes and where the rows lie on them. No change of weights moves any of it."""

    def __init__(self, data: Dataset, query: Point) -> None:
        self.query = query
        self.columns = sorted(data.columns) if data.is_cloud else data.columns
        self.scales = [column_scale(data, name, query) for name in self.columns]
        x, y = (
            scale.spread(data.table[name].values[rows_of(data).places], seed)
            for seed, (name, scale) in enumerate(zip(self.columns, self.scales, strict=True))
        )
        self.points = np.column_stack([x, y])
        self._grids: dict[int, Grid] = {}

    def grid(self, points: int) -> Grid:
        if points not in self._grids:
            (xs, across), (ys, up) = (scale.grid(points) for scale in self.scales)
            values = np.tile(across, len(up)), np.repeat(up, len(across))
            self._grids[points] = xs, ys, dict(zip(self.columns, values, strict=True))
        return self._grids[points]


_floors: WeakKeyDictionary[Dataset, Floor] = WeakKeyDictionary()


class Plane(Stage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        data, floor = self.data, _floors.get(self.data)
        if floor is None or floor.query != session.query:
            floor = _floors[data] = Floor(data, session.query)
        self.columns, self.scales, self.points = floor.columns, floor.scales, floor.points
        self._grid = floor.grid
        self._fields: dict[Session, Terrain] = {}
        across, up = map(brief, self.columns)
        self.about = f"A scatter plot of {up} against {across}, shaded by the model's prediction."
        shading = f"probability of {brief(data.classes[1])}"
        self.frame = Frame(
            "Decision boundary",
            self.scales[0].axis,
            self.scales[1].axis,
            (*self.rows.keys(data.classes), WRONG, BOUNDARY),
            ColourBar(shading, theme.SHADES, ((0, "0"), (1, "1")), session.threshold),
            grid=False,
            square=data.is_cloud,
        )

    def is_flat(self, session: Session) -> bool:
        """Whether z is a flat plane over these axes, so that its corners tell everything."""
        features = session.data.features
        return all(type(scale) is Scale for scale in self.scales) and all(
            len(feature.parts) == 1 and feature.parts[0].is_plain for feature in features
        )

    def scores(self, session: Session, points: int) -> Terrain:
        """Return z on a grid. Under softmax, the values have one more dimension."""
        xs, ys, columns = self._grid(points)
        scores = scores_on(session, columns)
        return Terrain(xs, ys, scores.reshape(len(ys), len(xs), *scores.shape[1:]))

    def field(self, session: Session) -> Terrain:
        if session not in self._fields:
            self._fields[session] = self.scores(session, 2 if self.is_flat(session) else FINE_GRID)
        return self._fields[session]

    def boundary(self, field: Terrain, threshold: float, pen: Pen, height: float = 0) -> list[Mark]:
        cut = logit(threshold)
        crosses = field.values.min() < cut < field.values.max()
        return [Contour(field, cut, pen, height)] if crosses else []

    def trace(self, session: Session, pen: Pen) -> list[Mark]:
        return self.boundary(self.field(session), session.threshold, pen)

    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        field, shading = self.field(session), (SHADE_LEVELS, theme.SHADES)
        return [
            Stripes(field.values, *shading) if self.is_flat(session) else Bands(field, *shading),
            *others,
            *self.judged(session),
            *self.boundary(field, session.threshold, theme.BOUNDARY),
        ]

    def query_point(self) -> Array:
        asked = dict(self.session.query)
        scales = zip(self.columns, self.scales, strict=True)
        return pairs(*(scale.place(np.array(asked[name])) for name, scale in scales))

    def query(self) -> list[Mark]:
        return [Dots(self.query_point(), theme.QUERY)]

    def remark(self) -> str:
        stacked = self.data.is_cloud and self.data.recipe.noise == 0
        return sentences(
            missing_boundary(self.session, self.field(self.session).values),
            "With no noise, points hide each other." if stacked else "",
        )


def missing_boundary(session: Session, scores: Array) -> str:
    """Explain why no boundary crosses a plot that spans these scores, if none does."""
    cut = logit(session.threshold)
    if scores.min() < cut < scores.max():
        return ""
    verdict = named(session.data.classes[int(scores.min() >= cut)])
    if math.isinf(cut):
        return f"At threshold {exact(session.threshold)}, every point is predicted {verdict}."
    where = "in sight" if session.weights[1:].any() else "yet"
    return f"No boundary {where}: all are predicted {verdict}."
