import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import expit

from bot.actions import play
from engine.exact.fit import exact_fit
from engine.exact.likelihood import Likelihood
from engine.exact.separation import by_linear_programme
from tests.support.fitting import named, random_problem, session_on


def textbook_verdict(design, labels, classes):
    """Count how many margins can be made at least 1 with none negative."""
    signs = np.eye(classes)[:, 1:]
    rows = zip(design, labels, strict=True)
    margins = [np.kron(signs[y] - signs[c], x) for x, y in rows for c in range(classes) if c != y]
    count, weights = np.shape(margins)
    best = linprog(
        [0] * weights + [-1] * count,
        np.hstack([np.negative(margins), np.eye(count)]),
        np.zeros(count),
        bounds=[(None, None)] * weights + [(0, 1)] * count,
    )
    return {0: "none", count: "complete"}.get(round(-best.fun), "quasi")


def test_the_verdict_agrees_with_a_linear_programme():
    seen = Counter()
    for seed in range(240):
        random = np.random.default_rng(seed)
        classes, terms = random.choice([2, 2, 3, 4]), random.integers(1, 5)
        rows, strength = random.integers(8, 35), random.choice([1, 3, 10])
        x, y = random_problem(random, rows, terms, classes, strength)
        x = x.round(seed % 3)  # ties make quasi-separation common
        design = np.column_stack([np.ones(rows), x])
        expected = textbook_verdict(design, y, classes)
        fit = play(session_on(named(x * 10.0 ** random.integers(-9, 9, terms)), y), "/fit").fit
        assert (fit.separation, fit.converged) == (expected, True), seed
        if seed % 4 == 0 and not fit.dropped:
            assert by_linear_programme(Likelihood(design, y, classes)).kind == expected, seed
        seen[expected] += 1
    assert min(seen[kind] for kind in ("none", "quasi", "complete")) >= 20


def test_a_probability_that_rounds_to_one_is_not_separation():
    x = [*range(1, 21), 20.49, 20.51, *range(21, 41)]
    session = play(session_on({"x": x}, [0] * 20 + [1, 0] + [1] * 20), "/fit")
    assert session.metrics.scores.max() > 100
    assert (session.fit.method, session.fit.separation) == ("maximum-likelihood", "none")


def test_built_in_data_is_fitted_without_the_linear_programme():
    script = """
import sys
from bot.actions import play
from engine.session import Session
for name in ("separable", "tumours", "tumours-outliers", "cancer", "penguins"):
    play(Session.new(), f"/dataset {name}", "/fit")
sys.exit("scipy.optimize" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_firths_fit_settles_on_a_razor_thin_gap_among_many_rows():
    random = np.random.default_rng(0)
    x = random.normal(size=(200_000, 2))
    y = (x @ random.normal(size=2) > 0.3).astype(int)
    data = session_on(named(x), y).data
    weights, fit = exact_fit(data)
    assert (fit.method, fit.separation, fit.converged) == ("firth", "complete", True)
    # Firth's estimating equations: the residuals balance the leverages.
    p = expit(data.train.design @ weights)
    spread = np.sqrt(p * (1 - p))
    axes, triangle = np.linalg.qr(data.train.design * spread[:, None])
    score = data.train.design.T @ (y - p + (axes**2).sum(axis=1) * (0.5 - p))
    assert np.linalg.solve(triangle.T, score) == pytest.approx(0, abs=1e-4)
