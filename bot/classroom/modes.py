"""Switching a class between open, lecture and challenge."""

from dataclasses import dataclass

import numpy as np

from bot.actions import WEIGHT
from bot.classroom.models import Models
from bot.store import challenges
from bot.store.challenges import Challenge
from bot.store.database import Statement
from bot.store.keys import Kind, Member, Mode
from bot.store.seats import NO_ROLE, Seat
from bot.store.store import Store
from engine.errors import Refusal
from engine.session import Session

MOST_CHALLENGE_TERMS = 2


@dataclass(frozen=True)
class Switch:
    """The new settings, and the challenge that they began or ended."""

    seat: Seat
    begun: Session | None = None
    ended: Challenge | None = None


async def switch(
    store: Store, models: Models, member: Member, mode: Mode | None, role: int | None
) -> Switch:
    """Change the mode, the teaching role or both. The role @everyone stands for no role."""
    async with models.lock(member.room(Kind.CLASS)):
        old = await store.seats.find(member)
        # A thread that follows its channel has no challenge of its own to end.
        own_mode = None if old.member.follows_parent else old.mode
        statements: list[Statement] = []
        begun = ended = None
        if mode is Mode.CHALLENGE and own_mode is not Mode.CHALLENGE:
            begun = _starting_point((await models.current(member, Kind.CLASS)).session)
            statements += challenges.begin(member.channel, begun)
        elif mode not in (None, Mode.CHALLENGE) and own_mode is Mode.CHALLENGE:
            ended = await store.challenges.running(member.channel)
            statements += challenges.end(member.channel)
        role = NO_ROLE if role == member.guild else role
        await store.seats.switch(member, mode, role, statements)
    return Switch(await store.seats.find(member), begun, ended)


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
