"""reproduce.py and reproduce.R, put together from the pieces in templates/.

Whatever comes from the data goes in as a quoted string, never as a name or a comment.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import Template

from bot.exports.model_json import kept_names
from bot.exports.sheets import as_text, data_columns
from engine.exact.result import Fit
from engine.features import Part
from engine.session import Session
from engine.table import Column


@dataclass(frozen=True)
class Language:
    """How one language spells what the templates leave open."""

    suffix: str
    first_index: int
    quote: Callable[[str], str]
    power: str
    entry: str  # one named column of the design


def _r_string(text: str) -> str:
    plain = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c) or 32:x}}}" for c in text)
    return f'"{"".join(plain)}"'


PYTHON = Language("py", 0, repr, "{} ** {}", "    ({}, {}),")
R = Language("R", 1, _r_string, "{}^{}", "terms[[length(terms) + 1]] <- list({}, {})")

# The pieces that each method needs before the model is made, and after the table is.
AROUND = {
    "maximum-likelihood": (["uncorrelate"], ["wald"]),
    "firth": (["uncorrelate"], ["profile"]),
    "l2": ([], ["shrunken", "wald"]),
}


def reproduce_scripts(session: Session, data_files: list[str]) -> list[tuple[str, bytes]]:
    """Return both scripts, or none if the weights are not a fit's."""
    if session.fit is None:
        return []
    return [
        (f"reproduce.{language.suffix}", _script(language, session, session.fit, data_files))
        for language in (PYTHON, R)
    ]


def _script(language: Language, session: Session, fit: Fit, data_files: list[str]) -> bytes:
    data, quote, kept = session.data, language.quote, kept_names(session)
    columns = data_columns(data)
    places = {column.name: place for place, column in enumerate(columns, language.first_index)}

    def equals(column: Column, value: float) -> str:
        if column.is_text:
            return f"(text({places[column.name]}) == {quote(as_text(column.label(value)))})"
        return f"(number({places[column.name]}) == {value!r})"

    def factor(part: Part) -> str:
        if part.level is not None:
            return equals(data.table[part.column], part.level)
        values = f"number({places[part.column]})"
        return values if part.power == 1 else language.power.format(values, part.power)

    terms = [
        language.entry.format(quote(feature.name), " * ".join(map(factor, feature.parts)))
        for feature in data.features
        if feature.name in kept
    ]
    target = columns[-1]
    examples = [
        data.train.rows[(data.train.labels == c).argmax()] for c in range(len(data.classes))
    ]
    outcomes = [equals(target, float(target.values[row])) for row in examples[1:]]
    start = session.coefficients[[data.names.index(name) for name in kept]]
    # A fit with both a penalty and standard errors shrinks only the terms that separate.
    shrunken = fit.separating_terms if fit.standard_errors else kept[1:]
    model = ["softmax" if data.is_softmax else "logit"] if language is PYTHON else []
    before, after = AROUND[fit.method]
    pieces = ["start", *before, *model, "climb", fit.method, "table", *after, "end"]
    source = "\n".join(_template(piece, language.suffix) for piece in pieces)
    script = Template(source).substitute(
        files=", ".join(map(quote, data_files)),
        terms="\n".join(terms),
        outcomes=", ".join(outcomes),
        classes=", ".join(map(quote, data.classes[1:])),
        l2=repr(fit.l2),
        shrunken=", ".join("1" if name in shrunken else "0" for name in kept),
        start=", ".join(map(repr, start.ravel().tolist())),
    )
    return script.encode()


@cache
def _template(piece: str, suffix: str) -> str:
    return (files("bot.exports") / "templates" / f"{piece}.{suffix}.txt").read_text("utf-8")
