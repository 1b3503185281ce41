"""The report's methods: which rows were used, how they were coded, and how they were fitted."""

from dataclasses import replace

import numpy as np

from bot.exports.phrases import column_name, name_of, outcome_of, share, term_in_words
from bot.tables.answers import slips
from bot.wording import count, exact, percent, term_label
from engine.conditions import write_conditions
from engine.dataset import Dataset
from engine.errors import all_of, listed
from engine.exact.contrast import Results
from engine.exact.result import Fit
from engine.exact.steps import two_values
from engine.recipe import Span
from engine.rows import chosen_rows

MOST_LISTED, MOST_NAMED_PRODUCTS = 12, 6


def methods(results: Results) -> list[str]:
    """Return the paragraphs."""
    data, fit = results.session.data, results.fit
    paragraphs = [
        [_source(data), *_corrections(data), _left_out(data), _split(data), _outcome(data)],
        [*_coding(data), *_dropped(data, fit), *_method(data, fit)],
    ]
    return [" ".join(filter(None, sentences)) for sentences in paragraphs]


def _source(data: Dataset) -> str:
    recipe, rows = data.recipe, count(data.table.rows, "row")
    if data.is_cloud:
        settings = f"noise {exact(recipe.noise)}, seed {recipe.seed}"
        return f"The data were {rows} simulated by logitbot (“{recipe.source}”, {settings})."
    if recipe.upload is None:
        return f"The data were the {rows} of logitbot’s built-in “{recipe.source}” dataset."
    if data.table.is_counted:
        return f"The counts in {name_of(recipe.source)} were expanded to {rows}, one for each case."
    return f"The data were the {rows} of {name_of(recipe.source)}."


def _corrections(data: Dataset) -> list[str]:
    return [
        f"In {name_of(column)}, “{name_of(typed)}” was taken to be a slip for “{name_of(meant)}”."
        for column in data.read_columns
        for typed, meant in slips(data.table[column].answers)
    ]


def _left_out(data: Dataset) -> str:
    """Count each row under the first reason that keeps it out."""
    recipe, table = data.recipe, data.table
    steps = [
        (replace(recipe, where=(), exclude=()), "outside the random sample that was dealt"),
        (replace(recipe, exclude=()), f"that did not meet {write_conditions(recipe.where)}"),
        (recipe, f"excluded by row number ({_spans(recipe.exclude)})"),
    ]
    reasons, left = [], table.rows
    for step, why in steps:
        chosen = chosen_rows(table, step)
        if lost := left - int(chosen.sum()):
            reasons.append(f"{count(lost, 'row')} {why}")
        left -= lost
    if left > data.rows:
        gaps = [name_of(c) for c in data.read_columns if np.isnan(table[c].values[chosen]).any()]
        reasons.append(f"{count(left - data.rows, 'row')} with no value for {_some(gaps, 'or')}")
    if not reasons:
        return "No row was left out."
    return f"The analysis left out {all_of(reasons)}, and used the other {data.rows:,}."


def _spans(spans: tuple[Span, ...]) -> str:
    return _some([f"{first}–{last}" if first < last else str(first) for first, last in spans])


def _some(names: list[str], last: str = "and") -> str:
    return listed(names, MOST_LISTED, last)


def _split(data: Dataset) -> str:
    if data.test is None:
        return ""
    recipe, rows = data.recipe, count(len(data.test.rows), "row")
    which = f"a random {percent(recipe.holdout)} ({rows}, seed {recipe.seed})"
    if recipe.test:
        which = f"the {rows} with {write_conditions(recipe.test)}"
    return f"The model was fitted to {len(data.train.rows):,} of these, and tested on {which}."


