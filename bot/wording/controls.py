"""Buttons, menus and forms as plain values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from engine.errors import Refusal

MAX_BUTTONS = 5  # in a row
MAX_OPTIONS = 25
MAX_OPTION_TEXT = 100

ButtonStyle = Literal["primary", "secondary", "success", "danger"]


def control(handler: str, *arguments: object) -> str:
    """Write a custom id. It holds all that its handler needs, so it outlives restarts."""
    return ":".join([handler, *map(str, arguments)])


@dataclass(frozen=True)
class Button:
    label: str
    control: str
    style: ButtonStyle = "secondary"


@dataclass(frozen=True)
class Option:
    label: str
    value: str
    about: str = ""
    ticked: bool = False


@dataclass(frozen=True)
class Menu:
    placeholder: str
    control: str
    options: Sequence[Option]
    fewest: int = 1  # how many options a member may tick
    most: int = 1


ControlRow = Sequence[Button] | Menu


@dataclass(frozen=True)
class Field:
    label: str  # at most 45 characters
    value: str = ""
    hint: str = ""
    is_required: bool = True
    longest: int = 100  # a field that takes more than this has several lines


@dataclass(frozen=True)
class Form:
    """Its handler gets what was typed in each field, after the control's own arguments."""

    title: str  # at most 45 characters
    control: str
    fields: Sequence[Field]


class Detour(Refusal):
    """A refusal with buttons that lead on."""

    def __init__(self, reason: str, *buttons: Button) -> None:
        super().__init__(reason)
        self.buttons = buttons
