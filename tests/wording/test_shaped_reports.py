from dataclasses import replace

import numpy as np
import pytest

from bot.actions import play
from bot.actions.data import LoadDataset
from bot.actions.fitting import ExactFit, Predict
from bot.plots.render import render
from bot.views.catalogue import VIEWS
from bot.views.model import stage_for
from bot.wording.equations import equation
from bot.wording.fit_report import fit_report
from engine.session import Session
from tests.support.clinic import clinic
from tests.support.fitting import counted, session_on, u_shape


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ("log(income), visits>0", ["Each doubling of income", "adjusted for visits>0."]),
        ("visits>0, log(income)", ["Having visits>0 rather than visits<=0", "for log(income)."]),
        ("ward=north", ["Having ward=north rather than ward!=north"]),
        ("age*visits>0", ["at visits<=0 (", "at visits>0 (", "interaction age·(visits>0)"]),
        ("age>40, age>60", ["Compared with age<=40", "for age>60 ("]),
        ("visits, visits=0", ["apart from a jump at 0", "as visits went from 0 to 1"]),
        ("sex", ["Having sex = 2 rather than 1"]),
        ("poly(age, stay, 2)", ["polynomial of degree 2 in age and stay (5 terms", "χ²(5)"]),
    ],
)
def test_the_sentence_fits_the_terms(terms, said):
    sentence = fit_report(play(clinic(terms), "/fit")).sentence
    assert [words for words in said if words not in sentence] == []


def test_two_values_are_compared_whole():
    report = fit_report(play(counted("dose", {10: (10, 50), 60: (25, 50)}), "/fit"))
    assert "Having dose = 60 rather than 10 was associated with 4.00 times" in report.sentence


def test_the_sentence_names_a_cut_outcome_and_the_chosen_rows():
    session = play(clinic(), "/target stay>4", "/dataset current where:ward!=east", "/fit")
    sentence = fit_report(session).sentence
    assert "odds of stay>4 (" in sentence
    assert f"n = {session.data.rows} with ward!=east" in sentence


def test_a_condition_has_brackets_in_an_equation():
    assert "·(visits>0)" in equation(play(clinic("visits>0"), "/fit"))


def test_levels_that_differ_are_not_written_off_for_a_middling_reference():
    session = play(counted("g", {"A": (10, 20), "B": (30, 100), "C": (70, 100)}), "/fit")
    report = fit_report(session)
    assert "the levels differ, though each comparison with A is inconclusive" in report.sentence
    again = fit_report(play(session, report.text[report.text.index("/features") :], "/fit"))
    assert "5.44" in again.sentence or "0.184" in again.sentence
    assert "/features" not in again.text


def test_a_long_name_is_given_whole_once_and_never_cut_in_the_middle():
    question = "How many years have you lived at your present address, to the nearest year?"
    age, y = u_shape()
    session = play(session_on({question: age}, y, f"{question}, {question}^2"), "/fit")
    assert fit_report(session).sentence.count(question) == 1
    assert VIEWS["coefficients"].picture(session).chart.frame.title == "The fitted curve"


def test_l2_on_a_polynomial_shows_the_boundary_and_names_the_scale():
    rings = play(Session.new(), "/dataset rings", "/features poly(x, y, 6)")
    fitted = play(rings, "/fit l2:1")
    assert "27 terms, n = 200, L2 penalty 1 on z-scores" in fit_report(fitted).sentence
    assert ExactFit(1).picture(rings, fitted).chart.frame.title == "Decision boundary"
    assert ExactFit().view_of(play(rings, "/fit l2:1 about:x")) == "coefficients"


def test_predict_holds_and_states_what_it_is_not_given():
    before, action = play(clinic("age, ward, sex, visits"), "/fit"), Predict("age=50")
    after = action.apply(before)
    assert after.query == play(before, "/predict age=50, ward=north, sex=2, visits=1").query
    note = action.note(before, after)
    assert note.startswith("At age = 50:")
    assert "Held at typical values: ward = north, sex = 2 and visits = 1." in note


def test_a_new_draw_of_test_rows_is_announced_and_an_exclusion_makes_none():
    before = play(clinic(), "/dataset current holdout:0.3")
    where, exclude = LoadDataset("current", where="age>30"), LoadDataset("current", exclude="5")
    assert "drawn anew" in where.note(before, where.apply(before))
    assert "drawn anew" not in exclude.note(before, exclude.apply(before))


def test_a_logs_axis_stays_above_zero_and_a_step_is_where_its_condition_says():
    curve = stage_for(play(clinic("log(income)"), "/fit"))
    assert curve.values.min() > 0
    assert np.allclose(np.diff(curve.scores(curve.session), 2), 0)
    spike = stage_for(play(clinic("visits=1"), "/fit"))
    scores = spike.scores(spike.session)
    assert set(spike.values[scores != scores[0]]) == {1}


@pytest.mark.parametrize(
    "terms", ["log(income)", "ward=north", "log(income), visits>0", "log(stay)*age>40, sex"]
)
@pytest.mark.parametrize("target", ["y", "year>2003"])
def test_every_view_draws_shaped_models(terms, target):
    lines = f"/target {target}", "/dataset current where:age>20 test:sex=1"
    trained = replace(play(clinic(terms), *lines, "/train 5"), surface=True)
    for session in (trained, play(trained, "/fit")):
        for view in VIEWS.values():
            if view.suits(session) and not view.listing:
                assert render(view.picture(session).chart)
