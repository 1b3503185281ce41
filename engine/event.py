"""Which of two labels is the event, whose odds the model gives."""

import re
import unicodedata
from dataclasses import replace

from engine.recipe import Recipe
from engine.table import Table

_NEGATION = re.compile(
    r"(?:(?:did|does|do|has|have|had|is|was|were) )?(?:no|not|non|never|without) "
)
_AFFIRMATION = re.compile(r"^(?:with|has|have|had|is|was|were|did|does) ")
_YES_AND_NO = (
    "yes/no y/n ja/nein ja/nee ja/nej ja/nei oui/non sí/no sim/não da/nu da/ne tak/nie ano/ne "
    "áno/nie igen/nem kyllä/ei evet/hayır evet/hayir ya/tidak có/không oo/hindi ndiyo/hapana "
    "да/нет да/не так/ні ναι/όχι כן/לא نعم/لا بله/خیر بله/نه ہاں/نہیں हाँ/नहीं हां/नहीं হ্যাঁ/না "
    "是/否 是/不是 はい/いいえ 예/아니요 예/아니오 네/아니요 네/아니오 ใช่/ไม่ใช่ ใช่/ไม่"
)
_NOUNS = "case/control fraud/legit sick/well admitted/rejected"
_PAIRS = f"{_NOUNS} {_YES_AND_NO}"


def _plain(label: str) -> str:
    """Write "Non-Smoker" and "non_smoker" alike, "Sí" as "si", and "didn't" as "did not"."""
    letters = unicodedata.normalize("NFKD", label.casefold())
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[\s_‐–-]+", " ", re.sub(r"n['’]t\b", " not", unaccented)).strip()


_EVENT_AND_OTHER = {tuple(map(_plain, pair.split("/"))) for pair in _PAIRS.split()}


def _stems(label: str) -> str:
    """Write "cases" as "case", and "completed" and "complete" alike."""
    return re.sub(r"(?<=\w\w)(?:e?s|ed|e|d)\b", "", re.sub(r"ss\b", "sse", label))


def _negates(other: str, event: str) -> bool:
    """Whether `other` is "no X", "without X", "did not X" or "unX", and `event` is X."""
    negation = _NEGATION.match(other) or re.match("non|un", other)
    rests = {other[negation.end() :], other.removeprefix("un")} if negation else set()
    return _stems(_AFFIRMATION.sub("", event)) in {_stems(rest) for rest in rests - {other}}


def _is_pair(event: str, other: str) -> bool:
    """Whether they are a known pair, also in the plural or qualified, as in "healthy controls"."""
    ours, theirs = ({word.removesuffix("s") for word in label.split()} for label in (event, other))
    qualified = any(
        a in ours - theirs and b in theirs - ours for a, b in (p.split("/") for p in _NOUNS.split())
    )
    return (event, other) in _EVENT_AND_OTHER or (qualified and not _NEGATION.match(event))


def likely_event(first: str, last: str) -> str:
    """Choose between two labels in sort order. The last wins unless the words say otherwise."""
    event, other = _plain(first), _plain(last)
    return first if _negates(other, event) or _is_pair(event, other) else last


def with_event(table: Table, recipe: Recipe) -> Recipe:
    """Write the likely event into a recipe whose target has just been chosen.

    A recipe that names no outcome models the last one, so a stored model never changes sides.
    """
    target = table[recipe.target]
    if table.condition(recipe.target):
        return replace(recipe, positive=_side(target.levels, recipe.positive))
    if recipe.positive is not None or not target.is_text or len(target.distinct) != 2:
        return recipe
    return replace(recipe, positive=likely_event(*map(target.label, target.distinct.tolist())))


def _side(labels: tuple[str, ...], positive: str | None) -> str | None:
    """A condition's outcomes may be called yes and no, as well as stay>4 and stay<=4."""
    sides = {"no": 0, "false": 0, "0": 0, "yes": 1, "true": 1, "1": 1}
    side = sides.get(_plain(positive or ""))
    return positive if side is None else labels[side]
