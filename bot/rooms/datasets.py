"""Stored models brought back to life. Uploaded data stays ready in memory while it is in use."""

import asyncio
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache, TTLCache

from bot.rooms import snapshots
from bot.rooms.database import Database, Record
from bot.rooms.snapshots import Snapshot
from bot.tables.packing import unpack
from bot.workers.costs import Size
from bot.workers.queue import Cost
from bot.workers.threads import MB, compute, heavy, take_turn
from engine import catalogue
from engine.dataset import Dataset, prepare
from engine.errors import Refusal
from engine.recipe import Recipe
from engine.session import Session
from engine.table import Table

TABLE_CACHE_BYTES, DATASET_CACHE_BYTES = 64 * MB, 128 * MB
IDLE_S = 300
LABEL_BYTES = 80  # a short Python string
UNPACKING_GROWTH = 10  # a one-byte cell becomes a float, beside its packed form


def _table_bytes(table: Table) -> int:
    return sum(column.values.nbytes + LABEL_BYTES * len(column.levels) for column in table.columns)


def dataset_bytes(data: Dataset) -> int:
    return _table_bytes(data.table) + data.table.rows * (len(data.names) + 2) * 8


def _cache(most: int, weigh: Callable[[Any], int]) -> TTLCache[Any, Any]:
    """Even the largest value fits: it then has the cache to itself."""
    return TTLCache(most, IDLE_S, getsizeof=lambda value: min(weigh(value) + 10_000, most))


class Datasets:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._tables: TTLCache[int, Table] = _cache(TABLE_CACHE_BYTES, _table_bytes)
        self._prepared: TTLCache[Recipe, Dataset] = _cache(DATASET_CACHE_BYTES, dataset_bytes)
        self._sizes: LRUCache[int, tuple[int, int]] = LRUCache(10_000)  # rows and bytes
        self._loading: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def table(self, upload: int) -> Table:
        if (table := self._tables.get(upload)) is None:
            ((size,),) = await self._stored(upload, "length(content)")
            async with heavy(Cost(size / (100 * MB), size * UNPACKING_GROWTH)):
                ((packed,),) = await self._stored(upload, "content")
                table = await compute(lambda: unpack(packed))
            table = self._tables.get(upload, table)
        self._keep_table(upload, table)
        return table

    async def _stored(self, upload: int, column: str) -> list[Record]:
        rows = await self._database.read(f"SELECT {column} FROM uploads WHERE id = ?", upload)
        if not rows:
            raise Refusal("That upload has been deleted.")
        return rows

    async def size(self, snapshot: Snapshot) -> Size:
        """Measure a stored model without making its design matrix."""
        upload, weights = snapshot.recipe.upload, len(snapshot.weights)
        if upload is None:
            return Size(catalogue.load(snapshot.recipe).table.rows, weights)
        if upload not in self._sizes:
            await self.table(upload)
        rows, table_bytes = self._sizes[upload]
        return Size(rows, weights, table_bytes)

    async def session(self, stored: str) -> Session:
        """Load a snapshot with its data. If that is large, the command first waits for a turn."""
        snapshot = snapshots.decode(stored)
        recipe = snapshot.recipe
        if recipe.upload is None:
            return snapshot.session(catalogue.load(recipe))
        await take_turn((await self.size(snapshot)).to_look())
        # A class that all turn to one file at once must share one copy of it.
        async with self._loading.setdefault(recipe.upload, asyncio.Lock()):
            if (data := self._prepared.get(recipe)) is None:
                table = await self.table(recipe.upload)
                data = await compute(lambda: prepare(table, recipe))
            self.keep_ready(data)
        return snapshot.session(data)

    def keep_ready(self, data: Dataset) -> None:
        if data.recipe.upload is not None:
            self._keep_table(data.recipe.upload, data.table)
            self._prepared[data.recipe] = data

    def _keep_table(self, upload: int, table: Table) -> None:
        self._tables[upload] = table
        self._sizes[upload] = table.rows, _table_bytes(table)

    async def release(self) -> None:
        """Let go of the uploads that are idle, or no longer stored."""
        stored = {row["id"] for row in await self._database.read("SELECT id FROM uploads")}
        self._tables.expire()
        self._prepared.expire()
        for upload in set(self._tables) - stored:
            self._tables.pop(upload, None)
        for recipe in [recipe for recipe in self._prepared if recipe.upload not in stored]:
            self._prepared.pop(recipe, None)
