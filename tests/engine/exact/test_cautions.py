"""The fixed figures are R's, on the penguins: drop1, car::vif, cooks.distance and splines::ns."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import chi2

from bot.actions import play
from engine.errors import Refusal
from engine.exact import cautions
from engine.exact.conclusions import completed, concluded
from engine.exact.fit import exact_fit
from engine.exact.inference import weights_root
from engine.exact.splines import Splines
from engine.session import Session
from tests.support.fitting import named, random_problem, session_on

PLAIN = "bill_length_mm, species, body_mass_g, island"
RICH = "bill_length_mm*species, body_mass_g, body_mass_g^2, island"


def penguins(terms, scale=True):
    table = play(Session.new(), "/dataset penguins").data.table
    known = ~np.isnan(table["sex"].values)
    cells = {
        c.name: [c.label(v) for v in c.values[known]] if c.is_text else c.values[known]
        for c in table.columns
    }
    sex = cells.pop("sex")
    return play(session_on(cells, sex, terms, scale), "/fit")


def spline_test(session, column):
    return Splines(session, root(session)).test(column, session.data.training_values(column))


def root(session):
    return weights_root(session)[0]


def codes(session):
    return [caution.code for caution in session.fit.cautions]


@pytest.mark.parametrize("scale", [True, False])
def test_term_tests_are_drop1s(scale):
    tests = completed(penguins(RICH, scale)).fit.term_tests
    assert {t.term: (t.chi2, t.df, t.p_value) for t in tests} == {
        "bill_length_mm:species": pytest.approx((1.57158496, 2, 0.455758), 1e-5),
        "body_mass_g": pytest.approx((0.57580290, 1, 0.447962), 1e-5),
        "body_mass_g^2": pytest.approx((3.37303907, 1, 0.066271), 1e-5),
        "island": pytest.approx((0.40957509, 2, 0.814820), 1e-5),
    }


@pytest.mark.parametrize(
    ("about", "term"),
    [("species", "bill_length_mm:species"), ("body_mass_g", "body_mass_g^2"), ("island", "island")],
)
def test_a_fit_tests_only_what_it_is_about(about, term):
    session = play(penguins(RICH), f"/fit about:{about}")
    assert [test.term for test in session.fit.term_tests] == [term]


@pytest.mark.parametrize("terms", [PLAIN, RICH])
@pytest.mark.parametrize("scale", [True, False])
def test_inflation_is_cars_on_the_main_effects(terms, scale):
    session = penguins(terms, scale)
    assert cautions.main_inflation(session, root(session), lambda: 1.0) == {
        "bill_length_mm": pytest.approx(8.255481580),
        "species": pytest.approx(82.834780206**0.5),
        "body_mass_g": pytest.approx(10.190289691),
        "island": pytest.approx(3.544931565**0.5),
    }
    # The species' 82.8 is over 2 degrees of freedom, and its square root is under 10.
    (caution,) = (c for c in session.fit.cautions if c.code == "collinearity")
    assert caution.columns == ("body_mass_g",)


def test_cooks_distances_and_the_spline_are_rs():
    session = penguins(PLAIN)
    worst = np.sort(cautions.cooks_distances(session, root(session)))[-3:]
    assert worst == pytest.approx([0.04311492212, 0.04380333662, 0.16387355640])
    spline = spline_test(session, "body_mass_g")
    assert (spline.chi2, spline.df, spline.p_value) == pytest.approx((4.28935256, 2, 0.11711), 1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_cooks_distances_are_statsmodels_whatever_the_units_or_copies(seed):
    x, y = random_problem(np.random.default_rng(seed), 60, 3)
    theirs = sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit(tol=1e-12)
    columns = named(x * [1e-6, 1, 3600] + [0, 0, 1.7e9]) | {"copy": 2 * x[:, 1]}
    session = play(session_on(columns, y, standardize=seed % 2 == 0), "/fit")
    expected = theirs.get_influence().cooks_distance[0]
    assert cautions.cooks_distances(session, root(session)) == pytest.approx(expected, rel=1e-4)


def test_on_three_values_the_spline_is_the_category():
    dose = np.repeat([1.0, 2, 5], 40)
    y = np.concatenate([np.arange(40) < events for events in (8, 30, 12)]).astype(int)
    straight, free = (play(session_on({"d": dose}, y, t), "/fit") for t in ("d", "C(d)"))
    gain = 2 * (free.fit.log_likelihood - straight.fit.log_likelihood)
    spline = spline_test(straight, "d")
    assert (spline.chi2, spline.df, spline.p_value) == pytest.approx((gain, 1, chi2.sf(gain, 1)))


@pytest.mark.parametrize(
    ("events", "expected"), [(19, ["few-events"]), (20, []), (181, ["few-events"])]
)
def test_few_events_counts_the_rarer_outcome_for_each_slope(events, expected):
    groups = {"g": list("abc") * 66 + ["a", "b"]}
    assert codes(play(session_on(groups, (np.arange(200) < events) * 1), "/fit")) == expected


def test_sound_data_seldom_trips_a_caution():
    fits = (random_problem(np.random.default_rng(seed), 400, 3) for seed in range(40))
    assert sum(bool(codes(play(session_on(named(x), y), "/fit"))) for x, y in fits) <= 2


def test_a_fit_stands_when_time_runs_out_afterwards():
    def out_of_time():
        raise Refusal("late")

    x, y = random_problem(np.random.default_rng(0), 200, 2)
    session = session_on(named(x), y)
    late = concluded(session.with_weights(*exact_fit(session.data)), out_of_time)
    assert (late.fit.cautions, late.fit.term_tests) == (None, ())
    assert completed(late).fit == completed(play(session, "/fit")).fit
