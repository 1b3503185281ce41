import re

import pytest

from bot.actions import play
from bot.actions.facts import FACTS, names_in
from bot.cogs.help.glossary import GLOSSARY, look_up
from engine.errors import Refusal
from engine.session import Session

FIRST_LESSON = [
    "logistic regression",
    "binary classification",
    "sigmoid",
    "decision boundary",
    "threshold",
    "log-loss",
    "predicted probability",
    "false positive",
    "false negative",
    "linear separability",
    "epoch",
    "learning rate",
    "odds",
    "log-odds",
]


@pytest.mark.parametrize("term", GLOSSARY)
def test_an_entry_is_worked_for_any_model(term, states, is_inert):
    for name, session in states.items():
        text = GLOSSARY[term].explain(session)
        assert len(text) < 1200 and is_inert(text), name
        assert not re.search(r"\b(nan|inf|None)\b", text), name


def test_every_example_names_real_facts():
    examples = [example for entry in GLOSSARY.values() for example in entry.examples]
    assert {name for text in examples for name in names_in(text)} <= set(FACTS)


@pytest.mark.parametrize("term", FIRST_LESSON)
def test_the_first_terms_use_the_model_at_hand(term, states):
    for name, session in states.items():
        assert "In this model" in GLOSSARY[term].explain(session), name


@pytest.mark.parametrize(
    ("term", "quotes"),
    [
        ("sigmoid", ["z = 0.436", "p = 0.607"]),
        ("odds", ["are 1.55"]),
        ("midpoint", ["hours = 2.71"]),
        ("log-loss", ["is 0.401"]),
        ("AUC", ["is 0.895"]),
        ("standard error", ["is 1.50", "of 0.629"]),
        ("confidence interval", ["is 4.50", "1.31 to 15.4"]),
        ("deviance", ["is 16.06", "of 27.73"]),
        ("likelihood-ratio test", ["p-value is < 0.001"]),
        ("AIC", ["of 20.06"]),
        ("McFadden's R²", ["= 0.421"]),
    ],
)
def test_examples_give_the_published_numbers_for_hours(term, quotes):
    session = play(Session.new(), "/dataset hours", "/fit", "/predict 3")
    worked = GLOSSARY[term].explain(session).split("In this model")[1]
    assert [quote for quote in quotes if quote not in worked] == []


def test_the_boundary_follows_the_logit_of_the_threshold():
    assert "1.39" in GLOSSARY["decision boundary"].explain(play(Session.new(), "/threshold 0.8"))


@pytest.mark.parametrize("state", ["hours", "penalised"])
def test_weights_without_inference_borrow_an_example_and_say_so(state, states):
    for term in ("standard error", "p-value", "confidence interval", "likelihood-ratio test"):
        assert "after `/dataset name:hours`" in GLOSSARY[term].explain(states[state])


def test_every_name_leads_to_its_own_entry():
    for entry in GLOSSARY.values():
        assert {look_up(name).term for name in (entry.term, *entry.aliases)} == {entry.term}


@pytest.mark.parametrize(
    ("typed", "term"),
    [(" Log Loss ", "log-loss"), ("weights", "weight"), ("LOGIT", "log-odds"), ("bias", "bias")],
)
def test_case_hyphens_and_plurals_do_not_matter(typed, term):
    assert look_up(typed).term == term


def test_an_unknown_term_names_the_nearest():
    with pytest.raises(Refusal, match="Did you mean “sigmoid”"):
        look_up("sigmiod")
