import math

import pytest

from bot import wording


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (wording.number, 4.5026, "4.50"),
        (wording.number, 0.0022644, "0.00226"),
        (wording.number, 1234.6, "1,235"),
        (wording.number, 9.996, "10.0"),
        (wording.number, -0.5, "−0.500"),
        (wording.number, -0.0, "0"),
        (wording.number, 1.234e7, "1.23e+07"),
        (wording.number, -1e-9, "−1.00e-09"),
        (wording.number, -math.inf, "−∞"),
        (wording.exact, 2.0, "2"),
        (wording.exact, -0.0, "0"),
        (wording.exact, -0.1 - 0.2, "−0.3"),
        (wording.exact, 1e-9, "1e-09"),
        (wording.probability, 0.6074, "0.607"),
        (wording.probability, 0.001, "0.001"),
        (wording.probability, 0.00099, "< 0.001"),
        (wording.probability, 0.9991, "> 0.999"),
        (wording.equals_probability, 0.5, "= 0.500"),
        (wording.equals_probability, 1.0, "> 0.999"),
        (wording.odds, 1.5046454, "4.50"),
        (wording.odds, 1e6, "> 1e+300"),
        (wording.odds, -1e6, "< 1e-300"),
        (wording.loss, 0.4014939, "0.401"),
        (wording.loss, 0.00042, "< 0.001"),
        (wording.percent, 0.5, "50%"),
        (wording.percent, 0.905, "90.5%"),
        (wording.percent, 0.99999, "99.9%"),
        (wording.percent, 1.0, "100%"),
    ],
)
def test_numbers(write, value, text):
    assert write(value) == text


def test_counts():
    assert [wording.count(n, "row") for n in (0, 1, 2000)] == ["0 rows", "1 row", "2,000 rows"]
    assert wording.count(2, "class", "classes") == "2 classes"


def test_shorten_cuts_only_what_is_too_long():
    assert [wording.shorten(text, 4) for text in ("abcd", "abcde")] == ["abcd", "abc…"]


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("mean radius (mm), x:y", "mean radius (mm), x:y"),
        ("**a**_b_", r"\*\*a\*\*\_b\_"),
        ("`a` ||b|| ~c", r"\`a\` \|\|b\|\| \~c"),
        ("a\\", "a\\\\"),
        ("@everyone", "@\u200beveryone"),
        ("<@1>", "\\<@\u200b1>"),
        ("[a](https://b)", r"\[a](https:\//b)"),
        ("# a\n> b", r"\# a > b"),
        ("- a", r"\- a"),
        (":smile:", r"\:smile:"),
    ],
)
def test_users_text_stays_text(text, escaped):
    assert wording.escape(text) == escaped


def test_a_long_term_keeps_its_level():
    short = wording.brief("Which programme are you in? (pick only one of these)[Science]")
    assert len(short) == 40 and short.startswith("Which programme") and short.endswith("[Science]")
