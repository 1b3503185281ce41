"""How a fit's estimates and statistics are written, in a message and in the full table."""

import math

from bot.wording import escape, exact, number, odds
from engine.dataset import Dataset
from engine.exact.inference import Estimate
from engine.exact.result import Fit
from engine.exact.summary import summarise
from engine.features import INTERCEPT


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def _ratios(estimate: Estimate) -> list[str]:
    """Write an odds ratio and any bounds alike, with enough digits to tell 1.002 from 1."""
    values = (estimate.coefficient, estimate.low, estimate.high)
    logs = [value * estimate.step for value in values if value is not None]
    near = [abs(log) for log in logs if 1e-6 < abs(log) < 0.01]
    near += [abs(logs[0]) / 10] * (1e-6 < abs(logs[0]) < 0.05)
    decimals = -math.floor(math.log10(min(near))) if near else 0
    return [f"{math.exp(log):.{decimals}f}" if near and abs(log) < 2 else odds(log) for log in logs]


def odds_ratio(estimate: Estimate) -> str:
    return _ratios(estimate)[0]


def interval(estimate: Estimate) -> str:
    """Write the odds ratio's 95% interval, or nothing if there is none."""
    return " to ".join(_ratios(estimate)[1:])


def step_size(step: float) -> str:
    return f"{step:,.0f}" if step % 1 == 0 and step < 1e12 else exact(step)


def comparison(data: Dataset, estimate: Estimate) -> str:
    """Say what an odds ratio compares: "per 100", or "against 1" for a level."""
    parts = data.features[data.names.index(estimate.name) - 1].parts
    if any(part.level is None for part in parts):
        return f"per {step_size(estimate.step)}"
    return f"against {next(iter(data.levels[parts[0].column]))}" if len(parts) == 1 else ""


def term_lines(data: Dataset, estimate: Estimate) -> str:
    """Write one term in Markdown, in lines that are short enough for a phone."""
    name, weight = escape(estimate.name), number(estimate.coefficient)
    if estimate.standard_error is not None and estimate.p_value is not None:
        weight += f", SE {number(estimate.standard_error)}, {p_value(estimate.p_value)}"
    if estimate.name == INTERCEPT:
        return f"**{name}** {weight}"
    lines = [
        f"**{name}** {weight}",
        f"↳ odds ratio **{odds_ratio(estimate)}** {escape(comparison(data, estimate))}".strip(),
    ]
    return "\n".join(lines) + (f" (95% CI {interval(estimate)})" if interval(estimate) else "")


def table(data: Dataset, terms: list[Estimate]) -> list[str]:
    """Lay out every term in columns of plain text."""
    rows = [["term", "estimate", "SE", "p", "odds ratio", "95% CI", "compares"]]
    for term in terms:
        error, p = term.standard_error, term.p_value
        row = [" ".join(term.name.split()), number(term.coefficient, 4)]
        row += ["", ""] if error is None or p is None else [number(error, 4), _small(p)]
        slope = term.name != INTERCEPT
        row += [odds_ratio(term), interval(term), comparison(data, term)] if slope else [""] * 3
        rows.append(row)
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]


def _small(p: float) -> str:
    return number(p) if p > 1e-300 else "< 1e-300"


def statistics(data: Dataset, fit: Fit) -> list[str]:
    summary = summarise(data, fit)
    aic = "" if summary.aic is None else f" · AIC {number(summary.aic, 4)}"
    lines = [
        f"Deviance {number(summary.deviance, 4)} (null {number(summary.null_deviance, 4)}){aic}"
        f" · McFadden’s R² {max(summary.mcfadden_r2, 0):.3f}"
    ]
    if summary.likelihood_ratio is not None and summary.p_value is not None:
        test = "Penalised likelihood-ratio" if fit.method == "firth" else "Likelihood-ratio"
        statistic = f"χ²({summary.slopes}) = {number(round(summary.likelihood_ratio, 6))}"
        lines.append(f"{test} test: {statistic}, {p_value(summary.p_value)}")
    return lines
