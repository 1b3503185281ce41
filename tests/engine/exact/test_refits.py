"""The published values are those of R's logistf, with its tolerances at 1e-10."""

import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from engine.errors import Refusal
from engine.exact import penalties
from engine.exact.fit import exact_fit
from engine.exact.likelihood import Likelihood
from engine.exact.penalties import Firth, asked_l2
from engine.exact.refits import Refits, with_profiles
from engine.model import sigmoid
from tests.support.fitting import HOURS, PASSED, named, random_problem, session_on

GROUPS = list("ababbacbaacbbacbcaca")  # everyone in c passed
LOGISTF = {
    "Intercept": (-8.988845840, -0.679899106, 0.0119027895),
    "h": (0.224816488, 2.765705914, 0.0097519539),
    "g[b]": (-2.611428562, 2.895074022, 0.9520696632),
    "g[c]": (-0.198954823, 8.225369213, 0.0682344062),
}


def fitted(*arguments, l2=0.0, **options):
    session = session_on(*arguments, **options)
    return session.with_weights(*exact_fit(session.data, l2))


def numbers(profile):
    return profile.low, profile.high, profile.p_value


def profiles(session):
    return {name: numbers(profile) for name, profile in with_profiles(session, []).fit.profiles}


def clock(ticks):
    used = itertools.count()

    def patience():
        if next(used) >= ticks:
            raise Refusal("Out of time.")
        return 1.0

    return patience


def test_six_of_thirty_against_none_gives_logistfs_interval():
    found = profiles(fitted({"arm": ["a"] * 30 + ["b"] * 30}, [1] * 6 + [0] * 54))
    assert found["Intercept"] == pytest.approx((-2.28033260, -0.520719706, 0.000846532307))
    assert found["arm[b]"] == pytest.approx((-7.67299089, -0.568980863, 0.009335710141))


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("exact_curvature", [False, True])
def test_every_weight_has_logistfs_interval(standardize, exact_curvature, monkeypatch):
    if not exact_curvature:
        monkeypatch.setattr(penalties, "MOST_CUBIC_WORK", 0)
    found = profiles(fitted({"h": HOURS, "g": GROUPS}, PASSED, standardize=standardize))
    assert found == {name: pytest.approx(theirs) for name, theirs in LOGISTF.items()}


@pytest.mark.parametrize(("unit", "origin"), [(3600, 1.7e9), (1e-9, 0), (1e40, 0)])
def test_a_profile_is_in_the_datas_units(unit, origin):
    low, high, p = profiles(fitted({"h": HOURS * unit + origin, "g": GROUPS}, PASSED))["h"]
    assert (low * unit, high * unit, p) == pytest.approx(LOGISTF["h"])


def test_a_contrast_is_the_weight_under_another_reference():
    refits = Refits(fitted({"h": HOURS, "g": GROUPS}, PASSED))
    c_against_b = refits.profile(np.array([0, 0, -1, 1.0]))
    assert numbers(c_against_b) == pytest.approx((-0.238761296, 8.090221209, 0.07261152812))
    assert refits.profile(np.zeros(4)) is None


def test_a_terms_penalised_test_is_logistfs_drop1():
    refits = Refits(fitted({"h": HOURS, "same": np.ones(20), "g": GROUPS}, PASSED))
    assert refits.without(["h"]) == pytest.approx((6.67965424, 1))
    assert refits.without(["g[b]", "g[c]"]) == pytest.approx((4.00182765, 2))
    assert refits.without(["same"]) is None


@pytest.mark.parametrize("seed", range(8))
def test_under_complete_separation_the_loss_has_risen_by_half_of_chi_squared_at_each_end(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=10 + 20 * seed)
    y = 1 * (x > np.quantile(x, random.uniform(0.2, 0.8)))
    session = fitted({"x": x}, y)
    firth = Firth(Likelihood(sm.add_constant(x), y))

    def statistic(slope):
        def loss(bias):
            return firth.loss(np.array([bias[0], slope]))

        least = optimize.brute(loss, [(-2 * slope, 2 * slope)], Ns=200)
        return 2 * (loss(least) - firth.loss(session.coefficients))

    low, high, _ = profiles(session)["x"]
    assert statistic(low) == pytest.approx(stats.chi2.ppf(0.95, 1), abs=1e-4)
    # So steep a curve fits several gaps between rows, and the search stays in one of them.
    assert 3.6 < statistic(high) < stats.chi2.ppf(0.95, 1) + 1e-4


def wide_and_sparse():
    random = np.random.default_rng(3)
    owns = random.random((2000, 25)) < np.geomspace(0.002, 0.1, 25)
    x = np.column_stack([owns, owns * random.integers(1, 7, owns.shape)]).astype(float)
    return x, 1 * (random.random(2000) < 0.06)


