"""What the cogs share: the way from an action to its reply, and the handling of controls."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import discord
from discord.ext import commands

from bot.actions.action import Action, Command, Show
from bot.chat.exchange import Exchange
from bot.chat.gate import Gate
from bot.chat.taps import update_model
from bot.chat.updates import Boards
from bot.replies.model_reply import Planned, listing_reply, model_reply, picture_of
from bot.replies.reply import Reply
from bot.rooms.keys import Room
from bot.rooms.kinds import KINDS, SANDBOX
from bot.rooms.models import Change, Models
from bot.rooms.seats import Seat, drop_waiting, sit
from bot.rooms.store import Store
from bot.views.catalogue import VIEWS
from bot.views.listings import HISTORY_LINES, Look
from bot.wording import lines
from bot.workers.deadline import TIME_LIMIT_S
from bot.workers.threads import compute, has_turn
from engine.errors import Refusal, pick
from engine.session import Session

Interaction = discord.Interaction
Handler = Callable[..., Awaitable[None]]
Shown = tuple[str, str] | None  # the kind of room and the revision on a clicked message
T = TypeVar("T")
H = TypeVar("H", bound=Handler)

PROGRESS_AFTER_S, VIEW_PROGRESS_AFTER_S = 5, 2  # a view is expected at once, and a fit is not


@dataclass(frozen=True)
class Services:
    bot: commands.Bot
    store: Store
    models: Models
    gate: Gate
    boards: Boards
    topics: list["Topic"]


def exchange_of(interaction: Interaction) -> Exchange:
    exchange: Exchange = interaction.extras["exchange"]
    return exchange


def handles(control: str) -> Callable[[H], H]:
    """Mark a cog's method as a control's handler.

    It is called with the exchange, the arguments in the custom id, and any value chosen in a menu.
    """

    def mark(method: H) -> H:
        method.__dict__["control"] = control
        return method

    return mark


class Topic(commands.Cog):
    """A group of commands and controls."""

    def __init__(self, services: Services) -> None:
        self.bot, self.gate, self.topics = services.bot, services.gate, services.topics
        self.store, self.models, self.boards = services.store, services.models, services.boards

    async def screen(self, exchange: Exchange, seat: Seat, action: Action | None) -> bool:
        """See a change first, an undo as None. Refuse it, or answer instead and return True."""
        return False

    async def holdings(self, member: int) -> list[str]:
        """List what this cog has stored about a member, for /forget."""
        return []

    async def tidy(self) -> None:
        """Delete what has expired. It is called every few minutes."""

    def sibling(self, kind: type[T]) -> T:
        """Return the running cog of a class."""
        return next(topic for topic in self.topics if isinstance(topic, kind))

    def handlers(self) -> dict[str, Handler]:
        methods = vars(type(self)).items()
        return {m.control: getattr(self, name) for name, m in methods if hasattr(m, "control")}

    async def seat(self, exchange: Exchange, shown: str | None = None) -> Seat:
        """Find where the member sits. `shown` is the kind of room on a clicked message."""
        seat = await self.store.seats.find(exchange.member)
        # Or a click on an old private message could change the class model, or the wrong copy.
        if shown in KINDS and exchange.from_private_message and shown != seat.kind.name:
            raise Refusal(
                f"That message is about {KINDS[shown].whose}, but you are now working on "
                f"{seat.kind.whose}. /show brings that up, and /sandbox switches."
            )
        return seat

    async def send_aside(self, exchange: Exchange, reply: Reply | str) -> None:
        """Answer in private about something else than the model, and keep a task at hand."""
        seat, reply = await self.seat(exchange), Reply(reply) if isinstance(reply, str) else reply
        await exchange.send(replace(reply, rows=[*reply.rows, seat.kind.task_buttons(seat)]))

    async def session(self, interaction: Interaction) -> Session:
        """Return the model that the member is working on."""
        return (await self.models.current(await self.seat(exchange_of(interaction)))).session

    async def is_screened(self, exchange: Exchange, seat: Seat, action: Action | None) -> bool:
        return any([await topic.screen(exchange, seat, action) for topic in self.topics])

    async def run(self, interaction: Interaction, action: Action, shown: Shown = None) -> None:
        """Carry out an action and answer."""
        exchange = exchange_of(interaction)
        seat = await self.seat(exchange, shown[0] if shown else None)
        self.expect_model(exchange, seat)
        if action.changes and await self.is_screened(exchange, seat, action):
            return
        action = await self.models.with_named_data(seat, action)
        if exchange.is_update:
            work = self.models.act(seat, action, lambda change: asyncio.sleep(0, change))
            change = await (with_progress(exchange, work) if action.is_slow else work)
            await self.announce(exchange, seat, change, action, shown=shown)
            return

        async def prepare(change: Change) -> Reply:
            plan = partial(picture_of, action, change.earlier, change.after.session)
            exchange.start_drawing(picture := await _quickest_way(plan, action, change))
            await asyncio.sleep(0)  # the picture sets off, and the words are written meanwhile
            return await _word(seat, change, action, outdated(change, shown), picture)

        wording = self.models.act(seat, action, prepare)
        await exchange.send(await (with_progress(exchange, wording) if action.is_slow else wording))

    def expect_model(self, exchange: Exchange, seat: Seat, private: bool = False) -> None:
        """Expect an answer about the member's model. For a tap it may go in place."""
        if private or not seat.kind.is_shared:
            exchange.expect(private=True, in_place=exchange.from_private_message)
        else:
            exchange.expect(private=False, in_place=exchange.interaction.message is not None)

    async def look(
        self, interaction: Interaction, show: Show, shown: Shown = None, private: bool = False
    ) -> None:
        """Answer with a view of the member's model. A student's choice is no news to the class."""
        exchange = exchange_of(interaction)
        seat = await self.seat(exchange, shown[0] if shown else None)
        show = Show(pick("view", show.view, VIEWS), show.page)
        is_own_choice = shown is not None and (exchange.from_private_message or not seat.is_staff)
        self.expect_model(exchange, seat, private or is_own_choice)

        def word(is_new: bool) -> Awaitable[Reply]:
            work = partial(self._view, seat, show, shown if is_new else None)
            return self.in_turn(exchange, seat, show.view, work)

        await self._answer(exchange, word)

    async def in_turn(
        self, exchange: Exchange, seat: Seat, name: str, work: Callable[[], Awaitable[T]]
    ) -> T:
        """Do a view's work, if it is allowed. One that refits waits before its data is loaded."""
        view = VIEWS[name]
        if view.shows_answer:
            seat.kind.require_freedom(f"The {name} view")
        if not view.refits:
            return await work()
        past = 0
        if view.needs_past:
            past = await self.store.revisions.most_fitted_weights(seat.kind.room(seat.member))
        await self.models.admit(seat, partial(view.cost, past_weights=past))
        return await with_progress(exchange, work(), VIEW_PROGRESS_AFTER_S)

    async def viewed(self, name: str, room: Room, number: int, session: Session) -> Session:
        """Add what a view needs of the room's history, up to the revision with this number."""
        if not VIEWS[name].needs_past:
            return session
        past = await self.store.revisions.past_fits(room, number, session.data.recipe.upload)
        return replace(session, past_fits=past)

    async def _view(self, seat: Seat, show: Show, shown: Shown) -> Reply:
        now, room = await self.models.current(seat), seat.kind.room(seat.member)
        now = replace(now, session=await self.viewed(show.view, room, now.number, now.session))
        change = Change(seat.kind, now, now)
        note, listing = outdated(change, shown), VIEWS[show.view].listing
        if listing is None:
            return await _word(seat, change, show, note)
        history = await self.store.revisions.history(room, HISTORY_LINES)
        look = Look(now.session, show.page, history)
        return await compute(lambda: listing_reply(seat, now, listing(look), note))

    async def _answer(self, exchange: Exchange, word: Callable[[bool], Awaitable[Reply]]) -> None:
        if exchange.is_update:
            await update_model(self.boards, exchange, word)
        else:
            await exchange.send(await word(True))

    async def take_copy(
        self, exchange: Exchange, label: str, session: Session, base: int | None = None
    ) -> None:
        """Put a model that the class has seen in the member's sandbox, and answer."""
        seat = await self.seat(exchange)
        seat.kind.require_freedom("Copying a model")
        base = seat.class_revision if base is None else base
        moves = [*sit(seat.member, sandbox=True), drop_waiting(seat.member)]
        change = await self.models.put(seat, SANDBOX, label, lambda _: session, base, moves)
        note = "Your commands now change this private copy."
        if change.before.stored:
            note += " Undo brings back your last one."
        await self.announce(exchange, seat, change, note=note)

    async def announce(
        self,
        exchange: Exchange,
        seat: Seat,
        change: Change,
        action: Action | None = None,
        note: str = "",
        shown: Shown = None,
    ) -> None:
        """Tell of a change that has been made."""
        if change.kind.is_shared and exchange.interaction.message and not outdated(change, shown):
            self.boards.assume_newest(seat.member.channel, exchange.interaction.message.id)

        async def word(is_new: bool) -> Reply:
            if exchange.is_update and change.kind.is_shared:
                now = await self.models.current(seat, change.kind)
                if now.number > change.after.number:  # a typed command has overtaken the tap
                    return await _word(seat, replace(change, after=now), None, "")
            told = lines(note, outdated(change, shown if is_new else None))
            return await _word(seat, change, action, told)

        await self._answer(exchange, word)


