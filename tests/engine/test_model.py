import math

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn import metrics
from sklearn.linear_model import LinearRegression

from engine import model


def problem(seed, classes):
    random = np.random.default_rng(seed)
    design = np.column_stack([np.ones(40), random.normal(size=(40, 3))])
    weights = random.normal(size=4 if classes == 2 else (4, classes - 1))
    return design, random.permutation(40) % classes, weights


def test_sigmoid_matches_the_published_table():
    scores = np.array([-10.0, -2, -1, 0, 1, 2, 10])
    assert model.sigmoid(scores).round(4).tolist() == [0, 0.1192, 0.2689, 0.5, 0.7311, 0.8808, 1]


def test_sigmoid_is_exact_in_the_tails_and_never_overflows():
    scores = np.linspace(-600, 600, 241)
    np.testing.assert_allclose(model.sigmoid(scores), expit(scores), rtol=1e-14)
    with np.errstate(over="raise", invalid="raise"):
        assert model.sigmoid(np.array([-1e300, 1e300])) == pytest.approx([0, 1])


@pytest.mark.parametrize("p", [1e-9, 0.2, 0.5, 0.8, 0.999999])
def test_logit_undoes_the_sigmoid(p):
    assert model.sigmoid(model.logit(p)) == pytest.approx(p, rel=1e-12)


def test_logit_is_infinite_at_the_ends():
    assert (model.logit(0), model.logit(1)) == (-math.inf, math.inf)


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_probabilities_and_loss_match_scipy_and_scikit_learn(classes):
    design, labels, weights = problem(classes, classes)
    scores = design @ weights
    expected = softmax(np.column_stack([np.zeros(40), scores]), axis=1)
    np.testing.assert_allclose(model.class_probabilities(scores), expected)
    assert model.log_loss(scores, labels) == pytest.approx(metrics.log_loss(labels, expected))
    assert (model.predict(scores, 0.5) == expected.argmax(axis=1)).all()


def test_loss_of_a_confident_mistake_is_its_score():
    assert model.log_loss(np.array([5000.0]), np.array([0])) == 5000
    assert model.log_loss(np.array([[5000.0, 0]]), np.array([0])) == 5000


def test_loss_of_a_confident_right_answer_is_tiny_but_not_zero():
    loss = model.log_loss(np.array([50.0]), np.array([1]))
    assert loss == pytest.approx(math.exp(-50), rel=1e-9, abs=0)


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize("seed", range(3))
def test_gradient_matches_finite_differences(seed, classes):
    design, labels, weights = problem(seed, classes)
    slopes = np.empty_like(weights)
    for place in np.ndindex(weights.shape):
        nudge = np.zeros_like(weights)
        nudge[place] = 1e-6
        up, down = (model.log_loss(design @ w, labels) for w in (weights + nudge, weights - nudge))
        slopes[place] = (up - down) / 2e-6
    np.testing.assert_allclose(model.gradient(design, labels, weights), slopes, atol=1e-8)


@pytest.mark.parametrize(
    ("threshold", "expected"),
    [(0, [1, 1, 1, 1, 1]), (0.5, [0, 1, 1, 1, 1]), (0.8, [0, 0, 0, 1, 1]), (1, [0, 0, 0, 0, 0])],
)
def test_the_boundary_is_at_the_logit_of_the_threshold(threshold, expected):
    assert model.predict(np.array([-900, 0, 1.38, 1.39, 900]), threshold).tolist() == expected


def test_least_squares_matches_scikit_learn():
    design, labels, _ = problem(0, 2)
    line = LinearRegression().fit(design[:, 1:], labels)
    assert model.least_squares(design, labels) == pytest.approx([line.intercept_, *line.coef_])
