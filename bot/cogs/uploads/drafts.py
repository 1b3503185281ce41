"""A member's latest file in a channel, kept so that a button can have it read again."""

import asyncio
import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from weakref import WeakValueDictionary

import msgspec

from bot.rooms.database import Database, Statement
from bot.rooms.keys import Member
from bot.tables.questions import Answer, FileQuestion, Hints
from engine.errors import Refusal
from engine.recipe import Recipe

WAITING_HOURS, KEPT_DAYS = 24, 7
NO_ORIGINAL = "The file itself is no longer kept. /upload it again to read it in another way."

EXPIRE_DRAFTS: Statement = (
    "DELETE FROM drafts WHERE touched < datetime('now', iif(waiting, ?, ?))",
    (f"-{WAITING_HOURS} hours", f"-{KEPT_DAYS} days"),
)

THEIRS = "channel = ? AND member = ?"


@dataclass(frozen=True)
class DraftOptions:
    """All that has been said about a file. It is stored as JSON: add fields with defaults."""

    filename: str
    features: str | None = None
    positive: str | None = None
    share: bool = False
    target: str | None = None
    hints: Hints = field(default_factory=Hints)
    base: Recipe | None = None  # once the file is a model: its holdout, references and so on

    def aimed(self) -> "DraftOptions":
        """Tell the reader the target, where that changes how the file is read."""
        return replace(self, hints=self.hints.for_target(self.target)) if self.target else self


@dataclass(frozen=True)
class Pending:
    """A question, and the options that its answer completes."""

    question: FileQuestion
    options: DraftOptions


@dataclass(frozen=True)
class Draft:
    options: DraftOptions
    upload: int | None = None  # the table, once the file could be read
    pending: Pending | None = None
    offers: tuple[Answer, ...] = ()
    waiting: bool = False  # the member's changes are refused until they answer

    @property
    def is_model(self) -> bool:
        return self.options.base is not None

    @property
    def needs_target(self) -> bool:
        return self.upload is not None and self.options.target is None and not self.pending

    @property
    def key(self) -> str:
        """Changes with what is asked, so that an old button cannot answer a new question."""
        return fingerprint((self.options, self.upload, self.pending))

    def unasked(self) -> "Draft":
        return replace(self, pending=None, waiting=False)


def fingerprint(value: object) -> str:
    return f"{zlib.crc32(msgspec.json.encode(value)):x}"


class DraftStore(ABC):
    """Where drafts are kept, each with its file as it was sent and its table."""

    files: str  # a table or subquery with the columns channel, member, content and packed
    gone: str  # the refusal when one of them is not there

    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def lock(self, member: Member) -> asyncio.Lock:
        """A member's files and answers are taken in turn, in every channel together."""
        return self._locks.setdefault(member.id, asyncio.Lock())

    @abstractmethod
    async def find(self, member: Member) -> Draft | None: ...

    async def original(self, member: Member) -> bytes:
        return await self._read(member, "content")

    async def original_size(self, member: Member) -> int:
        """A draft from version 0.1 has no original."""
        return int(await self._read(member, "total(length(content))"))

    async def packed(self, member: Member) -> bytes:
        return await self._read(member, "packed")

    async def _read(self, member: Member, column: str) -> bytes:
        rows = await self._database.read(
            f"SELECT {column} FROM {self.files} WHERE {THEIRS}", member.channel, member.id
        )
        if not rows or rows[0][0] is None:
            raise Refusal(self.gone)
        value: bytes = rows[0][0]
        return value


class Drafts(DraftStore):
    files = """(SELECT channel, member, originals.content, uploads.content AS packed FROM drafts
        LEFT JOIN originals USING (channel, member) LEFT JOIN uploads ON id = upload)"""
    gone = NO_ORIGINAL

    async def find(self, member: Member) -> Draft | None:
        rows = await self._database.read(
            f"SELECT options, upload, pending, offers, waiting FROM drafts WHERE {THEIRS}",
            member.channel,
            member.id,
        )
        if not rows:
            return None
        options, upload, pending, offers, waiting = rows[0]
        return Draft(
            msgspec.json.decode(options, type=DraftOptions),
            upload,
            msgspec.json.decode(pending, type=Pending | None),
            msgspec.json.decode(offers, type=tuple[Answer, ...]),
            bool(waiting),
        )


def save_draft(member: Member, draft: Draft, digest: bytes | None = None) -> Statement:
    """`digest` names a table that is stored in the same transaction, and so has no id yet."""
    options, pending, offers = (
        msgspec.json.encode(part).decode() for part in (draft.options, draft.pending, draft.offers)
    )
    return (
        """INSERT INTO drafts (channel, member, upload, options, pending, offers, waiting)
        VALUES (?1, ?2, ifnull((SELECT id FROM uploads WHERE owner = ?2 AND digest = ?3), ?4),
            ?5, ?6, ?7, ?8)
        ON CONFLICT DO UPDATE SET upload = excluded.upload, options = ?5, pending = ?6,
            offers = ?7, waiting = ?8, touched = CURRENT_TIMESTAMP
        RETURNING upload""",
        (member.channel, member.id, digest, draft.upload, options, pending, offers, draft.waiting),
    )


def save_original(member: Member, content: bytes) -> Statement:
    return (
        "REPLACE INTO originals (channel, member, content) VALUES (?, ?, ?)",
        (member.channel, member.id, content),
    )


def drop_draft(member: Member) -> Statement:
    return f"DELETE FROM drafts WHERE {THEIRS}", (member.channel, member.id)
