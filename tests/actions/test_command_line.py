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


def test_every_option_is_written_with_its_name():
    assert write_command("go", {"w1": 2.0, "w2": -0.1, "on": True}) == "/go w1:2 w2:-0.1 on:True"
    assert write_command("go", {}) == "/go"
