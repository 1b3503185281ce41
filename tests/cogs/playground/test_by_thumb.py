"""What a student can do with no typing, and which controls are on offer."""

import asyncio

import pytest

from bot.actions import play
from bot.actions.by_thumb import nudge
from bot.replies.menus import ticked_terms
from engine.errors import Refusal
from engine.session import Session
from tests.support.fitting import HOURS, PASSED, session_on

TAPS = {"w1 −", "w1 +", "w2 −", "w2 +", "b −", "b +", "Set…"}
TRAINING = {"Train 1", "Train 10"}


async def weights(person):
    return list((await person.model())["coefficients"].values())


def views(reply):
    return {option["label"] for option in reply.menus["Another view"]["options"]}


async def test_each_tap_is_one_step_of_its_own_weight(student):
    own = await student("/sandbox")
    for label in ["w1 +", "w1 +", "w1 +", "w2 −", "w2 −", "b +"]:
        assert (await student.press(own, label)).id == own.id
    assert await weights(student) == [1.4, 1.0, 0.5]
    await asyncio.gather(*(student.tap(own, "b −") for _ in range(4)))
    await student.press(own, "w1 −")
    assert await weights(student) == [-0.6, 0.5, 0.5]


def test_a_tap_stops_at_the_limit_but_brings_a_larger_weight_back():
    near = play(Session.new(), "/weights 4.8 -5")
    assert nudge("w1", True).apply(near).weights[1] == 5
    with pytest.raises(Refusal, match="w2 stops at −5"):
        nudge("w2", False).apply(near)
    large = near.with_weights(near.weights * 2)
    assert nudge("w2", True).apply(large).weights[2] == -9.5
    with pytest.raises(Refusal, match="w1 stops at 5"):
        nudge("w1", True).apply(large)


async def test_the_form_sets_exact_values_and_keeps_the_rest(student):
    own = await student("/sandbox")
    await student.fill(await student.press(own, "Set…"), "−1,25", "", " 3 ")
    assert await weights(student) == [3, -1.25, 1.5]
    for typed, hint in [("9", "−5 to 5"), ("nan", "−5 to 5"), ("two", "“two”"), ("", "empty")]:
        refusal = await student.fill(await student.press(own, "Set…"), typed, "", "")
        assert hint in refusal.text and refusal.id != own.id
    assert await weights(student) == [3, -1.25, 1.5]


@pytest.mark.parametrize(
    ("lines", "offered"),
    [
        ([], TAPS | TRAINING),
        (["/features x*y"], TRAINING),
        (["/dataset hours"], TAPS - {"w2 −", "w2 +"} | TRAINING | {"Fit"}),
        (["/dataset hours", "/fit"], {"Fit", "w1 −", "w1 +", "b −", "b +", "Set…"}),
        (["/dataset hours", "/fit", "/show"], TAPS - {"w2 −", "w2 +"} | {"Fit"}),
        (["/dataset penguins"], TRAINING | {"Fit"}),
        (["/sandbox", "/show"], TRAINING),
    ],
)
async def test_only_controls_that_suit_the_model_are_offered(student, lines, offered):
    reply = await student("/sandbox", *lines)
    assert set(reply.buttons) & (TAPS | TRAINING | {"Fit"}) == offered


async def test_a_challenge_takes_no_typing_and_offers_no_answer(teacher):
    student = teacher.classmate()
    own = await student.press(await teacher("/dataset hours", "/class challenge"), "Start")
    assert list(own.menus) == ["Another view"] and not set(own.buttons) & (TRAINING | {"Fit"})
    assert "roc" in views(own) and not views(own) & {"landscape", "linear", "epochs"}
    assert "0.693" in (await student.press(own, "Details")).text
    for label in ["w1 +", "b −", "b −", "b −"]:
        own = await student.press(own, label)
    expected = play(Session.new(), "/dataset hours", "/weights 0.5", "/bias -1.5").metrics.log_loss
    assert f"**{expected:.3f}**" in (await student.press(own, "Submit")).text


@pytest.mark.parametrize(
    ("dataset", "cure"), [("xor", "Terms x, y and x·y"), ("rings", "Terms x, y, x² and y²")]
)
async def test_a_cloud_and_its_cure_are_in_the_menu(student, dataset, cure):
    shown = await student.choose(await student("/sandbox"), dataset)
    shown = await student.choose(shown, cure)
    for _ in range(10):
        shown = await student.press(shown, "Train 10")
    model = await student.model()
    assert model["dataset"] == dataset and model["accuracy"] > 0.85
    assert not any(o.get("default") for menu in shown.menus.values() for o in menu["options"])


async def test_an_upload_is_fitted_on_ticked_columns_with_no_more_typing(student):
    rows = (
        f"s{n},{h},{n % 7},{'AB'[n % 2]},{y}"
        for n, (h, y) in enumerate(zip(HOURS, PASSED, strict=True))
    )
    file = "marks.csv", "\n".join(["id,hours,sleep,group,passed", *rows]).encode()
    loaded = await student.choose(await student("/upload", file=file), "passed")
    options = loaded.menus["Columns to predict from"]["options"]
    assert {o["label"]: o["default"] for o in options} == dict.fromkeys(
        ["hours", "sleep", "group"], True
    )
    more = await student.press(loaded, "Details")
    assert "id: differs in every row" in more.text and "differs" not in loaded.text
    fitted = await student.press(await student.choose(loaded, "hours"), "Fit")
    assert "4.50 times" in fitted.text and "unadjusted" in fitted.text


def test_ticking_keeps_the_terms_of_the_columns_that_stay():
    columns = {"a": HOURS, "b, c": HOURS % 1, "d": HOURS // 2, "e^2": HOURS**0.5}
    session = session_on(columns, PASSED, "a*b, c, a^2, C(d)")
    after = ticked_terms(session.data, 0, {0, 2, 3}).apply(session)
    assert set(after.data.names[1:]) == {"a", "a^2", "d[1]", "d[2]", "e^2"}


async def test_every_column_of_a_wide_table_can_be_ticked(student):
    shown = await student("/sandbox", "/dataset cancer")
    await student.choose(shown, "worst symmetry")
    kept = set((await student.model())["coefficients"])
    assert kept == {"Intercept", "worst concave points", "worst symmetry"}


async def test_details_are_of_the_pictured_model_not_the_latest(teacher):
    first, second = await teacher("/show"), await teacher("/bias -2")
    await teacher("/dataset hours")
    assert "+ 0.900" in (await teacher.classmate().press(first, "Details")).text
    assert "− 2.00" in (await teacher.classmate().press(second, "Details")).text
