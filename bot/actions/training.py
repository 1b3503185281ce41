"""Gradient descent as actions."""

import itertools
from dataclasses import replace

from bot.actions.action import BATCH, EPOCHS, LEARNING_RATE, Action
from bot.views.animation import training_animation
from bot.views.model import model_picture
from bot.views.picture import Picture
from bot.wording import count, escape, exact, lines
from bot.wording.equations import step_arithmetic
from bot.workers.costs import Size
from bot.workers.queue import Cost
from engine.errors import Refusal
from engine.session import Session

RISE = 1e-9  # a smaller one is rounding
CURES = {"xor": "x*y", "rings": "x, y, x^2, y^2"}


class Train(Action, frozen=True):
    command, by_hand = "train", False
    epochs: int
    batch: int | None = None
    animate: bool = False

    def __post_init__(self) -> None:
        EPOCHS.check("epochs", self.epochs)
        BATCH.check("batch", self.batch)

    def apply(self, session: Session) -> Session:
        return session.trained(self.epochs, self.batch)

    def cost(self, size: Size) -> Cost:
        return size.to_train(self.epochs, self.batch)

    def picture(self, before: Session | None, after: Session) -> Picture:
        if not (self.animate and before):
            return model_picture(after, before)
        try:
            return training_animation(before, before.descent(self.epochs, self.batch))
        except Refusal as refusal:
            return replace(model_picture(after, before), caption=escape(str(refusal)))

    def note(self, before: Session, after: Session) -> str:
        data, rows = after.data, after.metrics.rows
        in_batches = self.batch is not None and self.batch < rows
        notes = []
        if self.batch and in_batches:
            steps = -(-rows // self.batch)
            notes.append(f"Each epoch took {steps:,} steps of {count(self.batch, 'row')}.")
        elif self.epochs == 1:
            notes.append(step_arithmetic(before, after))
        losses = [point.loss for point in after.run if point.epoch >= before.epoch]
        if any(later > earlier + RISE for earlier, later in itertools.pairwise(losses)):
            when = "rose" if losses[-1] > losses[0] else "rose on the way"
            cause = "a step is too large and jumps over the valley"
            if in_batches:
                cause = "each step follows only a few rows, and a large one overshoots"
            notes.append(f"The loss {when}, because {cause}. Try a smaller `/lr`.")
        if not after.metrics.errors if data.is_softmax else after.metrics.separates:
            notes.append(_separation(after))
        elif data.is_cloud and data.recipe.source in CURES and set(data.names[1:]) <= {"x", "y"}:
            cure = CURES[data.recipe.source]
            notes.append(f"No straight line can split these classes. Try `/features terms:{cure}`.")
        return lines(*notes)


class LearningRate(Action, frozen=True):
    command, is_dial = "lr", True
    value: float

    def __post_init__(self) -> None:
        LEARNING_RATE.check("The learning rate", self.value)

    def apply(self, session: Session) -> Session:
        return replace(session, learning_rate=float(self.value))

    def note(self, before: Session, after: Session) -> str:
        return (
            f"Learning rate {exact(before.learning_rate)} → **{exact(after.learning_rate)}**. "
            "Nothing moves until you train."
        )


def _separation(session: Session) -> str:
    sides = "Every training point is on its own side."
    if errors := session.metrics.errors:
        sides = (
            f"Threshold {exact(session.threshold)} makes {count(errors, 'error')}, "
            "but 0.5 would make none."
        )
    return f"{sides} Now the weights grow without end."
