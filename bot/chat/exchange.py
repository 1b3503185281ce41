"""One interaction and its answer: acknowledge in time, then deliver exactly once."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import aiohttp
import discord

from bot.chat.delivery import Attachment, components, persistently
from bot.plots.chart import Animation
from bot.replies.model_reply import NO_PICTURE
from bot.replies.reply import Reply
from bot.rooms.keys import Member
from bot.views.picture import Picture
from bot.wording import escape, lines
from bot.wording.controls import ControlRow
from bot.workers.child import WorkerError
from bot.workers.studio import Studio
from engine.errors import Refusal

log = logging.getLogger(__name__)

# Discord fixes who sees an answer at its acknowledgement. Waiting a moment lets a refusal that
# turns up during the work still be a plain private message.
PATIENCE_S = 0.25
WITHDRAWN = "-# Answered in private."
NO_FILES = {
    400: "**The files are missing**, as Discord did not take them. `/show` tries again.",
    403: "**The files are missing.** Staff can give the bot Attach Files in this channel.",
    413: "**The files are missing**, as Discord found them too large. Try fewer columns.",
}

Write = Callable[[str, discord.ui.View, list[Attachment] | None], Awaitable[None]]


class Exchange:
    def __init__(self, interaction: discord.Interaction, studio: Studio) -> None:
        self.interaction = interaction
        self._studio = studio
        self._private = True
        self._in_place = False
        self._has_reported = False
        self._timer: asyncio.TimerHandle | None = None
        self._deferral: asyncio.Task[None] | None = None
        self._drawing: tuple[Picture | None, asyncio.Task[list[Attachment]]] | None = None

    @cached_property
    def member(self) -> Member:
        interaction, user = self.interaction, self.interaction.user
        channel, permissions = interaction.channel, interaction.permissions
        roles = user.roles if isinstance(user, discord.Member) else []
        assert interaction.channel_id is not None
        return Member(
            id=user.id,
            name=user.display_name,
            channel=interaction.channel_id,
            guild=interaction.guild_id,
            parent=channel.parent_id if isinstance(channel, discord.Thread) else None,
            application=interaction.application_id,
            manages_channel=interaction.guild_id is not None
            and (permissions.manage_channels or permissions.administrator),
            roles=frozenset(role.id for role in roles if role),
        )

    @property
    def from_private_message(self) -> bool:
        """Whether this is a click on a message that only the member sees."""
        message = self.interaction.message
        return message is not None and message.flags.ephemeral

    def expect(self, private: bool, in_place: bool | None = None) -> None:
        """Say who will see the answer, before any work that could be slow.

        A private answer to a click on a private message replaces it, unless told otherwise.
        """
        if self._deferral is not None:
            return
        self._private = private
        self._in_place = private and self.from_private_message if in_place is None else in_place
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(PATIENCE_S, self._defer)

    def _defer(self) -> asyncio.Task[None]:
        if self._timer is not None:
            self._timer.cancel()
        if self._deferral is None:
            response, thinking = self.interaction.response, not self._in_place
            self._deferral = asyncio.create_task(
                persistently(lambda: response.defer(ephemeral=self._private, thinking=thinking))
            )
        return self._deferral

    async def send(self, reply: Reply | str, keep_files: bool = False) -> None:
        """Answer, or replace the answer. `keep_files` leaves a clicked message's picture on it."""
        reply = Reply(reply) if isinstance(reply, str) else reply
        if not (self._deferral or self._in_place or reply.picture or reply.within_limit().files):
            await self._respond(reply)
            return
        await self._deliver(reply, self._edit, keep_files)

    async def follow_up(self, reply: Reply | str, private: bool) -> None:
        """Answer a click in a new message. If expected in place, `send` edits the clicked one."""
        reply = Reply(reply) if isinstance(reply, str) else reply
        await self._deliver(reply, partial(self._post, private))

    async def _deliver(self, reply: Reply, write: Write, keep_files: bool = False) -> None:
        # The acknowledgement travels, and the controls are laid out, while the picture is drawn.
        drawing = self.start_drawing(reply.picture)
        await self._defer()
        view, image = components(reply.rows), await drawing
        if reply.picture and not image:
            reply = replace(reply, text=lines(reply.text, NO_PICTURE))
        fitted = reply.within_limit()
        files = None if keep_files else [*image, *(Attachment(*file) for file in fitted.files)]
        try:
            await write(fitted.text, view, files)
        except discord.HTTPException as error:
            if error.status >= 500:
                raise
            log.warning("Discord refused a reply, so its text goes alone: %s", error)
            why = NO_FILES.get(error.status, NO_FILES[400]) if files else ""
            text = Reply(lines(why, reply.text)).within_limit().text
            try:
                await write(text, view, None if keep_files else [])
            except discord.HTTPException:  # the message was deleted, or its controls are at fault
                if keep_files or write != self._edit:
                    raise
                await self._post(self._private, text, components(()), [])

    async def report_progress(self, text: str) -> None:
        """Say that the answer is on its way, without replacing a clicked message."""
        await self._defer()
        try:
            if not self._in_place:
                await self.interaction.edit_original_response(content=text)
            elif not self._has_reported:
                self._has_reported = True
                await self.interaction.followup.send(text, ephemeral=True)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.warning("Could not report progress: %s", type(error).__name__)

    async def tell_place(self, place: int) -> None:
        await self.report_progress(f"The bot is busy, and you are number {place:,} in the queue.")

    def start_drawing(self, picture: Picture | None) -> asyncio.Task[list[Attachment]]:
        """Give the picture of a reply that is about to be sent a head start."""
        if self._drawing is None or self._drawing[0] is not picture:
            self._drawing = picture, asyncio.create_task(self._draw(picture))
        return self._drawing[1]

    async def _draw(self, picture: Picture | None) -> list[Attachment]:
        if picture is None:
            return []
        try:
            content = await self._studio.draw(picture.chart, self.member.channel)
        except (WorkerError, Refusal) as error:
            log.error("Could not draw a picture: %s", error)
            return []
        name = "training.gif" if isinstance(picture.chart, Animation) else "picture.png"
        return [Attachment(name, content, picture.alt_text)]

    async def _respond(self, reply: Reply) -> None:
        """Send a quick text in one request, as the acknowledgement itself."""
        if self._timer is not None:
            self._timer.cancel()
        response, view = self.interaction.response, components(reply.rows)
        await persistently(
            lambda: response.send_message(reply.text, view=view, ephemeral=self._private)
        )

    async def _edit(self, text: str, view: discord.ui.View, files: list[Attachment] | None) -> None:
        def request() -> Awaitable[object]:
            attachments = discord.utils.MISSING if files is None else [f.open() for f in files]
            return self.interaction.edit_original_response(
                content=text, attachments=attachments, view=view
            )

        await persistently(request)

    async def _post(
        self, private: bool, text: str, view: discord.ui.View, files: list[Attachment] | None
    ) -> None:
        def request() -> Awaitable[object]:
            opened = [file.open() for file in files or ()] or discord.utils.MISSING
            return self.interaction.followup.send(text, files=opened, view=view, ephemeral=private)

        await persistently(request)

    async def refuse(self, reason: str, rows: Sequence[ControlRow] = ()) -> None:
        """Tell only the member, whatever was expected, and leave a clicked message as it is."""
        reply = Reply(escape(reason), rows=rows)
        if self._deferral is None:
            self._private, self._in_place = True, False
        if self._private and not self._in_place:
            await self.send(reply)
            return
        await self._defer()
        interaction, text = self.interaction, reply.within_limit().text
        if not self._in_place:
            # A first follow-up would take the place of the public "thinking…", in public.
            await persistently(lambda: interaction.edit_original_response(content=WITHDRAWN))
        await self._post(True, text, components(rows), None)
        if not self._in_place:
            await persistently(interaction.delete_original_response)
