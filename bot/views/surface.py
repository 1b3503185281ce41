"""The probability as a translucent surface above the plane of points."""

import math

import numpy as np

from bot.plots import theme
from bot.plots.chart import Axis, Bands, Dots, Line, Mark, Terrain
from bot.plots.theme import Pen
from bot.views.picture import sentences
from bot.views.plane import SHADE_LEVELS, Plane
from bot.views.stage import pairs, strokes
from bot.wording import brief
from engine.model import sigmoid
from engine.session import Session

BEARING = 52.0
GENTLE_RISE = 0.8  # in z, across the plot: such a slope is seen well from any side
MESH_POINTS, MESH_EVERY = 49, 12
HOOPS = 0.05, 0.2, 0.35, 0.65, 0.8, 0.95
RIM, MESH = Pen(theme.VIOLET, 2), Pen(theme.faded(theme.VIOLET, 0.22), 1, smooth=False)
SHADOW = Pen(theme.YELLOW, 2.5, casing=theme.AMBER)


class Surface(Plane):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        name = brief(self.data.classes[1])
        across, up = map(brief, self.columns)
        self.about = (
            f"A 3-D surface whose height is the probability of {name}, "
            f"above a floor with the points by {across} and {up}."
        )
        self.frame = self.frame._replace(
            title="Probability surface",
            bar=None,
            height=Axis(f"p({name})", 0, 1, ((0, "0"), (0.5, "0.5"), (1, "1"))),
            bearing=self._bearing(),
        )

    def _bearing(self) -> float:
        """Keep the usual view, unless the slope would face away and be seen edge-on."""
        if not self.is_flat(self.session):
            return BEARING
        (origin, along_x), (along_y, _) = self.field(self.session).values.tolist()
        if math.hypot(along_y - origin, along_x - origin) < GENTLE_RISE:
            return BEARING
        uphill = math.degrees(math.atan2(along_y - origin, along_x - origin))
        turns = (BEARING + turn for turn in (0, 90, -90, 180))
        return next(turn for turn in turns if math.cos(math.radians(uphill - turn)) > 0)

    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        field, threshold = self.field(session), session.threshold
        xs, ys, scores = self.scores(session, MESH_POINTS)
        mesh = pairs(xs, ys[:, None], sigmoid(scores))
        sides = mesh, mesh.swapaxes(0, 1)  # of unequal length, where a condition adds a step
        rim = np.concatenate([strokes(side[[0, -1]]) for side in sides])
        # A plane's shades show its shape, but its corners alone would cut across the rim's curve.
        sheet, wires = Terrain(xs[::4], ys[::4], scores[::4, ::4]), []
        if not self.is_flat(session):  # lines give shape to the folds that the surface hides
            lines = np.concatenate([strokes(side[MESH_EVERY:-1:MESH_EVERY]) for side in sides])
            hoops = [line for p in HOOPS for line in self.boundary(field, p, MESH, height=p)]
            sheet, wires = field, [*hoops, Line(lines, MESH)]
        return [
            *others,
            *self.boundary(field, threshold, SHADOW),
            *self.judged(session),
            Bands(sheet, SHADE_LEVELS, theme.SURFACE_SHADES, lifted=True),
            *wires,
            Line(rim, RIM),
            *self.boundary(field, threshold, theme.BOUNDARY, height=threshold),
        ]

    def remark(self) -> str:
        turned = "The view is turned, so that the slope faces you."
        return sentences(super().remark(), turned if self.frame.bearing != BEARING else "")

    def query(self) -> list[Mark]:
        x, y = self.query_point()[0]
        height = sigmoid(self.session.scores_at(self.session.query))[0]
        stem = pairs(x, y, np.array([0, height]))
        foot = theme.Marker("circle", 11, theme.GREEN, theme.INK)
        return [
            Line(stem, theme.QUERY_GUIDE._replace(width=4)),
            Dots(stem[:1], foot),
            Dots(stem[1:], theme.QUERY),
        ]
