import msgspec
import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

from bot.actions import play
from engine.errors import Refusal
from engine.exact import newton
from engine.exact.inference import estimates, summarise
from engine.exact.result import Fit
from engine.model import class_probabilities
from engine.session import Session
from tests.support.fitting import HOURS, PASSED, named, random_problem, session_on

PUBLISHED = [-4.0777134, 1.5046454]
PUBLISHED_ERRORS = [1.76099, 0.62872]


def fitted(*arguments, fit="/fit", **options):
    return play(session_on(*arguments, **options), fit)


def test_hours_gives_the_published_fit():
    session = play(Session.new(), "/dataset hours", "/fit")
    summary = summarise(session.data, session.fit)
    assert session.coefficients == pytest.approx(PUBLISHED)
    assert session.fit.standard_errors == pytest.approx(PUBLISHED_ERRORS, rel=1e-5)
    assert (summary.deviance, summary.null_deviance) == pytest.approx((16.0598, 27.7259), rel=1e-5)


@pytest.mark.parametrize("careful", [False, True])
@pytest.mark.parametrize("seed", range(24))
def test_agrees_with_statsmodels(seed, careful):
    random = np.random.default_rng(seed)
    classes, terms = 2 + seed % 3, int(random.integers(1, 12))
    x, y = random_problem(random, 9000 if seed % 4 == 0 else 300, terms, classes)
    x = (x + random.normal(size=terms)) * 10 ** random.uniform(-2, 2, terms)
    columns = named(x) | ({"constant": np.ones(len(y))} if careful else {})
    session = fitted(columns, y, standardize=seed % 2 == 0)
    theirs = (sm.Logit if classes == 2 else sm.MNLogit)(y, sm.add_constant(x)).fit(disp=False)
    ours, summary = estimates(session), summarise(session.data, session.fit)
    close = {"rel": 1e-6, "abs": 1e-10}
    assert [e.coefficient for e in ours] == pytest.approx(theirs.params.T.ravel(), **close)
    assert [e.standard_error for e in ours] == pytest.approx(theirs.bse.T.ravel(), **close)
    assert [e.p_value for e in ours] == pytest.approx(theirs.pvalues.T.ravel(), **close)
    assert session.fit.log_likelihood == pytest.approx(theirs.llf, **close)
    # statsmodels finds softmax's null model by a looser optimiser.
    assert [summary.aic, summary.mcfadden_r2, summary.p_value] == pytest.approx(
        [theirs.aic, theirs.prsquared, theirs.llr_pvalue], rel=1e-4, abs=1e-10
    )


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("unit", "origin"), [(3600, 1.7e9), (1e-9, 0), (1e40, 0), (1, 1e12)])
def test_units_do_not_matter(unit, origin, standardize):
    session = fitted({"t": HOURS * unit + origin}, PASSED, standardize=standardize)
    assert session.coefficients[1] * unit == pytest.approx(PUBLISHED[1])
    assert session.fit.standard_errors[1] * unit == pytest.approx(PUBLISHED_ERRORS[1], rel=1e-5)


@pytest.mark.parametrize(("far", "standardize"), [(5e3, True), (1e10, True), (1e30, False)])
def test_a_far_outlier_on_its_own_side_changes_nothing(far, standardize):
    session = fitted({"h": [*HOURS, far]}, [*PASSED, 1], standardize=standardize)
    assert (session.fit.separation, session.fit.converged) == ("none", True)
    assert session.coefficients == pytest.approx(PUBLISHED)


def test_an_outlier_that_z_scores_cannot_hold_is_named():
    with pytest.raises(Refusal, match="exclude:21"):
        fitted({"h": [*HOURS, 1e20]}, [*PASSED, 1])


def test_one_far_row_does_not_make_two_columns_collinear():
    x, y = random_problem(np.random.default_rng(0), 100, 2)
    x[5] = 999_999_999_999
    assert fitted(named(x), y).fit.dropped == ()


def test_constant_and_collinear_terms_are_dropped_the_later_first():
    columns = {"year": np.full(20, 2024.1), "hours": HOURS, "minutes": 60 * HOURS + 5}
    session = fitted(columns, PASSED)
    assert dict(session.fit.dropped) == {
        "year": "it never varies",
        "minutes": "it can be worked out from hours",
    }
    assert session.coefficients == pytest.approx([PUBLISHED[0], 0, PUBLISHED[1], 0])


def test_firth_adds_a_half_to_each_cell_of_a_two_by_two_table():
    session = fitted({"tutor": ["yes"] * 6 + ["no"] * 12}, [1] * 11 + [0] * 7)
    assert (session.fit.method, session.fit.separation) == ("firth", "quasi")
    assert session.coefficients == pytest.approx(np.log([5.5 / 7.5, 6.5 * 7.5 / (0.5 * 5.5)]))
    assert msgspec.json.decode(msgspec.json.encode(session.fit), type=Fit) == session.fit


@pytest.mark.parametrize(("classes", "rows"), [(2, 80), (4, 80), (2, 5)])
def test_l2_is_scikit_learns_penalty_on_z_scores(classes, rows):
    x, y = random_problem(np.random.default_rng(1), rows, 6, classes)
    session = fitted(named(x * 50 + 7), y, fit="/fit l2:2", standardize=False)
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    theirs = LogisticRegression(C=1 / 2, tol=1e-12, max_iter=1000).fit(z, y).predict_proba(z)
    assert class_probabilities(session.metrics.scores) == pytest.approx(theirs, abs=1e-6)
    assert all(e.p_value is None for e in estimates(session))


def test_more_terms_than_rows_points_to_l2():
    x, y = random_problem(np.random.default_rng(1), 5, 6)
    with pytest.raises(Refusal, match="/fit l2:1"):
        fitted(named(x), y)


def test_digits_takes_a_small_penalty_and_reads_new_digits():
    session = play(Session.new(), "/dataset digits holdout:0.2", "/fit")
    assert (session.fit.method, session.fit.separation) == ("l2", "complete")
    assert session.test_metrics.accuracy > 0.94


def test_a_fit_that_has_not_converged_gives_no_p_values(monkeypatch):
    monkeypatch.setattr(newton, "MOST_STEPS", 2)
    session = fitted({"h": HOURS, "same": HOURS}, PASSED)
    assert not session.fit.converged
    assert [e.p_value for e in estimates(session)] == [None, None]
    assert summarise(session.data, session.fit).p_value is None


def test_the_time_limit_refuses(monkeypatch):
    monkeypatch.setattr("bot.workers.deadline.TIME_LIMIT_S", 0)
    with pytest.raises(Refusal, match="stopped at the limit"):
        play(Session.new(), "/fit")
