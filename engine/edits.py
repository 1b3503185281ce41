"""Changes to what a session learns from: the dataset, the terms, the target and its event."""

from dataclasses import dataclass, replace

import numpy as np

from engine import catalogue
from engine.assignments import parse_assignments
from engine.conditions import parse_conditions
from engine.dataset import Dataset, prepare
from engine.errors import Refusal, fold, listed
from engine.event import likely_event, with_event
from engine.features import references_among
from engine.recipe import Recipe, covers, parse_spans
from engine.rows import chosen_rows
from engine.session import Session
from engine.table import Table
from engine.terms import Term, parse_terms


def follow(session: Session, recipe: Recipe) -> Dataset:
    """Prepare a recipe that names a built-in dataset, or the session's own upload."""
    return catalogue.load(recipe) if recipe.upload is None else prepare(session.data.table, recipe)


def with_recipe(session: Session, recipe: Recipe) -> Session:
    """Follow another recipe. The same one again changes nothing, and keeps the run and the fit."""
    return session if recipe == session.data.recipe else session.with_data(follow(session, recipe))


@dataclass(frozen=True)
class RowOptions:
    """The options of /dataset, as they were typed. One that is not given keeps its value."""

    holdout: float | None = None
    exclude: str | None = None
    where: str | None = None
    test: str | None = None

    def applied(self, recipe: Recipe, table: Table) -> Recipe:
        """A holdout and `test` are two ways to choose the test rows, so each ends the other."""
        if self.exclude is not None:
            recipe = replace(recipe, exclude=parse_spans(self.exclude))
        if self.where is not None:
            recipe = replace(recipe, where=parse_conditions(self.where, table.names))
        if self.test is not None:
            recipe = replace(recipe, test=parse_conditions(self.test, table.names))
            if recipe.test and self.holdout:
                raise Refusal(
                    "holdout draws the test rows by chance, and test chooses them by value. "
                    "Give one of the two."
                )
        if self.holdout:
            recipe = replace(recipe, test=())
        holdout = 0.0 if recipe.test else self.holdout
        if holdout is not None and holdout != recipe.holdout:
            return _drawn_anew(replace(recipe, holdout=float(holdout)))
        # A row that was not in the draw can only come back into a new one.
        return recipe if covers(recipe.exclude, recipe.undrawn) else _drawn_anew(recipe)


def _drawn_anew(recipe: Recipe) -> Recipe:
    return replace(recipe, undrawn=recipe.exclude if recipe.holdout else ())


def with_rows(session: Session, options: RowOptions) -> Session:
    """Choose and split the rows of the data at hand anew."""
    old = session.data
    recipe = options.applied(old.recipe, old.table)
    if recipe.where != old.recipe.where:
        recipe = _for_labels_left(old.table, recipe)
    return with_recipe(session, recipe)


def _for_labels_left(table: Table, recipe: Recipe) -> Recipe:
    """Give up a reference that no chosen row has, and find the event if two classes remain."""
    rows = np.flatnonzero(chosen_rows(table, recipe))
    references = references_among(table, rows, recipe.references)
    outcomes, first = table[recipe.target].labels_at(rows), recipe.reference_class
    if first and fold(first) not in map(fold, outcomes):
        first = None
    is_narrowed = len(outcomes) == 2 < len(table[recipe.target].levels)
    if is_narrowed and first is None and likely_event(*outcomes) == outcomes[0]:
        first = outcomes[1]
    return replace(recipe, references=references, reference_class=first)


def with_dataset(session: Session, name: str, options: RowOptions | None = None) -> Session:
    """Load a built-in dataset. Terms and weights carry over if the columns are the same."""
    old = session.data.recipe
    recipe = catalogue.starting_recipe(name, old.noise, old.seed)
    table = catalogue.load(recipe).table
    same_question = (
        old.upload is None
        and old.target == recipe.target
        and table.names == session.data.table.names
        and not any(table[column].distinct[0] <= 0 for column in session.data.logged)
    )
    if same_question:
        recipe = replace(
            recipe,
            terms=old.terms,
            references=old.references,
            standardize=old.standardize,
            reference_class=old.reference_class,
            omit_every_reference=old.omit_every_reference,
            sample=old.sample,
        )
    recipe = (options or RowOptions()).applied(recipe, table)
    data = catalogue.load(_for_labels_left(table, recipe) if recipe.where else recipe)
    return session.with_data(data, keep_weights=same_question)


def with_seed(session: Session, seed: int) -> Session:
    """Redraw the clouds and the holdout. Fixed rows with no holdout keep their run and fit."""
    recipe = replace(session.data.recipe, seed=seed)
    if seed != session.data.recipe.seed and (recipe.is_cloud or recipe.holdout):
        return with_recipe(session, _drawn_anew(recipe))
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
    categories = {
        f.column for f in factors if f.categorical or (table[f.column].is_text and not f.condition)
    }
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
    source = table.source_of(target)
    terms = tuple(term for term in old.terms if all(f.column != source for f in term))
    if not terms:
        raise Refusal(f"{source} is the model's only term. Add another with /features first.")
    reference = old.reference_class if is_same else None
    recipe = replace(old, target=target, positive=positive, terms=terms, reference_class=reference)
    data = follow(session, with_event(table, recipe))
    if data.predicts_the_same(session.data):
        return session
    return session.with_data(data, keep_weights=False)
