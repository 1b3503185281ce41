"""A data file that staff have sent and not yet shared. It is apart from their own uploads."""

import asyncio
from dataclasses import dataclass
from weakref import WeakValueDictionary

import msgspec

from bot.cogs.uploads.drafts import WAITING_HOURS, Draft, fingerprint
from bot.rooms.database import Database, Statement
from bot.rooms.keys import Member, introduce
from engine.errors import Refusal

NOT_WAITING = (
    "That file has been shared, cancelled, replaced by a newer one, or left for too long. "
    "Use the newest message about it, or send it again with /course add."
)

_THEIRS = "member = ? AND channel = ?"


@dataclass(frozen=True)
class CourseDraft:
    """It is stored as JSON: add fields with defaults."""

    file: Draft  # its `upload` is the id of the command that sent the file
    unticked: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Changes with what would be shared, so that an old button cannot share anything else."""
        return fingerprint(self)


class CourseDrafts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def lock(self, member: Member) -> asyncio.Lock:
        return self._locks.setdefault(member.id, asyncio.Lock())

    async def find(self, member: Member) -> CourseDraft:
        return msgspec.json.decode(await self._read(member, "draft"), type=CourseDraft)

    async def original(self, member: Member) -> bytes:
        return await self._read(member, "content")

    async def packed(self, member: Member) -> bytes:
        return await self._read(member, "packed")

    async def size(self, member: Member) -> int:
        return int(await self._read(member, "length(content)"))

    async def _read(self, member: Member, column: str) -> bytes:
        rows = await self._database.read(
            f"SELECT {column} FROM course_drafts WHERE {_THEIRS}", member.id, member.channel
        )
        if not rows or rows[0][0] is None:
            raise Refusal(NOT_WAITING)
        value: bytes = rows[0][0]
        return value

    async def start(
        self, member: Member, draft: CourseDraft, original: bytes, packed: bytes | None
    ) -> None:
        """Store a reading of the file, in place of whatever the member had waiting."""
        replace = """REPLACE INTO course_drafts (member, channel, draft, content, packed)
            VALUES (?, ?, ?, ?, ?)"""
        values = (member.id, member.channel, _encoded(draft), original, packed)
        await self._database.write(*introduce(member), (replace, values))

    async def update(self, member: Member, draft: CourseDraft) -> None:
        update = f"UPDATE course_drafts SET draft = ?, touched = CURRENT_TIMESTAMP WHERE {_THEIRS}"
        await self._database.write((update, (_encoded(draft), member.id, member.channel)))

    async def expire(self) -> None:
        expire = "DELETE FROM course_drafts WHERE touched < datetime('now', ?)"
        await self._database.write((expire, (f"-{WAITING_HOURS} hours",)))


def drop_draft(member: Member) -> Statement:
    return f"DELETE FROM course_drafts WHERE {_THEIRS}", (member.id, member.channel)


def _encoded(draft: CourseDraft) -> str:
    return msgspec.json.encode(draft).decode()
