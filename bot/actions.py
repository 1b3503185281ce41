"""What each model command does to a session, free of Discord.

Slash commands, buttons, lessons and quizzes all build these values, so they cannot disagree.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import msgspec
import numpy as np

from bot.command_line import parse_options, split_command, write_command
from bot.refit import fit_again
from bot.timed_fit import fit_in_time
from bot.wording import exact
from engine import edits, query
from engine.catalogue import CATALOGUE
from engine.errors import Refusal, fold, pick
from engine.recipe import Recipe, parse_spans
from engine.session import Session

CURRENT_DATA = "current"


@dataclass(frozen=True)
class Bounds:
    """An option's range. Discord's client checks it, but the bot may be sent anything."""

    low: float
    high: float

    def check(self, option: str, value: object) -> None:
        if value is None or (isinstance(value, int | float) and self.low <= value <= self.high):
            return
        raise Refusal(f"{option} must be a number from {exact(self.low)} to {exact(self.high)}.")


WEIGHT = Bounds(-5.0, 5.0)
SHARE = Bounds(0.0, 1.0)
EPOCHS = Bounds(1, 200)
BATCH = Bounds(1, 1_000_000)
LEARNING_RATE = Bounds(0.01, 3.0)
COORDINATE = Bounds(-2.0, 2.0)
HOLDOUT = Bounds(0.0, 0.5)
SEED = Bounds(1, 99)
L2 = Bounds(0.0, 1_000_000.0)


class Action(msgspec.Struct, frozen=True):
    """A command and its options. Making one checks the options; `apply` may refuse too."""

    command: ClassVar[str]
    changes: ClassVar[bool] = True  # False if the result is only shown, not stored
    by_hand: ClassVar[bool] = True  # False if a challenge forbids it

    def apply(self, session: Session) -> Session:
        raise NotImplementedError

    def __str__(self) -> str:
        """Write the command as it is typed."""
        names = self.__struct_fields__
        defaults = dict(zip(reversed(names), reversed(self.__struct_defaults__), strict=False))
        given = msgspec.structs.asdict(self)
        shown = {name: value for name, value in given.items() if value != defaults.get(name)}
        return write_command(self.command, shown, names)

    @classmethod
    def from_options(cls, text: str) -> Self:
        try:
            return msgspec.convert(parse_options(text, cls.__struct_fields__), cls, strict=False)
        except msgspec.ValidationError as error:
            raise Refusal(f"/{cls.command} cannot take those options: {error}.") from None


class Weights(Action, frozen=True):
    command = "weights"
    w1: float
    w2: float | None = None

    def __post_init__(self) -> None:
        WEIGHT.check("w1", self.w1)
        WEIGHT.check("w2", self.w2)

    def apply(self, session: Session) -> Session:
        session.data.require_two_classes("/weights")
        weights = session.weights.copy()
        weights[1] = self.w1
        if self.w2 is not None:
            if len(weights) < 3:
                raise Refusal("This model has one term, so it has one weight. Leave w2 out.")
            weights[2] = self.w2
        return session.with_weights(weights)


class Bias(Action, frozen=True):
    command = "bias"
    value: float

    def __post_init__(self) -> None:
        WEIGHT.check("The bias", self.value)

    def apply(self, session: Session) -> Session:
        session.data.require_two_classes("/bias")
        return session.with_weights(np.append(self.value, session.weights[1:]))


class Threshold(Action, frozen=True):
    command = "threshold"
    value: float

    def __post_init__(self) -> None:
        SHARE.check("The threshold", self.value)

    def apply(self, session: Session) -> Session:
        session.data.require_two_classes("/threshold")
        return replace(session, threshold=float(self.value))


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


class LearningRate(Action, frozen=True):
    command = "lr"
    value: float

    def __post_init__(self) -> None:
        LEARNING_RATE.check("The learning rate", self.value)

    def apply(self, session: Session) -> Session:
        return replace(session, learning_rate=float(self.value))


class Probability(Action, frozen=True):
    command = "probability"
    x: float
    y: float

    def __post_init__(self) -> None:
        COORDINATE.check("x", self.x)
        COORDINATE.check("y", self.y)

    def apply(self, session: Session) -> Session:
        if not session.data.is_cloud:
            example = query.example_values(session.data)
            raise Refusal(f"/probability is for the point clouds. Here, use /predict {example}")
        given = {"x": float(self.x), "y": float(self.y)}
        return replace(session, query=tuple((name, given[name]) for name in session.data.columns))


class Surface(Action, frozen=True):
    command = "surface"
    visible: bool | None = None

    def apply(self, session: Session) -> Session:
        visible = not session.surface if self.visible is None else self.visible
        if visible:
            session.data.require_two_classes("The surface")
            if len(session.data.columns) != 2 or session.data.levels:
                raise Refusal(
                    "The surface stands over two numeric columns. "
                    "Choose two with /features, or load a cloud such as /dataset overlap."
                )
        return replace(session, surface=visible)


class DataChange(Action, frozen=True):
    """An action that may move rows into the test set. A fit that has seen them is done again."""

    by_hand = False

    def edit(self, session: Session) -> Session:
        raise NotImplementedError

    def apply(self, session: Session) -> Session:
        edited = self.edit(session)
        if session.learning.fit and session.would_leak_into(edited.data):
            return fit_again(edited, session.learning.fit)
        return edited


class LoadDataset(DataChange, frozen=True):
    command = "dataset"
    name: str
    holdout: float | None = None
    exclude: str | None = None

    def __post_init__(self) -> None:
        HOLDOUT.check("holdout", self.holdout)

    def built_in(self, recipe: Recipe) -> str | None:
        """Return the dataset to load, or None to stay on the data at hand."""
        if recipe.upload is not None and fold(self.name) == fold(recipe.source):
            return None
        name = pick("dataset", self.name, [*CATALOGUE, CURRENT_DATA])
        return None if name == CURRENT_DATA else name

    def edit(self, session: Session) -> Session:
        holdout = None if self.holdout is None else float(self.holdout)
        exclude = None if self.exclude is None else parse_spans(self.exclude)
        if name := self.built_in(session.data.recipe):
            return edits.with_dataset(session, name, holdout or 0.0, exclude or ())
        return edits.with_rows(session, holdout, exclude)


class Noise(DataChange, frozen=True):
    command = "noise"
    value: float

    def __post_init__(self) -> None:
        SHARE.check("The noise", self.value)

    def edit(self, session: Session) -> Session:
        recipe = session.data.recipe
        if not session.data.is_cloud:
            raise Refusal(
                f"Noise does not apply to {recipe.source}, whose rows are fixed. "
                "It scatters the point clouds, such as /dataset overlap."
            )
        return edits.with_recipe(session, replace(recipe, noise=float(self.value)))


class Seed(DataChange, frozen=True):
    command = "seed"
    value: int

    def __post_init__(self) -> None:
        SEED.check("The seed", self.value)

    def edit(self, session: Session) -> Session:
        return edits.with_seed(session, self.value)


class Features(DataChange, frozen=True):
    command = "features"
    terms: str | None = None
    reference: str | None = None
    scale: bool | None = None

    def edit(self, session: Session) -> Session:
        return edits.with_terms(session, self.terms, self.reference, self.scale)


class Target(Action, frozen=True):
    command, by_hand = "target", False
    column: str | None = None
    positive: str | None = None

    def apply(self, session: Session) -> Session:
        edited = edits.with_target(session, self.column, self.positive)
        old, new = session.data, edited.data
        is_swap = new.recipe.target == old.recipe.target and new.classes[::-1] == old.classes
        if is_swap and session.fit and session.learning.fit:
            return fit_again(edited, session.learning.fit)
        return edited


class ExactFit(Action, frozen=True):
    command, by_hand = "fit", False
    l2: float | None = None
    per: str | None = None
    about: str | None = None

    def __post_init__(self) -> None:
        L2.check("l2", self.l2)

    def apply(self, session: Session) -> Session:
        return fit_in_time(session, self.l2, self.per, self.about)


class Reset(Action, frozen=True):
    command = "reset"

    def apply(self, session: Session) -> Session:
        return Session.new()


class Predict(Action, frozen=True):
    command, changes = "predict", False
    values: str | None = None
    probability: float | None = None

    def __post_init__(self) -> None:
        SHARE.check("probability", self.probability)

    def apply(self, session: Session) -> Session:
        if self.values is not None and self.probability is None:
            return replace(session, query=query.read_point(session.data, self.values))
        if self.probability is not None and self.values is None:
            return replace(session, query=query.solve_for(session, self.probability))
        example = query.example_values(session.data)
        raise Refusal(f"Give either values, as in /predict {example}, or a probability.")


class Show(Action, frozen=True):
    command, changes = "show", False
    view: str = "model"
    page: int = 1

    def apply(self, session: Session) -> Session:
        return session


_KINDS = [*Action.__subclasses__(), *DataChange.__subclasses__()]
ACTIONS = {action.command: action for action in _KINDS if action is not DataChange}


def parse_action(line: str) -> Action:
    """Read a line such as "/weights 2 -1" or "/dataset name:xor"."""
    name, options = split_command(line)
    return ACTIONS[pick("model command", name, ACTIONS)].from_options(options)


def play(session: Session, *lines: str) -> Session:
    """Apply typed commands one after another."""
    for line in lines:
        session = parse_action(line).apply(session)
    return session
