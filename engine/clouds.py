"""The playground's seeded clouds of blue (class 0) and pink (class 1) points."""

import numpy as np

from engine.arrays import Array
from engine.table import Column, Table

POINTS = 200
RING_RADIUS = 1.4


def _spots(*spots: tuple[float, float], each: int = 100) -> Array:
    return np.repeat(np.array(spots, dtype=float), each, axis=0)


def _ring(points: int) -> Array:
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    return np.column_stack([RING_RADIUS * np.cos(angles), RING_RADIUS * np.sin(angles)])


# Where the blue and the pink points would lie with no noise.
CENTRES: dict[str, tuple[Array, Array]] = {
    "separable": (_spots((-0.9, -0.9)), _spots((0.9, 0.9))),
    "overlap": (_spots((-0.2, -0.2)), _spots((0.2, 0.2))),
    "xor": (_spots((-0.9, 0.9), (0.9, -0.9), each=50), _spots((-0.9, -0.9), (0.9, 0.9), each=50)),
    "rings": (_spots((0, 0)), _ring(100)),
    "imbalanced": (_spots((-0.2, -0.2), each=180), _spots((0.2, 0.2), each=20)),
}


def cloud(name: str, noise: float, seed: int) -> Table:
    """Scatter points round their centres, with `noise` as the standard deviation."""
    blue, pink = CENTRES[name]
    # RandomState's numbers are frozen across numpy versions, so a stored seed keeps its cloud.
    scatter = np.random.RandomState(seed).standard_normal((POINTS, 2))
    x, y = (np.vstack([blue, pink]) + noise * scatter).T
    labels = np.repeat([0.0, 1.0], [len(blue), len(pink)])
    return Table((Column("x", x), Column("y", y), Column("class", labels)), ("blue", "pink"))
