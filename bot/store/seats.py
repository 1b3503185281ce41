"""A channel's settings, and each member's sandbox and lesson progress there."""

import contextlib
import hashlib
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.store.database import Database, Statement
from bot.store.keys import Kind, Member, Mode, Room, introduce

NO_ROLE = 0
LATE_GUESS_S = 600


@dataclass(frozen=True)
class Seat:
    """All that decides where a member's command goes."""

    member: Member
    mode: Mode
    teaching_role: int | None
    sandbox: bool
    uploading: bool  # a file of theirs is on its way, or waits for an answer
    lesson: str | None
    step: int
    class_revision: int
    is_newcomer: bool
    may_be_guessing: bool  # they were in a challenge that has just ended
    switches_seen: int  # `Seats.switches` when this was read

    @property
    def is_staff(self) -> bool:
        return self.member.manages_channel or self.teaching_role in self.member.roles

    @property
    def room(self) -> Room:
        """The model that this member's commands act on."""
        if self.mode is Mode.CHALLENGE and not self.is_staff:
            return self.member.room(Kind.CHALLENGE)
        if self.lesson:
            return self.member.room(Kind.LESSON)
        is_alone = self.sandbox or self.uploading or self.is_kept_off_class
        return self.member.room(Kind.OWN if is_alone else Kind.CLASS)

    @property
    def is_kept_off_class(self) -> bool:
        """Whether the member stays off the class model even with their sandbox off."""
        return self.member.guild is None or (self.mode is not Mode.OPEN and not self.is_staff)


class Progress(NamedTuple):
    step: int  # the furthest that was reached
    done: bool


class Seats:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._arriving: Counter[tuple[int, int]] = Counter()
        self.switches = 0  # counts changes of mode, so that a seat can tell that it may be stale

    async def find(self, member: Member) -> Seat:
        switches, arriving = self.switches, (member.channel, member.id) in self._arriving
        (row,) = await self._database.read(
            """SELECT here.mode AS own_mode, coalesce(here.mode, above.mode) AS mode,
                coalesce(here.role, above.role) AS role, sandbox, lesson, step,
                EXISTS (SELECT 1 FROM nameless_sandboxes WHERE channel = ?1 AND digest = ?4)
                    AS nameless,
                EXISTS (SELECT 1 FROM drafts WHERE channel = ?1 AND member = ?2 AND waiting)
                    AS waiting,
                (SELECT max(warn_until) FROM seats WHERE channel IN (?1, ?3) AND member = ?2)
                    AS warn_until,
                (SELECT max(number) FROM revisions
                 WHERE channel = ?1 AND owner = 0 AND kind = 'class') AS revision,
                EXISTS (SELECT 1 FROM revisions WHERE author = ?2) AS has_acted
            FROM (SELECT 1)
            LEFT JOIN channels AS here ON here.id = ?1
            LEFT JOIN channels AS above ON above.id = ?3
            LEFT JOIN seats ON seats.channel = ?1 AND seats.member = ?2""",
            *(member.channel, member.id, member.parent, nameless(member.channel, member.id)),
        )
        follows_parent = member.parent is not None and row["own_mode"] is None
        return Seat(
            replace(member, follows_parent=follows_parent),
            mode=Mode(row["mode"] or Mode.OPEN),
            teaching_role=row["role"] or None,
            sandbox=bool(row["sandbox"] or row["nameless"]),
            uploading=arriving or bool(row["waiting"]),
            lesson=row["lesson"],
            step=row["step"] or 0,
            class_revision=row["revision"] or 0,
            is_newcomer=not row["has_acted"] and row["sandbox"] is None,
            may_be_guessing=(row["warn_until"] or 0) > time.time(),
            switches_seen=switches,
        )

    @contextlib.contextmanager
    def uploading(self, member: Member) -> Iterator[None]:
        """Keep the member's commands off the class model while their file is fetched and read."""
        key = Counter([(member.channel, member.id)])
        self._arriving += key
        try:
            yield
        finally:
            self._arriving -= key

    async def switch(
        self, member: Member, mode: Mode | None, role: int | None, also: list[Statement]
    ) -> None:
        """Store a channel's own mode and teaching role, where they are given."""
        update = (
            "UPDATE channels SET mode = coalesce(?, mode), role = coalesce(?, role) WHERE id = ?"
        )
        values = (mode, role, member.channel)
        await self._database.write(*introduce(member), (update, values), *also)
        self.switches += 1

    async def progress(self, member: Member) -> dict[str, Progress]:
        """Return how far the member is in each lesson, the latest lesson first."""
        rows = await self._database.read(
            "SELECT lesson, step, done FROM progress WHERE channel = ? AND member = ?"
            " ORDER BY id DESC",
            member.channel,
            member.id,
        )
        return {row["lesson"]: Progress(row["step"], bool(row["done"])) for row in rows}


def nameless(channel: int, member: int) -> bytes:
    return hashlib.sha256(f"{channel} {member}".encode()).digest()


def sit(member: Member, sandbox: bool, lesson: str | None = None, step: int = 0) -> list[Statement]:
    """Move the member. Without a lesson, any lesson's scratch copy goes."""
    key = (member.channel, member.id)
    statements: list[Statement] = [
        *introduce(member),
        (
            "REPLACE INTO seats (channel, member, sandbox, lesson, step) VALUES (?, ?, ?, ?, ?)",
            (*key, sandbox, lesson, step),
        ),
        (
            "DELETE FROM nameless_sandboxes WHERE channel = ? AND digest = ?",
            (member.channel, nameless(*key)),
        ),
    ]
    if lesson is None:
        clear = "DELETE FROM revisions WHERE channel = ? AND owner = ? AND kind = 'lesson'"
        statements.append((clear, key))
    return statements


def keep_private(member: Member) -> Statement:
    """Turn the member's sandbox on, and leave them in any lesson."""
    return (
        "INSERT INTO seats (channel, member, sandbox) VALUES (?, ?, 1)"
        " ON CONFLICT DO UPDATE SET sandbox = 1",
        (member.channel, member.id),
    )


def expect_late_guesses(channel: int) -> Statement:
    """Mark those who have a challenge copy. Their next command may have been meant for it."""
    return (
        """INSERT INTO seats (channel, member, warn_until)
        SELECT DISTINCT channel, owner, ? FROM revisions WHERE channel = ? AND kind = 'challenge'
        ON CONFLICT DO UPDATE SET warn_until = excluded.warn_until""",
        (time.time() + LATE_GUESS_S, channel),
    )


def warned(member: Member) -> Statement:
    return (
        "UPDATE seats SET warn_until = NULL WHERE channel IN (?, ?) AND member = ?",
        (member.channel, member.parent, member.id),
    )


def record_progress(member: Member, lesson: str, step: int, done: bool) -> Statement:
    """Make this the member's latest lesson. Their progress in it never goes back."""
    return (
        """REPLACE INTO progress (channel, member, lesson, step, done)
        SELECT ?1, ?2, ?3, max(?4, coalesce(max(step), 0)), max(?5, coalesce(max(done), 0))
        FROM progress WHERE channel = ?1 AND member = ?2 AND lesson = ?3""",
        (member.channel, member.id, lesson, step, done),
    )
