"""The cells of the descriptive table and of the marginal effects, as plain text."""

import math

from bot.wording import MINUS, brief, number, percent, ratios
from engine.description import Spread
from engine.exact.inference import Estimate
from engine.exact.marginal import Marginal


def mean_and_deviation(spread: Spread) -> tuple[str, str]:
    """Write the mean with as many decimals as its SD needs, so that 2003.2 is not 2,000."""
    mean, deviation = spread
    if deviation is None:
        return number(mean, 4), "none"
    extra = math.floor(math.log10(abs(mean) / deviation)) if mean and deviation else 0
    return number(mean, 3 + min(max(extra - 1, 0), 6)), number(deviation)


def count_and_share(rows: int, total: int) -> str:
    return f"{rows:,} ({percent(rows / total)})" if total else "0"


def ratio_and_interval(change: Estimate) -> str:
    ratio = ratios.odds_ratio(change)
    return f"{ratio} ({ratios.interval(change)})" if change.log_interval else ratio


def points(change: float) -> str:
    """Write a change in a probability as percentage points, with its sign."""
    size = 100 * abs(change)
    text = f"{size:,.1f}" if 1 <= size < 1e5 else number(size, 2) if size > 1e-9 else "0"
    return text if text == "0" else (MINUS if change < 0 else "+") + text


def points_interval(marginal: Marginal) -> str:
    return " to ".join(map(points, marginal.interval or ()))


def moved_by(marginal: Marginal, cut: ratios.Shortener = brief) -> str:
    """Write "per 10" or "B vs A"."""
    if marginal.level is None or marginal.reference is None:
        return f"per {ratios.step_size(marginal.step)}"
    return f"{cut(marginal.level)} vs {cut(marginal.reference)}"
