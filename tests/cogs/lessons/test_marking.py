import math

import numpy as np
import pytest

from bot.actions.scripts import staged
from bot.cogs.lessons.goals import read_goal
from bot.cogs.lessons.marking import RightNumber, readings
from bot.wording import number
from engine.errors import Refusal

RATIO = RightNumber(4.5026, "4.50", 0.01, "odds_ratio", before=2.0)


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        (" 4.5 ", [4.5]),
        ("4,5", [4.5]),
        (".5", [0.5]),
        ("+4.5", [4.5]),
        ("−0,506", [-0.506]),
        ("- 2", [-2]),
        ("3,115", [3115, 3.115]),
        ("1 234,5", [1234.5]),
        ("1.2E-3", [0.0012]),
        ("85 %", [0.85]),
        ("3/4", [0.75]),
        ("OR = 4.5", [4.5]),
        ("about 4.5 times.", [4.5]),
        ("≈4.5x", [4.5]),
        ("p < 0.001", [0.001]),
        *((text, []) for text in ["", "many", "4 or 5", "4-5", "1/0", "nan", "1e999", "e^1.5"]),
        *((text, []) for text in ["minus 2", "ln 2", "1.2.3", "9" * 1000]),
    ],
)
def test_numbers_are_read_as_people_type_them(typed, values):
    assert readings(typed) == pytest.approx(values)


@pytest.mark.parametrize(
    ("key", "typed", "mistake"),
    [
        (RATIO, "4.54", None),
        (RATIO, "4,503", None),
        (RATIO, "4.6", "4.6"),
        (RATIO, "1.50", "the log-odds"),
        (RATIO, "0.222", "the inverse"),
        (RATIO, "2", "the figure before the change"),
        (RightNumber(1.5046, "1.50", 0.01, "coefficient"), "4.5", "e to that power"),
        (RightNumber(1.5046, "1.50", 0.01, "coefficient"), "-1.5", "the wrong sign"),
        (RightNumber(0.607, "p = 0.607", 0.01, "p"), "60.7%", None),
        (RightNumber(0.607, "p = 0.607", 0.01, "p"), "60.7", "a percentage"),
        (RightNumber(0.607, "p = 0.607", 0.01, "p"), "0.393", "one minus it"),
        (RightNumber(0.607, "p = 0.607", 0.01, "p"), "1.54", "the odds"),
        (RightNumber(0.0144, "p = 0.014", 0.01, "p"), "0.014", None),
        (RightNumber(0.85, "85%", 0.01, "accuracy"), "85", None),
        (RightNumber(0.85, "85%", 0.01, "accuracy"), "0.85", None),
        (RightNumber(85, "85", 0.01), "85%", None),
        (RightNumber(3115, "3,115", 0, "rows"), "3.115", None),
        (RightNumber(0, "0", 0.01, "errors"), "0", None),
        (RightNumber(0, "0", 0.01, "errors"), "1", "1"),
    ],
)
def test_an_answer_is_right_or_its_slip_is_named(key, typed, mistake):
    verdict = key.judge(typed)
    assert (verdict.is_right, verdict.mistake) == (mistake is None, mistake or "")
    assert key.figure == "0" or key.figure not in verdict.hint


def test_what_is_no_number_is_no_try():
    with pytest.raises(Refusal, match="did not count"):
        RATIO.judge("no idea")


def test_the_printed_figure_is_right_however_strict_the_step():
    for exponent in np.random.default_rng(0).uniform(-25, 25, 300):
        for value in (math.exp(exponent), -math.exp(exponent)):
            key = RightNumber(value, number(value), 0, "coefficient")
            assert key.judge(key.figure).is_right, key
            assert not key.judge(f"{value * 1.2:.4e}").is_right, key


@pytest.mark.parametrize(
    ("text", "shown", "is_met"),
    [
        ("loss < 0.45", "log-loss < 0.45", True),
        ("{accuracy}>=80%", "accuracy ≥ 80%", True),
        ("accuracy > 0.8", "accuracy > 80%", False),
        ("loss < 0.45 and errors <= 4", "log-loss < 0.45 and errors ≤ 4", True),
        ("loss < 0.45 and errors < 4", "log-loss < 0.45 and errors < 4", False),
        ("errors == 4", "errors = 4", True),
        ("test_loss ≤ 9", "test log-loss ≤ 9", False),
    ],
)
def test_a_goal_is_tested_on_the_published_fit(text, shown, is_met):
    goal = read_goal(text)
    assert (str(goal), goal.judge(staged("/dataset hours", "/fit")).is_right) == (shown, is_met)
