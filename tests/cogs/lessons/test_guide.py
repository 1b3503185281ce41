"""The teacher's guides quote commands and numbers, so they are played too."""

import re
from pathlib import Path

import pytest

from bot.actions import play
from bot.actions.action import COMMANDS
from bot.actions.command_line import split_command
from bot.actions.facts import FACTS, fill
from bot.actions.facts.fact import Unsuited
from bot.cogs.lessons.checker import rehearse
from bot.cogs.lessons.lesson import LESSONS, read_lesson
from bot.cogs.lessons.lesson_file import StepText
from bot.cogs.lessons.marking import number_of
from bot.cogs.lessons.scenes import Player
from engine.session import Session

DOCS = Path(__file__).parents[3] / "docs"
TEACHING, WRITING = ((DOCS / f"{page}.md").read_text("utf-8") for page in ("teaching", "lessons"))
PLAN = [
    (line.replace("\\|", "|"), said)
    for line, said in re.findall(r"^\| \d+ \| `(.*?)` \| (.*) \|$", TEACHING, flags=re.M)
]
QUOTED = ["loss", "test_loss", "p", "accuracy", "errors", "odds_ratio", "step_ratio", "interval"]


def figures(session):
    for name in QUOTED:
        try:
            yield from fill(f"{{{name}}}", session).split()
        except Unsuited:
            continue


def test_the_plan_quotes_the_right_numbers():
    session, checked = Session.new(), 0
    for line, said in PLAN:
        if split_command(line)[0] in COMMANDS:
            session = play(session, line)
            for quoted in re.findall(r"\d+\.\d+%?|\d+%|\d+(?= errors)", said):
                assert quoted in list(figures(session)), line
                checked += 1
    assert checked == 24


async def test_a_teacher_can_type_the_whole_plan(own_server):
    teacher, assigned = own_server.teacher(), []
    for line, _ in PLAN:
        reply = await teacher(line)
        if line.startswith("/course report"):
            assert reply.private and "marks.csv" in reply.files, reply.text

            continue
        if "question:" in line:
            reply = await teacher.press(reply, "Post")
        assert not reply.private, (line, reply.text)  # as a refusal is
        if line.startswith("/quiz"):
            assert (await teacher.press(reply, "Reveal")).image
        if line.startswith("/course assign"):
            assigned.append(line.split(":")[1])
            assert (await teacher.classmate().press(reply, "Start")).image
    assert assigned == list(LESSONS)


def test_the_example_lesson_has_every_kind_of_step_and_plays():
    lesson = read_lesson("steepness", WRITING.split("```toml")[1].split("```")[0].encode())
    assert rehearse(lesson) == []
    assert len({step.kind for step in lesson.steps}) == 6
    assert "from 2.70 to **1.35**" in Player().scene(lesson, 0).then


def test_every_lesson_key_and_fact_is_documented():
    lessons = TEACHING.split("## The lessons")[1].split("##")[0]
    assert re.findall(r"^\| `(.*?)`", lessons, flags=re.M) == list(LESSONS)
    assert [key for key in StepText.__struct_fields__ if f"`{key}" not in WRITING] == []
    assert [fact for fact in FACTS if f"`{fact}`" not in WRITING] == []


@pytest.mark.parametrize("is_number", [True, False])
def test_the_facts_are_real_and_the_bold_ones_are_numbers(states, is_number):
    table = WRITING.split("| About | Facts |")[1].split("\n\n")[0]
    cells = " ".join(row.split("|")[2] for row in table.split("\n")[2:])
    names = [name for bold, name in re.findall(r"(\*\*)?`(\w+)`", cells) if bool(bold) == is_number]
    assert len(names) > 20 and set(names) <= set(FACTS)
    two_terms = play(Session.new(), "/dataset overlap", "/fit")
    for name in names:
        models = [two_terms, *states.values()]
        assert any(number_of(name, s) is not None for s in models) == is_number, name
