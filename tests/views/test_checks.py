"""What the checks and compare views say and draw."""

from dataclasses import replace

import numpy as np
import pytest

from bot.actions import play
from bot.actions.facts import FACTS
from bot.plots.chart import Areas, Dots, Label
from bot.views.catalogue import VIEWS
from bot.views.checks import BEYOND, GAUGE_LIMIT
from bot.views.compare import WINNER
from bot.wording.fit_report import fit_report
from engine.errors import Refusal
from engine.exact.rivals import compare
from tests.engine.exact.test_validation import after
from tests.support.fitting import named, random_problem, session_on, u_shape


def sound(rows=400):
    x, y = random_problem(np.random.default_rng(3), rows, 2)
    return named(x), y


def picture_of(view, session):
    return VIEWS[view].picture(session)


def verdicts(picture):
    texts = [mark.text for mark in picture.chart.marks if isinstance(mark, Label)]
    return "".join(text[0] for text in texts if text[0] in "✓✗–")


def test_a_sound_fit_passes_and_is_told_what_comes_next():
    picture = picture_of("checks", play(session_on(*sound()), "/fit"))
    assert verdicts(picture) == "✓" * 6
    assert "No check trips" in picture.caption and "/export" in picture.caption
    assert "expected" in picture.details and "χ²(8)" in picture.details


@pytest.mark.parametrize(
    ("fault", "place", "words"),
    [
        ("few", 0, "each needs about 10"),
        ("ids", 1, "student id repeats"),
        ("typo", 2, "exclude:8"),
        ("twins", 3, "nearly worked out"),
        ("bend", 4, "x0^2"),
    ],
)
def test_a_fault_trips_its_own_gauge_and_gets_its_cure(fault, place, words):
    columns, y = sound(30 if fault == "few" else 400)
    if fault == "ids":
        columns["student id"] = np.arange(400) // 4
    if fault == "typo":
        columns["x0"][7] = -90 if y[7] == (np.corrcoef(columns["x0"], y)[0, 1] > 0) else 90
    if fault == "twins":
        columns["x1"] = columns["x0"] + columns["x1"] / 50
    if fault == "bend":
        columns, y = {"x1": np.arange(500) % 7, "x0": u_shape()[0]}, u_shape()[1]
    picture = picture_of("checks", play(session_on(columns, y, "x1, x0"), "/fit"))
    assert verdicts(picture).index("✗") == place
    assert words in picture.caption and "No check trips" not in picture.caption
    red = [mark for mark in picture.chart.marks if isinstance(mark, Areas) and mark.wash == BEYOND]
    assert red and all(bar.corners[..., 0].max() > GAUGE_LIMIT for bar in red)


def test_a_curve_beyond_a_square_asks_for_the_cube():
    random = np.random.default_rng(0)
    x = random.uniform(-2, 2, 900)
    session = session_on({"x": x}, x**3 - 2.5 * x > random.logistic(size=900), "x, x^2")
    assert "Add x^3" in picture_of("checks", play(session, "/fit")).caption


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["/dataset hours", "/fit l2:1"], "without l2"),
        (["/dataset tumours", "/fit"], "separated data"),
        (["/dataset penguins", "/fit"], "/target positive:"),
    ],
)
def test_other_fits_are_told_what_was_not_checked_and_can_still_be_compared(
    session_of, lines, words
):
    session = session_of(*lines)
    picture = picture_of("checks", session)
    assert verdicts(picture)[2:] == "–" * 4 and words in picture.caption
    assert "is your model now" in picture_of("compare", session).caption


def test_the_star_is_on_the_model_that_predicts_best_and_the_simpler_is_preferred():
    age, y = u_shape()
    session = after(session_on({"age": age}, y), "age, age^2", "age", "poly(age, 8)")
    picture, rivals = picture_of("compare", session), compare(session).rivals
    dots = [mark for mark in picture.chart.marks if isinstance(mark, Dots)]
    assert [dot.points[0, 0] for dot in dots] == [rival.validation.log_loss for rival in rivals]
    assert [dot.marker == WINNER for dot in dots] == [False, True, False, False]
    assert "**A predicts unseen rows best**" in picture.caption
    assert "C does not clearly fit better than A: χ²(6)" in picture.caption
    assert "C fits better than B: χ²(7)" in picture.caption
    assert FACTS["cv_loss"].value(session) == pytest.approx(rivals[-1].validation.log_loss)


