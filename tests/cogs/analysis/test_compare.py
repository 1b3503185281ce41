"""Comparing fits through the bot, where they come from the room's history."""

from bot.views.catalogue import VIEWS
from bot.workers.costs import Size

SMALL, LARGE = "mean radius", "mean radius, mean texture"


async def fit(person, *models):
    for terms in models:
        await person(f"/features terms:{terms}", "/fit")


async def test_fits_are_lined_up_with_nothing_saved_and_details_keep_to_their_message(teacher):
    await teacher("/dataset name:hours", "/fit", "/dataset name:cancer")
    await fit(teacher, SMALL, LARGE)
    shown = await teacher("/threshold 0.3", "/show view:compare")
    assert "B fits better than A: χ²(1) = 38.9" in shown.text
    await fit(teacher, "mean area")
    details = (await teacher.press(shown, "Details")).text
    assert f"A: {SMALL}\nB: {LARGE}\n" in details and "C: " not in details


async def test_a_members_fits_are_not_in_anyone_elses_comparison(teacher, student):
    await teacher("/dataset name:cancer")
    await fit(teacher, SMALL)
    await student("/sandbox")
    await fit(student, LARGE)
    assert "B fits better than A" in (await student("/show view:compare")).text
    assert "For a rival" in (await teacher("/show view:compare")).text


async def test_without_a_fit_both_views_say_so(teacher):
    for view in ("checks", "compare"):
        answer = await teacher(f"/show view:{view}")
        assert answer.private and "Run /fit" in answer.text


def test_a_view_that_refits_costs_more_than_a_fit():
    size = Size(200_000, 11)
    assert VIEWS["roc"].cost(size) == size.to_look()
    for view in ("checks", "compare"):
        assert all(a > b for a, b in zip(VIEWS[view].cost(size), size.to_fit(), strict=True))
