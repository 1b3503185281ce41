"""Replies are short, and fit a narrow screen, on awkward models too."""

import re

import numpy as np
import pytest

from bot.actions import play
from bot.plots import theme
from bot.replies.details import details
from bot.views.catalogue import VIEWS
from bot.views.listings import Look, data_listing
from bot.wording import plain
from engine.catalogue import CATALOGUE
from engine.session import Session
from tests.support.fitting import session_on

LONG_NAME = "Maria de la Cruz van der Berg"
QUESTION = "How many hours did you sleep on night"


def words(reply):
    return len(re.findall(r"\S*\w\S*", reply.text))


def is_short(reply, most):
    assert len(reply.text.splitlines()[0].split()) <= 12, "the heading"
    assert not re.search(r"(?i)revision|epoch 0|odds of pass\b", reply.text)
    assert len(reply.menus) <= 4 and len(reply.buttons) <= 15
    return words(reply) <= most


def survey(columns):
    random = np.random.default_rng(1)
    header = ",".join([*(f"{QUESTION} {n}" for n in range(columns)), "passed"])
    rows = (",".join(map(str, [*random.normal(7, 1, columns).round(2), n % 2])) for n in range(400))
    return "survey.csv", "\n".join([header, *rows]).encode()


@pytest.mark.parametrize("dataset", CATALOGUE)
async def test_a_change_takes_45_words_at_most(teacher, dataset):
    person = teacher.classmate(name="Ann Lee")
    for line in [f"/dataset {dataset}", "/weights 1", "/bias -1", "/threshold 0.7", "/lr 0.01"]:
        reply = await person(line)
        assert reply.private or is_short(reply, 45), reply.text
    reply = await person("/dataset separable", "/dataset overlap holdout:0.3", "/train 5")
    assert is_short(reply, 45), reply.text


@pytest.mark.parametrize("columns", [1, 2, 40])
async def test_long_names_do_not_make_a_long_reply(teacher, columns):
    person = teacher.classmate(name=LONG_NAME)
    await person("/upload target:passed", file=survey(columns))
    for line in ["/train 5", "/weights 1", "/undo", "/show"]:
        assert is_short(reply := await person(line), 45), reply.text
    assert is_short(await person("/sandbox on:false", "/train 2 batch:200 animate:true"), 60)


async def test_a_fit_of_one_term_gives_its_sentence_and_details_the_table(teacher):
    fitted = await teacher("/dataset hours", "/fit")
    assert is_short(fitted, 90) and "4.50 times" in fitted.text and "SE" not in fitted.text
    more = await teacher.classmate().press(fitted, "Details")
    assert more.private and "SE 0.629" in more.text
    curve = await teacher.press(await teacher("/show"), "Details")
    assert "SE 0.629" in curve.text and "−b/w = 2.71" in curve.text
    for text in map(plain, [fitted.text, more.text, curve.text]):
        assert set(re.findall(r"\bp [=<≥] (\S{5})", text)) <= {"0.017", "0.021", "0.001"}
        assert "p = σ" not in text


def test_a_views_probabilities_are_not_mixed_with_p_values():
    text = details(play(Session.new(), "/dataset hours", "/fit"), "sigmoid").text
    assert "0.731" in text and "p = 0.017" not in text


def awkward_tables():
    random = np.random.default_rng(0)
    y = ["a very long outcome", "another long outcome"] * 60_000
    huge = {"a long column name": random.normal(size=len(y)) * -1e9, "b": y[::-1]}
    yield play(session_on(huge, y, holdout=0.3), "/train 2")
    for name in CATALOGUE:
        holdout = 0 if "tumours" in name else 0.2
        yield play(Session.new(), f"/dataset {name} holdout:{holdout}", "/train 200")


def test_the_data_view_fits_300_pixels():
    for session in awkward_tables():
        for page in 1, 10**6:
            table = data_listing(Look(session, page)).text.split("```")[1]
            assert max(map(len, table.splitlines())) <= 27, table


def test_the_data_view_has_both_coordinates_of_a_cloud():
    session = Session.new()
    header, first = data_listing(Look(session)).text.splitlines()[1:3]
    x, y = (f"{session.data.table[name].values[0]:.2f}".replace("-", "−") for name in "xy")
    assert header.split() == ["row", "x", "y", "true", "p"] and first.split()[:3] == ["1", x, y]


