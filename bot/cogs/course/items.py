"""A server's course items, its lessons and data sets: who may change them, and how much fits."""

import asyncio
from dataclasses import dataclass
from weakref import WeakValueDictionary

from bot.rooms.database import Database, Statement
from bot.rooms.keys import Member, introduce
from bot.rooms.seats import Seat
from engine.errors import Refusal, fold

MOST_LESSONS, MOST_DATA_SETS = 50, 20

_locks: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()


@dataclass(frozen=True)
class Item:
    name: str
    author: int | None  # None after their /forget
    is_lesson: bool

    def is_open_to(self, member: Member) -> bool:
        return member.manages_server or member.id == self.author

    def require_open_to(self, member: Member, doing: str, instead: str = "") -> None:
        if not self.is_open_to(member):
            raise Refusal(
                f"Only whoever added {self.name}, or a member with Manage Server, "
                f"can {doing} it. {instead or 'Ask one of them.'}"
            )


def require_staff(seat: Seat) -> None:
    seat.require_staff("run a course", "/lesson lists the lessons and your homework.")


def course_lock(guild: int | None) -> asyncio.Lock:
    """A server's course takes one change at a time."""
    return _locks.setdefault(guild, asyncio.Lock())


async def items_of(database: Database, guild: int | None) -> list[Item]:
    rows = await database.read(
        """SELECT name, author, 1 FROM course_lessons WHERE guild = ?1
        UNION ALL SELECT name, author, 0 FROM course_data WHERE guild = ?1 AND is_current
        ORDER BY name""",
        guild,
    )
    return [Item(name, author, bool(is_lesson)) for name, author, is_lesson in rows]


async def make_sure_of_place(
    database: Database, member: Member, name: str, is_lesson: bool
) -> Item | None:
    """Refuse unless the member may add an item of this name. Returns the one that it replaces."""
    items = await items_of(database, member.guild)
    rename = "To add yours beside it, rename the file."
    for item in items:
        if fold(item.name) == fold(name):
            if item.is_lesson != is_lesson:
                raise Refusal(f"The course has something else named {item.name}. {rename}")
            item.require_open_to(member, "replace", rename)
            return item
    most, kind = (MOST_LESSONS, "lessons") if is_lesson else (MOST_DATA_SETS, "data sets")
    if sum(item.is_lesson == is_lesson for item in items) >= most:
        raise Refusal(
            f"This server has {most} {kind}, which is the limit. Make room with /course remove."
        )
    return None


def introduce_server(member: Member) -> list[Statement]:
    server = """INSERT INTO servers (id, application) VALUES (?1, ?2)
        ON CONFLICT DO UPDATE SET application = ?2, missing_since = NULL"""
    return [*introduce(member), (server, (member.guild, member.application))]
