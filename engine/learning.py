"""What a model's weights have learnt from, so that they are never tested on the same rows."""

import zlib
from dataclasses import dataclass, field, replace

import numpy as np

from engine.arrays import Array, Indices
from engine.dataset import Dataset
from engine.exact.penalties import asked_l2
from engine.exact.result import Fit


@dataclass(frozen=True)
class FitOptions:
    """Enough of an exact fit to do it again."""

    l2: float = 0.0
    per: tuple[tuple[str, float], ...] = ()
    about: str | None = None


@dataclass(frozen=True)
class Learning:
    """Stored with a session. The default is for weights that were set by hand."""

    seen: dict[str, bytes] = field(default_factory=dict)  # by population, one bit for each row
    fit: FitOptions | None = None  # while nothing but an exact fit has moved the weights
    by_hand: frozenset[int] = frozenset()  # the places of the weights that were set since

    @classmethod
    def from_fit(cls, data: Dataset, fit: Fit) -> "Learning":
        """An exact fit owes nothing to the weights before it."""
        options = FitOptions(asked_l2(fit, len(data.classes)), fit.per, fit.about)
        return replace(cls().after_training(data), fit=options)

    @classmethod
    def assumed(cls, data: Dataset, weights: Array, fit: Fit | None) -> "Learning":
        """Assume the worst of a session that was stored without this record."""
        if fit:
            return cls.from_fit(data, fit)
        if (weights == weights.round(6)).all():  # learnt weights are never round
            return cls()
        rows = np.setdiff1d(np.arange(data.table.rows), data.test.rows if data.test else [])
        return cls({_population(data): _pack(rows)})

    def after_training(self, data: Dataset) -> "Learning":
        rows = np.concatenate([self._rows_seen(data), data.train.rows])
        return Learning(self.seen | {_population(data): _pack(rows)})

    def after_setting(self, old: Array, new: Array) -> "Learning":
        """Weights that are set by hand forget their rows only once no learnt one is left."""
        by_hand = self.by_hand.union(np.flatnonzero(old != new).tolist())
        if not self.seen or by_hand.issuperset(np.flatnonzero(new).tolist()):
            return Learning()
        return Learning(self.seen, None if by_hand else self.fit, by_hand)

    def has_seen_test_rows(self, data: Dataset) -> bool:
        return data.test is not None and bool(np.isin(data.test.rows, self._rows_seen(data)).any())

    def _rows_seen(self, data: Dataset) -> Indices:
        packed = self.seen.get(_population(data), zlib.compress(b""))
        return np.flatnonzero(np.unpackbits(np.frombuffer(zlib.decompress(packed), np.uint8)))


def _population(data: Dataset) -> str:
    """Name the rows that the data's row numbers refer to."""
    recipe = data.recipe
    if recipe.upload is not None:
        return "upload"  # weights never pass from one file to another
    if data.is_cloud:
        return f"{recipe.source} {recipe.cloud_seed}"  # other noise moves the same points
    return recipe.source.removesuffix("-outliers")  # which adds rows to the same tumours


def _pack(rows: Indices) -> bytes:
    return zlib.compress(np.packbits(np.bincount(rows) > 0).tobytes())
