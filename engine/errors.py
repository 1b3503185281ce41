"""How the engine says no."""

import difflib
from collections.abc import Iterable, Sequence

from engine.long_names import named_by, short_names, spelled_out


class Refusal(Exception):
    """A request that cannot be met. Its plain-text message names the cause and the way out."""


def fold(name: str) -> str:
    """Return the form in which names match: case and outer spaces do not count."""
    return name.strip().casefold()


def listed(names: Sequence[str], most: int = 12, last: str = "and") -> str:
    """Join names as in a sentence: "a, b and c"."""
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def all_of(names: Iterable[str]) -> str:
    """Like `listed`, but never cut short."""
    every = list(names)
    return listed(every, most=len(every))


def pick(kind: str, typed: str, names: Iterable[str]) -> str:
    """Return the name that was typed, or refuse and point to the nearest one."""
    names = list(names)
    if typed.strip() in names:  # BB may stand beside Bb
        return typed.strip()
    known = {fold(name): name for name in names}
    if fold(typed) in known:
        return known[fold(typed)]
    if (whole := spelled_out(typed.strip(), names)) in names:
        return whole
    if long_name := named_by(typed, names):
        return long_name
    shown = typed.strip()[:100]
    nearest = difflib.get_close_matches(fold(shown), known, n=1, cutoff=0.3)
    short = short_names(tuple(names))
    shown_as = {key: short.get(name, name) for key, name in known.items()}
    guess = f" Did you mean “{shown_as[nearest[0]]}”?" if nearest else ""
    choices = listed(list(shown_as.values()), most=15, last="or")
    raise Refusal(f"There is no {kind} “{shown}”.{guess} Choose from {choices}.")
