"""One interaction and its answer: acknowledge in time, then deliver exactly once."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar, cast

import aiohttp
import discord
from discord.utils import MISSING

from bot.chat.delivery import Parcel, persistently
from bot.chat.incoming import member_of, shown_picture, stays
from bot.chat.layout import modal
from bot.chat.updates import Boards
from bot.chat.uplink import Uplink
from bot.plots.chart import Animation
from bot.replies.model_reply import NO_PICTURE
from bot.replies.reply import Reply
from bot.rooms.keys import Member
from bot.views.picture import Picture
from bot.wording import escape, lines
from bot.wording.controls import ControlRow, Form
from bot.workers.child import WorkerError
from bot.workers.studio import Studio
from bot.workers.threads import end_turn
from engine.errors import Refusal

log = logging.getLogger(__name__)

T = TypeVar("T")

# Discord fixes who sees an answer at its acknowledgement. Waiting a moment lets a refusal that
# turns up during the work still be a plain private message.
PATIENCE_S = 0.25
FIRST_RESPONSE_LIMIT_S = 2.0  # after which there is still time to defer instead
WITHDRAWN = "-# Answered in private."


@dataclass(frozen=True)
class Outlets:
    """What all exchanges share."""

    studio: Studio
    uplink: Uplink = field(default_factory=Uplink)
    boards: Boards = field(default_factory=Boards)


class Exchange:
    def __init__(self, interaction: discord.Interaction, outlets: Outlets) -> None:
        self.interaction = interaction
        self._outlets = outlets
        self._arrived = time.monotonic()
        self._private = True
        self._in_place = False
        self._has_reported = False
        self._timer: asyncio.TimerHandle | None = None
        self._acknowledgement: asyncio.Future[object] | None = None
        self._follow_up: int | None = None  # the message that `send` edits, if not the original

    @cached_property
    def member(self) -> Member:
        return member_of(self.interaction)

    @property
    def from_private_message(self) -> bool:
        """Whether this is a click on a message that only the member sees."""
        message = self.interaction.message
        return message is not None and message.flags.ephemeral

    @property
    def is_private(self) -> bool:
        return self._private

    @property
    def is_update(self) -> bool:
        """Whether the answer is expected to take the place of the clicked message."""
        return self._in_place

    def expect(self, private: bool, in_place: bool | None = None) -> None:
        """Say who will see the answer, before any work that could be slow.

        A private answer to a click on a private message replaces it, unless told otherwise.
        """
        if self._acknowledgement is not None:
            return
        if in_place is None:
            tapped = self.interaction.message
            in_place = (
                private and tapped is not None and tapped.flags.ephemeral and not stays(tapped)
            )
        self._private, self._in_place = private, in_place
        self.start_timer()

    def start_timer(self) -> None:
        """See that Discord hears in time, even if the answer is slow."""
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(PATIENCE_S, self.acknowledge)

    def acknowledge(self) -> asyncio.Future[object]:
        """Tell Discord that an answer is coming, unless it has had one."""
        if self._acknowledgement is None:
            self._begin(self._defer())
        assert self._acknowledgement is not None
        return self._acknowledgement

    def _begin(self, request: Awaitable[T]) -> asyncio.Future[T]:
        if self._timer is not None:
            self._timer.cancel()
        task = asyncio.ensure_future(request)
        self._acknowledgement = cast(asyncio.Future[object], task)
        return task

    async def _defer(self) -> None:
        response, thinking = self.interaction.response, not self._in_place
        await persistently(lambda: response.defer(ephemeral=self._private, thinking=thinking))

    async def open_form(self, form: Form) -> None:
        """A form must be the first response, so call this without `expect`."""
        await self._begin(persistently(lambda: self.interaction.response.send_modal(modal(form))))

    async def send(self, reply: Reply | str, keep_picture: bool = False) -> None:
        """Answer, or replace the answer. `keep_picture` leaves a clicked message's picture."""
        parcel = await self._wrap(reply)
        if keep_picture and self.interaction.message:
            parcel = Parcel(parcel.reply, shown_picture(self.interaction.message))
        is_early = time.monotonic() - self._arrived < 2 * PATIENCE_S
        is_quick = not parcel.size or (is_early and self._outlets.uplink.is_free_for(parcel.size))
        if self._acknowledgement is None and is_quick and await self._begin(self._respond(parcel)):
            return
        await self.acknowledge()
        try:
            await self._deliver(parcel, self._edit)
        except discord.HTTPException as error:
            if keep_picture or error.status >= 500:
                raise
            # The message was deleted, or its controls are at fault.
            await self._post(
                self._private, Parcel(replace(parcel.without_files(error).reply, rows=()))
            )

    async def send_new(self, reply: Reply) -> None:
        """Answer a click in a new message after all. A later `send` edits that one."""
        if self._acknowledgement is None:
            self._in_place = False
            await self.send(reply)
        else:
            self._follow_up = await self.follow_up(reply, self._private)

    async def follow_up(self, reply: Reply | str, private: bool) -> int | None:
        """Answer a click in a new message. If expected in place, `send` edits the clicked one."""
        acknowledged = self.acknowledge()  # it travels while the picture is drawn
        parcel = await self._wrap(reply)
        await acknowledged
        return await self._deliver(parcel, partial(self._post, private))

    async def _wrap(self, reply: Reply | str) -> Parcel:
        end_turn()  # the heavy work is over, and delivery may be slow
        reply = Reply(reply) if isinstance(reply, str) else reply
        parcel = Parcel(reply.within_limit())
        if reply.picture is None:
            return parcel
        self.start_drawing(reply.picture)
        if isinstance(reply.picture.chart, Animation):
            self.acknowledge()  # a film is too large for a first response
        await asyncio.sleep(0)
        _ = parcel.view  # laid out while the picture is drawn
        if image := await self.draw(reply.picture):
            parcel.image = image
            return parcel
        words = replace(reply, picture=None, text=lines(reply.text, NO_PICTURE))
        return Parcel(words.within_limit())

    async def _deliver(self, parcel: Parcel, write: Callable[[Parcel], Awaitable[T]]) -> T:
        try:
            return await write(parcel)
        except discord.HTTPException as error:
            if error.status >= 500 or not parcel.size:
                raise
            log.warning("Discord refused a reply, so its text goes alone: %s", error)
            return await write(parcel.without_files(error))

    async def _respond(self, parcel: Parcel) -> bool:
        """Answer in one round trip, as the acknowledgement. If that fails, only acknowledge."""
        response = self.interaction.response
        limit_s = max(self._arrived + FIRST_RESPONSE_LIMIT_S - time.monotonic(), 1)
        try:
            async with asyncio.timeout(limit_s), self._outlets.uplink.carrying(parcel.size):
                if self._in_place:
                    files = parcel.replacing_files()
                    await response.edit_message(content=None, view=parcel.view, attachments=files)
                else:
                    sent = await response.send_message(
                        view=parcel.view, files=parcel.files() or MISSING, ephemeral=self._private
                    )
                    self._posted(sent.message_id, self._private, parcel)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.warning("A first response failed with %s; deferring", type(error).__name__)
            await self._defer()
            return False
        return True

    async def _edit(self, parcel: Parcel) -> None:
        edit: Callable[..., Awaitable[discord.Message]] = self.interaction.edit_original_response
        if self._follow_up:
            edit = partial(self.interaction.followup.edit_message, self._follow_up)

        async def request() -> None:
            async with self._outlets.uplink.carrying(parcel.size):
                # A message from version 0.1 has content, which Components V2 forbids.
                sent = await edit(
                    content=None, view=parcel.view, attachments=parcel.replacing_files()
                )
            if not self._in_place:
                self._posted(sent.id, self._private, parcel)

        await persistently(request)

    async def _post(self, private: bool, parcel: Parcel) -> int | None:
        async def request() -> int:
            async with self._outlets.uplink.carrying(parcel.size):
                sent = await self.interaction.followup.send(
                    view=parcel.view, files=parcel.files() or MISSING, ephemeral=private, wait=True
                )
            self._posted(sent.id, private, parcel)
            return sent.id

        return await persistently(request)

    def _posted(self, message: int | None, private: bool, parcel: Parcel) -> None:
        if message and not private and parcel.reply.rows:
            self._outlets.boards.posted(self.member.channel, message)

    async def report_progress(self, text: str) -> None:
        """Say that the answer is on its way, without replacing a clicked message."""
        await self.acknowledge()
        try:
            if not self._in_place:
                await self.interaction.edit_original_response(view=Parcel(Reply(text)).view)
            elif not self._has_reported:
                self._has_reported = True
                await self.interaction.followup.send(text, ephemeral=True)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.warning("Could not report progress: %s", type(error).__name__)

    async def tell_place(self, place: int) -> None:
        await self.report_progress(f"The bot is busy, and you are number {place:,} in the queue.")

    def start_drawing(self, picture: Picture | None) -> None:
        """Give the picture of a reply that is about to be sent a head start."""
        if picture:
            self._outlets.studio.begin(picture.chart, self.member.channel)

    async def draw(self, picture: Picture | None) -> bytes | None:
        try:
            if picture:
                return await self._outlets.studio.draw(picture.chart, self.member.channel)
        except (WorkerError, Refusal) as error:
            log.error("Could not draw a picture: %s", error)
        return None

    async def refuse(self, reason: str, rows: Sequence[ControlRow] = ()) -> None:
        """Tell only the member, whatever was expected, and leave a clicked message as it is."""
        reply = Reply(escape(reason), rows=rows)
        if self._acknowledgement is None:
            self._private, self._in_place = True, False
        if self._private and not self._in_place:
            await self.send(reply)
            return
        await self.acknowledge()
        if not self._in_place:
            # A first follow-up would take the place of the public "thinking…", in public.
            await self._edit(Parcel(Reply(WITHDRAWN)))
        await self.follow_up(reply, private=True)
        if not self._in_place:
            await persistently(self.interaction.delete_original_response)
