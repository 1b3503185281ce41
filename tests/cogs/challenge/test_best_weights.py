import numpy as np
import pytest

from bot.cogs.challenge.messages import best_within
from engine.model import gradient
from tests.support.fitting import random_problem


@pytest.mark.parametrize("seed", range(30))
def test_no_weight_within_its_limit_could_lower_the_loss(seed):
    x, y = random_problem(np.random.default_rng(seed), 60, 2, 2, 1 + seed * 2)
    x = np.column_stack([np.ones(60), x]) + np.array([0, seed % 4, 0])
    x[:, 2] *= 10 ** (seed % 5)
    best = best_within(x, y, 5)
    downhill = -gradient(x, y, best) / abs(x).max(axis=0)
    assert abs(best).max() <= 5
    assert np.clip(best + downhill, -5, 5) == pytest.approx(best, abs=1e-7)
