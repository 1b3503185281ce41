import numpy as np
import pytest
import statsmodels.api as sm

from bot.actions import play
from engine.errors import Refusal
from engine.exact.inference import estimates, probability_interval
from engine.metrics import Z_95
from engine.model import class_probabilities, sigmoid
from engine.session import Session
from tests.support.fitting import HOURS, PASSED, named, random_problem, session_on


def test_the_odds_ratio_on_hours():
    slope = estimates(play(Session.new(), "/dataset hours", "/fit"))[1]
    assert (slope.outcome, slope.name, slope.step) == ("pass", "hours", 1)
    ratios = np.exp([slope.coefficient, slope.low, slope.high])
    assert ratios == pytest.approx([4.50, 1.31, 15.44], abs=0.005)


@pytest.mark.parametrize("after", ["/bias 1", "/train 1", "/fit l2:1"])
def test_other_weights_have_no_inference(after):
    session = play(Session.new(), "/dataset hours", "/fit", after)
    assert {(e.standard_error, e.p_value, e.low, e.high) for e in estimates(session)} == {
        (None,) * 4
    }
    assert probability_interval(session, session.data.train.design) is None


@pytest.mark.parametrize(
    ("columns", "standardize"),
    [
        ({"h": HOURS}, True),
        ({"h": HOURS * 3600 + 1.7e9}, False),
        ({"h": HOURS, "minutes": 60 * HOURS}, True),
    ],
)
def test_the_band_is_statsmodels(columns, standardize):
    session = play(session_on(columns, PASSED, standardize=standardize), "/fit")
    theirs = sm.Logit(PASSED, sm.add_constant(HOURS)).fit(disp=False).get_prediction().conf_int()
    ours = probability_interval(session, session.data.design_at(columns))
    assert np.transpose(ours) == pytest.approx(theirs, rel=1e-6)


def test_the_softmax_band_is_the_delta_method():
    x, y = random_problem(np.random.default_rng(3), 150, 2, classes=3)
    session = play(session_on(named(x), y), "/fit")
    theirs = sm.MNLogit(y, design := sm.add_constant(x)).fit(disp=False)
    weights = theirs.params.T.ravel()

    def log_odds(weights):
        p = class_probabilities(design[:1] @ weights.reshape(2, 3).T)[0]
        return np.log(p / (1 - p))

    slopes = np.array([log_odds(weights + n) - log_odds(weights - n) for n in np.eye(6) * 1e-5])
    reach = Z_95 * np.sqrt(np.diag(slopes.T @ theirs.cov_params() @ slopes)) / 2e-5
    low, high = probability_interval(session, session.data.train.design[:1])
    assert low[0] == pytest.approx(sigmoid(log_odds(weights) - reach))
    assert high[0] == pytest.approx(sigmoid(log_odds(weights) + reach))


@pytest.mark.parametrize(("unit", "step"), [(1, 1), (100, 100), (1e-9, 1e-9), (86400, 1e5)])
def test_the_step_suits_the_units_and_ignores_an_outlier(unit, step):
    session = session_on({"h": np.append(HOURS, 5000) * unit}, [*PASSED, 1])
    assert estimates(session)[1].step == pytest.approx(step, abs=0)


@pytest.mark.parametrize(
    ("per", "message"),
    [("h=0", "above 0"), ("h=nan", "above 0"), ("g=2", "category"), ("hh=2", "Did you mean")],
)
def test_a_bad_step_is_refused(per, message):
    with pytest.raises(Refusal, match=message):
        play(session_on({"h": HOURS, "g": list("ab") * 10}, PASSED), f"/fit per:{per}")
