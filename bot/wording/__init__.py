"""How numbers and users' own words are written. The modules beside this put a model in words."""

import math
import re
from collections.abc import Sequence

from engine.conditions import SIGN
from engine.dataset import Dataset
from engine.long_names import LONGEST_NAME as LONGEST_NAME
from engine.long_names import shortened

MINUS = "−"
# Whatever could start formatting, a mention, a link, an emoji, or a list at the start of a line.
_MARKDOWN = re.compile(r"[\\*_~|`<\[]|(?<=:)/(?=/)|^[->#]|:(?=\w+:)")


def escape(text: str) -> str:
    """Make a name or a label from a user show as it is in a Discord message."""
    text = _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))
    return text.replace("@", "@\u200b")


def brief(text: str, most: int = LONGEST_NAME) -> str:
    """Fit a name from the data on one short line. Its end stays, since a term's level is there."""
    text = " ".join(text.split())
    if len(text) <= most:
        return text
    if text.endswith("…"):
        return shorten(text, most)
    level = re.search(r"\[[^\[]*\]$", text)
    ending = level[0] if level and len(level[0]) < most - 6 else text[-most // 3 :]
    return shorten(text, most - len(ending)) + ending


def named(text: str) -> str:
    """Write a name from the data in a message."""
    return escape(brief(text))


def term_label(data: Dataset, name: str) -> str:
    """Write a weight's name for reading: x:y as x·y. A colon in a column's own name stays."""
    parts = next((feature.parts for feature in data.features if feature.name == name), ())
    label = (
        "·".join(bracketed(part.name) if part.condition else part.name for part in parts)
        if len(parts) > 1
        else name
    )
    return shortened(label, data.table.names)


def bracketed(term: str) -> str:
    """Put brackets round a condition that is multiplied: 2·a>0 would read as (2·a)>0."""
    return f"({term})" if SIGN.search(term) and not re.search(r"[(\[]", term) else term


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def first_words(text: str, most: int) -> str:
    words = text.split()
    return " ".join(words[:most]) + ("…" if len(words) > most else "")


def number(value: float, digits: int = 3) -> str:
    """Write significant digits, keeping zeros that count: 4.50, 0.00226, 1,235, 1.2e+07."""
    if math.isinf(value):
        return "∞" if value > 0 else f"{MINUS}∞"
    rounded = float(f"{value:.{digits}g}")
    if rounded == 0:
        return "0"
    if not 1e-4 <= abs(rounded) < 1e7:
        text = f"{value:.{digits - 1}e}"
    else:
        text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(rounded))))}f}"
    return MINUS + text[1:] if value < 0 else text


def factor(value: float, digits: int = 3) -> str:
    """Write a number to follow "×", in brackets if it is negative."""
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def weighted_sum(weights: Sequence[float], values: Sequence[str], times: str = "·") -> str:
    """Write w1·a + w2·b + bias from (bias, w1, w2). Weights without a value are only counted."""
    bias, *slopes = weights
    parts = [
        f"{number(w)}{times}{bracketed(value)}" for w, value in zip(slopes, values, strict=False)
    ]
    if len(slopes) > len(values):
        parts.append(f"… ({len(slopes) - len(values)} more)")
    return " + ".join([*parts, number(bias)]).replace(f"+ {MINUS}", f"{MINUS} ")


def exact(value: float) -> str:
    """Write a number that somebody typed, with no zeros added: 2, −0.25."""
    return f"{value + 0.0:.12g}".replace("-", MINUS, int(value < 0))


def probability(value: float) -> str:
    """Write three decimals. The model is never certain, so the ends are not 0.000 and 1.000."""
    if value < 0.001:
        return "< 0.001"
    return "> 0.999" if value > 0.999 else f"{value:.3f}"


def equals(written: str) -> str:
    """Put "=" before a number, unless it is a bound such as "< 0.001"."""
    return written if written[0] in "<>" else f"= {written}"


def equals_probability(value: float) -> str:
    """Write what follows "p": "= 0.607" or "< 0.001"."""
    return equals(probability(value))


def two_places(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", MINUS)  # never −0.00


def three_places(value: float) -> str:
    return f"{value:.3f}"


def odds(log_odds: float) -> str:
    """Write e^z, also where it is too large or too small for a float."""
    if abs(log_odds) > 700:
        return "> 1e+300" if log_odds > 0 else "< 1e-300"
    return number(math.exp(log_odds))


def loss(value: float) -> str:
    """Write three decimals. A loss is never quite 0."""
    if value < 0.0005:
        return "< 0.001"
    return f"{value:,.3f}" if value < 1e6 else number(value)


def percent(share: float) -> str:
    """Write one decimal at most, and never round a miss up to 100%."""
    return f"{min(share, 0.999) if share < 1 else share:.1%}".replace(".0%", "%")


def whole(amount: int) -> str:
    return f"{amount:,}"


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def plain(markdown: str) -> str:
    """Remove the formatting, for a text file or a terminal."""
    return re.sub(r"(?m)\\(.)|\*\*|__|^-?#+ |^```\w*\n?|`|\u200b", lambda m: m[1] or "", markdown)


def lines(*parts: str | None) -> str:
    """Join the parts that have something to say."""
    return "\n".join(filter(None, parts))