@pytest.mark.parametrize(
    ("lines", "listed"),
    [
        ([], {"wrong", "boundary"}),
        (["/train 200"], {"boundary"}),
        (["/weights 0 0"], {"wrong"}),
        (["/surface", "/train 200"], {"boundary"}),
        (["/dataset hours"], {"wrong"}),
        (["/dataset tumours", "/fit"], {"boundary"}),
        (["/dataset penguins"], {"wrong"}),
        (["/dataset penguins", "/fit"], {"wrong", "boundary"}),
    ],
)
def test_the_legend_lists_only_what_is_drawn(lines, listed):
    legend = VIEWS["model"].picture(play(Session.new(), *lines)).chart.frame.legend
    assert {key.label for key in legend} & {"wrong", "boundary"} == listed


def test_least_squares_lists_no_boundary_that_is_off_the_plot():
    legend = VIEWS["linear"].picture(play(Session.new(), "/weights 0 0")).chart.frame.legend
    assert theme.BOUNDARY not in [key.style for key in legend]
    assert "least squares" in [key.label for key in legend]


@pytest.mark.parametrize("line", ["/train 5", "/fit"])
def test_no_view_speaks_of_the_odds_of_pass(line):
    session = play(Session.new(), "/dataset hours", line)
    for name, view in VIEWS.items():
        if view.suits(session) and not view.listing:
            assert not re.search(r"odds of pass\b", details(session, name).text), name


@pytest.mark.parametrize("columns", [1, 2])
async def test_every_private_reply_about_few_weights_has_the_taps(teacher, columns):
    taps = {"w1 −", "w1 +", "b −", "b +", "Set…"}
    replies = [await teacher("/upload target:passed", file=survey(columns))]
    for line in ["/show view:data", "/train 2", "/fit", "/show view:summary", "/show view:roc"]:
        replies.append(await teacher(line))
    for reply in replies:
        assert taps <= set(reply.buttons), reply.text
        assert ("w2 +" in reply.buttons) == (columns == 2)
    for reply in replies[1:]:
        assert sum("components" in part for part in reply.parts) <= 6, reply.text
    report = await teacher("/fit")
    moved = await teacher.press(report, "w1 +")
    assert moved.private and moved.id != report.id and "w1 +" in moved.text


async def test_the_fit_button_keeps_the_options_that_still_apply(teacher):
    await teacher("/upload target:passed", file=("ward.csv", ward()))
    fitted = await teacher("/fit per:age=10, dose=2 about:dose")
    again = await teacher.press(await teacher.choose(fitted, "age", "dose"), "Fit")
    assert "dose" in again.text.split("adjusted")[0].split("For your report")[1]
    assert "per:age=10, dose=2" in again.text
    again = await teacher.press(await teacher("/features age, C(dose)"), "Fit")
    assert "per:age=10 about:dose" in again.text
    again = await teacher.press(await teacher.choose(again, "age"), "Fit")
    assert "per:age=10\n" in again.text


def ward():
    random = np.random.default_rng(2)
    rows = (
        f"{random.integers(20, 80)},{random.integers(4)},{'ab'[n % 3 > 0]},{n % 2}"
        for n in range(200)
    )
    return "\n".join(["age,dose,site,passed", *rows]).encode()


async def test_dropping_a_column_says_only_what_is_news(teacher):
    loaded = await teacher("/upload target:passed", file=("ward.csv", ward()))
    fewer = await teacher.choose(await teacher.press(loaded, "Fit"), "age", "site")
    assert "still the old fit's" in fewer.text and "compared with" not in fewer.text
    assert "compared with dose = 0." in (await teacher("/features site, C(dose)")).text


async def test_a_report_keeps_its_columns_ticked_and_its_form_names_the_scale(teacher):
    loaded = await teacher("/upload target:passed", file=("ward.csv", ward()))
    report = await teacher.press(await teacher.choose(loaded, "age", "dose"), "Fit")
    ticked = [option["label"] for option in report.menu["options"] if option.get("default")]
    assert ticked == ["age", "dose"]
    form = await teacher.press(report, "Set…")
    assert all("On z-scores" in field["placeholder"] for field in form.fields.values())
