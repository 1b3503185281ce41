"""A channel's settings, and each member's sandbox and lesson progress there."""

from dataclasses import dataclass

from bot.store.database import Database, Statement
from bot.store.keys import Kind, Member, Mode, Room, add_channel


@dataclass(frozen=True)
class Seat:
    """All that decides where a member's command goes."""

    member: Member
    mode: Mode
    teaching_role: int | None
    sandbox: bool
    lesson: str | None
    class_revision: int
    is_newcomer: bool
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
        return self.member.room(Kind.OWN if self.sandbox or self.is_kept_off_class else Kind.CLASS)

    @property
    def is_kept_off_class(self) -> bool:
        """Whether the member stays off the class model even with their sandbox off."""
        return self.member.guild is None or (self.mode is not Mode.OPEN and not self.is_staff)


class Seats:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.switches = 0  # counts changes of mode, so that a seat can tell that it may be stale

    async def find(self, member: Member) -> Seat:
        switches = self.switches
        (row,) = await self._database.read(
            """SELECT mode, role, sandbox, lesson,
                (SELECT max(number) FROM revisions
                 WHERE channel = here.channel AND owner = 0 AND kind = 'class') AS revision,
                EXISTS (SELECT 1 FROM revisions WHERE author = here.member) AS has_acted
            FROM (SELECT ? AS channel, ? AS member) AS here
            LEFT JOIN channels ON id = here.channel
            LEFT JOIN seats USING (channel, member)""",
            member.channel,
            member.id,
        )
        return Seat(
            member,
            mode=Mode(row["mode"] or Mode.OPEN),
            teaching_role=row["role"],
            sandbox=bool(row["sandbox"]),
            lesson=row["lesson"],
            class_revision=row["revision"] or 0,
            is_newcomer=not row["has_acted"] and row["sandbox"] is None,
            switches_seen=switches,
        )

    async def switch(self, new: Seat, also: list[Statement]) -> None:
        """Store a channel's mode and teaching role."""
        update = "UPDATE channels SET mode = ?, role = ? WHERE id = ?"
        values = (new.mode, new.teaching_role, new.member.channel)
        await self._database.write(add_channel(new.member), (update, values), *also)
        self.switches += 1

    async def progress(self, member: Member) -> dict[str, int]:
        """Return the step reached in each lesson, the latest lesson first."""
        rows = await self._database.read(
            "SELECT lesson, step FROM progress WHERE channel = ? AND member = ? ORDER BY id DESC",
            member.channel,
            member.id,
        )
        return {row["lesson"]: row["step"] for row in rows}


def sit(member: Member, sandbox: bool, lesson: str | None = None) -> list[Statement]:
    """Move the member. Without a lesson, any lesson's scratch copy goes."""
    key = (member.channel, member.id)
    statements = [
        add_channel(member),
        ("REPLACE INTO seats VALUES (?, ?, ?, ?)", (*key, sandbox, lesson)),
    ]
    if lesson is None:
        clear = "DELETE FROM revisions WHERE channel = ? AND owner = ? AND kind = 'lesson'"
        statements.append((clear, key))
    return statements


def record_progress(member: Member, lesson: str, step: int) -> Statement:
    return (
        "REPLACE INTO progress (channel, member, lesson, step) VALUES (?, ?, ?, ?)",
        (member.channel, member.id, lesson, step),
    )
