"""A channel's settings, and where each member sits there."""

import contextlib
import hashlib
import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from bot.rooms.database import Database, Statement
from bot.rooms.keys import OPEN, Member, introduce
from bot.rooms.kinds import KINDS, RoomKind
from engine.errors import Refusal

NO_ROLE = 0


@dataclass(frozen=True)
class Seat:
    """All that decides where a member's command goes."""

    member: Member
    mode: str
    teaching_role: int | None
    sandbox: bool
    uploading: bool  # a file of theirs is on its way, or waits for an answer
    lesson: str | None
    step: int
    class_revision: int
    is_newcomer: bool
    is_displaced: bool  # their room has just closed, and they may not have noticed
    switches_seen: int  # `Seats.switches` when this was read
    task: str = ""  # the lesson's open question, as JSON; it outlasts a pause
    course_data: tuple[str, ...] = ()  # the names of the server's own data sets

    @property
    def is_staff(self) -> bool:
        return self.member.manages_channel or self.teaching_role in self.member.roles

    @cached_property
    def kind(self) -> RoomKind:
        """The kind of room that this member's commands go to."""
        return max((kind for kind in KINDS.values() if kind.claims(self)), key=lambda k: k.rank)

    def require_staff(self, what: str, instead: str) -> None:
        if self.member.guild is None:
            raise Refusal(f"There is no class in a DM, so nobody can {what} here. {instead}")
        if not self.is_staff:
            raise Refusal(
                f"Only staff can {what}: members with Manage Channels or the teaching role. "
                f"{instead}"
            )

    @property
    def is_kept_off_class(self) -> bool:
        """Whether the member stays off the class model even with their sandbox off."""
        return self.member.guild is None or (self.mode != OPEN and not self.is_staff)


class Seats:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._arriving: Counter[tuple[int, int]] = Counter()
        self.switches = 0  # counts changes of mode, so that a seat can tell that it may be stale

    async def find(self, member: Member) -> Seat:
        switches, arriving = self.switches, (member.channel, member.id) in self._arriving
        (row,) = self._database.glance(
            """SELECT here.mode AS own_mode, coalesce(here.mode, above.mode) AS mode,
                coalesce(here.role, above.role) AS role, sandbox, lesson, step, task,
                EXISTS (SELECT 1 FROM nameless_sandboxes WHERE channel = ?1 AND digest = ?4)
                    AS nameless,
                EXISTS (SELECT 1 FROM drafts WHERE channel = ?1 AND member = ?2 AND waiting)
                    AS waiting,
                (SELECT max(warn_until) FROM seats WHERE channel IN (?1, ?3) AND member = ?2)
                    AS warn_until,
                (SELECT max(number) FROM revisions
                 WHERE channel = ?1 AND owner = 0 AND kind = 'class') AS revision,
                EXISTS (SELECT 1 FROM revisions WHERE author = ?2) AS has_acted,
                (SELECT json_group_array(name) FROM course_data WHERE guild = ?5 AND is_current)
                    AS course_data
            FROM (SELECT 1)
            LEFT JOIN channels AS here ON here.id = ?1
            LEFT JOIN channels AS above ON above.id = ?3
            LEFT JOIN seats ON seats.channel = ?1 AND seats.member = ?2""",
            *(member.channel, member.id, member.parent, nameless(member.channel, member.id)),
            member.guild,
        )
        follows_parent = member.parent is not None and row["own_mode"] is None
        return Seat(
            replace(member, follows_parent=follows_parent),
            mode=row["mode"] or OPEN,
            teaching_role=row["role"] or None,
            sandbox=bool(row["sandbox"] or row["nameless"]),
            uploading=arriving or bool(row["waiting"]),
            lesson=row["lesson"],
            step=row["step"] or 0,
            class_revision=row["revision"] or 0,
            is_newcomer=not row["has_acted"] and row["sandbox"] is None,
            is_displaced=(row["warn_until"] or 0) > time.time(),
            switches_seen=switches,
            task=row["task"] or "",
            course_data=tuple(sorted(json.loads(row["course_data"]))),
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
        self, member: Member, mode: str | None, role: int | None, also: list[Statement]
    ) -> None:
        """Store a channel's own mode and teaching role, where they are given."""
        update = (
            "UPDATE channels SET mode = coalesce(?, mode), role = coalesce(?, role) WHERE id = ?"
        )
        values = (mode, role, member.channel)
        await self._database.write(*introduce(member), (update, values), *also)
        self.switches += 1


def nameless(channel: int, member: int) -> bytes:
    return hashlib.sha256(f"{channel} {member}".encode()).digest()


def sit(
    member: Member, sandbox: bool, lesson: str | None = None, step: int = 0, task: str = ""
) -> list[Statement]:
    """Move the member. Without a lesson, any lesson's scratch copy goes."""
    key = (member.channel, member.id)
    statements: list[Statement] = [
        *introduce(member),
        (
            "REPLACE INTO seats (channel, member, sandbox, lesson, step, task)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (*key, sandbox, lesson, step, task),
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


def pause_lessons(channel: int) -> Statement:
    """Take everyone out of their lesson, in a channel and the threads that follow its mode."""
    return (
        "UPDATE seats SET lesson = NULL WHERE lesson IS NOT NULL AND channel IN"
        " (SELECT id FROM channels WHERE id = ?1 OR (parent = ?1 AND mode IS NULL))",
        (channel,),
    )


def keep_private(member: Member) -> Statement:
    """Turn the member's sandbox on, and leave them in any lesson."""
    return (
        "INSERT INTO seats (channel, member, sandbox) VALUES (?, ?, 1)"
        " ON CONFLICT DO UPDATE SET sandbox = 1",
        (member.channel, member.id),
    )


def warned(member: Member) -> Statement:
    return (
        "UPDATE seats SET warn_until = NULL WHERE channel IN (?, ?) AND member = ?",
        (member.channel, member.parent, member.id),
    )


def drop_waiting(member: Member) -> Statement:
    """The member has turned to something else than the file that was waiting for them."""
    return "DELETE FROM drafts WHERE waiting AND channel = ? AND member = ?", (
        member.channel,
        member.id,
    )
