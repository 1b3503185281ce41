"""The counts behind a histogram of each outcome, on bins that they share."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Indices
from engine.dataset import Dataset

MOST_BINS, SAMPLE_ROWS = 24, 5000


class Bins(NamedTuple):
    """A column's rows by bin and class. Far values count in the end bins."""

    low: float  # the middle of the first bin
    high: float
    counts: Indices
    open_ends: tuple[bool, bool]  # whether the first and the last bin hold far values

    @classmethod
    def of(cls, data: Dataset, column: str) -> "Bins":
        values, classes = data.training_values(column), len(data.classes)
        sample = np.sort(values[:: 1 + len(values) // SAMPLE_ROWS])
        inner = sample[[len(sample) // 20, -1 - len(sample) // 20]]
        reach = inner[1] - inner[0] or np.inf
        least, most = float(values.min()), float(values.max())
        low, high = max(least, inner[0] - reach), min(most, inner[1] + reach)
        bins = min(MOST_BINS, max(6, round(2 * len(values) ** 0.5)))
        step = (high - low) / (bins - 1) or 1.0
        if len(gaps := np.diff(np.unique(sample))):  # each bin must hold equally many round values
            grain = max(float(gaps.min()), step / 1000)
            step = max(1, math.ceil(step / grain - 1e-6)) * grain
        bins = int((high - low) / step + 0.5) + 1
        places = np.clip((values - low) / step + 0.5, 0, bins - 1).astype(np.intp)
        counts = np.bincount(places * classes + data.train.labels, minlength=bins * classes)
        last = float(low + step * (bins - 1))
        return cls(float(low), last, counts.reshape(bins, -1), (least < low, most > high))
