"""The commands by which a member shares a model with the class, or works alone."""

from discord import app_commands

from bot.chat.exchange import Exchange
from bot.chat.topic import Interaction, Shown, Topic, exchange_of, handles
from bot.rooms.kinds import CLASS, SANDBOX
from bot.rooms.revisions import Revision
from bot.rooms.seats import drop_waiting, sit, warned
from bot.wording import count, escape, lines
from engine.errors import Refusal
from engine.session import Session


class Sandboxes(Topic, name="Your own copy"):
    @app_commands.command()
    async def sandbox(self, interaction: Interaction, on: bool | None = None) -> None:
        """Work on a private copy, or rejoin the class.

        Args:
            on: Switches over if you leave it out
        """
        await self._set_sandbox(exchange_of(interaction), on)

    @handles("rejoin")
    async def rejoin(self, exchange: Exchange) -> None:
        await self._set_sandbox(exchange, on=False)

    async def _set_sandbox(self, exchange: Exchange, on: bool | None) -> None:
        exchange.expect(private=True, in_place=False)
        seat = await self.seat(exchange)
        seat.kind.require_freedom("/sandbox")
        left = "You have left the lesson; `/lesson` resumes it." if seat.lesson else ""
        if seat.uploading:
            left = lines(left, "The file that was waiting for your answer is dropped.")
        if on or (on is None and (seat.uploading or not seat.sandbox)):
            moves = [*sit(seat.member, sandbox=True), drop_waiting(seat.member)]
            change = await self.models.open(seat, SANDBOX, moves)
            note = lines(left, "Sandbox on: your commands change this private copy.")
            await self.announce(exchange, seat, change, note=note)
            return
        await self.store.database.write(
            *sit(seat.member, sandbox=False), drop_waiting(seat.member), warned(seat.member)
        )
        where = "Your commands change the class model again. Your own copy is kept."
        if seat.is_kept_off_class:
            why = "a DM has no class" if seat.member.guild is None else "a lecture is on"
            where = f"Your commands still go to your own copy, because {why}."
        await exchange.send(lines(left, f"Sandbox off. {where}"))

    @handles("try")
    async def try_it_myself(self, exchange: Exchange, number: str) -> None:
        exchange.expect(private=True)
        room = CLASS.room(exchange.member)
        pictured = await self.store.revisions.numbered(room, int(number))
        if pictured is None and int(number):
            raise Refusal(
                "The model in that message is no longer kept. "
                "Use /show, and press Try it myself under the current model."
            )
        await self._take(exchange, pictured or Revision(Session.new()))

    @handles("copy")
    async def copy_class_model(self, exchange: Exchange) -> None:
        exchange.expect(private=True)
        await self._take(exchange, await CLASS.current(self.store, exchange.member))

    async def _take(self, exchange: Exchange, shared: Revision) -> None:
        await self.take_copy(exchange, "from the class", shared.session, shared.number)

    @app_commands.command()
    async def undo(self, interaction: Interaction) -> None:
        """Take back the last change."""
        await self._undo(exchange_of(interaction), None)

    @handles("undo")
    async def press_undo(self, exchange: Exchange, kind: str, number: str) -> None:
        await self._undo(exchange, (kind, number))

    async def _undo(self, exchange: Exchange, shown: Shown) -> None:
        seat = await self.seat(exchange, shown[0] if shown else None)
        self.expect_model(exchange, seat)
        if await self.is_screened(exchange, seat, None):
            return
        change, undone = await self.models.undo(seat)
        note = f"Took back: {escape(undone)}"
        await self.announce(exchange, seat, change, note=note, shown=shown)

    @app_commands.command()
    async def forget(self, interaction: Interaction, confirm: bool = False) -> None:
        """Delete what the bot has stored about you.

        Args:
            confirm: True deletes it for good; without it you only see what would go
        """
        exchange = exchange_of(interaction)
        exchange.expect(private=True)
        if confirm:
            await self.gate.earlier_commands(exchange.member.id)  # or they would store it again
        held = [await topic.holdings(exchange.member.id) for topic in self.topics]
        items = lines(*(f"- {item}" for listed in held for item in listed))
        if not confirm:
            ending = "Nothing is deleted yet. `/forget confirm:True` does it, for good."
            warning = lines("This would go, in every server and DM:", items, ending)
            await self.send_aside(exchange, warning)
            return
        await self.store.erasure.forget(exchange.member.id)
        ending = "-# Messages already in Discord stay there. A sandbox that was on stays on."
        await exchange.send(lines("Deleted, in every server and DM:", items, ending))

    async def holdings(self, member: int) -> list[str]:
        ((copies, changes),) = await self.store.database.read(
            """SELECT (SELECT count(DISTINCT channel || kind) FROM revisions WHERE owner = ?1),
                (SELECT count(*) FROM revisions WHERE author = ?1 AND owner != ?1)""",
            member,
        )
        return [
            f"{count(copies, 'copy', 'copies')} of a model",
            f"your name on {count(changes, 'change')} to a class model",
        ]
