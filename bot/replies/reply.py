"""A reply as a plain value, before Discord has any part in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.exports.bundle import File
from bot.views.picture import Picture
from bot.wording import plain
from bot.wording.controls import ControlRow

MAX_TEXT = 4000  # of all the text in a message
OVERFLOW_NOTE = "\n-# This is too long for one message. All of it is in the attached reply.txt."


@dataclass(frozen=True)
class Reply:
    """It is laid out as its heading, picture, text, files and controls, in that order."""

    text: str
    picture: Picture | None = None
    rows: Sequence[ControlRow] = ()
    files: Sequence[File] = ()
    heading: str = ""
    stays: bool = False  # a tap on it is answered elsewhere, as for a report

    def within_limit(self) -> "Reply":
        """Move a text that is too long into a file, and keep as many whole lines as fit."""
        room = MAX_TEXT - len(self.heading)
        if len(self.text) <= room:
            return self
        head = self.text[: room - len(OVERFLOW_NOTE) - len("\n```")].rsplit("\n", 1)[0]
        if head.count("```") % 2:
            head += "\n```"
        whole = ("reply.txt", plain(self.text).encode())
        return replace(self, text=head + OVERFLOW_NOTE, files=[*self.files, whole])
