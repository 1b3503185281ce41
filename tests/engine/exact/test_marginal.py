import json

import numpy as np
import pytest
import statsmodels.formula.api as smf

from bot.actions import play
from bot.exports.model_json import model_json
from engine.exact.contrast import Results
from engine.exact.curves import effect_curves
from engine.exact.marginal import marginal_effects
from tests.support.fitting import counted
from tests.support.study import studied, study

MOVES = {
    "age": ("age", lambda x: x - 1e-4, lambda x: x + 1e-4, 2e-4),
    "pay": ("pay", lambda x: x - 0.01, lambda x: x + 0.01, 0.02),
    "ward[b]": ("ward", "a", "b", 1),
    "ward[c]": ("ward", "a", "c", 1),
    "visits>0": ("visits", 0, 1, 1),
    "dose": ("dose", 10, 30, 20),
}


def results_of(session, command="/fit"):
    fitted = play(session, command)
    return Results(fitted, fitted.fit)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    ("terms", "formula", "count"),
    [
        ("age, ward, dose", "age + ward + dose", 4),
        ("log(pay), visits>0, age, age^2", "np.log(pay) + I(visits>0) + age + I(age**2)", 3),
        ("age*ward, log(pay)*dose", "age*ward + np.log(pay)*dose", 5),
    ],
)
def test_effects_and_errors_agree_with_finite_differences(terms, formula, count, standardize):
    frame = study(1)
    model = smf.logit(f"y ~ {formula}", frame).fit(disp=0, tol=1e-12)
    found = marginal_effects(results_of(studied(frame, terms, standardize=standardize)))
    assert len(found) == count
    for marginal in found:
        column, *ends, gap = MOVES[marginal.name]
        moved = [frame.assign(**{column: e(frame[column]) if callable(e) else e}) for e in ends]
        designs = [model.get_prediction(rows, which="linear").predicted for rows in moved]
        low, high = (1 / (1 + np.exp(-z)) for z in designs)
        assert marginal.change == pytest.approx((high - low).mean() / gap, rel=1e-5)
        x_low, x_high = (np.asarray(model._transform_predict_exog(rows)[0]) for rows in moved)
        slant = (high * (1 - high) @ x_high - low * (1 - low) @ x_low) / gap / len(frame)
        error = np.sqrt(slant @ model.cov_params().to_numpy() @ slant)
        assert marginal.standard_error == pytest.approx(error, rel=1e-4)


def test_softmax_agrees_with_statsmodels_and_sums_to_zero():
    frame = study(4)
    frame["y"] += frame.visits > 1
    found = marginal_effects(results_of(studied(frame, "age, pay, ward")))
    model = smf.mnlogit("y ~ age + pay + ward", frame).fit(disp=0)
    changes = np.array([marginal.change for marginal in found]).reshape(4, 3)
    assert changes[:2] == pytest.approx(model.get_margeff().margeff[2:], rel=1e-5)
    means = {ward: model.predict(frame.assign(ward=ward)).mean().to_numpy() for ward in "abc"}
    assert changes[2:] == pytest.approx(np.array([means[w] - means["a"] for w in "bc"]), abs=1e-7)


def test_curves_have_bands_built_on_the_log_odds_at_the_held_values():
    frame = study(2)
    results = results_of(studied(frame, "age, pay, ward"))
    ages = np.array([20.0, 50.0, 90.0])
    found = effect_curves(results, results.about, ages)
    ((name, pay),) = found.held
    assert name == "pay" and pay == pytest.approx(frame.pay.median(), rel=0.05)
    model = smf.logit("y ~ age + pay + ward", frame).fit(disp=0)
    for curve, ward in zip(found.curves, "abc", strict=True):
        rows = frame[:3].assign(age=ages, pay=pay, ward=ward)
        ends = model.get_prediction(rows, which="linear").conf_int().T
        assert curve.p == pytest.approx(model.predict(rows).to_numpy())
        assert np.array(curve.band) == pytest.approx(1 / (1 + np.exp(-ends)), rel=1e-5)


@pytest.mark.parametrize(("events", "command"), [(0, "/fit"), (4, "/fit l2:1")])
def test_a_penalised_fit_has_effects_but_no_wald_intervals(events, command):
    results = results_of(counted("group", {"a": (9, 20), "b": (events, 20)}), command)
    (marginal,) = marginal_effects(results)
    (curve,) = effect_curves(results, results.about, np.array([0.0, 1.0])).curves
    assert marginal.change == pytest.approx(curve.p[1] - curve.p[0]) and marginal.change < -0.2
    assert marginal.interval is None and curve.band is None


def test_only_the_commonest_groups_get_a_curve():
    sizes = dict(zip("abcdef", [20, 90, 30, 80, 70, 60], strict=True))
    cells = {(x, g): (size // (2 + x), size) for g, size in sizes.items() for x in range(3)}
    results = results_of(counted("x group", cells))
    found = effect_curves(results, results.about, np.array([1.0]))
    assert [curve.group[0][1] for curve in found.curves] == [1, 3, 4, 5] and found.left_out == 2


def test_the_export_gives_a_slope_even_for_zeros_and_ones():
    frame = study(1).assign(high=lambda rows: (rows.dose > 10).astype(int))
    session = results_of(studied(frame, "age, high")).session
    slopes = smf.logit("y ~ age + high", frame).fit(disp=0).get_margeff().margeff
    found = json.loads(model_json(session, 1))["fit"]["marginal_effects"]
    assert found == pytest.approx({"age": slopes[0], "high": slopes[1]}, rel=1e-6)
