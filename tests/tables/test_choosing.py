import numpy as np
import pytest

from bot.tables.choosing import choose, likely_targets
from engine.errors import Refusal
from engine.recipe import Recipe
from engine.table import Column, Table

ROW = np.arange(400.0)
BASE = Recipe(source="class.csv", upload=1, standardize=True)


def text(name, codes, **rest):
    return Column(name, codes, tuple(f"{name}{n}" for n in range(int(codes.max()) + 1)), **rest)


TABLE = Table(
    (
        Column("n", ROW + 1),
        Column("StudentID", ROW * 7),
        text("name", ROW),
        Column("hours", ROW % 13 / 2),
        Column("passed", ROW % 2),
        text("passing", 1 - ROW % 2),
        Column("year", ROW * 0 + 2024),
        Column("bonus", np.where(ROW < 9, ROW, np.nan)),
        text("town", ROW % 151),
        text("group", ROW % 3),
        text("children", ROW % 5, doubt="Is 3+ a number?"),
    )
)


def test_every_sensible_column_is_used_and_the_rest_are_explained():
    choice = choose(TABLE, BASE, " PASSED", None, None)
    assert choice.data.columns == ["hours", "group"]
    causes = ["row number", "ID", "ID", "copy", "never varies", "nearly empty", "100 terms", "3+"]
    for (_, why), cause in zip(choice.left_out, causes, strict=True):
        assert cause in why


def test_named_text_that_differs_in_every_row_is_left_out():
    choice = choose(TABLE, BASE, "passed", "hours, name", "0")
    assert [name for name, _ in choice.left_out] == ["name"]
    assert choice.data.classes[1] == "passed=0"


def test_a_doubt_is_asked_when_the_column_is_used_and_c_answers_it():
    with pytest.raises(Refusal, match="a number"):
        choose(TABLE, BASE, "passed", "children", None)
    assert len(choose(TABLE, BASE, "passed", "C(children)", None).data.features) == 4


@pytest.mark.parametrize(
    ("target", "cause"),
    [("hours", "continuous"), ("year", "one class"), ("town", "20 classes"), ("name", "an ID")],
)
def test_a_target_without_classes_is_refused(target, cause):
    with pytest.raises(Refusal, match=cause):
        choose(TABLE, BASE, target, None, None)


def test_no_sensible_column_is_refused_with_the_reasons():
    with pytest.raises(Refusal, match="year: never varies"):
        choose(TABLE.only(["passed", "year"]), BASE, "passed", None, None)


def test_likely_targets_come_first():
    offered = likely_targets(TABLE)
    assert offered[0] == ("passed", "0 or 1")
    assert sorted(name for name, _ in offered) == sorted(TABLE.names)
