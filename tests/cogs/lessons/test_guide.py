"""The teacher's guide quotes commands and numbers, so it is played too."""

import re
from pathlib import Path

import msgspec

from bot.actions import play
from bot.actions.action import COMMANDS
from bot.actions.command_line import split_command
from bot.actions.facts import FACTS, fill
from bot.cogs.lessons.lesson import LESSONS, LessonText, build_lesson
from engine.session import Session

GUIDE = (Path(__file__).parents[3] / "docs" / "teaching.md").read_text(encoding="utf-8")


def test_the_lecture_runs_and_quotes_the_right_numbers():
    session, checked = Session.new(), 0
    for line, said in re.findall(r"^\| \d+ \| `(.*?)` \| (.*) \|$", GUIDE, flags=re.M):
        if split_command(line)[0] in COMMANDS:
            session = play(session, line)
            for quoted in re.findall(r"0\.\d{3}|\d+%|\d+ errors", said):
                assert quoted in fill("{loss} {p} {accuracy} {errors} errors", session), line
                checked += 1
    assert checked == 5


def test_the_example_lesson_plays():
    text = msgspec.toml.decode(GUIDE.split("```toml")[1].split("```")[0], type=LessonText)
    step = build_lesson("steepness", text).steps[0]
    assert "1.00·hours − 2.70" in step.introduction()
    assert "from 2.70 to **1.35**" in step.outcome(step.action.apply(step.start()))


def test_the_tables_name_real_lessons_and_facts():
    lessons = GUIDE.split("## The lessons")[1].split("##")[0]
    assert re.findall(r"^\| `(.*?)`", lessons, flags=re.M) == list(LESSONS)
    names = GUIDE.split("| About | Names |")[1].split("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", names)) <= set(FACTS)
