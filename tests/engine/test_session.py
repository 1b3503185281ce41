import numpy as np
import pytest

from bot.actions import play
from engine.errors import Refusal
from engine.model import least_squares, sigmoid
from engine.session import Session


def after(*lines):
    return play(Session.new(), *lines)


def test_the_first_boundary_cuts_the_blue_cloud_in_two():
    session = Session.new()
    assert (session.epoch, session.threshold, session.surface) == (0, 0.5, False)
    assert 35 <= session.metrics.confusion.fp <= 65
    assert session.metrics.confusion.fn == 0


@pytest.mark.parametrize("start", [(), ("/weights 2 -1",)])
def test_fifty_epochs_visibly_work(start):
    assert after(*start).metrics.errors > 40
    assert after(*start).trained(50).metrics.errors == 0


def test_training_leaves_the_old_session_alone():
    session = Session.new()
    session.trained(5)
    assert (session.weights.tolist(), session.run) == (Session.new().weights.tolist(), ())


@pytest.mark.parametrize("batch", [None, 1, 32])
def test_training_in_parts_is_the_same_as_all_at_once(batch):
    whole, parts = (
        Session.new().trained(6, batch),
        Session.new().trained(2, batch).trained(4, batch),
    )
    assert whole.run == parts.run
    assert [point.epoch for point in whole.run] == list(range(7))


def test_the_run_ends_at_the_current_model():
    session = after("/dataset overlap holdout:0.3").trained(150)
    last = session.run[-1]
    assert (last.epoch, list(last.weights)) == (150, session.weights.tolist())
    assert (last.loss, last.test_loss) == (session.metrics.log_loss, session.test_metrics.log_loss)


@pytest.mark.parametrize("data", ["separable", "hours", "tumours", "penguins"])
def test_thousands_of_large_steps_stay_finite_and_cheap_to_store(data):
    session = after(f"/dataset {data}", "/lr 3", *["/train 200"] * 10)
    assert session.epoch == 2000
    assert len(session.run) <= 72
    assert np.isfinite([*session.weights.ravel(), session.metrics.log_loss]).all()


def test_large_models_record_only_their_loss():
    assert [point.weights for point in after("/dataset digits").trained(1).run] == [(), ()]


def test_training_that_would_take_too_long_is_refused():
    with pytest.raises(Refusal, match=r"at most 111 epochs.*larger batch"):
        after("/dataset digits").trained(200, batch=1)


def test_new_weights_start_a_new_run():
    assert Session.new().trained(3).with_weights(np.zeros(3)).epoch == 0


def test_the_published_model_of_hours():
    session = after("/dataset hours").with_weights(np.array([-4.0777134, 1.5046454]))
    p = [sigmoid(session.scores_at((("hours", hours),)))[0] for hours in range(1, 6)]
    assert p == pytest.approx([0.0709, 0.2557, 0.6074, 0.8744, 0.9691], abs=5e-5)
    assert session.metrics.log_loss == pytest.approx(0.4014939, abs=1e-7)
    assert session.metrics.auc == pytest.approx(0.895)


def test_the_published_model_of_cancer():
    session = after("/dataset cancer holdout:0.2", "/seed 42", "/lr 3", *["/train 200"] * 3)
    assert session.standardized_coefficients == pytest.approx([-1.13255, 3.95650], abs=1e-4)
    assert (session.metrics.accuracy, session.test_metrics.accuracy) == (412 / 455, 105 / 114)
    train, test = session.data.train, session.data.test
    line = least_squares(train.design, train.labels)
    assert [((p.design @ line >= 0.5) == p.labels).sum() for p in (train, test)] == [414, 106]
    assert (train.design @ line).max() == pytest.approx(1.4043, abs=5e-5)


@pytest.mark.parametrize("name", ["overlap", "cancer", "penguins"])
def test_both_kinds_of_coefficient_give_the_same_scores(name):
    session = after(f"/dataset {name}").trained(10)
    data = session.data
    raw = np.column_stack([data.table[column].values[data.train.rows] for column in data.columns])
    for values, weights in [
        (raw, session.coefficients),
        ((raw - raw.mean(axis=0)) / raw.std(axis=0), session.standardized_coefficients),
    ]:
        np.testing.assert_allclose(weights[0] + values @ weights[1:], session.metrics.scores)


@pytest.mark.parametrize(("data", "terms"), [("xor", "x*y"), ("rings", "x^2, y^2")])
def test_new_terms_solve_what_a_line_cannot(data, terms):
    assert after(f"/dataset {data}", "/train 200").metrics.accuracy < 0.6
    assert after(f"/dataset {data}", f"/features {terms}", "/train 200").metrics.accuracy >= 0.95
