"""A server's own data sets, for whoever uses them. /course puts them there."""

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
