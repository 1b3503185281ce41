"""The bot opens a database that version 0.1 made, and members use the controls that it sent."""

import contextlib
import json
import sqlite3
from pathlib import Path

import pytest

from tests.support.loopback import Message
from tests.support.people import Person
from tests.support.server import serving

HERE = Path(__file__).parent
SENT = json.loads((HERE / "format_1_messages.json").read_text("utf-8"))
TEACHER, STUDENT, CLASSMATE = 1, 2, 3


@pytest.fixture(scope="module")
async def shared_server(tmp_path_factory):
    async with serving(tmp_path_factory.mktemp("released"), start=False) as server:
        with contextlib.closing(sqlite3.connect(server.database)) as connection:
            connection.executescript((HERE / "format_1_class.sql").read_text("utf-8"))
        await server.start()
        yield server


@pytest.fixture
def old(server):
    """Give a member, and a message as version 0.1 left it."""

    def find(name, member=STUDENT):
        sent, discord = SENT[name], server.discord
        message = Message(discord.new_id(), sent["channel"], sent["private"], dict(sent["body"]))
        return Person(discord, member, sent["channel"], manager=member == TEACHER), message

    return find


@pytest.fixture
def press(old):
    async def press(name, label, member=STUDENT):
        person, message = old(name, member)
        return await person.press(message, label)

    return press


async def test_the_class_model_and_a_copy_of_it(old, press):
    student, shown = old("class model")
    for label in [option["label"] for option in shown.menu["options"]]:
        view = await student.choose(old("class model")[1], label)
        assert "Another view" in view.menus, view.text
    assert "Page 2" in (await press("rows", "More rows")).text
    assert not (await press("class model", "Train 10")).private
    assert (await student.model())["epoch"] == 17
    assert "Took back" in (await press("class model", "Undo")).text
    assert (await press("class model", "Try it myself")).private
    assert (await student.model())["epoch"] == 7

    classmate, _ = old("own copy", CLASSMATE)
    await press("own copy", "Train 1", CLASSMATE)
    assert (await classmate.model())["epoch"] == 10
    await press("outdated copy", "Copy class model", CLASSMATE)
    assert (await classmate.model())["epoch"] == 7
    assert "Sandbox off" in (await press("own copy", "Rejoin class", CLASSMATE)).text


async def test_a_lesson_goes_on_from_its_step(old, press):
    for name, label, step in [
        ("model in a lesson", "Continue lesson", 2),
        ("lesson step", "Do it", 2),
        ("lesson step", "Back", 1),
        ("lesson step", "Next", 3),
    ]:
        answer = await press(name, label)
        assert answer.image and answer.private and f"· {step}/" in answer.text, label
    assert "You have left" in (await press("lesson step", "Leave")).text
    classmate, lessons = old("lesson list", CLASSMATE)
    for label in [option["label"] for option in lessons.menu["options"]]:
        assert "· 1/" in (await classmate.choose(old("lesson list")[1], label)).text


async def test_a_lesson_in_public(press):
    assert (await press("public step", "Try it myself")).image
    for label, step in [("Do it", 1), ("Next", 2)]:
        answer = await press("public step", label, TEACHER)
        assert answer.image and not answer.private and f"· {step}/" in answer.text


async def test_a_ballot_keeps_its_votes(server, press):
    assert "You voted **A**" in (await press("ballot", "A", CLASSMATE)).text
    assert "Revote" not in (await press("ballot", "Revote", TEACHER)).buttons
    revealed = await press("ballot", "Reveal", TEACHER)
    assert revealed.image and not revealed.private
    votes = server.query("SELECT member, choice FROM votes WHERE question = 1 ORDER BY member")
    assert votes == [(STUDENT, 1), (CLASSMATE, 0)]


async def test_a_reveal_and_practice_questions(old, press):
    assert (await press("reveal", "Try it myself")).private
    assert "+ 1.90" in (await old("reveal")[0]("/show")).text
    assert "Next question" in (await press("practice", "A")).buttons
    assert "Question 1 of" in (await press("feedback", "Another question")).text


async def test_a_challenge_keeps_its_entries(old, press):
    assert "Submit" in (await press("challenge", "Start", CLASSMATE)).buttons
    assert "Took back" in (await press("guess", "Undo")).text
    assert "earlier entry of **0.222** stands" in (await press("guess", "Submit")).text
    assert "0.222" in (await old("challenge", TEACHER)[0]("/class open")).text
    assert "0.430" in (await press("results", "My rank")).text


async def test_a_file_that_waits_for_its_target(old, press):
    student, menu = old("target menu")
    assert "**back** is **yes**" in (await student.choose(menu, "back")).text
    assert "Page 2 of 2" in (await press("wide target menu", "More columns")).text
    assert "For your report" in (await press("upload", "Fit")).text


async def test_share_gives_the_class_only_the_confirmed_columns(old, press):
    shared = await press("confirmation", "Share with the class", TEACHER)
    assert shared.image and not shared.private
    rows = (await old("confirmation")[0]("/export")).files["data.csv"]
    assert b"smoker" in rows and b"secret" not in rows
