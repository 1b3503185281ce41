"""A first look at the data: each column by outcome, with its crude odds ratio."""

from bot.views.picture import Picture, sentences
from bot.views.summary_chart import Block, summary_chart
from bot.wording import brief, count, escape, lines, named, ratios
from bot.wording.description import count_and_share, mean_and_deviation, ratio_and_interval
from bot.wording.sentence import outcome_in_words
from bot.workers.timed_fit import time_left
from engine.dataset import Dataset
from engine.description import Description, describe
from engine.errors import listed
from engine.exact.contrast import Contrast
from engine.exact.crude import Crude, crude_fits
from engine.exact.inference import summarise
from engine.session import Session


def summary_picture(session: Session) -> Picture:
    data = session.data
    description = describe(data)
    blocks = list(map(Block, description.columns, crude_fits(session, time_left())))
    ranked = sorted(blocks, key=lambda block: -_strength(block.crude))
    chart, drawn = summary_chart(data, description.sizes, blocks, ranked)
    caption = sentences(
        _strongest(data, ranked[0].crude),
        _what_crude_means(session, ranked[0].crude),
        _separating(data, blocks),
        f"Drawn: the strongest {drawn} of {len(blocks)} columns." if drawn < len(blocks) else "",
        "Test rows are left out." if data.test else "",
    )
    sizes = [
        f"{brief(name)} {size:,}"
        for name, size in zip(data.classes, description.sizes, strict=True)
    ]
    alt_text = sentences(
        f"A table of each column by outcome, with small plots. Rows: {listed(sizes, 6)}.",
        *(_in_short(data, block.crude) for block in ranked[:8]),
    )
    return Picture(chart, alt_text, caption, _details(data, description, blocks))


def _strength(crude: Crude) -> float:
    """Rank as AIC does, so that a category does not win by having many levels."""
    return crude.fit.log_likelihood - len(crude.weights) if crude.fit else float("-inf")


def _clearest(crude: Crude) -> Contrast | None:
    """Return the odds ratio whose interval lies farthest from 1."""

    def clearance(contrast: Contrast) -> tuple[float, float]:
        low, high = contrast.change.log_interval or (0.0, 0.0)
        return max(low, -high), abs(contrast.change.log_ratio)

    return max(crude.effect.contrasts if crude.effect else (), key=clearance, default=None)


def _reading(data: Dataset, crude: Crude, contrast: Contrast) -> str:
    assert crude.effect
    compared = ratios.compared(data, crude.effect, contrast)
    whose = f", for {brief(contrast.change.outcome)}" if data.is_softmax else ""
    return f"{ratio_and_interval(contrast.change)}, {compared}{whose}"


def _in_short(data: Dataset, crude: Crude) -> str:
    name, contrast = brief(data.table.short_name(crude.column)), _clearest(crude)
    return f"{name}: crude odds ratio {_reading(data, crude, contrast) if contrast else 'unknown'}."


def _strongest(data: Dataset, crude: Crude) -> str:
    if crude.fit is None:
        return "No crude odds ratio can be worked out."
    name, contrast = f"**{named(data.table.short_name(crude.column))}**", _clearest(crude)
    if len(data.columns) > 1 and (data.is_softmax or not contrast):
        if _strength(crude) <= -summarise(data, crude.fit).null_deviance / 2:  # that of no terms
            return "Taken alone, no column tells the classes apart."
        return f"Taken alone, {name} tells the classes apart best."
    if not (crude.effect and contrast):
        return ""
    reading = escape(_reading(data, crude, contrast))
    if len(data.columns) == 1:
        which = "clearest odds ratio" if len(crude.effect.contrasts) > 1 else "odds ratio"
        return f"The {which} of {name} is {reading}."
    if contrast.change.includes_one:
        return f"Taken alone, even the clearest link is unsure: {name}, odds ratio {reading}."
    return f"Taken alone, {name} has the clearest link: odds ratio {reading}."


def _what_crude_means(session: Session, crude: Crude) -> str:
    if not _clearest(crude):
        return ""
    if len(session.data.columns) == 1:
        return "It is *crude*: adjusted for nothing."
    where = "`/show view:coefficients` has them adjusted" if session.fit else "`/fit` adjusts them"
    return f"*Crude* odds ratios ignore the other columns; {where}."


def _separating(data: Dataset, blocks: list[Block]) -> str:
    fits = [(block.crude.column, block.crude.fit) for block in blocks]
    names = [named(data.table.short_name(c)) for c, fit in fits if fit and fit.separation != "none"]
    if not names:
        return ""
    cure = "some odds ratios are infinite" if data.is_softmax else "Firth's method is used there"
    return f"Some values of {listed(names, 2)} rule an outcome out, so {cure}."


def _details(data: Dataset, description: Description, blocks: list[Block]) -> str:
    rows = count(sum(description.sizes), "training row" if data.test else "row")
    classes = " | ".join(
        f"{named(name)} ({size:,})"
        for name, size in zip(data.classes, description.sizes, strict=True)
    )
    whose = f"of {escape(outcome_in_words(data, data.classes[1]))}"
    if data.is_softmax:
        whose = f"of each class against {named(data.classes[0])}"
    return lines(
        f"{rows}, by outcome: {classes}. Shares are of an outcome's rows. "
        f"Crude odds ratios (OR) are {whose}, with 95% intervals and no L2 penalty.",
        *(_column_details(data, description.sizes, block) for block in blocks),
    )


def _column_details(data: Dataset, sizes: tuple[int, ...], block: Block) -> str:
    summary, crude = block
    rows = [
        f"{named(level.label)}: {' | '.join(map(count_and_share, level.counts, sizes))}"
        for level in summary.levels
    ]
    if summary.spreads:
        cells = (f"{mean} ({sd})" for mean, sd in map(mean_and_deviation, summary.spreads))
        rows.append(f"mean (SD): {' | '.join(cells)}")
    contrasts = crude.effect.contrasts if crude.effect else ()
    method = "Firth's OR" if crude.fit and crude.fit.method == "firth" else "OR"
    rows += [f"{method} {escape(_reading(data, crude, contrast))}" for contrast in contrasts]
    if not contrasts or (crude.effect and crude.effect.unknown):
        rows.append(block.why_unknown)
    missing = f" · {summary.missing:,} missing" if summary.missing else ""
    return lines(f"**{escape(summary.column)}**{missing}", *(f"- {row}" for row in rows))
