import numpy as np
import pytest
from scipy import optimize, stats

from engine.exact import likelihood as module
from engine.exact.head_start import rough_steps
from engine.exact.inference import chi_squared_tail
from engine.exact.likelihood import Likelihood
from engine.exact.newton import minimise
from engine.exact.penalties import Firth, Ridge
from tests.support.fitting import random_problem


def likelihood(classes, terms=2, seed=0, strength=1):
    x, y = random_problem(np.random.default_rng(seed), 60, terms, classes, strength)
    return Likelihood(np.column_stack([np.ones(60), x]), y, classes)


@pytest.mark.parametrize(
    "make",
    [
        lambda: likelihood(2),
        lambda: likelihood(2, terms=12),
        lambda: likelihood(4),
        lambda: Ridge(likelihood(3), np.array([0, 1, 5.0])),
        lambda: Firth(likelihood(2)),
    ],
)
@pytest.mark.parametrize("size", [0, 0.5])
def test_derivatives_match_finite_differences(make, size, monkeypatch):
    monkeypatch.setattr(module, "FEWEST_BLOCK_ROWS", 25)
    monkeypatch.setattr(module, "BLOCK_CELLS", 1)
    objective = make()
    weights = np.random.default_rng(1).normal(size=objective.size) * size

    def slopes(function):
        nudges = 1e-5 * np.eye(objective.size)
        return np.array([function(weights + n) - function(weights - n) for n in nudges]) / 2e-5

    first, second = objective.derivatives(weights)
    assert first == pytest.approx(slopes(objective.loss), abs=1e-6)
    assert second == pytest.approx(slopes(lambda w: objective.derivatives(w)[0]), abs=1e-6)


def test_halving_rescues_steps_that_overshoot():
    class Hyperbola:  # a full Newton step from 0 lands at 30
        size = 1

        def loss(self, weights):
            return float(np.hypot(1, weights[0] - 3))

        def derivatives(self, weights):
            return (weights - 3) / self.loss(weights), np.array([[self.loss(weights) ** -3]])

    weights, converged = minimise(Hyperbola())
    assert converged
    assert weights == pytest.approx([3])


def test_a_head_start_comes_close_to_where_newtons_method_ends():
    ridge = Ridge(likelihood(8, terms=30, strength=5), np.array([0, *[0.1] * 30]))
    *_, rough = rough_steps(ridge)
    assert rough == pytest.approx(minimise(ridge)[0], abs=0.01)
    assert not list(rough_steps(likelihood(3)))


def test_firths_null_model_is_the_best_without_slopes():
    firth = Firth(likelihood(2))
    best = optimize.minimize_scalar(lambda bias: firth.loss(np.array([bias, 0, 0])), (-1, 1))
    assert firth.loss(firth.without_slopes()) == pytest.approx(best.fun)


@pytest.mark.parametrize("freedom", [1, 2, 5, 42, 1900])
def test_chi_squared_tail(freedom):
    values = [0, 0.3, freedom, 1.5 * freedom + 20]
    ours = [chi_squared_tail(value, freedom) for value in values]
    assert ours == pytest.approx(stats.chi2.sf(values, freedom), rel=1e-9, abs=0)
