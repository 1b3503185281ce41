"""A reply as a plain value, before Discord has any part in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.exports.bundle import File
from bot.views.picture import Picture

MAX_TEXT = 2000
MAX_OPTIONS = 25
MAX_OPTION_TEXT = 100
OVERFLOW_NOTE = "\n-# This is too long for one message. All of it is in the attached reply.txt."

Style = Literal["primary", "secondary", "success", "danger"]


def control(handler: str, *arguments: object) -> str:
    """Write a custom id. It holds all that its handler needs, so it outlives restarts."""
    return ":".join([handler, *map(str, arguments)])


@dataclass(frozen=True)
class Button:
    label: str
    control: str
    style: Style = "secondary"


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


Row = Sequence[Button] | Menu


@dataclass(frozen=True)
class Reply:
    text: str
    picture: Picture | None = None
    rows: Sequence[Row] = ()
    files: Sequence[File] = ()

    def within_limit(self) -> "Reply":
        """Move a text that is too long into a file, and keep as many whole lines as fit."""
        if len(self.text) <= MAX_TEXT:
            return self
        head = self.text[: MAX_TEXT - len(OVERFLOW_NOTE) - len("\n```")].rsplit("\n", 1)[0]
        if head.count("```") % 2:
            head += "\n```"
        whole = ("reply.txt", plain(self.text).encode())
        return replace(self, text=head + OVERFLOW_NOTE, files=[*self.files, whole])


def plain(markdown: str) -> str:
    """Remove the formatting, for a text file or a terminal."""
    return re.sub(r"(?m)\\(.)|\*\*|__|^-?#+ |^```\w*\n?|`|\u200b", lambda m: m[1] or "", markdown)


def lines(*parts: str | None) -> str:
    """Join the parts that have something to say."""
    return "\n".join(filter(None, parts))
