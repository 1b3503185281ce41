"""Changes to what a session learns from: the dataset, the terms and the target."""

from dataclasses import replace

from engine import catalogue
from engine.assignments import parse_assignments
from engine.dataset import Dataset, prepare
from engine.errors import Refusal, listed
from engine.recipe import Recipe, Span
from engine.session import Session
from engine.table import Table
from engine.terms import Term, parse_terms


def follow(session: Session, recipe: Recipe) -> Dataset:
    """Prepare a recipe that names a built-in dataset, or the session's own upload."""
    return catalogue.load(recipe) if recipe.upload is None else prepare(session.data.table, recipe)


def with_recipe(session: Session, recipe: Recipe) -> Session:
    return session.with_data(follow(session, recipe))


def with_dataset(
    session: Session, name: str | None, holdout: float, exclude: tuple[Span, ...]
) -> Session:
    """Load a built-in dataset, or with no name split the current data anew.

    The terms and weights carry over to data with the same columns, such as another cloud.
    """
    old = session.data.recipe
    recipe, same_columns = old, True
    if name is not None:
        recipe = catalogue.starting_recipe(name, old.noise, old.seed)
        same_columns = old.upload is None and (
            catalogue.load(recipe).table.names == session.data.table.names
        )
        if same_columns and old.target == recipe.target:
            recipe = replace(old, source=name, positive=None)
    data = follow(session, replace(recipe, holdout=holdout, exclude=exclude))
    return session.with_data(data, keep_weights=same_columns)


def with_seed(session: Session, seed: int) -> Session:
    """Redraw the clouds and the holdout. Fixed rows with no holdout keep their run and fit."""
    data = follow(session, replace(session.data.recipe, seed=seed))
    return session.with_data(data) if data.is_cloud or data.test else replace(session, data=data)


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


def with_terms(session: Session, text: str, reference: str | None, scale: bool | None) -> Session:
    """Replace the terms. Reference levels and the scale stay unless they are given."""
    table, old = session.data.table, session.data.recipe
    terms, _ = usable_terms(text, table)
    factors = [factor for term in terms for factor in term]
    categories = {f.column for f in factors if f.categorical or table[f.column].is_text}
    references = {name: level for name, level in old.references if name in categories}
    for name, level in parse_assignments(reference or "", table.names).items():
        if name not in categories:
            raise Refusal(
                f"{name} is not a category among these terms, so it has no reference level. "
                f"Add C({name}) to the terms."
            )
        references[name] = level
    standardize = old.standardize if scale is None else scale
    recipe = replace(
        old, terms=terms, references=tuple(references.items()), standardize=standardize
    )
    return with_recipe(session, recipe)


def with_target(session: Session, column: str | None, positive: str | None) -> Session:
    """Model another column, or another of the target's outcomes, from zero weights."""
    table, old = session.data.table, session.data.recipe
    target = table[column].name if column else old.target
    if session.data.is_cloud or (table.class_names and target != old.target):
        raise Refusal(
            f"The outcome of {old.source} is fixed. /target works on your own /upload, "
            "and picks one class against the rest on penguins or digits."
        )
    terms = tuple(term for term in old.terms if all(f.column != target for f in term))
    if not terms:
        raise Refusal(f"{target} is the model's only term. Add another with /features first.")
    data = follow(session, replace(old, target=target, positive=positive, terms=terms))
    return session.with_data(data, keep_weights=False)
