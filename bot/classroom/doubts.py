"""A column that was left in doubt at the upload is asked about when it is brought in."""

from dataclasses import replace
from functools import partial

from bot.actions import Action, Features, Target
from bot.classroom.lanes import cost_of
from bot.classroom.models import Models
from bot.classroom.reading import continued
from bot.store.drafts import NO_ORIGINAL, Draft, DraftOptions, Pending, save_draft
from bot.store.keys import Kind
from bot.store.seats import Seat
from bot.store.store import Store
from bot.tables.asking import next_question
from bot.tables.questions import FileQuestion
from bot.workers.threads import compute, end_turn
from engine.assignments import parse_assignments
from engine.dataset import Dataset
from engine.errors import Refusal
from engine.terms import parse_terms, term_name


async def after_change_of_mind(store: Store, seat: Seat, action: Action) -> Seat:
    """Other terms, or another target, take back a question about the file's present model."""
    lock = store.drafts.lock(seat.member)
    if not (seat.uploading and isinstance(action, Features | Target)) or lock.locked():
        return seat
    async with lock:
        draft = await store.drafts.find(seat.member)
        if draft and draft.is_model:
            await store.commit(save_draft(seat.member, draft.unasked()))
    return await store.seats.find(seat.member)


async def question_first(store: Store, models: Models, seat: Seat, action: Action) -> Draft | None:
    """Return the member's draft with a new question, if the action must wait for its answer."""
    if not isinstance(action, Features | Target):
        return None
    if seat.room.kind is not Kind.OWN or seat.uploading:
        return None
    member = seat.member
    await models.admit(seat, partial(cost_of, action))
    data = (await models.current(member, Kind.OWN)).session.data
    question = await compute(lambda: _question(action, data)) if data.recipe.upload else None
    if question is None or not question.answers:
        return None
    draft = await store.drafts.find(member)
    if draft is None or not draft.is_model or draft.upload != data.recipe.upload:
        if any(column.doubt == question.text for column in data.table.columns):
            raise Refusal(f"{question.text} {NO_ORIGINAL}")
        return None
    pending = Pending(question, _as_options(action, data, continued(draft.options, data.recipe)))
    end_turn()  # an upload that holds the lock may need it
    async with store.drafts.lock(member):
        if await store.drafts.find(member) != draft:
            return None
        asking = replace(draft, pending=pending, waiting=True)
        await store.commit(save_draft(member, asking))
    return asking


def _question(action: Features | Target, data: Dataset) -> FileQuestion | None:
    table = data.table
    if isinstance(action, Features):
        terms = parse_terms(action.terms, table.names) if action.terms else ()
        return next_question(table, None, terms)
    target = table[action.column or data.recipe.target].name
    return next_question(table, target, ()) if target != data.recipe.target else None


def _as_options(action: Features | Target, data: Dataset, options: DraftOptions) -> DraftOptions:
    """Put the action as options of the next reading, so that the answer carries it out."""
    table, recipe = data.table, data.recipe
    if isinstance(action, Features):
        said = parse_assignments(action.reference or "", table.names)
        base = replace(
            recipe,
            reference_class=said.pop(recipe.target, recipe.reference_class),
            references=tuple((dict(recipe.references) | said).items()),
            standardize=recipe.standardize if action.scale is None else action.scale,
        )
        return replace(options, features=action.terms, base=base)
    target = table[action.column or recipe.target].name
    terms = [term for term in recipe.terms if all(f.column != target for f in term)]
    return replace(
        options,
        target=target,
        positive=action.positive,
        features=", ".join(map(term_name, terms)),
        base=replace(recipe, reference_class=None),
    )
