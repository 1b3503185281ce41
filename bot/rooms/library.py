"""A server's own lessons and data sets, for whoever uses them. /course puts them there."""

from bot.rooms.database import Database
from bot.rooms.datasets import Datasets
from engine.dataset import Dataset
from engine.errors import Refusal


class Library:
    """A DM has no server, and so has nothing here."""

    def __init__(self, database: Database, datasets: Datasets) -> None:
        self._database = database
        self._datasets = datasets

    async def data_sets(self, guild: int | None) -> dict[str, int]:
        """Return the upload that holds each data set's current version."""
        rows = await self._database.read(
            "SELECT name, upload FROM course_data WHERE guild = ? AND is_current ORDER BY name",
            guild,
        )
        return {row["name"]: row["upload"] for row in rows}

    async def load(self, upload: int) -> Dataset:
        """Return a version of a data set, with the target and terms that it was shared with."""
        rows = await self._database.read(
            "SELECT snapshot FROM course_data WHERE upload = ?", upload
        )
        if not rows:
            raise Refusal("Staff have just withdrawn that data set.")
        return (await self._datasets.session(rows[0]["snapshot"])).data

    async def lesson_names(self, guild: int | None) -> list[str]:
        rows = await self._database.read(
            "SELECT name FROM course_lessons WHERE guild = ? ORDER BY name", guild
        )
        return [name for (name,) in rows]

    async def lesson_source(self, guild: int | None, name: str) -> bytes | None:
        rows = await self._database.read(
            "SELECT source FROM course_lessons WHERE guild = ? AND name = ?", guild, name
        )
        return bytes(rows[0]["source"]) if rows else None
