import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from bot.actions import play
from engine.description import describe
from engine.errors import Refusal
from engine.exact.contrast import Results
from engine.exact.crude import crude_fits
from engine.exact.fit import exact_fit
from engine.exact.refits import with_profiles
from tests.support.fitting import HOURS, PASSED, counted, session_on
from tests.support.study import studied, study


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    ("terms", "formulas"),
    [
        ("age, pay, ward, dose", ["age", "pay", "ward", "dose"]),
        ("log(pay), visits>0, age, age^2", ["np.log(pay)", "I(visits>0)", "age + I(age**2)"]),
        ("age*ward, pay:dose", ["age", "ward", "pay", "dose"]),
    ],
)
def test_each_column_alone_agrees_with_statsmodels(terms, formulas, standardize):
    frame = study(1)
    fits = crude_fits(studied(frame, terms, standardize=standardize))
    for crude, formula in zip(fits, formulas, strict=True):
        expected = smf.logit(f"y ~ {formula}", frame).fit(disp=0, tol=1e-12)
        assert [w.coefficient for w in crude.weights] == pytest.approx(list(expected.params)[1:])
        assert crude.fit.standard_errors == pytest.approx(list(expected.bse), rel=1e-5)
        assert crude.fit.log_likelihood == pytest.approx(expected.llf, rel=1e-10)


def test_crude_fits_use_the_training_rows_of_the_whole_model():
    frame = study(2)
    frame.loc[:39, "pay"] = np.nan
    session = studied(frame, "age, pay", holdout=0.25)
    rows = frame.iloc[session.data.train.rows]
    assert len(rows) < 210
    expected = smf.logit("y ~ age", rows).fit(disp=0).params["age"]
    assert crude_fits(session)[0].weights[0].coefficient == pytest.approx(expected)
    age, pay = describe(session.data).columns
    assert (age.missing, pay.missing) == (0, 40)
    by_class = rows.groupby("y").age.agg(["mean", "std"]).to_numpy()
    assert np.array(age.spreads) == pytest.approx(by_class)


def test_counts_follow_the_reference_and_a_condition_s_groups():
    frame = study(3)
    session = studied(frame, "ward, visits>0, dose", references=(("ward", "c"),))
    ward, visits, dose = describe(session.data).columns
    for summary, cells, order in [
        (ward, frame.ward, ["c", "a", "b"]),
        (visits, frame.visits > 0, [False, True]),
        (dose, frame.dose, [10.0, 30.0]),
    ]:
        expected = pd.crosstab(cells, frame.y).reindex(order).to_numpy().tolist()
        assert [list(level.counts) for level in summary.levels] == expected
    assert [level.label for level in visits.levels] == ["visits<=0", "visits>0"]


@pytest.mark.parametrize("seed", range(12))
def test_a_crude_fit_is_the_fit_of_that_column_alone(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([12, 60, 900]))
    x = random.normal(size=rows)
    y = (random.choice([0.5, 3, 40]) * x - random.choice([0, 2]) > random.logistic(size=rows)) * 1
    y[:2] = 0, 1
    columns = {"x": x, "skew": np.exp(3 * x), "when": 1.7e9 + x, "far": np.append(x[1:], 1e9)}
    session = session_on(columns, y, standardize=bool(seed % 2))
    for crude in crude_fits(session):
        alone = session_on(columns, y, crude.column)
        alone = with_profiles(alone.with_weights(*exact_fit(alone.data)), [])
        (mine,), (theirs,) = crude.effect.contrasts, Results(alone, alone.fit).about.contrasts
        assert (crude.fit.method, mine.pair) == (alone.fit.method, theirs.pair)
        assert mine.change.log_ratio == pytest.approx(theirs.change.log_ratio, rel=1e-5)
        assert mine.change.log_interval == pytest.approx(theirs.change.log_interval, rel=1e-4)


def test_each_column_gets_the_method_that_it_needs():
    session = session_on({"hours": HOURS, "cheat": PASSED + HOURS / 9, "same": HOURS * 0}, PASSED)
    hours, cheat, same = crude_fits(session)
    figures = (hours.weights[0].coefficient, *hours.fit.standard_errors)
    assert figures == pytest.approx((1.5046, 1.7610, 0.6287), abs=1e-4)
    assert cheat.fit.method == "firth" and same.fit is None


@pytest.mark.parametrize(
    "cells",
    [
        {"a": (3, 20), "b": (0, 12), "c": (9, 14)},
        {"a": (0, 5), "b": (7, 7)},
        {"a": (0, 3000), "b": (1, 2), "c": (900, 900)},
    ],
)
def test_an_empty_cell_gives_firth_s_fit_with_profile_intervals(cells):
    session = counted("group", cells)
    (crude,), fitted = crude_fits(session), play(session, "/fit")
    assert (crude.fit.method, crude.fit.separation) == ("firth", fitted.fit.separation)
    assert [w.coefficient for w in crude.weights] == pytest.approx(fitted.coefficients[1:], 1e-5)
    for weight in crude.weights:
        profile = dict(fitted.fit.profiles)[weight.name]
        assert (weight.low, weight.high) == pytest.approx((profile.low, profile.high), abs=2e-4)
        assert weight.p_value == pytest.approx(profile.p_value, rel=1e-3)


def test_softmax_agrees_with_statsmodels_and_never_sizes_an_infinite_ratio():
    frame = study(4)
    frame["y"] += frame.visits > 1
    for crude in crude_fits(studied(frame, "ward, age")):
        expected = smf.mnlogit(f"y ~ {crude.column}", frame).fit(disp=0)
        for name, table in [("coefficient", expected.params), ("standard_error", expected.bse)]:
            found = [getattr(weight, name) for weight in crude.weights]
            assert found == pytest.approx(table.to_numpy()[1:].T.ravel(), rel=1e-5)
    frame.loc[(frame.ward == "b") & (frame.y == 2), "y"] = 1
    (ward,) = crude_fits(studied(frame, "ward"))
    known = [(contrast.change.outcome, contrast.change.name) for contrast in ward.effect.contrasts]
    assert known == [("y=1", "ward[b]"), ("y=1", "ward[c]"), ("y=2", "ward[c]")]


def test_when_time_is_up_a_slow_column_has_no_fit():
    def no_time():
        raise Refusal("Time is up.")

    age, ward = crude_fits(studied(study(5), "age, ward"), no_time)
    assert age.effect and ward.fit is None
