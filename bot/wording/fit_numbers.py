"""How a fit's estimates and statistics are written, in a message and in the full table."""

from itertools import groupby

from bot.wording import brief, count, escape, number, term_label
from bot.wording.ratios import compared, interval, odds_ratio
from engine.dataset import Dataset
from engine.errors import listed
from engine.exact.contrast import Results
from engine.exact.diagnosis import rows_lost_to_gaps
from engine.exact.inference import Estimate, Summary, summarise
from engine.exact.result import Fit

SIGNIFICANT = 0.05


def p_value(value: float) -> str:
    """Write three decimals, or more if 0.050 would hide which side of 0.05 it is on."""
    if value < 0.001:
        return "p < 0.001"
    decimals = next((d for d in range(3, 8) if round(value, d) != SIGNIFICANT), 3)
    return f"p = {value:.{decimals}f}"


def chi_squared(value: float, freedom: int, p: float) -> str:
    return f"χ²({freedom}) = {number(round(value, 6))}, {p_value(p)}"


def whole_model_test(summary: Summary) -> str:
    """Write the test against a model with no slopes, or nothing if there is none."""
    if summary.likelihood_ratio is None or summary.p_value is None:
        return ""
    return chi_squared(summary.likelihood_ratio, summary.slopes, summary.p_value)


def name_of_test(fit: Fit) -> str:
    return "penalised likelihood-ratio test" if fit.method == "firth" else "likelihood-ratio test"


def term_lines(results: Results) -> list[str]:
    """Write each weight in Markdown, in lines that are short enough for a phone."""
    data, blocks = results.session.data, []
    # A column that stands alone has one contrast for each of its weights.
    comparisons = {
        contrast.change.name: compared(data, effect, contrast)
        for effect in results.effects
        for contrast in effect.contrasts
    }
    for outcome, weights in groupby(results.weights, lambda weight: weight.outcome):
        first, *rest = (_weight_lines(results, w, comparisons.get(w.name)) for w in weights)
        title = f"__{escape(f'{brief(outcome)} against {brief(data.classes[0])}')}__\n"
        blocks += [title + first if data.is_softmax else first, *rest]
    return blocks


def _weight_lines(results: Results, weight: Estimate, comparison: str | None) -> str:
    data = results.session.data
    text = f"**{escape(term_label(data, weight.name))}** {number(weight.coefficient)}"
    # Beside Firth's p-value, a standard error would invite Wald's test, which contradicts it.
    if weight.standard_error is not None and results.fit.method != "firth":
        text += f", SE {number(weight.standard_error)}"
    if weight.p_value is not None:
        text += f", {p_value(weight.p_value)}"
    if not (weight.is_odds_ratio and comparison):
        return text
    pause = "" if comparison.startswith("per ") else ","  # a level may be a number too
    text += f"\n↳ odds ratio **{odds_ratio(weight)}**{pause} {escape(comparison)}"
    return f"{text} (95% CI {interval(weight)})" if weight.log_interval else text


def tables(results: Results) -> list[str]:
    """Lay out every weight and every odds ratio in columns of plain text, class after class."""
    data, lines = results.session.data, []
    for outcome in data.classes[1:]:
        weights = [["term", "estimate", "SE", "p"]]
        for weight in results.weights:
            if weight.outcome == outcome:
                error = "" if weight.standard_error is None else number(weight.standard_error, 4)
                label = term_label(data, weight.name)
                weights.append(
                    [label, number(weight.coefficient, 4), error, _small(weight.p_value)]
                )
        ratios = [["column", "compares", "odds ratio", "95% CI", "p"]]
        for effect in results.effects:
            for contrast in effect.contrasts:
                if (change := contrast.change).outcome == outcome:
                    figures = [odds_ratio(change), interval(change), _small(change.p_value)]
                    ratios.append([effect.column, compared(data, effect, contrast, str), *figures])
        lines += ["", f"{outcome} against {data.classes[0]}", *_aligned(weights), ""]
        lines += _aligned(ratios)
    return lines


def _aligned(rows: list[list[str]]) -> list[str]:
    cells = [[" ".join(cell.split()) for cell in row] for row in rows]
    columns = [column for column in zip(*cells, strict=True) if any(column[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def _small(p: float | None) -> str:
    if p is None:
        return ""
    return number(p) if p > 1e-300 else "< 1e-300"


def statistics(data: Dataset, fit: Fit) -> list[str]:
    """Return the figures of the whole model, in plain text."""
    summary = summarise(data, fit)
    aic = "" if summary.aic is None else f" · AIC {number(summary.aic, 4)}"
    lines = [
        f"Deviance {number(summary.deviance, 4)} (null {number(summary.null_deviance, 4)}){aic}"
        f" · McFadden’s R² {max(summary.mcfadden_r2, 0):.3f}"
    ]
    rows, columns = rows_lost_to_gaps(data)
    if aic and rows:
        names = [data.table.short_name(name) for name in columns]
        lines.append(
            f"Gaps in {listed(names, 3)} cost {count(rows, 'row')}, "
            "so this AIC cannot be compared with that of a model which keeps them."
        )
    if figures := whole_model_test(summary):
        lines.append(f"{name_of_test(fit).capitalize()} of the whole model: {figures}")
    return lines
