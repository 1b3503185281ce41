"""A reply as a plain value, before Discord has any part in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.exports.bundle import File
from bot.views.picture import Picture
from bot.wording import plain
from bot.wording.controls import ControlRow

MAX_TEXT = 2000
OVERFLOW_NOTE = "\n-# This is too long for one message. All of it is in the attached reply.txt."


@dataclass(frozen=True)
class Reply:
    text: str
    picture: Picture | None = None
    rows: Sequence[ControlRow] = ()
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
