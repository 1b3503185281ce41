"""A survey names a column by its whole question. These are the short ways to show and type one."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

LONGEST_NAME = 40
SHORTEST_PHRASE = 4
_SHORTEST_STEM = 15  # questions that share fewer letters differ soon enough


@lru_cache(maxsize=16)
def short_names(names: tuple[str, ...]) -> dict[str, str]:
    """Return a short form for each long name, which starts where it differs from the others."""
    long = sorted(name for name in names if len(name) > LONGEST_NAME)
    forms = {}
    for place, name in enumerate(long):
        neighbours = long[max(0, place - 1) : place] + long[place + 1 : place + 2]
        shared = max((_shared_start(name, other) for other in neighbours), default=0)
        start = name.rfind(" ", 0, shared) + 1 if shared >= _SHORTEST_STEM else 0
        form = f"…{name[start:]}" if start else name
        if len(form) > LONGEST_NAME:
            form = re.sub(r"(?<=.{20})\W+\w*$", "", form[:LONGEST_NAME])[: LONGEST_NAME - 1] + "…"
        forms[name] = form
    repeats = Counter(forms.values())
    return {
        name: form if repeats[form] == 1 else f"#{names.index(name) + 1} {form}"
        for name, form in forms.items()
    }


def _shared_start(name: str, other: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(name, other, strict=False)) if a != b)
    return next(differences, min(len(name), len(other)))


def spelled_out(text: str, names: Sequence[str]) -> str:
    """Put the whole name back wherever the text has a short form."""
    whole = {form: name for name, form in short_names(tuple(names)).items()}
    if "…" not in text or not whole:
        return text
    # A whole name matches too, so that no part of it is taken for a short form.
    known = sorted([*whole, *whole.values()], key=len, reverse=True)
    return re.sub("|".join(map(re.escape, known)), lambda m: whole.get(m[0], m[0]), text)


def named_by(phrase: str, names: Sequence[str]) -> str | None:
    """Return the long name that holds this phrase, if no other name does."""
    phrase = phrase.strip("… ").casefold()
    if len(phrase) < SHORTEST_PHRASE:
        return None
    holds = re.compile(rf"(?<!\w){re.escape(phrase)}").search
    found = [name for name in names if holds(name.casefold())]
    return found[0] if len(found) == 1 and len(found[0]) > LONGEST_NAME else None


def shortened(text: str, names: Sequence[str]) -> str:
    """Write every long name in a text in its short form."""
    forms = short_names(tuple(names))
    for name in sorted(forms, key=len, reverse=True) if len(text) > LONGEST_NAME else ():
        text = text.replace(name, forms[name])
    return text
