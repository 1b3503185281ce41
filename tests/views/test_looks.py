"""What the summary and effects views say and show."""

import json

import numpy as np
import pytest

from bot.actions import play
from bot.actions.facts import FACTS
from bot.exports.model_json import model_json
from bot.plots.chart import Areas, Dots, Label, Line
from bot.plots.lettering import width
from bot.views.bins import Bins
from bot.views.catalogue import VIEWS
from engine.errors import Refusal
from tests.support.fitting import counted, named, random_problem, session_on
from tests.support.study import studied, study

# The odds are 10/30 among the treated and 45/15 among the rest.
TRIAL = {"drug": (10, 40), "placebo": (45, 60)}


def labels(picture):
    return [mark for mark in picture.chart.marks if isinstance(mark, Label)]


def test_the_summary_gives_counts_shares_and_the_crude_ratio_before_any_fit():
    picture = VIEWS["summary"].picture(counted("arm", TRIAL))
    written = [label.text for label in labels(picture)]
    rows = ["drug", "25% of 40", "reference", "placebo", "75% of 60", "9.00 (3.57–22.7)"]
    assert written[-6:] == rows
    assert "9.00 (3.57 to 22.7), placebo vs drug" in picture.caption
    assert "- drug: 30 (66.7%) | 10 (18.2%)" in picture.details
    bars = [mark.corners[0, :, 0] for mark in picture.chart.marks if isinstance(mark, Areas)]
    event, other, *_ = map(np.ptp, bars)
    assert event / other == pytest.approx(1 / 3)


def test_the_summary_states_gaps_test_rows_and_only_the_model_s_columns():
    frame = study(1)
    frame.loc[:6, "age"] = np.nan
    picture = VIEWS["summary"].picture(studied(frame, "age, ward", holdout=0.2))
    assert "7 missing" in [label.text for label in labels(picture)]
    assert "Test rows are left out" in picture.caption and "training rows" in picture.details
    everything = [picture.caption, picture.details, picture.alt_text, str(labels(picture))]
    assert "visits" not in " ".join(everything)


def test_of_sixty_columns_the_strongest_are_drawn_and_all_are_in_the_details():
    x, _ = random_problem(np.random.default_rng(0), 400, 60)
    y = (x[:, 41] > np.random.default_rng(1).logistic(size=400)).astype(int)
    picture = VIEWS["summary"].picture(session_on(named(x), y))
    assert next(label.text for label in labels(picture) if label.text[0] == "x") == "x41"
    assert "**x41**" in picture.caption and "of 60 columns" in picture.caption
    assert picture.details.count("- OR ") == 60 and picture.chart.frame.pixels_tall < 1400


def test_an_empty_cell_is_said_to_need_firth_s_method():
    picture = VIEWS["summary"].picture(counted("arm", {"a": (0, 10), "b": (5, 10)}))
    assert "Firth's method" in picture.caption and "Firth's OR 21.0" in picture.details


@pytest.mark.parametrize(
    "lines", [("names",), ("tiny",), ("43 terms",), ("levels",), ("/dataset penguins",), ("wide",)]
)
def test_no_words_of_the_summary_overlap(session_of, lines):
    frame = study(1, 5000).assign(ward=lambda f: f.ward.map(lambda w: "WM" * 9 + w))
    session = studied(frame, "pay, ward, age") if lines == ("wide",) else session_of(*lines)
    by_line = {}
    for label in labels(VIEWS["summary"].picture(session)):
        size = width(label.text, label.size)
        left = label.point[0] - label.anchor[0] * size
        by_line.setdefault(label.point[1], []).append((left, left + size))
    for spans in by_line.values():
        assert (np.diff(np.ravel(sorted(spans))) > 0).all()


def test_effects_draw_a_banded_curve_for_each_level_and_state_what_is_held():
    session = play(studied(study(1), "ward, age, pay"), "/fit about:age")
    picture = VIEWS["effects"].picture(session)
    keys = [key.label for key in picture.chart.frame.legend]
    assert keys == ["ward = a", "ward = b", "ward = c", "95% band"]
    assert picture.chart.frame.x.label == "age" and "Held at pay = " in picture.caption
    a, _, c = (mark.points for mark in picture.chart.marks if isinstance(mark, Line))
    ages = session.data.training_values("age")
    assert (a[0, 0], a[-1, 0]) == (ages.min(), ages.max())
    assert (np.diff(a[:, 1]) > 0).all() and (c[:, 1] > a[:, 1]).all()
    assert "ward, c vs a: +" in picture.details


