"""How R and Python spell what the templates of the scripts leave open."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from bot.exports.sheets import as_text
from engine.column import Column
from engine.conditions import Condition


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

    def literal(self, column: Column, value: float) -> str:
        """Write a cell as the script will find it in data.csv."""
        if column.is_text:
            return self.quote(as_text(column.label(value)))
        return repr(value + 0.0).removesuffix(".0")

    def test(self, values: str, column: Column, condition: Condition) -> str:
        """Write a condition, given the code for its column's values."""
        sign, cut = "==" if condition.operator == "=" else condition.operator, condition.cut(column)
        if column.is_text and cut % 1:  # a date that no row has
            return f"{values} {sign} {self.quote(re.sub('[^0-9-]', '', condition.value))}"
        return f"{values} {sign} {self.literal(column, cut)}"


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
