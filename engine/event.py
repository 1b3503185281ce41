"""Which of two outcomes is the event: the one whose odds the model gives."""

import re
import unicodedata
from dataclasses import replace

from engine.recipe import Recipe
from engine.table import Table

_NEGATIONS = ("no ", "not ", "non ", "non", "un")
_YES_AND_NO = (
    "yes/no y/n ja/nein ja/nee ja/nej ja/nei oui/non sí/no sim/não da/nu da/ne tak/nie ano/ne "
    "áno/nie igen/nem kyllä/ei evet/hayır evet/hayir ya/tidak có/không oo/hindi ndiyo/hapana "
    "да/нет да/не так/ні ναι/όχι כן/לא نعم/لا بله/خیر بله/نه ہاں/نہیں हाँ/नहीं हां/नहीं হ্যাঁ/না "
    "是/否 是/不是 はい/いいえ 예/아니요 예/아니오 네/아니요 네/아니오 ใช่/ไม่ใช่ ใช่/ไม่"
)
_PAIRS = f"case/control fraud/legit sick/well admitted/rejected {_YES_AND_NO}"


def _plain(label: str) -> str:
    """Write "Non-Smoker" and "non_smoker" alike, and "Sí" as "si"."""
    letters = unicodedata.normalize("NFKD", label.casefold())
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[\s_‐–-]+", " ", unaccented).strip()


_EVENT_AND_OTHER = {tuple(map(_plain, pair.split("/"))) for pair in _PAIRS.split()}


def likely_event(first: str, last: str) -> str:
    """Choose between two labels in sort order. The last wins unless the words say otherwise."""
    event, other = _plain(first), _plain(last)
    is_negated = any(other == negation + event for negation in _NEGATIONS)
    return first if is_negated or (event, other) in _EVENT_AND_OTHER else last


def with_event(table: Table, recipe: Recipe) -> Recipe:
    """Write the likely event into a recipe whose target has just been chosen.

    A recipe that names no outcome models the last one, so a stored model never changes sides.
    """
    target = table[recipe.target]
    if recipe.positive is not None or not target.is_text or len(target.distinct) != 2:
        return recipe
    return replace(recipe, positive=likely_event(*map(target.label, target.distinct.tolist())))
