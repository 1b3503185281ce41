import io
import re
import textwrap

import pytest
from PIL import Image

from bot.actions import parse_command, play
from bot.views.catalogue import VIEWS
from bot.wording import plain
from engine.catalogue import CATALOGUE
from engine.session import Session
from tests.support.limits import broken_by_command

TOUR = [
    "/surface",
    "/weights 2 -1",
    "/train 50",
    "/threshold 0.8",
    "/probability 0.5 0.5",
    "/dataset xor",
    "/train 200",
    "/dataset overlap",
    "/train 200",
    "/noise 0.8",
    "/lr 0.05",
    "/threshold 0.3",
    "/seed 12",
]


def test_the_registered_commands_are_within_discords_limits(server):
    commands = server.discord.commands
    assert 20 < len(commands) <= 100
    assert {name: broken_by_command(c) for name, c in commands.items()} == {n: [] for n in commands}


def test_each_range_is_in_its_options_description(server):
    options = [o for command in server.discord.commands.values() for o in command["options"]]
    options += [inner for option in options for inner in option.get("options", ())]
    bounded = [option for option in options if "max_value" in option]
    assert len(bounded) > 10
    for option in bounded:
        (ends,) = re.findall(r"\((\S+) to (\S+)\)", option["description"].replace("−", "-"))
        assert [*map(float, ends)] == [option["min_value"], option["max_value"]]


async def test_the_tour_gives_public_pictures_and_the_engines_model(teacher):
    start = await teacher.model()
    for line in TOUR:
        answer = await teacher(line)
        assert not answer.private
        assert answer.text.startswith(
            f"**Class model** · user{teacher.id}: {parse_command(line)}\n"
        )
        assert min(Image.open(io.BytesIO(answer.image)).size) >= 800
        assert len(answer.body["attachments"][0]["description"]) > 40
    expected = play(Session.new(), *TOUR)
    assert list((await teacher.model())["coefficients"].values()) == expected.weights.tolist()
    await teacher("/reset")
    assert await teacher.model() == start | {"revision": len(TOUR) + 1}


async def test_a_reply_says_who_changed_what(teacher):
    text = (await teacher.classmate(name="@everyone **x**")("/train 50")).text
    assert "@\u200beveryone \\*\\*x\\*\\*: /train epochs:50" in text
    assert "Log-loss 0.430 → **0.034** · epoch 50" in text
    assert "Accuracy 77% → **100%**\nErrors 46 → **0**" in text
    assert "grow without end" in text
    assert "/lesson name:tour" in text


@pytest.mark.parametrize(
    ("line", "values", "hint"),
    [
        ("/weights 6", {}, "−5 to 5"),
        ("/weights 1", {"w2": ""}, "−5 to 5"),
        ("/threshold 1.5", {}, "0 to 1"),
        ("/train 0", {}, "1 to 200"),
        ("/train", {"epochs": ""}, "1 to 200"),
        ("/lr 0", {}, "0.01 to 3"),
        ("/seed 100", {}, "1 to 99"),
        ("/dataset zor", {}, "“xor”"),
        ("/dataset xor exclude:1-100", {}, "one class"),
        ("/features x, z", {}, "no column “z”"),
        ("/show rock", {}, "“roc”"),
        ("/predict", {}, "values"),
        ("/undo", {}, "nothing left"),
        ("/reset", {}, "Only staff"),
        ("/class lecture", {}, "Only staff"),
        ("/help zigmoid", {}, "sigmoid"),
        ("/lesson tuor", {}, "“tour”"),
        ("/upload decimal:dot", {"file": ("a.csv", b"a,b")}, "point or comma"),
    ],
)
async def test_bad_input_is_refused_in_private(student, line, values, hint):
    answer = await student(line, **values)
    assert answer.private
    assert hint in answer.text
    assert (await student.model())["revision"] == 0


async def test_a_step_that_is_too_large_is_explained(teacher):
    answer = await teacher("/dataset hours", "/lr 3", "/train 200")
    assert "The loss rose" in answer.text


async def test_one_epoch_shows_its_arithmetic(teacher):
    answer = await teacher("/dataset hours", "/train 1")
    # At zero weights every p is 0.5, so w1's gradient is the mean of (0.5 − y) × hours.
    assert re.search(r"w1: 0 − 0.5 × \(−0.506\d\) = \*\*0.2531", answer.text)


async def test_predict_goes_both_ways_and_changes_nothing(teacher):
    await teacher("/dataset hours", "/fit")
    forwards = await teacher("/predict hours=3")
    assert "0.607" in forwards.text and "95% interval" in forwards.text
    assert "outside the data" in (await teacher("/predict 9")).text
    assert "hours = 2.710" in (await teacher("/predict probability:0.5")).text
    assert "/predict values:hours=" in (await teacher("/probability 0 0")).text
    assert (await teacher.model())["revision"] == 2


@pytest.mark.parametrize("dataset", CATALOGUE)
async def test_every_view_answers_or_says_what_would_suit(teacher, dataset):
    shown = await teacher(f"/dataset {dataset}", "/train 5")
    offered = {"model", *(option["label"] for option in shown.menus["Another view"]["options"])}
    for view in VIEWS:
        answer = await teacher(f"/show {view}")
        assert answer.private == (view not in offered), f"{view} is offered only if it works"
        if answer.private:
            assert "/" in answer.text, "a refusal names a command to try"
        elif view not in ("data", "history"):
            assert answer.image
            assert "**The picture**" in (await teacher.press(answer, "Details")).text


async def test_the_rows_can_be_paged(teacher):
    first = await teacher("/dataset overlap holdout:0.25", "/show data")
    second = await teacher.press(first, "More rows")
    assert second.private and "Page 2 of 10" in second.text and "\n 21 " in second.text


async def test_an_animation_is_a_gif(teacher):
    answer = await teacher("/train 30 animate:true")
    assert Image.open(io.BytesIO(answer.image)).n_frames >= 20


async def test_help_lists_every_command_and_explains_terms(server, student):
    listing = await student("/help")
    assert not listing.files
    assert all(f"/{name}" in listing.text for name in server.discord.commands)
    assert sum(len(textwrap.wrap(line, 38)) for line in plain(listing.text).splitlines()) <= 20
    assert "`/train` Let gradient" in (await student.choose(listing, "Move the model")).text
    assert "1 to 200" in (await student("/help /train")).text
    assert "0.430" in (await student("/help log-loss")).text
    assert "log-odds" in await student.complete("help", "topic", "odds")


async def test_autocomplete_follows_the_data(teacher):
    assert "x*y" in await teacher.complete("features", "terms", "")
    await teacher("/dataset cancer")
    offered = await teacher.complete("features", "terms", "mean area, worst ar")
    assert offered[0] == "mean area, worst area"
    await teacher("/dataset penguins")
    assert await teacher.complete("target", "positive", "gen") == ["Gentoo"]


async def test_softmax_offers_one_class_against_the_rest(teacher):
    refusal = await teacher("/dataset penguins", "/threshold 0.3")
    assert refusal.private and "/target positive:Gentoo" in refusal.text
    assert "**Gentoo** against not Gentoo" in (await teacher("/target positive:gentoo")).text
    assert not (await teacher("/threshold 0.3")).private
