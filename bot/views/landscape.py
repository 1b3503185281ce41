"""The loss as a map over two weights, with the path that descent took across it."""

from dataclasses import dataclass

import numpy as np

from bot.plots import theme
from bot.plots.chart import Bands, Chart, ColourBar, Contour, Dots, Frame, Key, Line, Mark, Terrain
from bot.plots.theme import Pen
from bot.views.picture import Picture, sentences
from bot.views.scales import number_axis
from bot.views.stage import recorded, strokes
from bot.wording import brief, count, loss, number, term_label
from engine.arrays import Array, Indices
from engine.exact.newton import CONVERGED, iterates
from engine.model import log_loss, residuals, sigmoid
from engine.session import Session

GRID, MOST_ROWS, NEWTON_STEPS, FARTHEST_LOW = 55, 1000, 14, 40.0
PATH, CONTOUR = Pen(theme.INK, 3), Pen(theme.faded(theme.MUTED, 0.45), 1)
DOWNHILL = Pen(theme.ORANGE, 4)
STEP = theme.Marker("circle", 8, theme.INK, theme.INK)


@dataclass(frozen=True, eq=False)
class Slice:
    """The summed loss as two weights vary and the others stay as they are."""

    design: Array  # (n, 2)
    rest: Array  # (n,) what the other weights add to each score
    labels: Indices
    size = 2

    def loss(self, weights: Array) -> float:
        return log_loss(self.design @ weights + self.rest, self.labels) * len(self.labels)

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        scores = self.design @ weights + self.rest
        variances = sigmoid(scores) * sigmoid(-scores)
        gradient = self.design.T @ residuals(scores, self.labels)
        return gradient, self.design.T * variances @ self.design

    def lowest(self) -> Array | None:
        """Return the bottom of the bowl, unless there is none or it is far off."""
        with np.errstate(all="ignore"):
            for _, reached in zip(range(NEWTON_STEPS), iterates(self), strict=False):
                if not abs(reached.weights).max() < FARTHEST_LOW:
                    break
                if reached.decrement < CONVERGED:
                    return reached.weights
        return None

    def heights(self, xs: Array, ys: Array) -> Array:
        """Return the mean loss on a grid. Single precision is plenty for a map, and much faster."""
        signs = 1 - 2 * self.labels
        across = (signs * (np.outer(xs, self.design[:, 0]) + self.rest)).clip(-1e30, 1e30)
        up = (signs * np.outer(ys, self.design[:, 1])).clip(-1e30, 1e30)
        across, up = across.astype(np.float32), up.astype(np.float32)
        lines = (across + line for line in up)
        losses = (np.maximum(z, 0) + np.log(1 + np.exp(-np.minimum(abs(z), 30))) for z in lines)
        return np.array([each.mean(axis=1) for each in losses], float)


def landscape_picture(session: Session) -> Picture:
    data, weights = session.data, session.weights
    shown = [1, 0] if len(weights) == 2 else [1, 2]
    rows = session.metrics.rows
    kept = (
        np.random.default_rng(0).choice(rows, MOST_ROWS, False) if rows > MOST_ROWS else slice(None)
    )
    design, here = data.train.design[kept], weights[shown]
    others = np.delete(design, shown, axis=1) @ np.delete(weights, shown)
    land = Slice(design[:, shown], others, data.train.labels[kept])
    path = recorded(session)[1][:, shown]
    # A sample has its own lowest point, which would contradict an exact fit.
    lowest = land.lowest()
    starred = lowest is not None and rows <= MOST_ROWS

    covered = np.vstack([path, here, np.zeros(2) if lowest is None else lowest])
    centre, reach = (covered.min(axis=0) + covered.max(axis=0)) / 2, np.ptp(covered, axis=0).max()
    reach = max(0.68 * reach, 2.5)
    names = [
        "bias b" if at == 0 else f"weight of {brief(term_label(data, data.names[at]))}"
        for at in shown
    ]
    x, y = (number_axis(n, c - reach, c + reach, 0) for n, c in zip(names, centre, strict=True))
    marks, bar = _map(land, np.linspace(x.low, x.high, GRID), np.linspace(y.low, y.high, GRID))

    keys = [Key("now", theme.NOW)]
    downhill = -land.derivatives(here)[0]
    if len(path):
        marks += [Line(path, PATH), Dots(path, STEP), Dots(path[:1], theme.START)]
        keys = [Key("start", theme.START), Key("path", PATH), *keys]
    elif not session.fit and np.hypot(*downhill) > 1e-6 * len(others):
        marks.append(_arrow(here, downhill * (0.3 * reach / np.hypot(*downhill))))
        keys.append(Key("downhill", DOWNHILL))
    if starred and lowest is not None:
        marks.append(Dots(lowest[None], theme.BEST._replace(size=30)))
        keys.append(Key("lowest here", theme.BEST))
    marks.append(Dots(here[None], theme.NOW._replace(size=18)))

    story = f"The model stands at log-loss {loss(session.metrics.log_loss)}"
    story += f" after {count(session.epoch, 'epoch')}." if session.epoch else "."
    if lowest is None:
        story += " The valley keeps falling beyond this map."
    elif starred:
        story += f" The lowest point on this map is {loss(land.loss(lowest) / rows)}."
    held = "the bias" if len(weights) == 3 else "the other weights"
    caption = sentences(
        story,
        "Each epoch steps downhill, across the contours." if not session.fit else "",
        f"This is one slice, with {held} held as now." if len(weights) > 2 else "",
        "Paths are kept only for small models." if session.epoch and not len(path) else "",
        "The weights are on z-scores." if data.recipe.standardize else "",
        f"The map is of a sample of {MOST_ROWS:,} rows." if rows > MOST_ROWS else "",
    )
    frame = Frame("The loss landscape", x, y, tuple(keys), bar, grid=False, square=True)
    alt_text = f"A contour map of the log-loss over the {names[0]} and the {names[1]}. {story}"
    return Picture(Chart(frame, tuple(marks)), alt_text, caption)


def _map(land: Slice, xs: Array, ys: Array) -> tuple[list[Mark], ColourBar]:
    """Shade the loss, with contours that crowd together near the bottom, where it matters."""
    heights = land.heights(xs, ys)
    low, high = heights.min(), heights.max()
    field = Terrain(xs, ys, np.log((heights - low) / (high - low or 1) + 0.012))
    levels = np.linspace(np.log(0.012), np.log(1.012), len(theme.LOSS_SHADES) + 1)
    marks: list[Mark] = [Bands(field, np.r_[-9, levels[1:-1], 9], theme.LOSS_SHADES)]
    marks += [Contour(field, level, CONTOUR) for level in levels[1:-1].tolist()]
    ends = (0, f"{low:.2f}"[:4].rstrip(".")), (1, number(high, 2))
    return marks, ColourBar(
        "log-loss", theme.LOSS_SHADES, ends if high < 1000 else ((0, "low"), (1, "high"))
    )


def _arrow(start: Array, step: Array) -> Line:
    tip, side = start + step, np.array([-step[1], step[0]])
    barbs = [tip - 0.2 * step + 0.11 * side, tip, tip - 0.2 * step - 0.11 * side]
    return Line(strokes(np.array([[start, tip, tip], barbs])), DOWNHILL)
