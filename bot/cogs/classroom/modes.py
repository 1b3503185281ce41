"""/class: who may change the class model, and who counts as staff."""

from collections.abc import Awaitable, Callable

import discord
from discord import app_commands

from bot.chat.options import choices
from bot.chat.topic import Interaction, Topic, exchange_of
from bot.replies.reply import Reply
from bot.rooms.database import Statement
from bot.rooms.keys import OPEN, Member
from bot.rooms.kinds import CLASS
from bot.rooms.seats import NO_ROLE, Seat, pause_lessons
from bot.rooms.store import Store
from bot.wording import lines
from engine.errors import pick

Announcement = Callable[[Seat], Awaitable[Reply]]  # given the seat under the new mode
Transition = tuple[list[Statement], Announcement | None]
MODES: dict[str, "Mode"] = {}


class Mode:
    """Making one adds it to /class. In any mode but the open one, students work in private."""

    def __init__(self, name: str, about: str) -> None:
        self.name, self.about = name, about
        MODES[name] = self

    async def begin(self, store: Store, member: Member) -> Transition:
        return [], None

    async def end(self, store: Store, member: Member) -> Transition:
        return [], None


Mode(OPEN, "everyone's commands change the class model")
Mode("lecture", "only staff change the class model; students work on their own copies")


def settings(seat: Seat) -> str:
    role = f", or the role <@&{seat.teaching_role}>" if seat.teaching_role else ""
    mode = MODES[seat.mode]
    return lines(
        f"The class is in **{mode.name}** mode: {mode.about}.",
        f"-# Staff are members with Manage Channels{role}.",
    )


class ClassModes(Topic, name="For staff"):
    async def cog_load(self) -> None:
        offered = choices({name: mode.about for name, mode in MODES.items()})
        app_commands.choices(mode=offered)(self.class_)

    @app_commands.command(name="class")
    async def class_(
        self, interaction: Interaction, mode: str | None = None, role: discord.Role | None = None
    ) -> None:
        """Open the class, lecture, or run a challenge.

        Args:
            mode: Who may change the class model
            role: A role whose members count as staff here; @everyone removes it
        """
        exchange = exchange_of(interaction)
        seat = await self.seat(exchange)
        seat.require_staff("use /class", "/sandbox gives you a copy of your own to work on.")
        if mode is None and role is None:
            await exchange.send(settings(seat))
            return
        chosen = None if mode is None else pick("mode", mode, MODES)
        exchange.expect(private=False)
        announce = await self._switch(seat.member, chosen, role.id if role else None)
        seat = await self.seat(exchange)
        await exchange.send(await announce(seat) if announce else settings(seat))

    async def _switch(
        self, member: Member, mode: str | None, role: int | None
    ) -> Announcement | None:
        """Change the mode, the teaching role or both. The role @everyone stands for no role."""
        async with self.models.lock(CLASS.room(member)):
            old = await self.store.seats.find(member)
            # A thread that follows its channel has no mode of its own to end.
            own = OPEN if old.member.follows_parent else old.mode
            steps = []
            if mode and mode != own:
                steps.append(await MODES[own].end(self.store, member))
                steps.append(await MODES[mode].begin(self.store, member))
            statements = [statement for step, _ in steps for statement in step]
            if steps and mode != OPEN:
                statements.append(pause_lessons(member.channel))
            role = NO_ROLE if role == member.guild else role
            await self.store.seats.switch(member, mode, role, statements)
        return next((announce for _, announce in steps if announce), None)
