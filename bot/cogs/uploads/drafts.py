"""A member's latest file in a channel, kept so that a button can have it read again."""

import asyncio
import zlib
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

_THEIRS = "channel = ? AND member = ?"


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


class Drafts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def lock(self, member: Member) -> asyncio.Lock:
        """A member's files and answers are taken in turn, in every channel together."""
        return self._locks.setdefault(member.id, asyncio.Lock())

    async def find(self, member: Member) -> Draft | None:
        rows = await self._database.read(
            f"SELECT options, upload, pending, offers, waiting FROM drafts WHERE {_THEIRS}",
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

    async def original_size(self, member: Member) -> int:
        ((size,),) = await self._database.read(
            f"SELECT total(length(content)) FROM originals WHERE {_THEIRS}",
            member.channel,
            member.id,
        )
        return int(size)

    async def original(self, member: Member) -> bytes:
        """Return the file as it was sent."""
        rows = await self._database.read(
            f"SELECT content FROM originals WHERE {_THEIRS}", member.channel, member.id
        )
        if not rows:
            raise Refusal(NO_ORIGINAL)
        return bytes(rows[0]["content"])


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
    return f"DELETE FROM drafts WHERE {_THEIRS}", (member.channel, member.id)
