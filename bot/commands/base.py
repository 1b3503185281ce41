"""What the cogs share: the way from an action to its reply, and the handling of controls."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

import discord
from discord.ext import commands

from bot.actions import Action, ExactFit, Show
from bot.classroom.doubts import after_change_of_mind, question_first
from bot.classroom.lanes import is_instant
from bot.classroom.models import Change, Models
from bot.classroom.rules import forbid_in_challenge
from bot.commands.exchange import Exchange
from bot.commands.gate import Gate
from bot.deadline import TIME_LIMIT_S
from bot.replies.buttons import ALL_VIEWS
from bot.replies.listings import HISTORY_LINES, data_reply, history_reply
from bot.replies.model_reply import WHOSE, model_reply
from bot.replies.reply import Reply
from bot.replies.upload_messages import question_reply
from bot.store.keys import Kind
from bot.store.seats import Seat
from bot.store.store import Store
from bot.workers.processes import ProcessPool
from bot.workers.threads import compute, end_turn, has_turn
from engine.errors import Refusal, pick
from engine.session import Session

Interaction = discord.Interaction
Handler = Callable[..., Awaitable[None]]
H = TypeVar("H", bound=Handler)

PROGRESS_AFTER_S = 5


@dataclass(frozen=True)
class Services:
    store: Store
    models: Models
    reader: ProcessPool
    gate: Gate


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
        self.store = services.store
        self.models = services.models
        self.reader = services.reader
        self.gate = services.gate

    def handlers(self) -> dict[str, Handler]:
        methods = vars(type(self)).items()
        return {m.control: getattr(self, name) for name, m in methods if hasattr(m, "control")}

    async def seat(self, exchange: Exchange, shown: str | None = None) -> Seat:
        """Find where the member sits. `shown` is the kind of room on a clicked message."""
        seat = await self.store.seats.find(exchange.member)
        # Or a click on an old private message could change the class model, or the wrong copy.
        if shown and exchange.from_private_message and shown != seat.room.kind:
            raise Refusal(
                f"That message is about {_whose(Kind(shown))}, but you are now working on "
                f"{_whose(seat.room.kind)}. /show brings that up, and /sandbox switches."
            )
        return seat

    async def session(self, interaction: Interaction) -> Session:
        """Return the model that the member is working on."""
        seat = await self.seat(exchange_of(interaction))
        return (await self.models.current(seat.member, seat.room.kind)).session

    async def run(
        self,
        interaction: Interaction,
        action: Action,
        shown: tuple[str, str] | None = None,
        private: bool = False,
    ) -> None:
        """Carry out an action and answer. `shown` is the kind and revision that was clicked."""
        exchange = exchange_of(interaction)
        seat = await self.seat(exchange, shown[0] if shown else None)
        if isinstance(action, Show):
            action = Show(pick("view", action.view, ALL_VIEWS), action.page)
        slow = isinstance(action, ExactFit)  # its progress must not replace a clicked message
        exchange.expect(private or seat.room.kind is not Kind.CLASS, False if slow else None)
        seat = await after_change_of_mind(self.store, seat, action)
        if draft := await question_first(self.store, self.models, seat, action):
            await exchange.send(question_reply(draft))
            return

        async def prepare(change: Change) -> Reply:
            reply = await self.word(seat, change, action, outdated(change, shown))
            exchange.start_drawing(reply.picture)
            return reply

        work = self.models.act(seat, action, prepare)
        reply = await (_with_progress(exchange, work) if slow else work)
        end_turn()
        await exchange.send(reply)

    async def take_copy(
        self, exchange: Exchange, label: str, session: Session, base: int | None = None
    ) -> None:
        """Make a model that the class has seen the member's own copy, and answer."""
        seat = await self.seat(exchange)
        forbid_in_challenge(seat, "Copying a model")
        base = seat.class_revision if base is None else base
        change = await self.models.copy(seat.member, label, session, base)
        note = "Your commands now change this copy, and only you see it."
        if change.before.stored:
            note += " `/undo` brings back the copy that you had."
        await self.announce(exchange, seat, change, note=note)

    async def announce(self, exchange: Exchange, seat: Seat, change: Change, note: str) -> None:
        await exchange.send(await self.word(seat, change, None, note))

    async def word(self, seat: Seat, change: Change, action: Action | None, note: str) -> Reply:
        """Put a change into a reply."""
        kind, before, after = change.room.kind, change.before, change.after
        match action:
            case Show(view="history"):
                changes = await self.store.revisions.history(change.room, HISTORY_LINES)
                return history_reply(seat, kind, after, changes, note)
            case Show(view="data", page=page):
                return await compute(lambda: data_reply(seat, kind, after, page, note))
        if is_instant(action, before.session):
            return model_reply(seat, kind, before, after, action, note)
        return await compute(lambda: model_reply(seat, kind, before, after, action, note))


def _whose(kind: Kind) -> str:
    return "the class model" if kind is Kind.CLASS else WHOSE[kind].lower()


def outdated(change: Change, shown: tuple[str, str] | None) -> str:
    """Say so if a button was under a picture of another model than the one that it acted on."""
    if shown is None:
        return ""
    kind, number = Kind(shown[0]), int(shown[1])
    if kind is not change.room.kind:
        return f"-# That picture was of {_whose(kind)}. This used {_whose(change.room.kind)}."
    if number != change.before.number:
        current = change.before.number
        return f"-# That picture was older (revision {number}). This used revision {current}."
    return ""


async def _with_progress(exchange: Exchange, work: Awaitable[Reply]) -> Reply:
    task = asyncio.ensure_future(work)
    while not (await asyncio.wait([task], timeout=PROGRESS_AFTER_S))[0]:
        if has_turn():  # until then, the queue says where the member stands
            limit = f"It is given up after {TIME_LIMIT_S:g} seconds."
            await exchange.report_progress(f"Still fitting: this is a large model. {limit}")
            break
    return await task
