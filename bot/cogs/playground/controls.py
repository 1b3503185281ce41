"""The buttons, menus and form under a reply about a model."""

from bot.actions import parse_command
from bot.actions.action import WEIGHT, Action, Show
from bot.actions.by_thumb import PLACES, dials_of, exact_values, nudge
from bot.actions.fitting import ExactFit
from bot.chat.exchange import Exchange
from bot.chat.topic import Topic, handles
from bot.replies.details import details
from bot.replies.menus import ticked_terms
from bot.replies.reply import Reply
from bot.rooms.kinds import CLASS, KINDS, SANDBOX
from bot.rooms.seats import Seat
from bot.views.catalogue import VIEWS
from bot.wording import brief, exact, number, term_label
from bot.wording.controls import Field, Form, control
from bot.workers.costs import Size
from bot.workers.threads import compute
from engine.errors import Refusal, pick
from engine.session import Session

GONE = "The model in that message is no longer kept. /show brings up the one that you have now."


class Controls(Topic):
    @handles("act")
    async def act(self, exchange: Exchange, kind: str, revision: str, *line: str) -> None:
        command = parse_command(":".join(line))
        if command == ExactFit():
            command = await self._fit_as_before(exchange, kind)
        if isinstance(command, Show):
            await self.look(exchange.interaction, command, (kind, revision))
        elif isinstance(command, Action):
            await self.run(exchange.interaction, command, (kind, revision))

    @handles("look")
    async def view(self, exchange: Exchange, kind: str, revision: str, _: str, line: str) -> None:
        await self.act(exchange, kind, revision, line)

    @handles("nudge")
    async def tap(self, exchange: Exchange, kind: str, revision: str, dial: str, up: str) -> None:
        await self.run(exchange.interaction, nudge(dial, is_up=up == "1"), (kind, revision))

    @handles("values")
    async def open_form(self, exchange: Exchange, kind: str, revision: str) -> None:
        seat = await self.seat(exchange, kind)
        session = (await self.models.current(seat)).session
        dials = [dial for dial in dials_of(session) if seat.kind.allows(seat, nudge(dial, True))]
        if not dials:
            raise Refusal("Your model has changed, and cannot be set by hand. /show brings it up.")
        title = f"Exact values, from {exact(WEIGHT.low)} to {exact(WEIGHT.high)}"
        fields = [_field(session, dial) for dial in dials]
        await exchange.open_form(
            Form(title, control("set", kind, revision, ",".join(dials)), fields)
        )

    @handles("set")
    async def set_values(
        self, exchange: Exchange, kind: str, revision: str, dials: str, *typed: str
    ) -> None:
        action = exact_values(dict(zip(dials.split(","), typed, strict=True)))
        seat = await self.seat(exchange, kind)
        for dial in action.values:
            seat.kind.check(seat, nudge(dial, is_up=True))
        await self.run(exchange.interaction, action, (kind, revision))

    @handles("use")
    async def use_columns(
        self, exchange: Exchange, kind: str, revision: str, page: str, *ticked: str
    ) -> None:
        seat = await self.seat(exchange, kind)
        self.expect_model(exchange, seat)
        shown = await self._pictured(seat, kind, int(revision))
        action = ticked_terms(shown.data, int(page), set(map(int, ticked)))
        await self.run(exchange.interaction, action, (kind, revision))

    @handles("details")
    async def show_details(self, exchange: Exchange, kind: str, revision: str, view: str) -> None:
        exchange.expect(private=True, in_place=False)
        seat, view = await self.seat(exchange), pick("view", view, VIEWS)

        async def word() -> Reply:
            await self.models.admit(seat, Size.to_look)
            session = await self._pictured(seat, kind, int(revision))
            session = await self.viewed(view, KINDS[kind].room(seat.member), int(revision), session)
            return await compute(lambda: details(session, view, KINDS[kind].is_scratch))

        await self.send_aside(exchange, await self.in_turn(exchange, seat, view, word))

    async def _fit_as_before(self, exchange: Exchange, kind: str) -> ExactFit:
        """A button has no options to type, so it keeps those of the last fit."""
        seat = await self.seat(exchange, kind)
        self.expect_model(exchange, seat)
        session = (await self.models.current(seat)).session
        return ExactFit.as_before(session.learning.fit, session.data)

    async def _pictured(self, seat: Seat, kind_name: str, number: int) -> Session:
        """Return the model that a message shows, which may have been changed since."""
        kind, member, revisions = KINDS[kind_name], seat.member, self.store.revisions
        if stored := await revisions.numbered(kind.room(member), number):
            return stored.session
        if kind is not seat.kind and kind.is_scratch:
            raise Refusal(GONE)
        now = await self.models.current(seat, kind)
        if now.number == number:
            return now.session
        follows_class = kind is SANDBOX and not now.stored
        if follows_class and (shared := await revisions.numbered(CLASS.room(member), number)):
            return shared.session
        raise Refusal(GONE)


def _field(session: Session, dial: str) -> Field:
    place, data = PLACES[dial], session.data
    meaning = f"the weight of {brief(term_label(data, data.names[place]), 24)}"
    scale = "On z-scores. " if data.recipe.standardize else ""
    hint = f"{scale}Empty keeps {number(session.weights[place])}"
    return Field(f"{dial}: {meaning if place else 'the bias'}", "", hint, False, longest=20)
