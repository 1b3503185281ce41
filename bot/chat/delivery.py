"""Sending to Discord: a reply's parts in discord.py's types, and retries."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

import aiohttp
import discord

from bot.wording import shorten
from bot.wording.controls import MAX_OPTION_TEXT, ControlRow, Menu

log = logging.getLogger(__name__)

RETRY_DELAYS_S = (0.2, 1, 3, 9)
ALREADY_ACKNOWLEDGED = 40060


async def persistently(request: Callable[[], Awaitable[object]]) -> None:
    """Repeat a request through the passing faults that discord.py gives up on.

    `request` must build its files anew each time, since a used discord.File uploads nothing.
    """
    for delay in (*RETRY_DELAYS_S, None):
        try:
            await request()
            return
        except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
            if isinstance(error, discord.HTTPException):
                if error.code == ALREADY_ACKNOWLEDGED:  # an earlier try did arrive
                    return
                if error.status != 429 and error.status < 500:
                    raise
            if delay is None:
                raise
            # The error's own text may hold the address, and so the interaction's token.
            log.warning("A request failed with %s; trying again", type(error).__name__)
            await asyncio.sleep(delay)


class Attachment(NamedTuple):
    name: str
    content: bytes
    alt_text: str = ""

    def open(self) -> discord.File:
        return discord.File(io.BytesIO(self.content), self.name, description=self.alt_text or None)


def components(rows: Sequence[ControlRow]) -> discord.ui.View:
    """Lay out the controls. The view is stopped, so discord.py keeps nothing in memory for it."""
    view = discord.ui.View(timeout=None)
    for index, row in enumerate(filter(None, rows)):
        if isinstance(row, Menu):
            options = [
                discord.SelectOption(
                    label=option.label,
                    value=option.value,
                    description=shorten(option.about, MAX_OPTION_TEXT) or None,
                    default=option.ticked,
                )
                for option in row.options
            ]
            view.add_item(
                discord.ui.Select(
                    custom_id=row.control,
                    placeholder=row.placeholder,
                    options=options,
                    min_values=row.fewest,
                    max_values=row.most,
                    row=index,
                )
            )
            continue
        for button in row:
            style = discord.ButtonStyle[button.style]
            view.add_item(
                discord.ui.Button(
                    label=button.label, custom_id=button.control, style=style, row=index
                )
            )
    view.stop()
    return view
