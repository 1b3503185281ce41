"""reproduce.py and reproduce.R, put together from the pieces in templates/.

Whatever comes from the data goes in as a quoted string, never as a name or a comment.
"""

from string import Template

from bot.exports.formula import formula_script, suits_formula
from bot.exports.languages import PYTHON, Language, R, template
from bot.exports.model_json import kept_names
from bot.exports.sheets import data_columns, event_value
from engine.features import Part
from engine.session import Session
from engine.table import Column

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
    write = formula_script if suits_formula(session, session.fit) else _careful_script
    return [
        (f"reproduce.{language.suffix}", write(language, session, data_files).encode())
        for language in (PYTHON, R)
    ]


def _careful_script(language: Language, session: Session, data_files: list[str]) -> str:
    """Write the fit out on a design matrix, for a method or data that a formula cannot serve."""
    data, fit, quote, kept = session.data, session.fit, language.quote, kept_names(session)
    assert fit
    columns = data_columns(data)
    places = {column.name: place for place, column in enumerate(columns, language.first_index)}

    def cells(column: Column) -> str:
        return f"{'text' if column.is_text else 'number'}({places[column.name]})"

    def equals(column: Column, value: float) -> str:
        return f"({cells(column)} == {language.literal(column, value)})"

    def factor(part: Part) -> str:
        column = data.table[part.column]
        if part.condition:
            return f"({language.test(cells(column), column, part.condition)})"
        if part.level is not None:
            return equals(column, part.level)
        values = language.log.format(cells(column)) if part.log else cells(column)
        return values if part.power == 1 else language.power.format(values, part.power)

    terms = [
        language.entry.format(quote(feature.name), " * ".join(map(factor, feature.parts)))
        for feature in data.features
        if feature.name in kept
    ]
    outcomes = [equals(columns[-1], event_value(data, c)) for c in range(1, len(data.classes))]
    start = session.coefficients[[data.names.index(name) for name in kept]]
    # A fit with both a penalty and standard errors shrinks only the terms that separate.
    shrunken = fit.separating_terms if fit.standard_errors else kept[1:]
    model = ["softmax" if data.is_softmax else "logit"] if language is PYTHON else []
    before, after = AROUND[fit.method]
    pieces = ["start", *before, *model, "climb", fit.method, "table", *after, "end"]
    source = "\n".join(template(piece, language) for piece in pieces)
    return Template(source).substitute(
        files=", ".join(map(quote, data_files)),
        terms="\n".join(terms),
        outcomes=", ".join(outcomes),
        classes=", ".join(map(quote, data.classes[1:])),
        l2=repr(fit.l2),
        shrunken=", ".join("1" if name in shrunken else "0" for name in kept),
        start=", ".join(map(repr, start.ravel().tolist())),
    )
