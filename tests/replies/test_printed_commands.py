"""A command that a member reads anywhere can be pasted into Discord: it names its options."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

from bot.actions import COMMANDS, parse_command
from bot.actions.command_line import parse_options
from engine.errors import Refusal

ROOT = Path(__file__).parents[2]
BLANK = "{}"  # stands for whatever is filled in
# These are run, and printed only after they have been read. They may be in the short form.
SCRIPT_KEYS = {"setup", "do", "solution", "experiment"}
BARE_LINE = re.compile(r"/\w+( \S+){0,3}")


def strings_of(value, key=""):
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from strings_of(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from strings_of(inner, key)
    elif isinstance(value, str) and not (key in SCRIPT_KEYS or BARE_LINE.fullmatch(value)):
        yield re.sub(r"\{\w+\}", BLANK, value)


def strings_in(node):
    """Docstrings are for programmers, and a bare command line is a script."""
    if isinstance(node, ast.JoinedStr):
        text = "".join(p.value if isinstance(p, ast.Constant) else BLANK for p in node.values)
        yield from [] if text.startswith("/") and "." not in text else [text]
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from [] if BARE_LINE.fullmatch(node.value) else [node.value]
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from strings_in(child)


def texts():
    for path in [*ROOT.glob("bot/**/*.py"), *ROOT.glob("engine/**/*.py")]:
        yield from ((path, text) for text in strings_in(ast.parse(path.read_text("utf-8"))))
    for path in ROOT.glob("bot/**/*.toml"):
        yield from ((path, text) for text in strings_of(tomllib.loads(path.read_text("utf-8"))))
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        if path.name != "commands.md":  # which lists each command's options, with no values
            yield path, re.sub(r"(?s)```toml.*?```", "", path.read_text("utf-8"))


def faults(text, registered):
    names = "|".join(registered)
    for name, rest in re.findall(rf"`/({names}) ([^`]+)`", text):
        options, rest = registered[name].get("options", []), " ".join(rest.split())
        if subcommands := {o["name"]: o for o in options if o["type"] == 1}:
            subcommand, _, rest = rest.partition(" ")
            options = subcommands[subcommand].get("options", [])
        known = [option["name"] for option in options]
        if rest and not rest.startswith(tuple(f"{option}:" for option in known)):
            yield f"/{name} {rest}"
        elif name in COMMANDS and BLANK not in rest and all(parse_options(rest, known).values()):
            try:
                parse_command(f"/{name} {rest}")
            except Refusal:
                yield f"/{name} {rest}"
    # In a sentence, a command is followed by ordinary words, but never by a bare value.
    for name, word in re.findall(rf"(?<![\w`/.])/({names}) ([^\s`]+)", text):
        options = registered[name].get("options", [])
        values = {str(choice["value"]) for o in options[:1] for choice in o.get("choices", ())}
        is_value = word.rstrip(".,") in values or re.match(r"[-−]?\d|\{|\w+[=*^]", word)
        if options and is_value and "short" not in text:
            yield f"/{name} {word}"


@pytest.mark.parametrize(
    ("text", "is_wrong"),
    [
        ("Try `/weights w1:2 w2:-1`, or /fit and then /show brings it up.", False),
        ("Try `/weights 2 -1`.", True),
        ("Try `/weights w1:9`.", True),
        ("Try `/train rounds:9`.", True),
        ("Try /train 50, then rest.", True),
        ("Try /show loss.", True),
        ("Try /predict hours=3", True),
    ],
)
def test_the_search_finds_unnamed_and_wrong_options(server, text, is_wrong):
    assert any(faults(text, server.discord.commands)) == is_wrong


def test_every_printed_command_names_its_options_and_parses(server):
    found = [
        f"{path.relative_to(ROOT)}: {fault}"
        for path, text in texts()
        for paragraph in text.split("\n\n")
        for fault in faults(paragraph, server.discord.commands)
        if "short form" not in paragraph
    ]
    assert not found, "\n".join(found)
