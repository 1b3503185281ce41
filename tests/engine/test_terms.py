import os
import random

import pytest

from engine.assignments import parse_assignments
from engine.errors import Refusal
from engine.terms import MAX_TERMS, Factor, parse_terms, term_name

COLUMNS = ["x", "y", "rank", "fee, in $", "a*b", "time: s", "Größe", "İl", "p=1", "@all `z`"]
FUZZ_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 3000))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("x*y", ["x", "y", "x:y"]),
        (" X , c( Rank ), y ^ 2,", ["x", "C(rank)", "y^2"]),
        ("x:x, x^2, x:y, y:x", ["x^2", "x:y"]),
        ("fee, in $, a*b*x", ["fee, in $", "a*b", "x", "a*b:x"]),
    ],
)
def test_terms_are_read(text, names):
    assert [term_name(term) for term in parse_terms(text, COLUMNS)] == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rnak", "Did you mean “rank”"),
        ("x*", "each side"),
        ("x^0", "power"),
        ("sqrt(x)", "not a term"),
        (" , ", "at least one"),
        ("x*" * 7 + "y", "100 terms"),
    ],
)
def test_bad_terms_are_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_terms(text, COLUMNS)


def test_written_terms_and_values_read_back():
    rng = random.Random(1)
    for _ in range(300):
        names = rng.sample(COLUMNS, rng.randint(1, 3))
        term = tuple(rng.choice([Factor(n), Factor(n, 3), Factor(n, 1, True)]) for n in names)
        assert parse_terms(term_name(term), COLUMNS) == (term,)
        values = {name: rng.choice(["3", "1,5", "a, b", "<=5"]) for name in names}
        assert parse_assignments(", ".join(map("=".join, values.items())), COLUMNS) == values


@pytest.mark.parametrize(
    ("text", "cause"), [("3", "column=value"), ("x=1, X=2", "twice"), ("x=1, rnak=2", "“rank”")]
)
def test_bad_values_are_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_assignments(text, COLUMNS)


@pytest.mark.parametrize("parse", [parse_terms, parse_assignments])
def test_any_text_is_read_or_refused(parse):
    rng, read = random.Random(FUZZ_ROUNDS), 0
    pieces = [*COLUMNS, *",*:^()= \n\\[²ß", "C(", "2", "999", "=1"]
    for _ in range(FUZZ_ROUNDS):
        try:
            found = parse("".join(rng.choices(pieces, k=rng.randint(1, 7))), COLUMNS)
        except Refusal:
            continue
        assert len(found) <= MAX_TERMS
        read += 1
    assert read > FUZZ_ROUNDS / 200


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("xy", "x:y"),
        ("X × y", "x:y"),
        ("x·y, x², age⁴", "x:y, x^2, age^4"),
        ("x²y, xy^3", "x^2:y, x:y^3"),
        ("x**2", "x^2"),
        ("age·x*y", "age:x*y"),
        ("ward[b, c]·age, x", "C(ward):age, x"),
    ],
)
def test_other_spellings_of_a_term(typed, meant):
    columns = ["x", "y", "age", "ward"]
    assert parse_terms(typed, columns) == parse_terms(meant, columns)


def test_a_column_wins_over_a_product_or_a_power_of_the_same_spelling():
    columns = ["x", "y", "xy", "x²", "x·y", "x y"]
    assert parse_terms(", ".join(columns), columns) == tuple((Factor(c),) for c in columns)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("x y", r"“x·y” or “x:y” for the product, “x, y” for separate terms, or “x\*y”"),
        ("agex", "“age:x” for the product"),
        ("x2", r"Did you mean “x\^2”"),
    ],
)
def test_a_spelling_with_several_meanings_is_asked_about(typed, advice):
    with pytest.raises(Refusal, match=advice):
        parse_terms(typed, ["x", "y", "age"])
