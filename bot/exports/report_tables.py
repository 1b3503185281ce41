"""The report's tables, apart from that of the odds ratios."""

import numpy as np

from bot.exports.blocks import Block, NumberedTable, Prose, TableLine
from bot.exports.phrases import NONE, column_name, name_of, outcome_of, p_cell, share, term_in_words
from bot.wording import exact, loss, number, term_label
from bot.wording.checks import FINE, TRIPPED, UNCHECKED, sections
from bot.wording.description import mean_and_deviation
from bot.wording.fit_numbers import name_of_test
from engine.dataset import Dataset
from engine.description import describe
from engine.exact.checks import Checks
from engine.exact.conclusions import terms_about
from engine.exact.contrast import Results
from engine.exact.inference import Estimate
from engine.metrics import Metrics
from engine.rows import chosen_rows
from engine.session import Session
from engine.terms import term_name

MOST_CLASSES_ACROSS = 5
MOST_COEFFICIENTS = 120
VERDICTS = {FINE: "Within limit", TRIPPED: "Outside limit"}


def descriptive(data: Dataset) -> list[NumberedTable]:
    """Describe each column by outcome, in as many tables as the classes need."""
    description = describe(data)
    sizes, has_gaps = description.sizes, any(c.missing for c in description.columns)
    rows: list[tuple[str, list[str], str, bool]] = []
    for column in description.columns:
        name, missing = column_name(data, column.column), f"{column.missing:,}"
        if column.levels:
            rows.append((f"{name}, n (%)", [""] * len(sizes), missing, False))
        else:
            cells = ["{} ({})".format(*mean_and_deviation(spread)) for spread in column.spreads]
            rows.append((f"{name}, mean (SD)", cells, missing, False))
        for level in column.levels:
            cells = [f"{n:,} ({share(n / of)})" for n, of in zip(level.counts, sizes, strict=True)]
            rows.append((name_of(level.label), cells, "", True))
    names = [outcome_of(data, c) if data.recipe.upload else name_of(c) for c in data.classes]
    titles = [f"{name} (n\xa0=\xa0{n:,})" for name, n in zip(names, sizes, strict=True)]
    caption = f"The {sum(sizes):,} {'training ' if data.test else ''}rows, by outcome"
    notes = ["SD, standard deviation."] if any(c.spreads for c in description.columns) else []
    if any(column.levels for column in description.columns):
        notes.append("Percentages are of the rows with that outcome.")
    if has_gaps:
        among = f"among the {int(chosen_rows(data.table, data.recipe).sum()):,} eligible rows"
        notes.append(f"Missing cells are counted {among}, and their rows were left out.")
    grids = []
    for start in range(0, len(sizes), MOST_CLASSES_ACROSS):
        some = slice(start, start + MOST_CLASSES_ACROSS)
        lines = [
            TableLine([name, *cells[some], gaps], is_level) for name, cells, gaps, is_level in rows
        ]
        grid = NumberedTable(
            caption, ["Variable", *titles[some], "Missing"], lines, " ".join(notes)
        )
        grids.append(grid if has_gaps else grid.without("Missing"))
    return grids


def term_tests(results: Results) -> list[Block]:
    data, fit = results.session.data, results.fit
    if fit.method == "l2":
        return [Prose("The terms were not tested, because the penalty makes such tests invalid.")]
    telling = {term for column in data.columns for term in terms_about(data, column)}
    known, lines = {test.term: test for test in fit.term_tests}, []
    for term in (term for term in data.recipe.terms if term in telling):
        cells = [NONE] * 3
        if test := known.get(term_name(term)):
            cells = [number(round(test.chi2, 6)), str(test.df), p_cell(test.p_value)]
        lines.append(TableLine([term_in_words(data, term), *cells]))
    notes = ["Each row compares the model with and without that term; df, degrees of freedom."]
    if len(lines) < len(data.recipe.terms):
        notes.append("A term that is part of an interaction or of a higher power is not tested.")
    if any(NONE in line.cells[1:] for line in lines):
        notes.append("A dash means that the term is redundant, or was not tested in time.")
    caption = f"{name_of_test(fit).capitalize()} of each term"
    return [NumberedTable(caption, ["Term", "χ²", "df", "p"], lines, " ".join(notes))]


