"""A whole run in one 3-D picture: the curves, or the boundaries, stacked by epoch."""

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Axis, Chart, Frame, Key, Line, Mark
from bot.plots.theme import Pen, Wash
from bot.views.curve import Curve
from bot.views.picture import Picture, sentences
from bot.views.plane import Plane
from bot.views.scales import number_axis
from bot.views.stage import pairs, recorded, spaced
from bot.views.surface import BEARING
from bot.wording import brief, loss
from engine.model import sigmoid
from engine.session import Session

PREVIEW_EPOCHS, MOST_LAYERS = 50, 16
EARLY, LATE = theme.rgb(0x7FD1C0), theme.VIOLET


def epochs_picture(session: Session) -> Picture:
    data = session.data
    run, preface = session, ""
    if session.fit:
        run = session.with_weights(data.zero_weights()).trained(PREVIEW_EPOCHS)
        preface = "/fit takes no epochs, so this shows how descent would start from zero weights."
    elif not session.run:
        run = session.trained(PREVIEW_EPOCHS)
        preface = f"Nothing is trained yet: this is a preview of `/train epochs:{PREVIEW_EPOCHS}`."
    epochs, path = recorded(run)
    chosen = spaced(path, MOST_LAYERS)
    pens = [Pen(theme.mix(EARLY, LATE, age / len(chosen)), 3) for age in range(len(chosen) - 1)]
    layers = [
        (epochs[index], run.with_weights(path[index]), pen)
        for index, pen in zip(chosen, [*pens, theme.BOUNDARY], strict=True)
    ]
    time = number_axis("epoch", 0, run.epoch, padding=0, whole=True)
    kind, stack = ("curve", _curves) if len(data.columns) == 1 else ("boundary", _boundaries)
    frame, marks = stack(run, time, layers)
    keys = Key("early", Pen(EARLY, 3)), Key("later", Pen(LATE, 3))
    frame = frame._replace(
        title=f"The {kind}, epoch by epoch" + (" (preview)" if preface else ""),
        legend=(*frame.legend, *keys, Key(f"epoch {run.epoch:,}", theme.BOUNDARY)),
    )
    story = (
        f"Each line is the {kind} at one epoch, while the log-loss goes from "
        f"{loss(run.run[0].loss)} to {loss(run.run[-1].loss)}."
    )
    return Picture(
        Chart(frame, tuple(marks)),
        f"A 3-D stack of {len(layers)} lines, from epoch 0 to {run.epoch:,}. {story}",
        sentences(preface, story, "Where lines look alike, the model hardly moved."),
    )


Layers = list[tuple[int, Session, Pen]]


def _curves(run: Session, time: Axis, layers: Layers) -> tuple[Frame, list[Mark]]:
    """Stand the curves one behind another, with the latest and the rows at the front."""
    stage = Curve(run)
    places = stage.places
    marks: list[Mark] = []
    for epoch, model, pen in layers:
        curve = pairs(places, epoch, sigmoid(stage.scores(model)))
        feet = pairs(places[[-1, 0]], epoch, 0)
        sheet = Wash(theme.faded(pen.colour, 0.05))
        marks += [Areas(np.concatenate([curve, feet])[None], sheet), Line(curve, pen)]
    marks += stage.rows.dots(pairs(stage.points[:, 0], run.epoch, stage.rows.labels))
    height = Axis(f"p({brief(run.data.classes[1])})", 0, 1, ((0, "0"), (0.5, "0.5"), (1, "1")))
    backwards = time._replace(low=1.07 * time.high, high=time.low)
    keys = tuple(stage.rows.keys(run.data.classes))
    return Frame("", stage.frame.x, backwards, keys, height=height, bearing=BEARING), marks


def _boundaries(run: Session, time: Axis, layers: Layers) -> tuple[Frame, list[Mark]]:
    """Lift each boundary to its epoch, above the rows."""
    stage = Plane(run)
    marks = [*stage.trace(run, Pen(theme.RULE, 2)), *stage.dots]
    for epoch, model, pen in layers:
        marks += stage.boundary(stage.field(model), run.threshold, pen, epoch)
    keys = tuple(stage.rows.keys(run.data.classes))
    return Frame("", stage.frame.x, stage.frame.y, keys, height=time, bearing=BEARING), marks