def test_a_lone_category_s_effect_is_the_difference_of_its_shares():
    session = play(counted("arm", TRIAL), "/fit")
    picture = VIEWS["effects"].picture(session)
    assert "placebo vs drug" in picture.caption
    assert "**+50.0 percentage points** (95% CI +32.7 to +67.3)" in picture.caption
    (dots,) = (mark for mark in picture.chart.marks if isinstance(mark, Dots))
    assert dots.points == pytest.approx(np.array([(0, 0.25), (1, 0.75)]))
    assert FACTS["marginal_effect"].value(session) == pytest.approx(50)
    assert FACTS["crude_ratio"].value(session) == pytest.approx(9)


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        (("/dataset tumours", "/fit"), "separated data"),
        (("/dataset hours", "/fit l2:1"), "L2 penalty"),
        (("/dataset penguins", "/features island, bill_length_mm", "/fit"), "separated data"),
    ],
)
def test_effects_say_why_there_is_no_band(session_of, lines, why):
    picture = VIEWS["effects"].picture(session_of(*lines))
    assert why in picture.caption and "95%" not in picture.caption + picture.details
    assert not any(isinstance(mark, Areas) for mark in picture.chart.marks)


@pytest.mark.parametrize(("lines", "cure"), [((), "/fit"), (("constant", "/fit"), "/features")])
def test_effects_need_a_fit_with_a_weight(session_of, lines, cure):
    with pytest.raises(Refusal, match=cure):
        VIEWS["effects"].picture(session_of(*lines))


def test_model_json_names_crude_weights_and_marginal_effects(session_of):
    fit = json.loads(model_json(play(counted("arm", TRIAL), "/fit"), 1))["fit"]
    assert fit["crude"] == pytest.approx({"arm[placebo]": np.log(9)})
    assert fit["marginal_effects"] == pytest.approx({"arm[placebo]": 0.5})
    penguins = session_of("/dataset penguins", "/features island, bill_length_mm", "/fit")
    fit = json.loads(model_json(penguins, 1))["fit"]
    assert list(fit["crude"]) == ["Chinstrap", "Gentoo"] and fit["auc_interval"] is None
    assert fit["crude"]["Chinstrap"]["island[Dream]"] is None
    assert list(fit["marginal_effects"]) == ["Adelie", "Chinstrap", "Gentoo"]


@pytest.mark.parametrize("terms", ["a", "a, b"])
def test_ratings_are_drawn_apart_but_near_their_values(terms):
    random = np.random.default_rng(0)
    a, b = random.integers(1, 6, (2, 300))
    session = play(
        session_on({"a": a, "b": b}, (a - 2 > random.logistic(size=300)) * 1, terms), "/fit"
    )
    picture = VIEWS["model"].picture(session)
    dots = [m for m in picture.chart.marks if isinstance(m, Dots) and len(m.points) > 1]
    across = np.concatenate([mark.points[:, 0] for mark in dots if mark.marker.fill])
    assert len(set(across)) == 300 and sorted(across.round()) == sorted(a)
    assert "drawn a little apart" in picture.details


def test_a_histogram_of_round_values_has_no_false_peaks():
    scores = np.tile(np.arange(220, 820, 20), 20)
    counts = Bins.of(session_on({"score": scores}, np.arange(600) // 300).data, "score").counts
    assert counts.sum() == 600 and len(set(counts[1:-1, 0])) == 1


def test_facts_follow_the_column_that_the_report_is_about():
    frame = study(1)
    session = play(studied(frame, "ward, age"), "/fit about:age")
    assert FACTS["column"].text(session) == "age"
    assert FACTS["positive_mean"].value(session) == pytest.approx(frame.age[frame.y == 1].mean())


def test_effects_states_the_values_of_four_held_columns():
    session = play(studied(study(1), "age, pay, visits, dose, ward"), "/fit about:ward")
    assert "Held at age = " in VIEWS["effects"].picture(session).caption


def test_no_column_is_praised_when_none_tells_three_classes_apart():
    rows = np.arange(90)
    session = session_on({"a": rows // 3 % 5 * 1.0, "b": rows // 3 % 7 * 1.0}, rows % 3)
    assert "no column tells the classes apart" in VIEWS["summary"].picture(session).caption


def test_a_long_interval_is_kept_where_the_row_has_room(session_of):
    session = session_of("/dataset admissions", "/features department")
    written = [label.text for label in labels(VIEWS["summary"].picture(session))]
    assert written[-1].startswith("0.0380 (0.02")


def test_a_tiny_odds_ratio_is_written_as_in_print():
    session = counted("arm", {"a": (999, 1000), "b": (1, 1000)})
    assert "is 1.00×10⁻⁶ (6.26×10⁻⁸ to " in VIEWS["summary"].picture(session).caption
