"""The report's main table: each column's odds ratios alone, beside those in the whole model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.exports.blocks import NumberedTable, TableLine
from bot.exports.phrases import NONE, column_name, name_of, outcome_of, p_cell
from bot.wording.description import ratio_and_interval
from bot.wording.ratios import cell, compared, place
from engine.exact.comparisons import Pair
from engine.exact.contrast import Contrast, Effect, Results
from engine.exact.crude import Crude, crude_results
from engine.exact.likelihood import Patience

CRUDE, REFERENCE = "Crude OR (95% CI)", "1 (reference)"
MOST_LINES = 1000  # over all classes


def ratio_tables(
    results: Results, crude: Sequence[Crude], patience: Patience
) -> list[NumberedTable]:
    """Return a table for each class but the reference."""
    data, fit = results.session.data, results.fit
    has_crude = len(results.columns) > 1 or fit.method == "l2"
    kind = "Penalised" if fit.method == "l2" and not fit.standard_errors else "Adjusted"
    adjusted = "OR (95% CI)" if fit.standard_errors else "OR"
    header = ["Variable", CRUDE, f"{kind} {adjusted}" if has_crude else adjusted, "p"]
    unused = [*([] if has_crude else [CRUDE]), *([] if fit.standard_errors else ["p"])]
    title = f"Crude and {kind.lower()} odds ratios" if has_crude else "Odds ratios"
    fits = {each.column: each for each in crude}
    cells: dict[tuple[Pair, str], str] = {}
    for effect in results.effects:
        cells |= _crude_cells(results, effect, fits[effect.column], patience)
    grids, most = [], MOST_LINES // len(data.classes[1:])
    for outcome in data.classes[1:]:
        lines = [
            line for effect in results.effects for line in _lines(results, effect, cells, outcome)
        ]
        caption = f"{title} for {outcome_of(data, outcome)}"
        if data.is_softmax:
            caption += f" against {name_of(data.classes[0])}"
        grid = NumberedTable(caption, header, lines[:most]).without(*unused)
        note = _note(results, grid.lines, has_crude)
        if len(lines) > most:
            note += f" The last {len(lines) - most:,} rows are left out: see coefficients.csv."
        grids.append(replace(grid, note=note))
    return grids if results.effects else []


def _lines(
    results: Results, effect: Effect, crude: Mapping[tuple[Pair, str], str], outcome: str
) -> list[TableLine]:
    data = results.session.data
    name = column_name(data, effect.column)
    known = {c.pair: c for c in effect.contrasts if c.change.outcome == outcome}
    pairs = list(dict.fromkeys([*(c.pair for c in effect.contrasts), *effect.unknown]))
    has_levels = effect.form in ("category", "two-values", "condition")

    def label(pair: Pair) -> str:
        if has_levels:
            return cell(data, pair.column, pair.end, name_of)
        if effect.contrasts:
            text = compared(data, effect, replace(effect.contrasts[0], pair=pair), name_of)
            return "per unit" if text == "per 1" else text
        return " → ".join(cell(data, pair.column, end, name_of) for end in (pair.start, pair.end))

    lines = []
    for overall in dict.fromkeys(replace(pair, stratum=()) for pair in pairs):
        within = [pair for pair in pairs if pair.stratum and replace(pair, stratum=()) == overall]
        adjusted = ["", ""] if within else _figures(known.get(overall))
        lines.append(
            TableLine([label(overall), crude.get((overall, outcome), NONE), *adjusted], True)
        )
        for pair in within:
            where = f"\u2003at {place(data, pair.stratum, name_of)}"
            lines.append(TableLine([where, "", *_figures(known.get(pair))], True))
    if has_levels and pairs:
        reference = cell(data, effect.column, pairs[0].start, name_of)
        lines.insert(0, TableLine([reference, REFERENCE, REFERENCE, ""], True))
    elif lines and (effect.form != "power" or len(lines) == 1):
        first, *figures = lines[0].cells
        return [TableLine([f"{name}, {first}", *figures]), *lines[1:]]
    return [TableLine([name, "", "", ""]), *lines]


def _figures(contrast: Contrast | None) -> list[str]:
    if contrast is None:
        return [NONE, ""]
    return [ratio_and_interval(contrast.change), p_cell(contrast.change.p_value)]


def _crude_cells(
    results: Results, effect: Effect, crude: Crude, patience: Patience
) -> dict[tuple[Pair, str], str]:
    """Write the crude odds ratios, by pair and class."""
    if crude.effect is None or crude.fit is None:
        return {}
    contrasts: Iterable[Contrast | None] = crude.effect.contrasts
    # Alone, a curve turns at other values, so it has to be asked about these very pairs.
    if effect.form == "power" and (
        alone := crude_results(results.session, effect.column, patience)
    ):
        contrasts = [
            alone.contrast(replace(c.pair, stratum=()), c.change.outcome) for c in effect.contrasts
        ]
    mark = "†" if crude.fit.method == "firth" else ""
    return {(c.pair, c.change.outcome): ratio_and_interval(c.change) + mark for c in contrasts if c}


def _note(results: Results, lines: Sequence[TableLine], has_crude: bool) -> str:
    fit, figures = results.fit, [text for line in lines for text in line.cells[1:]]
    notes = ["OR, odds ratio; CI, confidence interval."]
    if has_crude:
        notes.append("A crude OR is from that variable alone, on the same rows.")
    if has_crude and fit.standard_errors:
        notes.append("The adjusted OR and its p-value are from the model with every term.")
    if any(effect.partners for effect in results.effects):
        notes.append("In an interaction, the OR is given at chosen values of the other variable.")
    if any(effect.form == "power" for effect in results.effects):
        notes.append("Along a curve, the OR is for the change between the two values shown.")
    if any(text.endswith("†") for text in figures):
        notes.append("† By Firth’s method, because this variable alone separates the outcome.")
    if NONE in figures:
        notes.append("A dash means that no finite estimate was found.")
    if fit.method == "firth" and len(fit.profiles) < len(results.weights):
        notes.append("Some intervals could not be found within the time limit.")
    return " ".join(notes)
