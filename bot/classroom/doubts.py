"""A column that was left in doubt at the upload is asked about when it is brought in."""

from dataclasses import replace
from functools import partial

from bot.actions import Action, Features, Target
from bot.classroom.lanes import cost_of
from bot.classroom.models import Models
from bot.classroom.reading import continued
from bot.store.drafts import Draft, DraftOptions, Pending, save_draft
from bot.store.keys import Kind
from bot.store.seats import Seat
from bot.store.store import Store
from bot.tables.asking import next_question
from bot.workers.threads import compute, end_turn
from engine.assignments import parse_assignments
from engine.dataset import Dataset
from engine.terms import parse_terms, term_name


async def question_first(store: Store, models: Models, seat: Seat, action: Action) -> Draft | None:
    """Return the member's draft with a new question, if the action must wait for its answer."""
    if not isinstance(action, Features | Target):
        return None
    if seat.room.kind is not Kind.OWN or seat.uploading:
        return None
    member = seat.member
    draft = await store.drafts.find(member)
    if draft is None or not draft.is_model:
        return None
    await models.admit(seat, partial(cost_of, action))
    data = (await models.current(member, Kind.OWN)).session.data
    if data.recipe.upload != draft.upload:
        return None
    options = continued(draft.options, data.recipe)
    pending = await compute(lambda: _pending(action, data, options))
    if pending is None:
        return None
    end_turn()  # an upload that holds the lock may need it
    async with store.drafts.lock(member):
        if await store.drafts.find(member) != draft:
            return None
        asking = replace(draft, pending=pending)
        await store.commit(save_draft(member, asking))
    return asking


def _pending(action: Features | Target, data: Dataset, options: DraftOptions) -> Pending | None:
    """Put the action as options, so that the answer carries it out."""
    table, recipe = data.table, data.recipe
    if isinstance(action, Features):
        if action.terms is None:
            return None
        question = next_question(table, None, parse_terms(action.terms, table.names))
        said = parse_assignments(action.reference or "", table.names)
        base = replace(
            recipe,
            reference_class=said.pop(recipe.target, recipe.reference_class),
            references=tuple((dict(recipe.references) | said).items()),
            standardize=recipe.standardize if action.scale is None else action.scale,
        )
        options = replace(options, features=action.terms, base=base)
    else:
        target = table[action.column or recipe.target].name
        question = next_question(table, target, ()) if target != recipe.target else None
        terms = [term for term in recipe.terms if all(f.column != target for f in term)]
        features = ", ".join(map(term_name, terms))
        options = replace(options, target=target, positive=action.positive, features=features)
        options = replace(options, base=replace(recipe, reference_class=None))
    return Pending(question, options) if question and question.answers else None
