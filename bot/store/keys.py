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
    follows_parent: bool = False  # in a thread that has no mode of its own

    @property
    def mode_channel(self) -> int:
        """The channel whose mode, and so whose challenge, applies here."""
        return self.parent if self.parent and self.follows_parent else self.channel

    def room(self, kind: Kind) -> Room:
        """The only way to a room, so nobody can name another member's."""
        channel = self.mode_channel if kind is Kind.CHALLENGE else self.channel
        return Room(channel, EVERYONE if kind is Kind.CLASS else self.id, kind)


def introduce(member: Member) -> list[Statement]:
    """Store the member and the channel, from which their other rows hang."""
    whose_dm = member.id if member.guild is None else None
    return [
        ("INSERT OR IGNORE INTO members (id) VALUES (?)", (member.id,)),
        (
            "INSERT INTO channels (id, guild, parent, application, member) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET missing_since = NULL WHERE missing_since IS NOT NULL",
            (member.channel, member.guild, member.parent, member.application, whose_dm),
        ),
    ]
