"""Facts as values and as text, and the braces that quote them."""

import math
import re
from contextlib import suppress

import pytest

from bot.actions.facts import FACTS, fill, names_in
from bot.actions.facts.fact import Unsuited
from bot.actions.scripts import staged

HOURS = "/dataset hours", "/fit"


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("accuracy", 0.8, "80%"),
        ("coefficient", 1.5046, "1.50"),
        ("odds_ratio", math.exp(1.5046), "4.50"),
        ("step_ratio", math.exp(1.5046), "4.50"),
        ("term_count", 1, "1 term"),
    ],
)
def test_a_fact_has_a_value_and_a_text(name, value, text):
    session = staged(*HOURS)
    assert FACTS[name].value(session) == pytest.approx(value, abs=1e-3)
    assert FACTS[name].text(session) == text


def test_a_fact_in_words_has_them_as_its_value():
    assert FACTS["separation"].value(staged(*HOURS)) == "no separation"


@pytest.mark.parametrize("lines", [(), HOURS, ("/dataset penguins holdout:0.2", "/fit")])
def test_every_number_is_the_one_that_is_written(lines):
    session, compared = staged(*lines), 0
    for name, fact in FACTS.items():
        with suppress(Unsuited):
            value, text = fact.value(session), fact.text(session)
            if isinstance(value, str) or re.search("[<>]", text):
                continue
            written = float(re.search(r"-?\d[\d.e+-]*", text.replace("−", "-").replace(",", ""))[0])
            assert type(value) is float and fact.is_percentage == text.endswith("%"), name
            scale = 100 if fact.is_percentage else 1
            assert written == pytest.approx(scale * value, rel=0.006, abs=6e-4), name
            compared += 1
    assert compared > 15


@pytest.mark.parametrize("name", ["test_loss", "deviance", "midpoint", "category"])
def test_a_model_without_the_fact_is_unsuited(name):
    with pytest.raises(Unsuited):
        FACTS[name].value(staged())


def test_braces_take_facts_of_any_model_and_given_words():
    text = "{{{before.rows}}} to {rows}, {said}"
    assert names_in(text) == ["before.rows", "rows", "said"]
    filled = fill(text, staged(*HOURS), {"said": "{loss}"}, before=staged("/dataset tumours"))
    assert filled == "{6} to 20, {loss}"


@pytest.mark.parametrize(
    "text",
    [
        "{los}",
        "{}",
        "{",
        "}",
        "{loss:>9}",
        "{loss!r}",
        "{.loss}",
        "{after.loss}",
        "{before.session}",
    ],
)
def test_braces_take_nothing_else(text):
    with pytest.raises(ValueError, match="names no fact"):
        fill(text, staged(), before=staged())