def test_firth_converges_on_wide_sparse_data_and_profiles_only_what_is_asked_for():
    x, y = wide_and_sparse()
    session = fitted(named(x), y)
    assert (session.fit.method, session.fit.converged) == ("firth", True)
    kept = [name not in dict(session.fit.dropped) for name in session.data.names]
    design = sm.add_constant(x)[:, kept]
    p = sigmoid(design @ session.coefficients[kept])
    leverage = np.square(np.linalg.qr(design * np.sqrt(p * (1 - p))[:, None]).Q).sum(axis=1)
    assert (y - p + leverage * (0.5 - p)) @ design == pytest.approx(0, abs=1e-5)
    assert list(dict(with_profiles(session, ["x7"]).fit.profiles)) == ["x7"]


def test_when_time_runs_out_the_fit_stands_with_the_profiles_that_came_first():
    session = fitted({"h": HOURS, "g": GROUPS}, PASSED)
    seen = set()
    for ticks in range(0, 300, 10):
        hurried = with_profiles(session, ["g[c]"], clock(ticks))
        assert hurried.weights is session.weights
        seen.add(tuple(dict(hurried.fit.profiles)))
    assert {(), ("g[c]",), tuple(LOGISTF)} <= seen
    assert all("g[c]" in names for names in seen if names)
    assert Refits(session, clock(0)).without(["h"]) is None


@pytest.mark.parametrize("origin", [0, 1e11])  # the second needs the careful fit
@pytest.mark.parametrize("classes", [2, 3])
def test_an_ordinary_test_compares_two_of_statsmodels_fits(classes, origin):
    x, y = random_problem(np.random.default_rng(classes), 200, 4, classes)
    x = np.round(x * 64) / 64
    whole, part = (sm.MNLogit(y, sm.add_constant(x[:, :k])).fit(disp=False).llf for k in (4, 2))
    session = fitted(named(x + origin), y, standardize=False)
    test = Refits(session).without(["x2", "x3"])
    assert test == pytest.approx((2 * (whole - part), 2 * (classes - 1)))
    assert Refits(session).profile(np.eye(5)[1]) is None


@pytest.mark.parametrize("columns", [{}, {"g": GROUPS}])
def test_a_term_that_a_dropped_copy_could_replace_has_no_test(columns):
    assert Refits(fitted({"h": HOURS, "copy": 2 * HOURS} | columns, PASSED)).without(["h"]) is None


def test_a_penalty_that_was_asked_for_leaves_no_test():
    assert Refits(fitted({"h": HOURS}, PASSED, l2=1)).without(["h"]) is None


@pytest.mark.parametrize("rare", ["a", "z"])  # the reference, or not
@pytest.mark.parametrize("seed", range(4))
def test_one_row_of_a_rare_level_leaves_softmax_the_other_slopes(seed, rare):
    x, y = random_problem(np.random.default_rng(seed), 150, 2, 3)
    columns = named(x) | {"g": [rare, *(["m", "n"] * 75)[1:]]}
    session = fitted(columns, y)
    without_it = fitted(columns, y, exclude=((1, 1),))
    assert (session.fit.separation, asked_l2(session.fit, 3)) == ("quasi", 0)

    errors = np.reshape(session.fit.standard_errors, (2, -1))
    sound = [name for name, error in zip(session.data.names, errors[0], strict=True) if error]
    assert sound == (["x0", "x1"] if rare == "a" else ["x0", "x1", "g[n]"])
    slopes = slice(1, len(sound) + 1)
    theirs = np.reshape(without_it.fit.standard_errors, (2, -1))
    assert errors[:, slopes].astype(float) == pytest.approx(theirs[:, slopes], rel=1e-3)
    assert session.coefficients[slopes] == pytest.approx(without_it.coefficients[slopes], abs=1e-3)
    assert Refits(session).without(["x0"]) == pytest.approx(Refits(without_it).without(["x0"]))


def test_softmax_that_a_number_separates_has_no_inference():
    x, y = random_problem(np.random.default_rng(0), 90, 2, 3)
    x[y == 2, 0] += 20
    session = fitted(named(x), y)
    assert (session.fit.l2, session.fit.standard_errors) == (0.1, ())
    assert (asked_l2(session.fit, 3), asked_l2(fitted(named(x), y, l2=2).fit, 3)) == (0, 2)


def test_an_interval_holds_zero_just_when_the_test_does_though_the_loss_has_many_valleys():
    for seed in range(40):
        random = np.random.default_rng(seed)
        a, b = random.normal(size=300), random.exponential(size=300)
        session = fitted({"a": a, "b": b}, 1 * ((a > 0) ^ (b > 1)), "a*b")
        for low, high, p in profiles(session).values():
            assert (low < 0 < high) == (p > 0.05)
