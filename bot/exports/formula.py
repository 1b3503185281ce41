"""The scripts of an ordinary fit: a formula, as a tutor would write it.

A column is given a plain name by its position, and a level is a quoted string.
"""

import keyword
import re
import unicodedata
from string import Template

from bot.exports.languages import PYTHON, Language, template
from bot.exports.sheets import data_columns, event_value
from engine.dataset import Dataset
from engine.exact.likelihood import Likelihood
from engine.exact.result import Fit
from engine.exact.shortcut import shortcut
from engine.session import Session
from engine.table import Column
from engine.terms import Factor

LONGEST_NAME = 32
LINE = 96  # characters
MOST_INFLATION = 1e10  # in the data's own units; past it, glm and statsmodels lose digits
SPREADS = 1e-3, 1e12  # statsmodels' tolerances are absolute
RESERVED = {
    *keyword.kwlist,
    *("function", "repeat", "next", "TRUE", "FALSE", "NULL", "Inf", "NaN", "NA", "recursive"),
    *("I", "C", "np", "Intercept", "probability", "split"),
}


def suits_formula(session: Session, fit: Fit) -> bool:
    """Whether glm and statsmodels, with no precautions, would find these very weights."""
    data = session.data
    if fit.method != "maximum-likelihood" or data.is_softmax or fit.dropped or not fit.converged:
        return False
    z_scores, rows = data.z_scores, len(data.train.rows)
    squares = z_scores.centre**2 + z_scores.spread**2
    pairs = zip(fit.standard_errors, squares, strict=True)
    return (
        _is_coded_alike(data)
        and all(SPREADS[0] < spread < SPREADS[1] for spread in z_scores.spread)
        and all(error and error**2 * square * rows < MOST_INFLATION for error, square in pairs)
        and shortcut(data, Likelihood.of(data)) is not None
    )


def _is_coded_alike(data: Dataset) -> bool:
    """R, patsy and the engine choose different dummies for some products without main effects."""

    def is_category(factor: Factor) -> bool:
        return not factor.condition and (factor.categorical or data.table[factor.column].is_text)

    def suits_categories(factor: Factor) -> bool:
        return is_category(factor) or bool(
            factor.condition and factor.condition.operator in ("=", "!=")
        )

    terms = [{*term} for term in data.recipe.terms]
    if not all(suits_categories(f) for term in terms for f in term if f.column in data.levels):
        return False  # one column would have to be both ordered and categorical
    products = [term for term in terms if len(term) > 1]
    if [len(term) for term in products] == [2] and not data.recipe.omit_every_reference:
        return True
    return all(term - {f} in terms for term in products for f in term if is_category(f))


def formula_script(language: Language, session: Session, data_files: list[str]) -> str:
    data = session.data
    columns = data_columns(data)
    names, target = _plain_names(data, columns), columns[-1]

    def factor(part: Factor) -> str:
        name = names[part.column]
        if part.condition:
            test = language.test(name, data.table[part.column], part.condition)
            return language.indicator.format(test)
        values = language.log.format(name) if part.log else name
        return values if part.power == 1 else f"I({language.power.format(values, part.power)})"

    kinds = [
        (language.text_column if c.is_text else language.number_column).format(names[c.name])
        for c in columns
    ]
    kinds += [language.number_column.format("probability"), language.text_column.format("split")]
    categories = [
        language.category.format(
            names[name],
            _wrapped([language.literal(data.table[name], v) for v in levels.values()], ","),
        )
        for name, levels in data.levels.items()
        if name not in data.groups
    ]
    terms = [":".join(map(factor, term)) for term in data.recipe.terms]
    pieces = ["read-file" if data_files == ["data.csv"] else "read-parts", "formula"]
    pieces += ["held-out"] if data.test else []
    source = "".join(template(piece, language) for piece in ["columns", *pieces])
    return Template(source).substitute(
        columns=_wrapped(kinds, ","),
        files=", ".join(map(language.quote, data_files)),
        categories="".join(f"{line}\n" for line in categories),
        target=names[target.name],
        event=language.literal(target, event_value(data, 1)),
        formula=_formula(language, names[target.name], terms),
        threshold=repr(session.threshold),
    )


def _formula(language: Language, target: str, terms: list[str]) -> str:
    if language is PYTHON:
        return language.quote(f"{target} ~ {' + '.join(terms)}")
    return f"{target} ~ {_wrapped(terms, ' +')}"


def _plain_names(data: Dataset, columns: list[Column]) -> dict[str, str]:
    """Keep a name's letters and digits, so that it is a variable in both languages."""
    names: dict[str, str] = {}
    for place, column in enumerate(columns, start=1):
        letters = unicodedata.normalize("NFKD", data.table.short_name(column.name))
        words = re.findall(
            r"[A-Za-z0-9]+", "".join(c for c in letters if not unicodedata.combining(c))
        )
        name = "_".join(words)[:LONGEST_NAME].rstrip("_") or f"column_{place}"
        if name[0].isdigit():
            name = f"x{name}"
        if name in RESERVED:
            name += "_"
        while name in names.values():
            name += f"_{place}"
        names[column.name] = name
    return names


def _wrapped(items: list[str], sign: str) -> str:
    """Join items that stand inside brackets, on as many lines as they need."""
    text, room = items[0], LINE - 20 - len(items[0])
    for item in items[1:]:
        room -= len(sign) + 1 + len(item)
        if room < 0:
            text, room = f"{text}{sign}\n    {item}", LINE - 4 - len(item)
        else:
            text += f"{sign} {item}"
    return text
