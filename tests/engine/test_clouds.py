import numpy as np
import pytest
from scipy.optimize import linprog

from engine.clouds import CENTRES, cloud
from engine.recipe import Recipe

NOISE = Recipe().noise


def arrays(name, noise=NOISE, seed=1):
    return [column.values for column in cloud(name, noise, seed).columns]


def is_separable(x, y, labels):
    """Is there a line with a margin of at least 1 for every point?"""
    signed = (2 * labels - 1)[:, None] * np.column_stack([np.ones_like(x), x, y])
    status = linprog(np.zeros(3), -signed, -np.ones_like(x), bounds=(None, None)).status
    return {0: True, 2: False}[status]


@pytest.mark.parametrize(("name", "expected"), [("separable", 99), ("overlap", 0)])
def test_how_many_of_the_seeds_are_separable(name, expected):
    assert sum(is_separable(*arrays(name, seed=seed)) for seed in range(1, 100)) == expected


@pytest.mark.parametrize("name", CENTRES)
def test_class_sizes(name):
    labels = arrays(name)[2]
    assert (len(labels), labels.sum()) == (200, 20 if name == "imbalanced" else 100)


@pytest.mark.parametrize("name", CENTRES)
def test_noise_is_the_standard_deviation(name):
    scatter = np.subtract(arrays(name, 0.8)[:2], arrays(name, 0)[:2])
    assert scatter.std() == pytest.approx(0.8, rel=0.1)


def test_the_seed_fixes_the_points():
    assert np.array_equal(arrays("xor", seed=5), arrays("xor", seed=5))
    assert not np.array_equal(arrays("xor", seed=5), arrays("xor", seed=6))


def test_xor_is_pink_where_the_signs_agree():
    x, y, labels = arrays("xor", 0)
    assert ((x * y > 0) == labels).all()


def test_rings_is_pink_far_from_the_centre():
    x, y, labels = arrays("rings", 0)
    assert ((np.hypot(x, y) > 1) == labels).all()
