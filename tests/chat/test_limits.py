"""Every reply keeps to Discord's limits, which the `server` fixture checks on all that is sent."""

import pytest

from bot.cogs.lessons.lesson import LONGEST_NAME
from bot.cogs.lessons.lesson_file import LONGEST_TEXT
from bot.tables.limits import MAX_COLUMNS
from tests.support import limits
from tests.support.customers import Customers
from tests.support.lessons import answer, lesson_text
from tests.support.routes import IN_CLASS, ON_A_TABLE
from tests.support.server import serving
from tests.support.walk import Walk

LONG = "_as_it_was_recorded" * 12  # each underscore also takes a backslash


@pytest.fixture(scope="module")
async def shared_server(tmp_path_factory):
    """These tests change the server's course, which others would see."""
    async with serving(tmp_path_factory.mktemp("limits")) as server:
        yield server


async def test_every_command_and_control_answers_on_long_names_in_a_wide_table(server):
    walk, teacher = Walk(), server.teacher()
    for route in IN_CLASS:
        await route(walk, server.teacher())
    for route in ON_A_TABLE:
        await route(walk, teacher, Customers(600, columns=60, padding=LONG, seed=1))
    assert walk.unvisited(server.discord) == set()


async def test_the_widest_table_can_be_chosen_from_and_shared(teacher):
    table = Customers(300, columns=MAX_COLUMNS, padding=LONG, seed=2)
    menu = await teacher("/upload", file=table.file("n" * 250 + ".csv"))
    assert "500 columns" in menu.text
    features = ", ".join(table.name(f"score{n}") for n in range(20))
    options = {"file": table.file(), "target": table.name("bought")}
    assert "Share with the class" in (await teacher("/upload share:true", **options)).buttons
    assert "Share" in (await teacher("/course add", **options)).buttons
    report = await teacher("/fit")
    assert report.image and "The model" in (await teacher.press(report, "Details")).text
    assert (await teacher("/features", terms=features)).image
    assert len(await teacher.complete("target", "column", "")) == 25


async def test_a_lesson_with_the_longest_name_and_texts(teacher, student):
    name, title, text = "n" * LONGEST_NAME, "t_" * 30, "w_" * (LONGEST_TEXT // 2)
    said = f'title = "{title}"\nsay = "{text}"\n'
    choices = [letter * 80 for letter in "abcde"]
    source = lesson_text(
        f'{said}choices = {choices}\nanswer = "E"\nthen = "{text}"',
        f"{said.replace('t_', 'u_')}written = true",
    )
    added = await teacher("/course add", file=(f"{name}.toml", source.encode()))
    assert "is added" in added.text
    step = await student.press(await teacher(f"/course assign {name}"), "Start")
    await student.press(await student.press(step, "A"), "Next")
    for _ in range(2):  # the second form holds the first answer
        assert (await answer(student, step, text)).image
    assert name in await student.complete("lesson", "name", "nnn")
    assert (await student("/lesson")).menus
    assert "marks.csv" in (await teacher("/course report")).files
    assert "is removed" in (await teacher(f"/course remove {name}")).text


@pytest.mark.parametrize(
    ("option", "rule"),
    [
        ({"description": "d" * 101}, "whole descriptions"),
        ({"required": True}, "required options first"),
        ({"choices": [{"name": "c", "value": "c"}] * 26}, "at most 25 choices of 100 characters"),
    ],
)
def test_the_options_of_a_subcommand_are_checked(option, rule):
    plain = {"name": "a", "description": "d", "type": 3}
    subcommand = plain | {"type": limits.SUBCOMMAND, "options": [plain, plain | option]}
    assert rule in limits.broken_by_command(plain | {"options": [subcommand]})
