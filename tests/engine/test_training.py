import numpy as np
import pytest

from engine.catalogue import load, starting_recipe
from engine.model import gradient, least_squares, log_loss
from engine.training import descend, descend_in_batches, epochs_to_keep

START = np.array([-1.7202575, 0.6984502])


def rows(name):
    train = load(starting_recipe(name, 0.3, 1)).train
    return train.design, train.labels


def test_the_published_descent_on_hours():
    path = descend(*rows("hours"), START, 1.0, 580)
    assert path.shape == (581, 2)
    assert path[0].tolist() == START.tolist()
    assert path[20] == pytest.approx([-2.56566, 1.00111], abs=1e-5)
    assert path[580] == pytest.approx([-4.07740, 1.50454], abs=1e-5)


def test_hours_never_settles_at_rate_two():
    path = descend(*rows("hours"), START, 2.0, 3000)
    assert np.abs(np.diff(path[-20:, 1])).min() > 0.1


def test_a_short_step_always_lowers_the_loss():
    design, labels = rows("overlap")
    path = descend(design, labels, np.array([3.0, -4, 5]), 0.5, 100)
    assert (np.diff([log_loss(design @ weights, labels) for weights in path]) < 0).all()


def test_outliers_drag_the_line_but_not_the_s_curve():
    for name, boundary in [("tumours", 2.5), ("tumours-outliers", 3.143)]:
        bias, slope = least_squares(*rows(name))
        assert (0.5 - bias) / slope == pytest.approx(boundary, abs=5e-4)
    design, labels = rows("tumours-outliers")
    weights = descend(design, labels, np.zeros(2), 0.5, 200)[-1]
    assert ((design @ weights >= 0) == labels).tolist() == [True] * 8


def test_one_batch_of_every_row_is_plain_descent():
    batched = descend_in_batches(*rows("hours"), START, 0.5, range(10), 20, seed=1)
    np.testing.assert_allclose(batched, descend(*rows("hours"), START, 0.5, 10))


@pytest.mark.parametrize(("batch", "steps"), [(1, 20), (5, 4)])
def test_an_epoch_of_batches_uses_every_row_once(batch, steps):
    # With a tiny rate, the steps add up to the full gradient once for each batch.
    start, end = descend_in_batches(*rows("hours"), START, 1e-8, range(1), batch, seed=1)
    assert (start - end) / 1e-8 == pytest.approx(steps * gradient(*rows("hours"), START), rel=1e-4)


def test_batches_depend_on_the_seed_alone():
    def run(seed):
        return descend_in_batches(*rows("hours"), START, 0.1, range(3), 3, seed)[-1].tolist()

    assert run(1) == run(1) != run(2)


@pytest.mark.parametrize("length", [1, 72, 73, 201, 100_000])
def test_a_thinned_run_is_short_and_keeps_both_ends(length):
    epochs = list(range(length))
    kept = epochs_to_keep(epochs)
    assert len(kept) <= 96
    assert {*epochs[:16], *epochs[-24:]} <= kept <= set(epochs)


@pytest.mark.parametrize("terms", [1, 2, 9])
def test_stochastic_descent_follows_each_rows_own_gradient(terms):
    random = np.random.default_rng(terms)
    design = np.column_stack([np.ones(30), random.normal(0, 40, (30, terms))])
    labels, start = random.integers(2, size=30), random.normal(size=terms + 1)
    expected = start
    for row in np.random.RandomState([7, 3]).permutation(30):
        expected = expected - 0.1 * gradient(design[[row]], labels[[row]], expected)
    path = descend_in_batches(design, labels, start.copy(), 0.1, range(3, 4), 1, 7)
    assert path == pytest.approx(np.array([start, expected]))
