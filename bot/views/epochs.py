"""A whole run in one 3-D picture: the curves, or the boundaries, stacked by epoch."""

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Axis, Chart, Frame, Key, Line, Mark
from bot.plots.theme import Pen, Wash
from bot.views.curve import Curve
from bot.views.picture import Picture, sentences
from bot.views.plane import Plane
from bot.views.scales import number_axis
from bot.views.stage import Stage, pairs, recorded, spaced
from bot.views.surface import BEARING
from bot.wording import brief, count, loss
from engine.model import sigmoid
from engine.session import Session

PREVIEW_EPOCHS, MOST_LAYERS = 50, 16
EARLY, LATE = theme.rgb(0x7FD1C0), theme.VIOLET
Layers = list[tuple[int, Session, Pen]]


def epochs_picture(session: Session) -> Picture:
    data = session.data
    run, preface = session, ""
    if session.fit:
        run = session.with_weights(data.zero_weights()).trained(PREVIEW_EPOCHS)
        preface = "/fit takes no epochs, so this shows how descent would start from zero weights."
    elif not session.run:
        run = session.trained(PREVIEW_EPOCHS)
        preface = f"Nothing is trained yet: this is a preview of `/train epochs:{PREVIEW_EPOCHS}`."
    stage = Curve(run) if len(data.columns) == 1 else Plane(run)
    layers, keys = _layers(stage)
    time = number_axis("epoch", 0, run.epoch, padding=0, whole=True)
    if isinstance(stage, Curve):
        kind, (frame, marks) = "curve", _curves(stage, time, layers)
    else:
        kind, (frame, marks) = "boundary", _boundaries(stage, time, layers)
    frame = frame._replace(
        title=f"The {kind}, epoch by epoch" + (" (preview)" if preface else ""),
        legend=(*stage.rows.keys(data.classes), *keys),
    )
    story = (
        f"Each line is the {kind} at one epoch, while the log-loss goes from "
        f"{loss(run.run[0].loss)} to {loss(run.run[-1].loss)}."
    )
    return Picture(
        Chart(frame, tuple(marks)),
        f"A 3-D stack of {count(len(layers), 'line')}, from epoch 0 to {run.epoch:,}. {story}",
        sentences(preface, story, "Where lines look alike, the model hardly moved."),
    )


def _layers(stage: Stage) -> tuple[Layers, list[Key]]:
    """Choose the epochs to stack, leaving out any that has no line on the plot."""
    run = stage.session
    epochs, path = recorded(run)
    models = {epochs[index]: run.with_weights(path[index]) for index in spaced(path, MOST_LAYERS)}
    drawn = [epoch for epoch, model in models.items() if stage.trace(model, theme.BOUNDARY)]
    ages = np.linspace(0, 1, sum(epoch < run.epoch for epoch in drawn)).tolist()
    pens = [Pen(theme.mix(EARLY, LATE, age), 3) for age in ages]
    keys = [Key("early", pens[0])] if pens else []
    if len(pens) > 1:
        keys.append(Key("later", pens[-1]))
    if run.epoch in drawn:
        pens.append(theme.BOUNDARY)
        keys.append(Key(f"epoch {run.epoch:,}", theme.BOUNDARY))
    return [(epoch, models[epoch], pen) for epoch, pen in zip(drawn, pens, strict=True)], keys


def _curves(stage: Curve, time: Axis, layers: Layers) -> tuple[Frame, list[Mark]]:
    """Stand the curves one behind another, with the latest and the rows at the front."""
    run, places = stage.session, stage.places
    marks: list[Mark] = []
    for epoch, model, pen in layers:
        curve = pairs(places, epoch, sigmoid(stage.scores(model)))
        feet = pairs(places[[-1, 0]], epoch, 0)
        sheet = Wash(theme.faded(pen.colour, 0.05))
        marks += [Areas(np.concatenate([curve, feet])[None], sheet), Line(curve, pen)]
    marks += stage.rows.dots(pairs(stage.points[:, 0], run.epoch, stage.rows.labels))
    height = Axis(f"p({brief(run.data.classes[1])})", 0, 1, ((0, "0"), (0.5, "0.5"), (1, "1")))
    backwards = time._replace(low=1.07 * time.high, high=time.low)
    return Frame("", stage.frame.x, backwards, height=height, bearing=BEARING), marks


def _boundaries(stage: Plane, time: Axis, layers: Layers) -> tuple[Frame, list[Mark]]:
    """Lift each boundary to its epoch, above the rows."""
    run = stage.session
    marks = [*stage.trace(run, Pen(theme.RULE, 2)), *stage.dots]
    for epoch, model, pen in layers:
        marks += stage.boundary(stage.field(model), run.threshold, pen, epoch)
    return Frame("", stage.frame.x, stage.frame.y, height=time, bearing=BEARING), marks
