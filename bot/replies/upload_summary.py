"""The reply to /upload: what was read, what is modelled, and what was left out."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bot.tables.choosing import Choice, describe
from bot.wording import count, escape, exact, shorten
from engine.dataset import Dataset
from engine.errors import fold, listed
from engine.table import Column

COUNT_NAMES = {"count", "counts", "freq", "frequency"}
MISSING_CODES = {-9999.0, -999.0, -99.0, 999.0, 9999.0}


def upload_summary(choice: Choice) -> str:
    """Return Discord Markdown, the most important part first. It may pass one message's length."""
    data = choice.data
    in_use = [data.table[name] for name in (data.recipe.target, *data.columns)]
    sections = [
        _outcome(data),
        _rows(data, in_use),
        _section("Left out", _left_out(choice)),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def upload_details(choice: Choice) -> str:
    data = choice.data
    sections = [
        _section("Predictors", [_predictor(data, data.table[name]) for name in data.columns]),
        _section("Not used", _unused(choice)),
        ["Next, `/fit` finds the best weights and their odds ratios."],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _section(title: str, items: list[str]) -> list[str]:
    return [f"**{title}**", *(f"- {item}" for item in items)] if items else []


def _outcome(data: Dataset) -> list[str]:
    target = escape(data.recipe.target)
    labels = np.concatenate([split.labels for split in data.splits])
    sizes = [count(int(size), "row") for size in np.bincount(labels)]
    # A numeric target's classes carry its name, as in "passed=1".
    prefix = "" if data.table[data.recipe.target].is_text else f"{data.recipe.target}="
    classes = [name.replace(prefix, "", 1) for name in data.classes]
    names = [escape(shorten(name, 100)) for name in classes]
    if data.is_softmax:
        each = [f"{name} ({size})" for name, size in zip(names, sizes, strict=True)]
        return [
            f"Modelling **{target}**: {listed(each, most=len(each))}. "
            f"The others are compared with {names[0]}, the reference.",
            f"For one class against the rest: {_switch(classes[-1])}",
        ]
    other = next(outcome for outcome in data.outcomes if outcome != classes[1])
    return [
        f"Modelling the chance that **{target}** is **{names[1]}** ({sizes[1]}) "
        f"rather than {names[0]} ({sizes[0]}).",
        f"To model {escape(shorten(other, 100))} instead: {_switch(other)}",
    ]


def _switch(outcome: str) -> str:
    is_safe_in_code = not set(outcome) & set("`@<\\") and len(outcome) <= 100
    if is_safe_in_code:
        return f"`/target positive:{outcome}`"
    return "`/target`, with that as its `positive`"


def _rows(data: Dataset, in_use: list[Column]) -> list[str]:
    total, used = data.table.rows, data.rows
    lines = []
    gaps = [f"{escape(c.name)} in {total - c.filled:,}" for c in in_use if c.filled < total]
    if gaps:
        lines.append(f"Dropped {count(total - used, 'row')}. Missing: {', '.join(gaps)}.")
    lines += [f"{escape(c.name)}: {escape(note)}" for c in in_use for note in c.notes]
    lines += [escape(note) for note in (*data.table.notes, *_cautions(data))]
    title = f"all {total:,}" if used == total else f"{used:,} of {total:,}"
    return [f"**Using {title} rows**", *(f"- {line}" for line in lines)]


def _cautions(data: Dataset) -> Iterator[str]:
    """Point out what was read correctly, but is often not what the student meant."""
    for column in data.table.columns:
        if column.is_text or not column.filled:
            continue
        if fold(column.name) in COUNT_NAMES:
            yield (
                f"Each row counts as one case, whatever its {column.name} says. If this is a "
                "table of totals, write one row for each case and upload it again."
            )
        ends = column.distinct[[0, -1]].tolist()
        for code in MISSING_CODES.intersection(ends) if column.name in data.columns else ():
            if np.abs(column.distinct[column.distinct != code]).max(initial=0) < abs(code) / 2:
                yield (
                    f"{column.name} holds {exact(code)}, which is used as a number. If it stands "
                    "for a missing value, blank those cells and upload the file again."
                )


def _left_out(choice: Choice) -> list[str]:
    by_reason = defaultdict(list)
    for name, why in choice.left_out:
        by_reason[why].append(name)
    return [
        # A question about a column names the column itself.
        escape(why)
        if why == choice.data.table[names[0]].doubt
        else f"{_names(names)}: {escape(why)}"
        for why, names in by_reason.items()
    ]


def _predictor(data: Dataset, column: Column) -> str:
    name, levels = escape(column.name), list(data.levels.get(column.name, ()))
    if not levels:
        kind = describe(column)
        return f"{name}: {escape(kind if len(column.distinct) > 2 else f'numbers, {kind}')}"
    reference = escape(shorten(levels[0], 40))
    return f"{name}: {count(len(levels), 'category', 'categories')}, reference {reference}"


def _unused(choice: Choice) -> list[str]:
    """List by type the columns that were simply not asked for."""
    data = choice.data
    mentioned = {data.recipe.target, *data.columns, *dict(choice.left_out)}
    by_type = defaultdict(list)
    for column in data.table.columns:
        if column.name not in mentioned:
            kind = "Unclear" if column.doubt else "Text" if column.is_text else "Numbers"
            by_type[kind if column.filled else "Empty"].append(column.name)
    return [f"{kind}: {_names(names)}" for kind, names in by_type.items()]


def _names(names: list[str]) -> str:
    return ", ".join(map(escape, names))
