"""Uploaded tables: stored once, and kept ready in memory while they are in use."""

import asyncio
import hashlib
from dataclasses import dataclass
from weakref import WeakValueDictionary

import msgspec
from cachetools import LRUCache

from bot.store import snapshots
from bot.store.database import Database, Statement
from bot.store.keys import Member, add_channel
from bot.tables.limits import MAX_STORED_BYTES
from bot.tables.packing import unpack
from bot.workers.threads import compute
from engine import catalogue
from engine.dataset import Dataset, prepare
from engine.errors import Refusal
from engine.recipe import Recipe
from engine.session import Session
from engine.table import Table

CACHE_BYTES = 128 << 20
LABEL_BYTES = 80  # a short Python string

DELETE_UNUSED_UPLOADS: Statement = (
    """DELETE FROM uploads WHERE NOT EXISTS (SELECT 1 FROM revisions WHERE upload = uploads.id)
    AND id NOT IN (
        SELECT upload FROM drafts
        UNION SELECT upload FROM questions WHERE upload IS NOT NULL
        UNION SELECT upload FROM challenges WHERE upload IS NOT NULL)""",
    (),
)


@dataclass(frozen=True)
class DraftOptions:
    """What /upload was told, kept until the target is chosen."""

    filename: str
    features: str | None = None
    positive: str | None = None
    share: bool = False


def _weight(value: Table | Dataset) -> int:
    """Count bytes, but let even the largest value fit: it then has the cache to itself."""
    if isinstance(value, Table):
        size = sum(
            column.values.nbytes + LABEL_BYTES * len(column.levels) for column in value.columns
        )
    else:  # a dataset keeps its table alive
        size = _weight(value.table) + value.table.rows * (len(value.names) + 2) * 8
    return min(size + 10_000, CACHE_BYTES)


class Uploads:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._tables: LRUCache[int, Table] = LRUCache(CACHE_BYTES, _weight)
        self._datasets: LRUCache[Recipe, Dataset] = LRUCache(CACHE_BYTES, _weight)
        self._loading: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def add(self, member: Member, packed: bytes, options: DraftOptions) -> int:
        """Store a packed table as the member's draft in this channel, and return its id."""
        key = {
            "channel": member.channel,
            "member": member.id,
            "digest": await compute(lambda: hashlib.sha256(packed).digest()),
        }
        ((others,),) = await self._database.read(
            "SELECT total(length(content)) FROM uploads WHERE owner = ? AND digest != ?",
            member.id,
            key["digest"],
        )
        if others + len(packed) > MAX_STORED_BYTES:
            raise Refusal(
                f"That would take your stored uploads over the limit of {MAX_STORED_BYTES >> 20} "
                "MiB. /export what you want to keep, then /forget to clear them."
            )
        ((upload,),) = await self._database.write(
            add_channel(member),
            (
                "INSERT OR IGNORE INTO uploads (owner, digest, content)"
                " VALUES (:member, :digest, :content)",
                key | {"content": packed},
            ),
            (
                "REPLACE INTO drafts SELECT :channel, :member, id, :options FROM uploads"
                " WHERE owner = :member AND digest = :digest RETURNING upload",
                key | {"options": msgspec.json.encode(options).decode()},
            ),
            DELETE_UNUSED_UPLOADS,
        )
        return int(upload)

    async def draft(self, member: Member, upload: int) -> DraftOptions:
        rows = await self._database.read(
            "SELECT options FROM drafts WHERE channel = ? AND member = ? AND upload = ?",
            member.channel,
            member.id,
            upload,
        )
        if not rows:
            raise Refusal(
                "That file is no longer waiting for a target. "
                "Change your model's outcome with /target, or /upload the file again."
            )
        return msgspec.json.decode(rows[0]["options"], type=DraftOptions)

    async def table(self, upload: int) -> Table:
        if (table := self._tables.get(upload)) is None:
            rows = await self._database.read("SELECT content FROM uploads WHERE id = ?", upload)
            if not rows:
                raise Refusal("That upload has been deleted.")
            table = await compute(lambda: unpack(rows[0]["content"]))
            table = self._tables.setdefault(upload, table)
        return table

    async def session(self, stored: str) -> Session:
        """Bring a stored snapshot back to life, with its data."""
        snapshot = snapshots.decode(stored)
        recipe = snapshot.recipe
        if recipe.upload is None:
            return snapshot.session(catalogue.load(recipe))
        # A class that all turn to one file at once must share one copy of it.
        async with self._loading.setdefault(recipe.upload, asyncio.Lock()):
            if (data := self._datasets.get(recipe)) is None:
                table = await self.table(recipe.upload)
                self.keep_ready(data := await compute(lambda: prepare(table, recipe)))
        return snapshot.session(data)

    def keep_ready(self, data: Dataset) -> None:
        if data.recipe.upload is not None:
            self._tables[data.recipe.upload] = data.table
            self._datasets[data.recipe] = data

    async def release_deleted(self) -> None:
        """Let go of the uploads that are no longer stored."""
        stored = {row["id"] for row in await self._database.read("SELECT id FROM uploads")}
        for upload in set(self._tables) - stored:
            del self._tables[upload]
        for recipe in [recipe for recipe in self._datasets if recipe.upload not in stored]:
            del self._datasets[recipe]


def drop_draft(member: Member) -> Statement:
    return "DELETE FROM drafts WHERE channel = ? AND member = ?", (member.channel, member.id)