async def _word(
    seat: Seat, change: Change, command: Command | None, note: str, picture: Planned = ...
) -> Reply:
    word = partial(model_reply, seat, change, command, note, picture=picture)
    return await _quickest_way(word, command, change)


async def _quickest_way(job: Callable[[], T], command: Command | None, change: Change) -> T:
    return job() if command and command.is_instant(change.before.session) else await compute(job)


def outdated(change: Change, shown: Shown) -> str:
    """Say so if a button was under a picture of another model than the one that it acted on."""
    if shown is None:
        return ""
    kind, number = KINDS.get(shown[0], change.kind), int(shown[1])
    if kind is not change.kind:
        return f"-# That picture was of {kind.whose}. This used {change.kind.whose}."
    if number != change.before.number:
        return "-# That picture was older. This used the latest model."
    return ""


async def with_progress(
    exchange: Exchange, work: Awaitable[T], after: float = PROGRESS_AFTER_S
) -> T:
    task = asyncio.ensure_future(work)
    while not (await asyncio.wait([task], timeout=after))[0]:
        if has_turn():  # until then, the queue says where the member stands
            limit = f"It is given up after {TIME_LIMIT_S:g} seconds."
            await exchange.report_progress(f"Still fitting: this is a large model. {limit}")
            break
    return await task
