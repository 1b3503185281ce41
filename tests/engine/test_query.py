import numpy as np
import pytest

from bot.actions import play
from engine import query
from engine.dataset import prepare
from engine.errors import Refusal
from engine.model import sigmoid
from engine.recipe import Recipe
from engine.session import Session
from engine.table import Column, Table

HOURS = play(Session.new(), "/dataset hours").with_weights(np.array([-4.0777134, 1.5046454]))
PENGUINS = play(Session.new(), "/dataset penguins", "/features body_mass_g^2, sex")


@pytest.mark.parametrize("text", ["hours=-3", " HOURS = -3 ", "-3", "−3", "hours=-3,"])
def test_ways_to_write_a_point(text):
    assert query.read_point(HOURS.data, text) == (("hours", -3),)


def test_values_come_in_any_order_and_levels_in_any_case():
    point = query.read_point(PENGUINS.data, "sex=MALE, body_mass_g=4000")
    assert point == (("body_mass_g", 4000), ("sex", 1))


def test_the_example_rounds_computed_numbers():
    assert query.example_values(Session.new().data) == "x=-0.413, y=-1.08"


def test_the_example_reads_back_as_the_first_row():
    point = query.read_point(PENGUINS.data, query.example_values(PENGUINS.data))
    np.testing.assert_allclose(PENGUINS.data.design_of(point), PENGUINS.data.train.design[:1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4000", "column=value"),
        ("sex=male, body_mass_g=1, year=2007", "does not use year"),
        ("sex=male, sex=female", "twice"),
        ("sxe=male", "Did you mean “sex”"),
        ("sex=male, body_mas=1", "Did you mean “body_mass_g”"),
        ("sex=mail, body_mass_g=1", "Did you mean “male”"),
        ("sex=male, body_mass_g=heavy", "needs a number"),
        ("sex=male, body_mass_g=nan", "needs a number"),
        ("sex=male, body_mass_g=1e200", "too large"),
    ],
)
def test_bad_points_are_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        query.read_point(PENGUINS.data, text)


def test_the_published_midpoint():
    assert dict(query.solve_for(HOURS, 0.5)) == {"hours": pytest.approx(2.7101, abs=5e-5)}


@pytest.mark.parametrize("p", [0.001, 0.3, 0.9])
def test_solving_undoes_predicting_on_z_scores_too(p):
    session = play(Session.new(), "/dataset cancer", "/train 20")
    assert sigmoid(session.scores_at(query.solve_for(session, p))) == pytest.approx([p])


@pytest.mark.parametrize(
    ("session", "p", "cause"),
    [
        (HOURS, 0, "never quite reaches"),
        (HOURS, 1, "never quite reaches"),
        (play(HOURS, "/weights 0"), 0.5, "weight is 0"),
        (play(HOURS, "/features hours^2"), 0.5, "one plain numeric term"),
        (Session.new(), 0.5, "one plain numeric term"),
        (PENGUINS, 0.5, "two classes"),
    ],
)
def test_what_cannot_be_solved_is_refused(session, p, cause):
    with pytest.raises(Refusal, match=cause):
        query.solve_for(session, p)


def test_values_beyond_the_training_rows_are_noticed():
    assert query.outside_range(HOURS.data, (("hours", 5.5),)) == []
    assert query.outside_range(HOURS.data, (("hours", 6),)) == [("hours", 0.5, 5.5)]


@pytest.mark.parametrize(
    ("values", "written", "typed", "meant"),
    [
        ([20_000, 90_000], {"unit": "$"}, "$54,000", 54_000),
        ([20_000, 90_000], {}, "54,000", 54_000),
        ([20_000, 90_000], {"decimal_comma": True}, "54.000", 54_000),
        ([1, 9], {"decimal_comma": True}, "7,5", 7.5),
        ([1, 9], {"decimal_comma": True}, "1,250", 1.25),
        ([1, 9], {"decimal_comma": True}, "1.250", 1.25),
        ([1, 9], {}, "−2.5e1", -25),
        ([10, 90], {"unit": "%"}, "45%", 45),
        ([0.1, 0.9], {}, "45 %", 0.45),
        ([1, 9], {"unit": "/10"}, "7 / 10", 7),
        ([1, 9], {"unit": "kg"}, "7 kg", 7),
        ([1, 9], {"unit": "/10"}, "7 / 20", "needs a number"),
        ([1, 9], {"unit": "$"}, "€7", "not in €"),
        ([1, 9], {}, "1e999", "needs a number"),
    ],
)
def test_a_number_is_read_as_the_file_wrote_it(values, written, typed, meant):
    x = Column("x", np.array(values * 2, dtype=float), **written)
    table = Table(
        (x, Column("y", np.array([0.0, 1, 2, 4])), Column("class", np.array([0.0, 0, 1, 1])))
    )
    data = prepare(table, Recipe(upload=1))
    if isinstance(meant, str):
        with pytest.raises(Refusal, match=meant):
            query.read_point(data, f"x={typed}, y=1")
    else:
        assert query.read_point(data, f"x={typed}, y=1") == (("x", meant), ("y", 1))
