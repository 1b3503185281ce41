"""What a model command is: a value that knows its effect, cost, permission and wording."""

from dataclasses import dataclass
from typing import ClassVar, Self

import msgspec

from bot.actions.command_line import parse_options, write_command
from bot.views.catalogue import VIEWS
from bot.views.model import model_picture
from bot.views.picture import Picture
from bot.wording import exact
from bot.workers.costs import Size
from bot.workers.queue import Cost
from bot.workers.threads import compute
from engine.errors import Refusal
from engine.exact.surfaces import is_about_a_surface
from engine.session import Session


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


COMMANDS: dict[str, type["Command"]] = {}


class Command(msgspec.Struct, frozen=True):
    """A command and its options. Making one checks the options."""

    command: ClassVar[str]
    changes: ClassVar[bool] = False  # whether its result is stored
    reports_fit: ClassVar[bool] = False
    answers: ClassVar[bool] = False  # its note is what was asked for, and the scores are no news
    sets_weights: ClassVar[bool] = False  # by hand, on the scale that training uses
    is_dial: ClassVar[bool] = False  # it only sets a number

    def __init_subclass__(cls) -> None:
        if "command" in vars(cls):
            COMMANDS.setdefault(cls.command, cls)  # a later one is a control that does its job

    def note(self, before: Session, after: Session) -> str:
        """Say what it did, and why, wherever its result could look like a bug."""
        return ""

    def view_of(self, after: Session) -> str:
        """Name the view that shows its result."""
        has_ratios = self.reports_fit and after.fit and not is_about_a_surface(after)
        return "coefficients" if has_ratios else "model"

    def picture(self, before: Session | None, after: Session) -> Picture:
        view = self.view_of(after)
        return model_picture(after, before) if view == "model" else VIEWS[view].picture(after)

    def is_instant(self, session: Session) -> bool:
        """Whether it is so little work that the trip to a thread would cost as much."""
        return self.is_dial and session.data.is_cloud

    def __str__(self) -> str:
        """Write the command as it is typed."""
        names = self.__struct_fields__
        defaults = dict(zip(reversed(names), reversed(self.__struct_defaults__), strict=False))
        given = msgspec.structs.asdict(self)
        shown = {name: value for name, value in given.items() if value != defaults.get(name)}
        return write_command(self.command, shown)

    @classmethod
    def from_options(cls, text: str) -> Self:
        try:
            return msgspec.convert(parse_options(text, cls.__struct_fields__), cls, strict=False)
        except msgspec.ValidationError as error:
            raise Refusal(f"/{cls.command} cannot take those options: {error}.") from None


class Show(Command, frozen=True):
    """A look at a model. It has a text form, but is no action."""

    command = "show"
    view: str = "model"
    page: int = 1

    def view_of(self, after: Session) -> str:
        return self.view


class Action(Command, frozen=True):
    """Turns a session into another. `apply` may refuse."""

    changes = True
    by_hand: ClassVar[bool] = True  # False if the computer finds the weights, or the data change
    staff_only: ClassVar[str] = ""  # what it does to a class's model, if only staff may do that
    restarts: ClassVar[bool] = False  # it leads to the room's own starting model
    is_slow: ClassVar[bool] = (
        False  # it leaves the class's model free meanwhile, and tells progress
    )

    def apply(self, session: Session) -> Session:
        raise NotImplementedError

    def cost(self, size: Size) -> Cost:
        return size.to_look()

    async def applied(self, session: Session) -> Session:
        if self.is_instant(session):
            return self.apply(session)
        return await compute(lambda: self.apply(session), self.cost(Size.of(session)))
