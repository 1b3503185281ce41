"""Class challenges and their entries."""

import json
import time
from dataclasses import dataclass

import numpy as np

from bot.rooms import snapshots
from bot.rooms.database import Statement
from bot.rooms.keys import Member, introduce
from bot.rooms.store import Store
from engine.arrays import Array
from engine.errors import Refusal
from engine.session import Session

KEPT = 50
LATE_GUESS_S = 600
TOO_LATE = "The challenge has ended, so this entry came too late."


@dataclass(frozen=True)
class Challenge:
    id: int
    start: Session


@dataclass(frozen=True)
class Entry:
    member: int
    loss: float
    weights: Array


async def running(store: Store, channel: int) -> Challenge:
    rows = await store.database.read(
        "SELECT id, snapshot FROM challenges WHERE channel = ? AND open", channel
    )
    if not rows:
        raise Refusal("The challenge has ended.")
    return Challenge(rows[0]["id"], await store.datasets.session(rows[0]["snapshot"]))


async def submit(store: Store, member: Member, session: Session) -> float:
    """Enter these weights unless the member has done better. Returns their best log-loss."""
    weights = json.dumps(session.weights.tolist())
    rows = await store.database.write(
        *introduce(member),
        (
            """INSERT INTO entries (challenge, member, loss, weights)
            SELECT id, ?, ?, ? FROM challenges WHERE channel = ? AND open
            ON CONFLICT DO UPDATE SET
                weights = iif(excluded.loss < loss, excluded.weights, weights),
                loss = min(excluded.loss, loss)
            RETURNING loss""",
            (member.id, session.metrics.log_loss, weights, member.mode_channel),
        ),
    )
    if not rows:
        raise Refusal(TOO_LATE)
    return float(rows[0]["loss"])


async def entries(store: Store, channel: int, challenge: int) -> list[Entry]:
    """Return the entries, the best first."""
    rows = await store.database.read(
        "SELECT member, loss, weights FROM entries JOIN challenges ON id = challenge"
        " WHERE channel = ? AND id = ? ORDER BY loss",
        channel,
        challenge,
    )
    return [Entry(member, loss, np.array(json.loads(text))) for member, loss, text in rows]


def expect_late_guesses(channel: int) -> Statement:
    """Mark those who have a challenge copy. Their next command may have been meant for it."""
    return (
        """INSERT INTO seats (channel, member, warn_until)
        SELECT DISTINCT channel, owner, ? FROM revisions WHERE channel = ? AND kind = 'challenge'
        ON CONFLICT DO UPDATE SET warn_until = excluded.warn_until""",
        (time.time() + LATE_GUESS_S, channel),
    )


def begin(channel: int, start: Session) -> list[Statement]:
    return [
        *end(channel),
        (
            "INSERT INTO challenges (channel, upload, snapshot) VALUES (?, ?, ?)",
            (channel, start.data.recipe.upload, snapshots.encode(start)),
        ),
        (
            "DELETE FROM challenges WHERE id IN"
            " (SELECT id FROM challenges WHERE channel = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            (channel, KEPT),
        ),
    ]


def end(channel: int) -> list[Statement]:
    return [
        ("UPDATE challenges SET open = 0 WHERE channel = ?", (channel,)),
        expect_late_guesses(channel),
        ("DELETE FROM revisions WHERE channel = ? AND kind = 'challenge'", (channel,)),
    ]
