"""Changes to what a session learns from: the dataset, the terms, the target and its event."""

import re
import unicodedata
from dataclasses import replace

from engine import catalogue
from engine.assignments import parse_assignments
from engine.dataset import Dataset, prepare
from engine.errors import Refusal, listed
from engine.recipe import Recipe, Span
from engine.session import Session
from engine.table import Table
from engine.terms import Term, parse_terms

_NEGATIONS = ("no ", "not ", "non ", "non", "un")
_YES_AND_NO = (
    "yes/no y/n ja/nein ja/nee ja/nej ja/nei oui/non sí/no sim/não da/nu da/ne tak/nie ano/ne "
    "áno/nie igen/nem kyllä/ei evet/hayır evet/hayir ya/tidak có/không oo/hindi ndiyo/hapana "
    "да/нет да/не так/ні ναι/όχι כן/לא نعم/لا بله/خیر بله/نه ہاں/نہیں हाँ/नहीं हां/नहीं হ্যাঁ/না "
    "是/否 是/不是 はい/いいえ 예/아니요 예/아니오 네/아니요 네/아니오 ใช่/ไม่ใช่ ใช่/ไม่"
)
_PAIRS = f"case/control fraud/legit sick/well admitted/rejected {_YES_AND_NO}"


def follow(session: Session, recipe: Recipe) -> Dataset:
    """Prepare a recipe that names a built-in dataset, or the session's own upload."""
    return catalogue.load(recipe) if recipe.upload is None else prepare(session.data.table, recipe)


def with_recipe(session: Session, recipe: Recipe) -> Session:
    """Follow another recipe. The same one again changes nothing, and keeps the run and the fit."""
    return session if recipe == session.data.recipe else session.with_data(follow(session, recipe))


def with_rows(session: Session, holdout: float | None, exclude: tuple[Span, ...] | None) -> Session:
    """Split the data at hand anew. An option that is not given keeps its value."""
    old = session.data.recipe
    holdout = old.holdout if holdout is None else holdout
    exclude = old.exclude if exclude is None else exclude
    return with_recipe(session, replace(old, holdout=holdout, exclude=exclude))


def with_dataset(session: Session, name: str, holdout: float, exclude: tuple[Span, ...]) -> Session:
    """Load a built-in dataset. Terms and weights carry over if the columns are the same."""
    old = session.data.recipe
    recipe = catalogue.starting_recipe(name, old.noise, old.seed)
    same_question = (
        old.upload is None
        and old.target == recipe.target
        and catalogue.load(recipe).table.names == session.data.table.names
    )
    if same_question:
        recipe = replace(old, source=name, positive=None, sample=None)
    data = catalogue.load(replace(recipe, holdout=holdout, exclude=exclude))
    return session.with_data(data, keep_weights=same_question)


def with_seed(session: Session, seed: int) -> Session:
    """Redraw the clouds and the holdout. Fixed rows with no holdout keep their run and fit."""
    recipe = replace(session.data.recipe, seed=seed)
    if session.data.is_cloud or session.data.test:
        return with_recipe(session, recipe)
    return replace(session, data=replace(session.data, recipe=recipe))


def usable_terms(text: str, table: Table) -> tuple[tuple[Term, ...], list[str]]:
    """Read terms. Return those that can be used, and the identifier columns left out."""
    terms = parse_terms(text, table.names)
    identifiers = {f.column: None for term in terms for f in term if table[f.column].is_identifier}
    kept = tuple(term for term in terms if not any(f.column in identifiers for f in term))
    if not kept:
        raise Refusal(
            f"{listed(list(identifiers))} is text that differs in every row, like an ID, "
            "so a model can learn nothing from it. Choose another column."
        )
    return kept, list(identifiers)


def with_terms(
    session: Session, text: str | None, reference: str | None, scale: bool | None
) -> Session:
    """Replace the terms, reference levels or scale. What is not given stays."""
    table, old = session.data.table, session.data.recipe
    terms = old.terms if text is None else usable_terms(text, table)[0]
    factors = [factor for term in terms for factor in term]
    categories = {f.column for f in factors if f.categorical or table[f.column].is_text}
    references = {name: level for name, level in old.references if name in categories}
    reference_class = old.reference_class
    for name, level in parse_assignments(reference or "", table.names).items():
        if name in categories:
            references[name] = level
        elif name != old.target:
            raise Refusal(
                f"{name} is not a category among these terms, so it has no reference level. "
                f"Add C({name}) to the terms."
            )
        elif session.data.is_softmax:
            reference_class = level
        else:
            raise Refusal(
                f"{name} is the outcome, and only softmax has a reference class to choose. "
                "To model another outcome, name it in /target, as its positive."
            )
    recipe = replace(
        old,
        terms=terms,
        references=tuple(references.items()),
        reference_class=reference_class,
        standardize=old.standardize if scale is None else scale,
        omit_every_reference=False,
    )
    return with_recipe(session, recipe)


def with_target(session: Session, column: str | None, positive: str | None) -> Session:
    """Model another column, or another of the target's outcomes, from zero weights.

    A chosen outcome stays until another is named. Naming a column of many classes gives softmax.
    """
    table, old = session.data.table, session.data.recipe
    target = table[column].name if column else old.target
    is_same = target == old.target
    if is_same and positive is None and (not column or len(session.data.outcomes) == 2):
        return session
    if session.data.is_cloud or (table.class_names and not is_same):
        raise Refusal(
            f"The outcome of {old.source} is fixed. /target works on your own /upload, "
            "and picks one class against the rest on penguins or digits."
        )
    terms = tuple(term for term in old.terms if all(f.column != target for f in term))
    if not terms:
        raise Refusal(f"{target} is the model's only term. Add another with /features first.")
    reference = old.reference_class if is_same else None
    recipe = replace(old, target=target, positive=positive, terms=terms, reference_class=reference)
    data = follow(session, with_event(table, recipe))
    if data.predicts_the_same(session.data):
        return session
    return session.with_data(data, keep_weights=False)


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
