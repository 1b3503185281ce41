"""The challenge: its mode, its room and its buttons."""

from dataclasses import replace

import numpy as np

from bot.actions.action import WEIGHT, Action, Show
from bot.chat.exchange import Exchange
from bot.chat.topic import Topic, handles
from bot.cogs.challenge import messages, queries
from bot.cogs.classroom.modes import Announcement, Mode, settings
from bot.replies.reply import Reply
from bot.rooms.database import Statement
from bot.rooms.keys import Member, Room
from bot.rooms.kinds import CLASS, RoomKind
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat, warned
from bot.rooms.store import Store
from bot.wording import count, lines, loss
from bot.wording.controls import Button, control
from bot.workers.threads import compute
from engine.errors import Refusal
from engine.session import Session

MOST_CHALLENGE_TERMS = 2


class ChallengeRoom(RoomKind):
    name, label, rank, is_scratch = "challenge", "Your challenge copy", 3, True
    by_hand = (
        "until the challenge ends. "
        "In a challenge you lower the log-loss by hand, with /weights and /bias."
    )

    def claims(self, seat: Seat) -> bool:
        return seat.mode == self.name and not seat.is_staff

    def room(self, member: Member) -> Room:
        return Room(member.mode_channel, member.id, self.name)

    async def fresh(self, store: Store, member: Member) -> Session:
        return (await queries.running(store, member.mode_channel)).start

    def buttons(self, seat: Seat, revision: Revision) -> list[Button]:
        return [Button("Submit", control("submit", self.name, revision.number), "success")]

    def pointer(self, seat: Seat, revision: Revision) -> str:
        return "-# Tap to lower the log-loss, then Submit."


class ChallengeMode(Mode):
    async def begin(self, store: Store, member: Member) -> tuple[list[Statement], Announcement]:
        start = _starting_point((await CLASS.current(store, member)).session)
        return queries.begin(member.channel, start), lambda _: compute(
            lambda: messages.challenge_start(start)
        )

    async def end(self, store: Store, member: Member) -> tuple[list[Statement], Announcement]:
        ended = await queries.running(store, member.channel)

        async def announce(seat: Seat) -> Reply:
            entries = await queries.entries(store, member.channel, ended.id)
            results = await compute(lambda: messages.challenge_results(ended, entries))
            return replace(results, text=lines(results.text, settings(seat)))

        return queries.end(member.channel), announce


CHALLENGE = ChallengeRoom()
ChallengeMode(CHALLENGE.name, "each student lowers the log-loss by hand, in private")


def _starting_point(session: Session) -> Session:
    session.data.require_two_classes("A challenge")
    if len(session.data.features) > MOST_CHALLENGE_TERMS:
        raise Refusal(
            f"A challenge is solved with /weights, which sets {MOST_CHALLENGE_TERMS} terms, and "
            f"the class model has {len(session.data.features)}. Choose fewer with /features."
        )
    # Trained weights would give the answer away. They outlive their run, but are never round.
    weights = session.weights
    by_hand = (weights == weights.round(6)).all() and np.abs(weights).max() <= WEIGHT.high
    return session.with_weights(weights if by_hand else session.data.zero_weights())


class Challenges(Topic):
    async def screen(self, exchange: Exchange, seat: Seat, action: Action | None) -> bool:
        if seat.is_displaced and seat.kind.is_shared:
            await self.store.database.write(warned(seat.member))
            raise Refusal(
                "The challenge has ended, so that changed nothing. From now on your commands move "
                "the class model, in public. /sandbox gives you a private copy."
            )
        return False

    async def holdings(self, member: int) -> list[str]:
        ((held,),) = await self.store.database.read(
            "SELECT count(*) FROM entries WHERE member = ?", member
        )
        return [count(held, "challenge entry", "challenge entries")]

    @handles("enter")
    async def enter(self, exchange: Exchange) -> None:
        seat = await self.seat(exchange)
        if seat.mode != CHALLENGE.name:
            raise Refusal("That challenge has ended. /show brings up your model.")
        if seat.is_staff:
            raise Refusal(
                "Staff run the challenge and do not enter it. Another /class mode ends it."
            )
        exchange.expect(private=True)
        await self.models.open(seat, CHALLENGE)
        await self.look(exchange.interaction, Show())

    @handles("submit")
    async def submit(self, exchange: Exchange, _kind: str, number: str) -> None:
        exchange.expect(private=True, in_place=False)
        seat = await self.seat(exchange)
        if seat.kind is not CHALLENGE:
            raise Refusal(queries.TOO_LATE)
        now = (await self.models.open(seat, CHALLENGE)).after
        entered = await compute(lambda: now.session.metrics.log_loss)
        best = await queries.submit(self.store, seat.member, now.session)
        text = f"Entered, with a log-loss of **{loss(entered)}**. Submit again if you beat it."
        if best < entered:
            text = f"This has {loss(entered)}, so your earlier entry of **{loss(best)}** stands."
        if int(number) != now.number:
            text += "\n-# That picture was older. This used your latest model."
        await exchange.send(text)

    @handles("rank")
    async def my_rank(self, exchange: Exchange, challenge: str) -> None:
        exchange.expect(private=True)
        entries = await queries.entries(self.store, exchange.member.channel, int(challenge))
        await self.send_aside(exchange, messages.rank(exchange.member.id, entries))
