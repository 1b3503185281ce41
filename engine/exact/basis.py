"""Columns that are safe to compute with, in place of the data's own.

Timestamps, tiny units, high powers and far outliers all make XᵀWX impossible to invert
accurately. The same model on centred, scaled and uncorrelated columns has no such trouble.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Indices, Mask
from engine.dataset import Dataset
from engine.errors import listed
from engine.exact.likelihood import Likelihood, Patience, unlimited
from engine.features import design_matrix
from engine.scaling import Scaling

SAMPLE_ROWS = 2000
BLOCK_ROWS = 4096
COLLINEAR = 1e-9  # a column is redundant if earlier ones leave less than this share of it
LAST_DIGITS = 1e-14  # the share of a value that may be rounding error
CONSTANT = "it never varies"


@dataclass(frozen=True, eq=False)
class Basis:
    """New columns: scaling.apply(X) @ mixing, with X in the data's units."""

    scaling: Scaling
    mixing: Array  # (m + 1, kept); a dropped feature's row is all 0

    def apply(self, design: Array) -> Array:
        """Return the new columns for rows of X."""
        mixed = np.empty((len(design), self.mixing.shape[1]), order="F")
        for start in range(0, len(design), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            mixed[rows] = self.scaling.apply(design[rows]) @ self.mixing
        return mixed

    def to_data_units(self, weights: Array) -> Array:
        return self.scaling.to_data_units(self.mixing @ weights)

    def from_data_units(self, coefficients: Array) -> Array:
        """Undo `to_data_units`."""
        kept = self.mixing.any(axis=1)
        scaled = self.scaling.from_data_units(coefficients)[kept]
        return np.asarray(np.linalg.solve(self.mixing[kept], scaled))


def raw_design(data: Dataset) -> Array:
    """Return the training rows' X in the data's units, before z-scores have cost any digits."""
    if not data.recipe.standardize:
        return data.train.design
    columns = {name: data.training_values(name) for name in data.columns}
    return design_matrix(data.features, columns)


def middle_and_spread(values: Array) -> tuple[float, float]:
    """Return the median, and the median distance from it of the values that differ from it.

    Unlike the mean and the standard deviation, neither is moved by a far outlier.
    """
    sample = np.sort(values[:: 1 + len(values) // SAMPLE_ROWS])
    middle = float(sample[len(sample) // 2])
    for pool in (sample, values):  # a rare value may be missing from the sample
        distances = np.abs(pool - middle)
        distances = np.sort(distances[distances > LAST_DIGITS * abs(middle)])
        if len(distances):
            return middle, float(distances[(len(distances) - 1) // 2])
    return middle, 0.0


def shrink_rows(design: Array) -> Array:
    """Divide each row, in place, by its largest entry, so that no row dwarfs the others.

    That changes neither which columns are collinear nor which side of a boundary a row is on.
    """
    design /= np.maximum(design.max(axis=1), -design.min(axis=1))[:, None]
    return design


def find_basis(design: Array, names: list[str], patience: Patience) -> tuple[Basis, dict[str, str]]:
    """Return uncorrelated columns for X, and why each feature that adds nothing is left out."""
    centre, spread = np.array([middle_and_spread(column) for column in design.T]).T
    centre[0], spread[0] = 0.0, 1.0
    varies = spread > 0
    scaling = Scaling(centre, np.where(varies, spread, 1.0))

    # The R of X = QR is small, and its columns depend on each other exactly as X's do.
    triangle = np.empty((0, len(names)))
    for start in range(0, len(design), BLOCK_ROWS):
        patience()
        block = shrink_rows(scaling.apply(design[start : start + BLOCK_ROWS]))
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))

    noise = np.maximum(COLLINEAR, LAST_DIGITS * np.abs(centre) / scaling.spread)
    kept, dropped = _independent(triangle, varies, noise, names)
    mixing = np.zeros((len(names), len(kept)))
    mixing[kept] = np.linalg.inv(np.linalg.qr(triangle[:, kept], mode="r")) * len(design) ** 0.5
    return Basis(scaling, mixing), dropped


def safe_likelihood(data: Dataset, patience: Patience = unlimited) -> tuple[Basis, Likelihood]:
    """Return the basis for some data, and the loss on its columns."""
    design = raw_design(data)
    basis, _ = find_basis(design, data.names, patience)
    return basis, Likelihood(basis.apply(design), data.train.labels, len(data.classes), patience)


def _independent(
    triangle: Array, varies: Mask, noise: Array, names: list[str]
) -> tuple[Indices, dict[str, str]]:
    """Keep each column unless earlier ones add up to it (Gram-Schmidt)."""
    units = triangle / np.maximum(np.linalg.norm(triangle, axis=0), 1e-300)
    kept: list[int] = []
    dropped: dict[str, str] = {}
    axes = np.empty((len(units), 0))
    for index, column in enumerate(units.T):
        rest = column - axes @ (column @ axes)
        rest -= axes @ (rest @ axes)  # again, to remove the first pass's rounding error
        length = np.linalg.norm(rest)
        if not varies[index]:
            dropped[names[index]] = CONSTANT
        elif length > noise[[*kept, index]].max() or length > 1e-3:
            kept.append(index)
            axes = np.column_stack([axes, rest / length])
        else:
            shares = np.abs(np.linalg.lstsq(units[:, kept], column)[0])
            sources = [
                names[i] for i, share in zip(kept, shares, strict=True) if i and share > 1e-6
            ]
            dropped[names[index]] = (
                f"it can be worked out from {listed(sources, most=4)}" if sources else CONSTANT
            )
    return np.array(kept), dropped
