"""Sending to Discord: a reply's parts in discord.py's types, and retries."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import aiohttp
import discord
from discord import ui

from bot.chat.layout import Layout, Media
from bot.plots.chart import Animation
from bot.replies.reply import MAX_TEXT, Reply
from bot.views.picture import Picture
from bot.wording import lines, shorten

log = logging.getLogger(__name__)

T = TypeVar("T")

NO_FILES = {
    400: "**The files are missing**, as Discord did not take them. `/show` tries again.",
    403: "**The files are missing.** Staff can give the bot Attach Files in this channel.",
    413: "**The files are missing**, as Discord found them too large. Try fewer columns.",
}
RETRY_DELAYS_S = (0.2, 1, 3, 9)
ALREADY_ACKNOWLEDGED = 40060


async def persistently(request: Callable[[], Awaitable[T]]) -> T | None:
    """Repeat a request through the passing faults that discord.py gives up on."""
    for delay in (*RETRY_DELAYS_S, None):
        try:
            return await request()
        except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
            if isinstance(error, discord.HTTPException):
                if error.code == ALREADY_ACKNOWLEDGED:  # an earlier try did arrive
                    return None
                if error.status != 429 and error.status < 500:
                    raise
            if delay is None:
                raise
            # The error's own text may hold the address, and so the interaction's token.
            log.warning("A request failed with %s; trying again", type(error).__name__)
            await asyncio.sleep(delay)
    return None


class Attachment(NamedTuple):
    name: str
    content: bytes
    alt_text: str = ""

    def open(self) -> discord.File:
        return discord.File(io.BytesIO(self.content), self.name, description=self.alt_text or None)


@dataclass
class Parcel:
    """A reply on its way, as one Components V2 message."""

    reply: Reply
    shown: Media | None = None  # a picture that the message keeps
    image: bytes = b""  # the reply's own picture, once it is drawn

    @property
    def attachments(self) -> list[Attachment]:
        files = [Attachment(*file) for file in self.reply.files]
        if picture := self.reply.picture:
            files.insert(0, Attachment(_file_name(picture), self.image, picture.alt_text))
        return files

    @property
    def size(self) -> int:
        return sum(len(attachment.content) for attachment in self.attachments)

    def files(self) -> list[discord.File]:
        """Open the files anew, since a used discord.File uploads nothing."""
        return [attachment.open() for attachment in self.attachments]

    def without_files(self, error: discord.HTTPException) -> "Parcel":
        """Keep the words of a reply that Discord refused, and say what is missing."""
        why = NO_FILES.get(error.status, NO_FILES[400]) if self.size else ""
        text = shorten(lines(why, self.reply.text), MAX_TEXT - len(self.reply.heading))
        return Parcel(replace(self.reply, text=text, picture=None, files=()))

    def replacing_files(self) -> Any:
        return discord.utils.MISSING if self.shown else self.files()

    @cached_property
    def view(self) -> ui.LayoutView:
        return Layout(self.reply, _own_picture(self.reply) or self.shown)


def _file_name(picture: Picture) -> str:
    return "training.gif" if isinstance(picture.chart, Animation) else "picture.png"


def _own_picture(reply: Reply) -> Media | None:
    picture = reply.picture
    return Media(f"attachment://{_file_name(picture)}", picture.alt_text) if picture else None
