"""The fixed figures are R's, on the penguins: car::vif, pROC::ci.auc, cooks.distance, splines::ns,
and the Hosmer-Lemeshow sum over cut(p, unique(quantile(p, 0:10 / 10)), include.lowest = TRUE).
"""

import numpy as np
import pytest

from bot.actions import play
from engine.exact.checks import check, hosmer_lemeshow, term_inflation
from engine.metrics import Metrics
from tests.engine.exact.test_cautions import penguins
from tests.support.fitting import counted, named, random_problem, session_on, u_shape

TERMS = "bill_length_mm*species, body_mass_g"


def tied():
    session = penguins("bill_depth_mm")
    depth = np.round(session.data.training_values("bill_depth_mm"))
    return play(session_on({"depth": depth}, session.data.train.labels), "/fit")


@pytest.mark.parametrize("scale", [True, False])
def test_inflation_by_term_is_cars(scale):
    assert term_inflation(penguins(TERMS, scale)) == {
        "bill_length_mm": pytest.approx((17.37346494, 1), rel=1e-5),
        "species": pytest.approx((366141.99907, 2), rel=1e-5),
        "body_mass_g": pytest.approx((10.85089354, 1), rel=1e-5),
        "bill_length_mm:species": pytest.approx((466997.59517, 2), rel=1e-5),
    }


def test_one_term_or_a_penalty_has_no_inflation():
    assert term_inflation(penguins("species")) == {}
    assert term_inflation(play(penguins(TERMS), "/fit l2:1")) == {}


def test_the_auc_interval_is_delongs_with_and_without_ties():
    assert penguins(TERMS).metrics.auc_interval == pytest.approx((0.9482540369, 0.9829147943))
    assert tied().metrics.auc_interval == pytest.approx((0.6508083520, 0.7602666841))


@pytest.mark.parametrize(
    ("scores", "labels"),
    [([1, 2, 3, 4], [0, 0, 1, 1]), ([0, 0, 0, 0], [0, 1, 0, 1]), ([1, 2, 3, 4], [0, 1, 0, 0])],
)
def test_an_auc_whose_spread_is_unknown_has_no_interval(scores, labels):
    assert Metrics(np.array(scores, float), np.array(labels), 0.5).auc_interval is None


def test_the_checks_are_rs():
    checks = check(penguins(TERMS))
    distances = [row.distance for row in checks.swaying[:3]]
    assert distances == pytest.approx([0.63401276541, 0.07039935574, 0.06017107368])
    mass = next(test for test in checks.bends if test.term == "body_mass_g")
    assert (mass.chi2, mass.df) == pytest.approx((3.6374266, 2))
    assert (checks.grouped.test.chi2, checks.grouped.test.df) == pytest.approx((59.02435779, 8))


def test_tied_rows_stay_in_one_group():
    test = check(tied()).grouped.test
    assert (test.chi2, test.df) == pytest.approx((71.36720326, 6))


def test_a_model_that_cannot_miss_is_not_tested_for_it():
    cells = {"a": (5, 40), "b": (20, 40), "c": (30, 40), "d": (12, 40)}
    assert check(play(counted("group", cells), "/fit")).grouped is None


def test_a_true_model_fails_hosmer_lemeshow_about_one_time_in_twenty():
    failures = 0
    for seed in range(200):
        x, y = random_problem(np.random.default_rng(seed), 400, 2)
        session = play(session_on(named(x), y), "/fit")
        failures += hosmer_lemeshow(session.metrics, 3).test.p_value < 0.05
    assert 3 <= failures <= 19


def test_every_number_is_tested_for_a_curve_and_a_log_as_a_log():
    age, y = u_shape()
    random = np.random.default_rng(1)
    columns = {"pay": np.exp(random.normal(size=500)), "age": age, "n": random.poisson(2, 500)}
    logged = check(play(session_on(columns, y, "log(pay), age, n>1"), "/fit"))
    by_hand = check(
        play(session_on(columns | {"pay": np.log(columns["pay"])}, y, "pay, age, n>1"), "/fit")
    )
    assert [test.term for test in logged.bends] == ["age", "log(pay)"]
    assert logged.bends[1].chi2 == pytest.approx(by_hand.bends[1].chi2)
    assert [(c.code, c.columns) for c in logged.tripped] == [("curvature", ("age",))]
