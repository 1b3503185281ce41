import pytest

from engine.assignments import parse_assignments
from engine.errors import Refusal, pick
from engine.long_names import short_names, shortened
from engine.terms import Factor, parse_terms

STEM = "Thinking about your first year, how satisfied were you with "
LIBRARY = STEM + "the library, including its opening hours? Choose one answer."
TEACHING = STEM + "the teaching, including feedback on work? Choose one answer."
TRAVEL = "How do you usually get to campus when you have lectures in the morning?"
NAMES = ("hours", LIBRARY, TEACHING, TRAVEL)


def test_a_short_form_shows_what_tells_a_question_from_the_others():
    assert short_names(NAMES) == {
        LIBRARY: "…library, including its opening hours…",
        TEACHING: "…teaching, including feedback on work…",
        TRAVEL: "How do you usually get to campus when…",
    }


def test_short_forms_that_would_be_alike_get_their_column_numbers():
    names = tuple(f"{a} {STEM} - {b}" for a in ("Before:", "After:") for b in ("pay", "work"))
    forms = short_names(names)
    assert [forms[name] for name in names] == ["#1 …pay", "#2 …work", "#3 …pay", "#4 …work"]
    assert [pick("column", forms[name], names) for name in names] == list(names)


def test_terms_take_the_whole_name_its_short_form_or_a_phrase():
    whole = f"{LIBRARY}*hours, C({TEACHING}), {TRAVEL}^2"
    terms = parse_terms(whole, NAMES)
    assert terms[-1] == (Factor(TRAVEL, 2),)
    assert parse_terms(shortened(whole, NAMES), NAMES) == terms
    assert parse_terms("Library*hours, C(feedback), get to campus^2", NAMES) == terms


def test_values_take_them_too():
    whole = f"{LIBRARY}=3, hours=2, {TRAVEL}=Bus"
    for text in (whole, shortened(whole, NAMES), "library=3, hours=2, campus=Bus"):
        assert parse_assignments(text, NAMES) == {LIBRARY: "3", "hours": "2", TRAVEL: "Bus"}


@pytest.mark.parametrize("phrase", ["satisfied", "hour", "lib"])
def test_a_phrase_must_point_to_one_long_name(phrase):
    with pytest.raises(Refusal, match="no column"):
        pick("column", phrase, NAMES)
