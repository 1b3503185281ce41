"""Weights are never tested on rows that they have learnt from."""

import random

import msgspec
import numpy as np
import pytest

from bot.actions import play
from bot.rooms import snapshots
from engine.session import Session
from tests.support.fitting import named, session_on


def after(*lines):
    return play(Session.new(), *lines)


def stored(session, without=()):
    fields = msgspec.json.decode(snapshots.encode(session))
    kept = {name: value for name, value in fields.items() if name not in without}
    return snapshots.decode(msgspec.json.encode(kept)).session(session.data)


@pytest.fixture
def gaps():
    """An upload on which the column b costs some rows."""
    rng = np.random.default_rng(3)
    a, b = rng.normal(size=(2, 120))
    b[::7] = np.nan
    return session_on({"a": 50 + 9 * a, "b": b}, rng.logistic(size=120) < a, "a")


def test_pure_noise_gets_an_honest_test_auc():
    rng = np.random.default_rng(0)
    noise = session_on(named(rng.normal(size=(200, 40))), rng.integers(2, size=200))
    fitted = play(noise, "/fit")
    late = play(fitted, "/dataset current holdout:0.3")
    honest = play(noise, "/dataset current holdout:0.3", "/fit")
    assert late.test_metrics.auc == honest.test_metrics.auc < 0.6 < 0.7 < fitted.metrics.auc


LEAKS = [
    ([], ["/dataset current holdout:0.3"]),
    (["/dataset current holdout:0.2"], ["/dataset current holdout:0.4"]),
    (["/dataset current holdout:0.3"], ["/seed 2"]),
    (["/dataset current holdout:0.3"], ["/dataset current where:a>40"]),
    ([], ["/dataset current test:a>52"]),
    (["/dataset current holdout:0.3"], ["/features a, b"]),
    ([], ["/dataset current exclude:1-40", "/features a, b", "/dataset current holdout:0.3"]),
]


@pytest.mark.parametrize(("setup", "changes"), LEAKS)
def test_a_fit_is_done_again_with_its_options(gaps, setup, changes):
    fit = "/fit l2:2 per:a=10"
    refitted = play(gaps, *setup, fit, *changes)
    fresh = play(gaps, *setup, *changes, fit)
    assert (refitted.fit.l2, refitted.fit.per) == (2, (("a", 10),))
    np.testing.assert_allclose(refitted.coefficients, fresh.coefficients)


@pytest.mark.parametrize(("setup", "changes"), LEAKS)
@pytest.mark.parametrize(
    "learning",
    [["/train 5"], ["/train 5", "/bias 1"], ["/fit", "/weights 1"], ["/fit", "/train 1"]],
)
def test_weights_that_are_not_simply_a_fit_restart(gaps, setup, learning, changes):
    session = play(gaps, *setup, *learning, *changes)
    assert (session.weights.any(), session.fit, session.epoch) == (False, None, 0)


def test_a_refit_drops_only_the_options_of_terms_that_went(gaps):
    lines = "/features a, b", "/dataset current holdout:0.3", "/fit per:a=10, b=2 about:b"
    assert play(gaps, *lines, "/seed 2").fit.about == "b"
    fit = play(gaps, *lines, "/features a").fit
    assert fit.per == (("a", 10),) and fit.about != "b"


def test_a_refit_chooses_its_own_method_again():
    separated = after("/dataset penguins", "/features island", "/fit")
    assert separated.fit.l2 > 0
    assert play(separated, "/features island, sex").learning.fit.l2 == 0


def test_a_fit_that_cannot_be_repeated_leaves_zero_weights():
    session = after("/dataset hours", "/features " + ", ".join(f"hours^{n}" for n in range(1, 11)))
    session = play(session, "/fit", "/dataset current holdout:0.5")
    assert session.data.test and not session.weights.any() and session.fit is None


@pytest.mark.parametrize(
    ("lines", "is_kept"),
    [
        (["/dataset current holdout:0.3"], False),
        (["/noise 0.6", "/dataset current holdout:0.3"], False),
        (["/dataset xor", "/dataset overlap holdout:0.3"], False),
        (["/seed 2", "/dataset current holdout:0.3", "/seed 1"], False),
        (["/seed 2", "/train 1", "/seed 1", "/dataset current holdout:0.3"], False),
        (["/weights 2 1", "/dataset current holdout:0.3"], False),
        (["/weights 2 1", "/bias 0.5", "/dataset current holdout:0.3"], True),
        (["/seed 2", "/dataset current holdout:0.3"], True),
        (["/dataset xor holdout:0.3"], True),
    ],
)
def test_on_the_clouds_it_is_the_points_that_count(lines, is_kept):
    assert after("/dataset overlap", "/train 5", *lines).weights.any() == is_kept


def test_the_tumours_are_the_same_rows_beside_their_outliers():
    lines = "/dataset tumours", "/seed 2", "/train 5", "/dataset tumours-outliers holdout:0.5"
    assert not after(*lines).weights.any()


def test_rows_that_were_never_learnt_from_may_be_tested_on(gaps):
    split = play(gaps, "/dataset current holdout:0.4", "/train 5")
    for lines in (["holdout:0.2"], ["holdout:0", "holdout:0.4"]):
        changed = play(split, *(f"/dataset current {line}" for line in lines))
        np.testing.assert_allclose(changed.coefficients, split.coefficients)


@pytest.mark.parametrize("seed", range(12))
def test_no_sequence_of_commands_tests_a_row_that_was_learnt(gaps, seed):
    rng, session, learnt, tested = random.Random(seed), gaps, set(), 0
    lines = ["/train 2", "/train 1", "/fit", "/bias 1", "/features a", "/features a, b"]
    lines += [f"/seed {n}" for n in (1, 2)] + [
        f"/dataset current holdout:{h}" for h in (0, 0.2, 0.4)
    ]
    lines += [f"/dataset current exclude:{rows}" for rows in ("none", "3", "1-30")]
    for line in rng.choices(lines, k=60):
        before, session = session, stored(play(session, line))
        rows = set(session.data.train.rows.tolist())
        if session.fit and (line == "/fit" or session.data.recipe != before.data.recipe):
            learnt = rows
        elif "/train" in line:
            learnt |= rows
        elif not session.weights[1:].any():
            learnt = set()
        if session.data.test and learnt:
            assert learnt.isdisjoint(session.data.test.rows.tolist()), line
            tested += 1
    assert tested


def test_a_session_stored_without_the_record_is_treated_with_care(gaps):
    def split(*lines):
        return play(stored(play(gaps, *lines), ["learning"]), "/dataset current holdout:0.3")

    assert split("/fit l2:3").fit.l2 == 3
    assert not split("/train 3").weights.any()
    assert not split("/train 3", "/bias 1", "/dataset current exclude:1-9").weights.any()
    assert split("/weights 1.5").weights.any()


def test_more_training_on_other_rows_forgets_none_of_the_earlier_ones(gaps):
    held_out = play(gaps, "/dataset current holdout:0.1").data.test.rows + 1
    lines = f"/dataset current exclude:{', '.join(map(str, held_out))}", "/train 1"
    split = "/dataset current holdout:0.1 exclude:none"
    assert play(gaps, *lines, split).weights.any()
    assert not play(gaps, "/train 1", *lines, split).weights.any()
