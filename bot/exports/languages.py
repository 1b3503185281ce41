"""How R and Python spell what the templates of the scripts leave open."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Language:
    suffix: str
    first_index: int
    quote: Callable[[str], str]
    power: str
    log: str
    entry: str  # one named column of the design
    # The rest is for a script with a formula.
    number_column: str
    text_column: str
    category: str  # makes a column categorical, given its levels
    indicator: str  # a condition as 1 or 0


def _r_string(text: str) -> str:
    plain = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c) or 32:x}}}" for c in text)
    return f'"{"".join(plain)}"'


def _python_string(text: str) -> str:
    written = repr(text)
    return written if '"' in written else f'"{written[1:-1]}"'


PYTHON = Language(
    suffix="py",
    first_index=0,
    quote=_python_string,
    power="{} ** {}",
    log="np.log({})",
    entry="    ({}, {}),",
    number_column='"{}": float',
    text_column='"{}": str',
    category='data["{0}"] = pd.Categorical(data["{0}"], [{1}])',
    indicator="I(1 * ({}))",
)
R = Language(
    suffix="R",
    first_index=1,
    quote=_r_string,
    power="{}^{}",
    log="log({})",
    entry="terms[[length(terms) + 1]] <- list({}, {})",
    number_column='{} = "numeric"',
    text_column='{} = "character"',
    category="data${0} <- factor(data${0}, levels = c({1}))",
    indicator="as.numeric({})",
)


@cache
def template(piece: str, language: Language) -> str:
    return (files("bot.exports") / "templates" / f"{piece}.{language.suffix}.txt").read_text(
        "utf-8"
    )
