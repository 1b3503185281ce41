"""A slash command as one line of text: `/weights 2 -1` or `/dataset name:xor holdout:0.2`."""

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


def write_command(command: str, options: Mapping[str, object], names: Sequence[str]) -> str:
    """Write a command briefly: an option is named only where its place would not be clear."""
    words = [f"/{command}"]
    for place, (name, value) in enumerate(options.items()):
        text = f"{value:.12g}" if isinstance(value, float) else str(value)
        obvious = names[place] == name and name in {*FREE_TEXT, "w1", "w2", "x", "y"}
        obvious |= place == 0 and name in {"value", "epochs", "name", "view"}
        words.append(text if obvious else f"{name}:{text}")
    return " ".join(words)
