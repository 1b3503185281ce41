"""Z-scores, and the same model's weights on either scale."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array

FAINTEST_SPREAD = 1e-9  # of a column's mean; less may be rounding error


@dataclass(frozen=True, eq=False)
class Scaling:
    """Turns each column of X into (x - centre) / spread. The column of ones stays as it is."""

    centre: Array
    spread: Array

    @classmethod
    def none(cls, columns: int) -> "Scaling":
        return cls(np.zeros(columns), np.ones(columns))

    @classmethod
    def z_scores(cls, design: Array) -> "Scaling":
        """Use each column's mean and population standard deviation."""
        return cls.standardize(design.copy(order="F"))

    @classmethod
    def standardize(cls, design: Array) -> "Scaling":
        """Turn X into z-scores in place, since it can take 160 MB. Return how that was done."""
        rows, columns = len(design), design.T
        centre = columns.sum(axis=1) / rows
        centre[0] = 0.0
        design -= centre
        spread = np.sqrt(np.vecdot(columns, columns) / rows)
        # The mean of equal numbers can be a hair off, and z-scores would magnify that.
        for at in (spread <= FAINTEST_SPREAD * abs(centre)).nonzero()[0]:
            if not (spread[at] and np.ptp(columns[at])):
                centre[at], spread[at] = centre[at] + columns[at, 0], 1.0
                columns[at] -= columns[at, 0]
        design /= spread
        return cls(centre, spread)

    def only(self, places: list[int]) -> "Scaling":
        """Return the scaling of some of the columns, the column of ones first."""
        return Scaling(self.centre[places], self.spread[places])

    def apply(self, design: Array) -> Array:
        return (design - self.centre) / self.spread

    def to_data_units(self, weights: Array) -> Array:
        """Return the weights that give the same scores on the unscaled columns."""
        slopes = (weights.T / self.spread).T
        slopes[0] -= self.centre @ slopes
        return slopes

    def from_data_units(self, weights: Array) -> Array:
        """Undo `to_data_units`."""
        scaled = (weights.T * self.spread).T
        scaled[0] += self.centre @ weights
        return scaled