def performance(session: Session) -> NumberedTable:
    data = session.data
    judged = {"Training": session.metrics, "Test": session.test_metrics}
    header = ["Rows", "n", "AUC (95% CI)", "Sensitivity", "Specificity", "Accuracy", "Log-loss"]
    lines = [
        TableLine([kind if data.test else "All", *_scores(metrics)])
        for kind, metrics in judged.items()
        if metrics
    ]
    note = (
        "AUC, area under the ROC curve, with DeLong’s interval where one exists. A row is "
        f"predicted to be an event if its probability is at least {exact(session.threshold)}."
    )
    if data.is_softmax:
        note = "A row is predicted to be its likeliest class. An AUC needs two classes."
    note += " Figures from the rows that a model was fitted to are optimistic."
    grid = NumberedTable("How well the model predicts", header, lines, note)
    return grid.without(*header[2:5]) if data.is_softmax else grid


def _scores(metrics: Metrics) -> list[str]:
    ranking = [""] * 3
    if metrics.scores.ndim == 1:
        auc, bounds = f"{metrics.auc:.3f}", metrics.auc_interval
        specificity, sensitivity = np.diag(metrics.matrix) / metrics.matrix.sum(axis=1)
        auc += f" ({bounds[0]:.3f} to {bounds[1]:.3f})" if bounds else ""
        ranking = [auc, share(sensitivity), share(specificity)]
    return [f"{metrics.rows:,}", *ranking, share(metrics.accuracy), loss(metrics.log_loss)]


def checks_made(session: Session, checks: Checks) -> NumberedTable:
    """Give each check's worst figure, and any other that is outside the limit."""
    lines = []
    unchecked: dict[str, list[str]] = {}
    for section in sections(session, checks):
        if section.verdict == UNCHECKED:
            unchecked.setdefault(section.why_not, []).append(section.method)
        for place, finding in enumerate(section.findings):
            if place == 0 or finding.strain > 1:
                figure = (finding.working or finding.figure).split(";")[0]
                verdict = VERDICTS[TRIPPED if finding.strain > 1 else FINE]
                cells = [name_of(finding.subject), figure, section.limit, verdict]
                lines.append(TableLine(["" if place else section.method, *cells]))
    notes = ["Each check gives its worst figure, and any other that is outside the limit."]
    notes += [f"Not made ({why}): {', '.join(names)}." for why, names in unchecked.items()]
    header = ["Check", "Of", "Figure", "Limit", "Result"]
    return NumberedTable("Checks of the model", header, lines, " ".join(notes), labels=len(header))


def coefficients(results: Results) -> list[Block]:
    data, fit = results.session.data, results.fit
    if len(results.weights) > MOST_COEFFICIENTS:
        return [Prose(f"The {len(results.weights):,} coefficients are in coefficients.csv.")]
    lines = []
    for outcome in data.classes[1:]:
        if data.is_softmax:
            title = f"{name_of(outcome)} against {name_of(data.classes[0])}"
            lines.append(TableLine([title, *[""] * 4]))
        lines += [
            TableLine([name_of(term_label(data, weight.name)), *_weight(weight)], data.is_softmax)
            for weight in results.weights
            if weight.outcome == outcome
        ]
    header = ["Term", "Estimate", "SE", "95% CI", "p"]
    note = "Each is per unit of its term, in the data’s own units."
    grid = NumberedTable("Coefficients, on the log-odds", header, lines, note)
    if not fit.standard_errors:
        return [grid.without(*header[2:])]
    # Beside Firth's p-value, a standard error would invite Wald's test, which contradicts it.
    return [grid.without("SE") if fit.method == "firth" else grid]


def _weight(weight: Estimate) -> list[str]:
    error = NONE if weight.standard_error is None else number(weight.standard_error)
    bounds = " to ".join(number(end) for end in (weight.low, weight.high) if end is not None)
    return [number(weight.coefficient, 4), error, bounds or NONE, p_cell(weight.p_value)]
