"""Reads lists such as "hours=3, program=B"."""

import re
from collections.abc import Sequence

from engine.errors import Refusal, fold, pick
from engine.long_names import named_by, spelled_out


def parse_assignments(text: str, columns: Sequence[str]) -> dict[str, str]:
    """Return each named column's value. Names and values may hold commas and "=" themselves.

    A product x:y may also be written as replies print it, x·y.
    """
    text = _with_whole_names(text, columns)
    longest_first = sorted(columns, key=len, reverse=True)
    names = "|".join(re.escape(name).replace(":", "[:·×]") for name in longest_first)
    before, *pieces = re.split(rf"(?:^|,)\s*({names})\s*=", text, flags=re.IGNORECASE)
    if before.strip():
        if "=" in before:
            pick("column", before.split("=")[0], columns)
        raise Refusal(f"Write each value as column=value, such as {columns[0]}=1.")
    values: dict[str, str] = {}
    for typed, value in zip(pieces[::2], pieces[1::2], strict=True):
        is_product = fold(typed) not in map(fold, columns)
        name = pick("column", re.sub("[·×]", ":", typed) if is_product else typed, columns)
        if name in values:
            raise Refusal(f"{name} is given twice. Give each column one value.")
        if unknown := re.search(r",([^,=]*[^,=<> ]\s*)=", value):
            pick("column", unknown[1], columns)
        values[name] = value.strip().removesuffix(",")
    return values


def _with_whole_names(text: str, columns: Sequence[str]) -> str:
    """A long name may be typed as its short form, or as any phrase that only it holds."""
    text = spelled_out(text, columns)

    def whole(match: re.Match[str]) -> str:
        name = named_by(match[0], columns)
        return name if name and fold(name) not in fold(text) else match[0]

    return re.sub(r"(?:^|(?<=,))[^,=]+(?==)", whole, text)
