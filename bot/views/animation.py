"""Training as a film."""

from itertools import chain

from bot.plots.chart import Animation, Chart
from bot.views.model import stage_for
from bot.views.picture import Picture, sentences
from bot.views.stage import spaced, with_legend
from bot.wording import loss
from engine.arrays import Array
from engine.model import class_probabilities, log_loss
from engine.session import Session

FRAMES = 20
ROWS_WATCHED = 64


def training_animation(before: Session, path: Array) -> Picture:
    """Show the weights along a path from `Session.descent`, lingering where they move most."""
    train = before.data.train
    watched = train.design[:: max(1, len(train.labels) // ROWS_WATCHED)]
    scores = (watched @ path.reshape(len(path), len(before.weights), -1)).reshape(
        len(path) * len(watched), -1
    )
    chosen = spaced(class_probabilities(scores).reshape(len(path), -1), FRAMES)
    sessions = [before.with_weights(path[index]) for index in chosen]
    losses = [loss(log_loss(train.design @ path[index], train.labels)) for index in chosen]

    stage = stage_for(sessions[-1])
    stage.make_room(sessions)
    scenes = [tuple(stage.scene(session, [])) for session in sessions]
    frame = with_legend(stage.frame, chain(*scenes))._replace(title="Training")
    charts = tuple(
        Chart(frame, scene, f"epoch {before.epoch + index:,}   log-loss {text}")
        for index, scene, text in zip(chosen, scenes, losses, strict=True)
    )
    alt_text = (
        f"An animation of training from epoch {before.epoch:,} to {before.epoch + chosen[-1]:,}, "
        f"as the log-loss goes from {losses[0]} to {losses[-1]}. {stage.about}"
    )
    skips = "The film skips the slow parts." if len(chosen) < len(path) else ""
    return Picture(Animation(charts), alt_text, sentences(skips, stage.remark(), stage.rows.note))
