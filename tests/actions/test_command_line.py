import pytest

from bot.actions.command_line import parse_options, split_command, write_command
from engine.errors import Refusal


@pytest.mark.parametrize("line", ["/weights 2 -1", "  weights 2 -1 "])
def test_the_slash_is_optional(line):
    assert split_command(line) == ("weights", "2 -1")


@pytest.mark.parametrize("text", ["2 -1", "2   -1", "w1:2 w2:-1", "w2: -1 w1: 2", "-1 w1:2"])
def test_bare_and_named_values(text):
    assert parse_options(text, ["w1", "w2"]) == {"w1": "2", "w2": "-1"}


def test_free_text_keeps_its_spaces_and_colons():
    options = parse_options("mean radius, a:b scale:true", ["terms", "reference", "scale"])
    assert options == {"terms": "mean radius, a:b", "scale": "true"}


def test_a_named_value_runs_to_the_next_name_and_may_be_quoted():
    options = parse_options('exclude:3, 7-9 name:"my file.csv"', ["name", "exclude"])
    assert options == {"exclude": "3, 7-9", "name": "my file.csv"}


@pytest.mark.parametrize(("names", "hint"), [(["w1", "w2"], "w1 and w2"), ([], "no options")])
def test_a_value_too_many_is_refused(names, hint):
    with pytest.raises(Refusal, match=hint):
        parse_options("1 2 3", names)


@pytest.mark.parametrize(
    ("options", "names", "written"),
    [
        ({"w1": 2.0, "w2": -0.1}, ["w1", "w2"], "/go 2 -0.1"),
        ({"epochs": 5, "batch": 1}, ["epochs", "batch"], "/go 5 batch:1"),
        ({"probability": 0.5}, ["values", "probability"], "/go probability:0.5"),
        ({}, ["visible"], "/go"),
    ],
)
def test_an_option_is_named_only_where_its_place_is_unclear(options, names, written):
    assert write_command("go", options, names) == written
