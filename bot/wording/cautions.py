"""Each caution that has tripped, in one plain line with its cure."""

import numpy as np

from bot.wording import brief, count, number
from engine.dataset import Dataset
from engine.errors import all_of, listed
from engine.exact.cautions import FEWEST_ROWS_PER_SLOPE
from engine.exact.diagnosis import far_outliers
from engine.exact.penalties import asked_l2
from engine.exact.result import Caution, Fit
from engine.recipe import exclusion_command
from engine.terms import term_name

MOST_CODES = 5  # so few whole numbers are better taken as categories than bent
LONGEST_RETYPED = 80  # characters of terms


def caution_lines(data: Dataset, fit: Fit) -> list[str]:
    if fit.cautions is None:
        return ["There was no time to check this fit. /export does, and lists any cautions."]
    return [caution_line(data, fit, caution) for caution in fit.cautions]


def caution_line(data: Dataset, fit: Fit, caution: Caution) -> str:
    match caution.code:
        case "influence":
            return _influence(data, caution)
        case "collinearity":
            return _collinearity(data, caution)
        case "few-events":
            return _few_events(data, fit)
        case "repeated-ids":
            return (
                f"{data.table.short_name(caution.columns[0])} repeats: "
                f"{len(data.train.rows):,} rows share "
                f"{count(int(caution.figure), 'ID')}. They are not independent, so intervals and "
                "p-values mislead. Upload one row per ID, or use a mixed model elsewhere."
            )
        case "curvature":
            return _curvature(data, caution)


def _influence(data: Dataset, caution: Caution) -> str:
    rows, distance = caution.rows, number(caution.figure, 2)
    command = exclusion_command(data.recipe, rows)
    if len(rows) == 1:
        return (
            f"Row {rows[0]} alone sways this fit (Cook’s distance {distance}). "
            f"Check it for a typo, and compare with {command}"
        )
    return (
        f"Rows {all_of(map(str, sorted(rows)))} each sway this fit (Cook’s "
        f"distance up to {distance}). Check them for typos, and compare with {command}"
    )


def _collinearity(data: Dataset, caution: Caution) -> str:
    names, size = [data.table.short_name(name) for name in caution.columns], number(caution.figure)
    if len(names) == 1:
        return (
            f"{names[0]} can be nearly worked out from other columns (VIF {size}), so its odds "
            "ratio is unstable. Leave it or one of them out with /features."
        )
    return (
        f"{listed(names, 4)} can each be nearly worked out from other columns (VIF up to "
        f"{size}), so their odds ratios are unstable. Leave one out with /features."
    )


def _few_events(data: Dataset, fit: Fit) -> str:
    counts, slopes = np.bincount(data.train.labels), len(data.features) - len(fit.dropped)
    rows, rarest = int(counts.min()), brief(data.classes[int(counts.argmin())])
    room = int(rows // FEWEST_ROWS_PER_SLOPE)
    lead = f"Only {count(rows, 'row is', 'rows are')} “{rarest}”, for {count(slopes, 'weight')}"
    if asked_l2(fit, len(data.classes)):
        return f"{lead}. The penalty helps, and /show view:compare tests how much."
    cure = "Collect more rows"
    if len(data.recipe.terms) == 1 and slopes > 1:
        cure = "Merge its rarer levels in the file, or collect more rows"
    elif room:
        cure = f"Cut down to {count(room, 'weight')} with /features, or collect more rows"
    elif slopes > 1:
        cure = "Use fewer terms with /features, and collect more rows"
    return (
        f"{lead}: each needs about {FEWEST_ROWS_PER_SLOPE:g}, so the estimates are shaky. {cure}."
    )


def _curvature(data: Dataset, caution: Caution) -> str:
    (column,) = caution.columns
    name, values = data.table.short_name(column), data.table[column].distinct
    lead = f"The link with {name} is curved, so one odds ratio misdescribes it."
    if any(far.column == column for far in far_outliers(data)):
        return f"{lead} Far outliers can fake a curve, so check them first."
    others = [term_name(term) for term in data.recipe.terms]
    if len(values) <= MOST_CODES and not (values % 1).any():
        others = [term for term in others if term != column]
        new, form = f"C({column})", f"C({name})"
    else:
        new, form = f"{column}^2", f"{name}^2"
    if len(terms := ", ".join([*others, new])) > LONGEST_RETYPED:
        return f"{lead} Try {form} among the terms of /features."
    return f"{lead} Try /features terms:{terms}"