@pytest.mark.parametrize(("name", "heading"), [("hours", "AUC"), ("penguins", "right")])
def test_details_have_every_figure_of_the_picture(session_of, name, heading):
    session = session_of(f"/dataset {name}", "/fit")
    nothing, model = (rival.validation for rival in compare(session).rivals)
    details = picture_of("compare", session).details
    header, _, last = details.split("```")[1].strip().splitlines()
    score = f"{model.accuracy:.1%}" if name == "penguins" else f"{model.auc:.3f}"
    assert (header.split()[-1], last.split()[-1]) == (heading, score)
    assert f"no terms {nothing.error_against(model):.3f}." in details


def test_noise_does_not_beat_guessing():
    x = np.random.default_rng(0).normal(size=(100, 4))
    picture = picture_of("compare", after(session_on(named(x), np.arange(100) % 2), "x0", "x1, x2"))
    assert "No model clearly beats guessing" in picture.caption
    assert "no such partner" in picture.caption


def test_long_models_are_told_apart_by_how_they_differ():
    x, y = random_problem(np.random.default_rng(0), 400, 6)
    columns = {f"measurement {n}": values for n, values in enumerate(x.T)}
    every, fewer = ", ".join(columns), ", ".join(list(columns)[:-1])
    picture = picture_of("compare", after(session_on(columns, y), every, fewer))
    assert "B: A without measurement 5" in picture.alt_text


def test_names_stay_text(session_of):
    session = session_of("names", "/fit")
    for view in ("checks", "compare"):
        picture = picture_of(view, session)
        assert "@everyone" not in picture.caption + picture.details
        assert "**cost**" not in picture.caption + picture.details


def test_a_polynomial_keeps_its_short_name(session_of):
    session = after(session_of("/dataset rings"), "poly(x, y, 4)", "poly(x, y, 4) | l2:2")
    assert "A: poly(x, y, 4)" in picture_of("compare", session).details
    assert "B: poly(x, y, 4) (L2 = 2)" in picture_of("compare", session).details


def test_a_faint_curve_among_many_terms_may_be_chance(session_of):
    assert "by chance" in picture_of("checks", session_of("43 terms", "/fit")).caption


def test_the_roc_view_gives_the_interval(session_of):
    caption = picture_of("roc", session_of("/dataset hours", "/fit")).caption
    assert "0.895 (95% CI 0.760 to 1.000)" in caption


def test_a_penalised_fit_with_few_rows_is_not_told_to_drop_its_terms(session_of):
    session = after(session_of("/dataset rings"), "poly(x, y, 6) | l2:1")
    caption = picture_of("checks", session).caption
    assert "The penalty helps" in caption and "Cut down" not in caption


def test_past_fits_are_compared_while_the_terms_are_not_fitted():
    fitted = after(session_on(*sound()), "x0", "x0, x1")
    changed = replace(play(fitted, "/features x1"), past_fits=fitted.past_fits)
    caption = picture_of("compare", changed).caption
    assert caption.splitlines()[:2] == picture_of("compare", fitted).caption.splitlines()[:2]
    assert "B is your latest fit" in caption and "`/fit` adds them" in caption


def test_fits_of_other_data_are_not_compared(session_of):
    past = after(session_of("/dataset rings"), "x, y").past_fits
    with pytest.raises(Refusal, match="no exact fit of these rows"):
        picture_of("compare", replace(session_of("/dataset xor"), past_fits=past))


def test_a_penalty_that_was_asked_for_gets_short_notes_on_separated_data(session_of):
    report = fit_report(after(session_of("/dataset separable"), "poly(x, y, 6) | l2:1"))
    assert "separation" in report.notes[0] and "No ordinary fit" not in report.text
    assert len(" ".join([*report.notes, *report.cautions]).split()) < 45


def test_the_legend_names_the_red_bar_only_if_one_is_drawn():
    for rows, is_named in [(400, False), (20, True)]:
        picture = picture_of("checks", play(session_on(*sound(rows)), "/fit"))
        assert (BEYOND in [key.style for key in picture.chart.frame.legend]) == is_named
