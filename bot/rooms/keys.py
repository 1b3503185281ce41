"""Who and where: the values that rows are stored under."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.rooms.database import Statement

OPEN = "open"  # the mode in which everyone changes the class model
EVERYONE = 0  # the owner of a class's model and questions


class Room(NamedTuple):
    """The place of one model and its history."""

    channel: int
    owner: int
    kind: str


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
    manages_server: bool = False

    @property
    def mode_channel(self) -> int:
        """The channel whose mode, and so whose challenge, applies here."""
        return self.parent if self.parent and self.follows_parent else self.channel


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
