"""A slash command as one line of text: `/weights w1:2 w2:-1`, or in short `/weights 2 -1`."""

import re
from collections.abc import Mapping, Sequence

from engine.errors import Refusal, listed

# These take free text, so their spaces do not start the next option.
FREE_TEXT = {"terms", "values", "file", "question", "topic", "column"}


def split_command(line: str) -> tuple[str, str]:
    """Return the command's name and the text of its options."""
    name, _, options = line.strip().removeprefix("/").partition(" ")
    return name, options


def parse_options(text: str, names: Sequence[str]) -> dict[str, str]:
    """Read bare values in the order of `names`, then `name:value` pairs in any order."""
    labels = "|".join(map(re.escape, names)) or "(?!)"
    bare, *pairs = re.split(rf"(?:^|\s)({labels}):", text.strip())
    options = dict(zip(pairs[::2], pairs[1::2], strict=True))
    for name in names:
        if name in options or not (bare := bare.strip()):
            continue
        options[name], _, bare = (bare, "", "") if name in FREE_TEXT else bare.partition(" ")
    if bare.strip():
        expected = f"The options are {listed(names)}." if names else "It takes no options."
        raise Refusal(f"“{bare.strip()}” is one value too many. {expected}")
    return {name: _unquoted(value.strip()) for name, value in options.items()}


def _unquoted(value: str) -> str:
    return value[1:-1] if re.fullmatch(r'"[^"]*"', value) else value


def write_command(command: str, options: Mapping[str, object]) -> str:
    """Write a command as Discord reads it when it is pasted: with every option named."""
    pairs = (
        f"{name}:{value:.12g}" if isinstance(value, float) else f"{name}:{value}"
        for name, value in options.items()
    )
    return " ".join([f"/{command}", *pairs])
