"""Who and where: the values that rows are stored under."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bot.store.database import Statement

EVERYONE = 0  # the owner of a class's model and questions


class Mode(StrEnum):
    OPEN = "open"
    LECTURE = "lecture"
    CHALLENGE = "challenge"


class Kind(StrEnum):
    CLASS = "class"
    OWN = "own"
    LESSON = "lesson"
    CHALLENGE = "challenge"


class Room(NamedTuple):
    """The place of one model and its history."""

    channel: int
    owner: int
    kind: Kind


@dataclass(frozen=True)
class Member:
    """A person, in the channel where they sent a command."""

    id: int
    name: str
    channel: int
    guild: int | None  # None in a DM
    parent: int | None  # a thread's channel
    application: int
    manages_channel: bool
    roles: frozenset[int]

    def room(self, kind: Kind) -> Room:
        """The only way to a room, so nobody can name another member's."""
        return Room(self.channel, EVERYONE if kind is Kind.CLASS else self.id, kind)


def add_channel(member: Member) -> Statement:
    return (
        "INSERT OR IGNORE INTO channels (id, guild, parent, application) VALUES (?, ?, ?, ?)",
        (member.channel, member.guild, member.parent, member.application),
    )
