"""/class, and the buttons of a challenge."""

import discord
from discord import app_commands

from bot.actions import Show
from bot.classroom.modes import switch
from bot.classroom.rules import require_staff
from bot.commands.base import Interaction, Topic, exchange_of, handles
from bot.commands.exchange import Exchange
from bot.commands.options import choices
from bot.replies import class_messages
from bot.store.challenges import TOO_LATE
from bot.store.keys import Kind, Mode
from bot.wording import loss
from bot.workers.threads import compute
from engine.errors import Refusal, pick


class ClassModes(Topic, name="For staff"):
    @app_commands.command(name="class")
    @app_commands.choices(mode=choices(class_messages.MODES))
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
        require_staff(seat, "use /class", "/sandbox gives you a copy of your own to work on.")
        if mode is None and role is None:
            await exchange.send(class_messages.settings(seat))
            return
        chosen = None if mode is None else Mode(pick("mode", mode, Mode))
        exchange.expect(private=False)
        new = await switch(self.store, self.models, seat.member, chosen, role.id if role else None)
        if start := new.begun:
            await exchange.send(await compute(lambda: class_messages.challenge_start(start)))
        elif ended := new.ended:
            entries = await self.store.challenges.entries(seat.member.channel, ended.id)
            await exchange.send(
                await compute(lambda: class_messages.challenge_results(new.seat, ended, entries))
            )
        else:
            await exchange.send(class_messages.settings(new.seat))

    @handles("enter")
    async def enter(self, exchange: Exchange) -> None:
        seat = await self.seat(exchange)
        if seat.mode is not Mode.CHALLENGE:
            raise Refusal("That challenge has ended. /show brings up your model.")
        if seat.is_staff:
            raise Refusal(
                "Staff run the challenge and do not enter it. Another /class mode ends it."
            )
        exchange.expect(private=True)
        await self.models.open(seat.member, Kind.CHALLENGE)
        await self.run(exchange.interaction, Show())

    @handles("submit")
    async def submit(self, exchange: Exchange, _kind: str, number: str) -> None:
        exchange.expect(private=True, in_place=False)
        seat = await self.seat(exchange)
        if seat.room.kind is not Kind.CHALLENGE:
            raise Refusal(TOO_LATE)
        now = (await self.models.open(seat.member, Kind.CHALLENGE)).after
        entered = await compute(lambda: now.session.metrics.log_loss)
        best = await self.store.challenges.submit(seat.member, now.session)
        text = f"Entered, with a log-loss of **{loss(entered)}**. Submit again if you beat it."
        if best < entered:
            text = f"This has {loss(entered)}, so your earlier entry of **{loss(best)}** stands."
        if int(number) != now.number:
            text += f"\n-# That picture was older. This used your current revision {now.number}."
        await exchange.send(text)

    @handles("rank")
    async def my_rank(self, exchange: Exchange, challenge: str) -> None:
        exchange.expect(private=True)
        entries = await self.store.challenges.entries(exchange.member.channel, int(challenge))
        await exchange.send(class_messages.rank(exchange.member.id, entries))
