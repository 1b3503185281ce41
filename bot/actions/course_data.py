"""/dataset on a server's own data. The name alone cannot load it, so the action holds the data."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import msgspec

from bot.actions.action import Command
from bot.actions.data import CURRENT_DATA, LoadDataset
from bot.wording import count, data_notes, lines, named
from engine.dataset import Dataset, prepare
from engine.errors import fold
from engine.session import Session

C = TypeVar("C", bound=Command)


class LoadCourseData(LoadDataset, frozen=True, kw_only=True):
    data: Dataset

    def _as_typed(self, name: str) -> LoadDataset:
        options = {field: getattr(self, field) for field in LoadDataset.__struct_fields__}
        return msgspec.structs.replace(LoadDataset(**options), name=name)

    def edit(self, session: Session) -> Session:
        """As on a built-in data set, terms and weights carry over if the question is the same."""
        old, fresh = session.data.recipe, self.data.recipe
        sample = old.sample if old.upload == fresh.upload else None
        recipe = replace(fresh, noise=old.noise, seed=old.seed, sample=sample)
        is_same = (old.upload, old.target) == (fresh.upload, fresh.target)
        if is_same:
            kept = ("terms", "references", "standardize", "positive", "reference_class")
            recipe = replace(recipe, **{field: getattr(old, field) for field in kept})
        is_as_shared = not (is_same or sample)
        data = (
            replace(self.data, recipe=recipe) if is_as_shared else prepare(self.data.table, recipe)
        )
        loaded = session.with_data(data, keep_weights=is_same)
        return self._as_typed(CURRENT_DATA).edit(loaded)

    def note(self, before: Session, after: Session) -> str:
        data = after.data
        size = f"{count(data.table.rows, 'row')}, {count(len(data.table.columns), 'column')}"
        start = before.with_data(self.data, keep_weights=False)
        is_cut = data.rows != self.data.rows or data.test is not None
        return lines(
            f"**{named(data.recipe.source)}**: the course's own data, {size}.",
            data_notes.dataset_note(True, start, after) if is_cut else "",
        )

    def __str__(self) -> str:
        return str(self._as_typed(self.name))


def with_course_data(command: C, data: Mapping[str, Dataset]) -> C | LoadCourseData:
    """Give a /dataset the data that it names. Any other command is returned as it is."""
    if isinstance(command, LoadDataset) and not isinstance(command, LoadCourseData):
        for name, named_data in data.items():
            if fold(name) == fold(command.name):
                return LoadCourseData(**msgspec.structs.asdict(command), data=named_data)
    return command
