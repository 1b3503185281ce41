"""Reads a column as categories, with a doubt wherever its labels could be read in two ways."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.tables import answers, labels
from bot.tables.cells import DASHES, loose_values, quoted, tidy
from bot.tables.codes import declared_missing, doubt_codes, is_code, recoding_note
from bot.tables.tally import MEASURE, Tally
from engine import numerals
from engine.arrays import Mask
from engine.errors import Refusal, listed
from engine.table import Column

AS_CATEGORIES = ("Use as categories", answers.CATEGORIES)
_DATE_OR_TIME = re.compile(
    r"(\d{1,4}([-/.])\d\d?\2\d{1,4}|\d\d?[- ][a-z]{3,9}[- ]\d{2,4}|[a-z]{3,9} \d\d?, \d{4}"
    r"|\d\d?:\d\d)([ t:,.].*)?",
    re.IGNORECASE,
)
MARKS = {*"x×✓✔☑✅√*1y", "✔\ufe0f", "yes", "true", "checked", "on"}
FEWEST_BLANKS = 0.2  # with fewer, any other word is a constant with gaps
_DENIAL = re.compile(
    r"(n$|(no|not|false|none|never|unchecked|neg|negative|absent)\b)", re.IGNORECASE
)
_MEANS_YES = " is yes, and blank is no."
_REMARKS = re.compile(r"\b(notes?|comments?|remarks?)\b", re.IGNORECASE)


def as_categories(tally: Tally) -> Column:
    """Make every different cell a level, and ask nothing."""
    said, texts = tally.said, tally.spellings()
    notes = []
    for typed, meant in answers.slips(said):
        is_slip = [text.casefold() == typed.casefold() for text in texts]
        texts = [meant if slip else text for text, slip in zip(texts, is_slip, strict=True)]
        rows = int(tally.counts[is_slip].sum())
        notes.append(recoding_note(quoted(typed), quoted(meant), rows))
    if answers.SPELL_OUT in said:
        initials = {word[0]: word for word in labels.SPELLED_OUT if word in labels.keys_of(texts)}
        spelled = dict(zip(labels.keys_of(texts), texts, strict=True))
        texts = [spelled[initials[t.casefold()]] if t.casefold() in initials else t for t in texts]
    is_literal = answers.AS_WRITTEN in said
    keys = texts if is_literal or answers.CASE_MATTERS in said else labels.keys_of(texts)
    is_label = tally.is_label(keep_gaps=is_literal)
    for label in answers.values_after(answers.LABEL, said):
        is_label |= np.array(texts) == label
    values, levels = labels.categories(texts, keys, tally.counts, is_label)
    return Column(tally.name, values[tally.codes], levels, notes=tuple(notes))


def in_declared_order(column: Column, declared: Sequence[str]) -> Column:
    """Put the levels in the order that the file gives them, with any others last.

    Two stay sorted by name, which settles the event. So do dates, which conditions compare.
    """
    levels = column.levels
    if not declared or len(levels) < 3 or all(map(_DATE_OR_TIME.fullmatch, levels)):
        return column
    written = tidy(label.replace(numerals.SEAM, "") for label in declared)
    places = {label: place for place, label in enumerate(written)}
    order = np.argsort([places.get(level, len(written)) for level in levels], kind="stable")
    moves = np.append(np.argsort(order), np.nan)
    values = moves[np.nan_to_num(column.values, nan=len(levels)).astype(np.intp)]
    return replace(column, values=values, levels=tuple(levels[place] for place in order))


def as_text(tally: Tally) -> Column:
    column = as_categories(tally)
    if answers.AS_WRITTEN not in tally.said and len(tally.cells) <= labels.MOST_LEVELS_ORDERED:
        for doubt in (_about_gaps, _about_case, _about_codes, _about_abbreviations):
            if doubtful := doubt(tally, column):
                return doubtful
    if len(column.levels) == 1:
        is_blank = np.array([not text or text in DASHES for text in tally.spellings()])
        ticks = as_ticks(tally.name, column.levels[0], column.values == 0, is_blank[tally.codes])
        return ticks or column
    is_settled = answers.AS_WRITTEN in tally.said or answers.CATEGORIES in tally.said
    if is_settled or column.is_identifier or len(column.levels) < 3:
        return column
    return _about_amounts(tally, column) or column


def _about_gaps(tally: Tally, column: Column) -> Column | None:
    gaps = [text for text in tally.at(~tally.is_label(False)) if text not in column.levels]
    declared = declared_missing(tally.said)
    sign = labels.gap_like_label([gap for gap in gaps if gap not in declared], column.levels)
    if not sign or column.is_identifier:
        return None
    beside = listed([quoted(level) for level in column.levels[:3]])
    doubt = f"{column.name} holds {quoted(sign)} beside {beside}. Is that a category, or missing?"
    choices = (("A category", answers.LABEL + sign), ("Missing", answers.MISSING + sign))
    return replace(column, doubt=doubt, choices=choices)


def _about_case(tally: Tally, column: Column) -> Column | None:
    texts = tally.at(tally.is_word)
    if not texts or {answers.CASE_IS_NOTHING, answers.CASE_MATTERS}.intersection(tally.said):
        return None
    if not (variants := labels.case_variants(texts, labels.keys_of(texts))):
        return None
    shown = listed([quoted(variant) for variant in variants])
    doubt = f"{column.name} holds {shown}. Are these different categories, or the same?"
    choices = (("Different", answers.CASE_MATTERS), ("The same", answers.CASE_IS_NOTHING))
    return replace(column, doubt=doubt, choices=choices)


def are_codes(tally: Tally) -> bool:
    """Whether the only numbers among words are such as 99 or −9."""
    if tally.is_mostly_numbers or np.count_nonzero(tally.is_number) > 5:
        return False
    spellings = np.array(tally.spellings(), dtype=object)[tally.is_number]
    return all(is_code(text) and len(text) > 1 for text in spellings)


def _about_codes(tally: Tally, column: Column) -> Column | None:
    if not are_codes(tally) or {answers.NO_CODES, answers.CATEGORIES}.intersection(tally.said):
        return None
    codes = [place for place, level in enumerate(column.levels) if is_code(level)]
    rows = int(np.isin(column.values, codes).sum())
    if rows < 2:
        return None
    return doubt_codes(column, [column.levels[place] for place in codes], rows, "are words")


def _about_abbreviations(tally: Tally, column: Column) -> Column | None:
    pairs = labels.abbreviations(column.levels)
    if not pairs or len(column.levels) < 3 or answers.LABELS_DIFFER in tally.said:
        return None
    short, long = next(iter(pairs.items()))
    doubt = f"{column.name} holds both {quoted(short)} and {quoted(long)}. Do they mean the same?"
    choices = (("The same", answers.SPELL_OUT), ("Different", answers.LABELS_DIFFER))
    return replace(column, doubt=doubt, choices=choices)


def _about_amounts(tally: Tally, column: Column) -> Column | None:
    """Dates, "5 kg" and "7 / 10" are text, but seldom meant as categories."""
    sample = column.levels[:: len(column.levels) // 200 + 1]
    most = 0.8 * len(sample)
    measures = [(m[1], m[3]) for m in map(MEASURE.fullmatch, sample) if m]
    scores = [loose_values(score) for score in map(numerals.out_of, sample) if score]
    example = tally.example(tally.is_word)
    if sum(bool(_DATE_OR_TIME.fullmatch(level)) for level in sample) > most:
        doubt = (
            f"{column.name} holds dates or times, such as {example}. To use them as amounts, turn "
            "them into plain numbers, such as days or minutes, and upload the file again."
        )
        return replace(column, doubt=doubt, choices=(AS_CATEGORIES,))
    if sum(part <= whole for part, whole in scores) > most:
        doubt = f"{column.name} holds scores out of different totals, such as {example}."
        choices = [("Use percentages", answers.SHARES), ("Use the first number", answers.AMOUNTS)]
    elif len(measures) > most and _share_a_unit(measures):
        doubt = f"{column.name} holds numbers with a unit, such as {example}."
        choices = [("Use as amounts", answers.AMOUNTS)]
    else:
        return None
    return replace(column, doubt=f"{doubt} What are they?", choices=(*choices, AS_CATEGORIES))


def _share_a_unit(measures: list[tuple[str, str]]) -> bool:
    """Whether texts such as "5 kg" and "USD 12" are amounts, unlike "Q3" and "2nd"."""
    units = {(before.strip(), after.casefold().rstrip("s.")) for before, after in measures}
    (before, after), *others = units
    is_currency = before.isupper() and (len(before) == 3 or before[-1] in numerals.CURRENCIES)
    return not others and (is_currency or (not before and after != "th"))


def as_ticks(name: str, label: str, is_ticked: Mask, is_blank: Mask) -> Column | None:
    """Return a column with just one label as no and yes, if its blanks mean no."""
    if label.casefold() in MARKS:
        is_tick = bool(is_blank.any())
    else:
        is_denial = _DENIAL.match(label) and label.casefold() not in name.casefold()
        is_remark = is_denial or _REMARKS.search(name)
        is_tick = float(is_blank.mean()) >= FEWEST_BLANKS and not is_remark
    if not is_tick:
        return None
    values = np.where(is_ticked, 1.0, np.where(is_blank, 0.0, np.nan))
    return Column(name, values, ("no", "yes"), notes=(quoted(label) + _MEANS_YES,))


def check_not_only_ticks(columns: Sequence[Column]) -> None:
    if all(column.notes and column.notes[0].endswith(_MEANS_YES) for column in columns):
        raise Refusal(
            "Every column is ticked or blank, so a case with no tick looks like an empty line and "
            "would be lost. Add a column that numbers the cases, and upload the file again."
        )