def _outcome(data: Dataset) -> str:
    sizes, rows = np.bincount(data.train.labels).tolist(), len(data.train.rows)
    if data.is_softmax:
        return (
            f"The outcome, {name_of(data.recipe.target)}, had {len(sizes)} classes, and "
            f"{name_of(data.classes[0])} was the reference."
        )
    return (
        f"The event was {outcome_of(data, data.classes[1])}, which occurred in {sizes[1]:,} of the "
        f"{rows:,} {'training ' if data.test else ''}rows ({share(sizes[1] / rows)})."
    )


def _coding(data: Dataset) -> list[str]:
    """Say how each column entered, with the columns that entered alike named together."""
    alike: dict[str, list[str]] = {}
    for column in data.columns:
        alike.setdefault(_entered(data, column), []).append(column_name(data, column))
    entries = [
        f"{_some(names)} ({'each ' if names[1:] else ''}{how})" for how, names in alike.items()
    ]
    said = [
        f"The predictors were {'; '.join(entries)}."
        if data.columns[1:]
        else f"The predictor was {entries[0]}."
    ]
    if products := [term_in_words(data, term) for term in data.recipe.terms if len(term) > 1]:
        noun = "interactions" if products[1:] else "interaction"
        which = f"the {noun} {all_of(products)}"
        if len(products) > MOST_NAMED_PRODUCTS:
            which = f"{len(products)} products of these as interactions"
        said.append(f"The model included {which}.")
    return said


def _entered(data: Dataset, column: str) -> str:
    factors = dict.fromkeys(f for term in data.recipe.terms for f in term if f.column == column)
    forms = []
    degrees: dict[bool, int] = {}  # by whether the column is logged
    for factor in factors:
        if factor.condition:
            forms.append(f"an indicator of {name_of(str(factor))}")
        elif factor.categorical or data.table[column].is_text:
            reference = name_of(next(iter(data.levels[column])))
            forms.append(f"categories with “{reference}” as the reference")
        elif two_values(data, column) == (0, 1):
            forms.append("1 against 0")
        else:
            degrees[factor.log] = max(factor.power, degrees.get(factor.log, 1))
    for is_log, degree in degrees.items():
        if degree > 1:
            forms.append(f"a polynomial of degree {degree}{' in the log' if is_log else ''}")
        else:
            forms.append("a natural logarithm" if is_log else "a number")
    return f"as {all_of(dict.fromkeys(forms))}"


def _dropped(data: Dataset, fit: Fit) -> list[str]:
    names = [name_of(term_label(data, name)) for name, _ in fit.dropped]
    why = "constant or determined by other terms"
    return [f"The fit dropped {_some(names)}, as {why}."] if names else []


def _method(data: Dataset, fit: Fit) -> list[str]:
    model = "multinomial logistic regression" if data.is_softmax else "logistic regression"
    kind = "completely" if fit.separation == "complete" else "quasi-completely"
    said = (
        []
        if fit.separation == "none"
        else [f"The data were {kind} separated, so no maximum-likelihood estimate exists."]
    )
    wald = (
        "Intervals (95%) and p-values of odds ratios are Wald’s, and each term was tested by the "
        "likelihood ratio of the model with and without it."
    )
    if fit.method == "maximum-likelihood":
        said += [f"A {model} was fitted by maximum likelihood.", wald]
    elif fit.method == "firth":
        said.append(
            f"A {model} was fitted by Firth’s penalised likelihood, with 95% profile-likelihood "
            "intervals and penalised likelihood-ratio tests."
        )
    elif fit.standard_errors:
        said.append(
            f"A {model} was fitted with a faint L2 penalty on the separating terms alone, which "
            "have no odds ratios. The other intervals (95%) and p-values are Wald’s."
        )
    else:
        said.append(
            f"A {model} was fitted with an L2 (ridge) penalty of {exact(fit.l2)} on the "
            "coefficients of the z-scored terms, apart from the intercept. Shrunken estimates have "
            "no valid intervals or p-values, so none is given."
        )
    if not fit.converged:
        said.append("The fit did not converge, so its estimates are not reported.")
    return [*said, "The analysis was done in logitbot."]
