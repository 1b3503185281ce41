"""A column that was left in doubt at the upload is asked about when it is brought in."""

from dataclasses import replace

from bot.actions.action import Action
from bot.actions.data import Features, Target
from bot.cogs.uploads.drafts import NO_ORIGINAL, Draft, DraftOptions, Pending, save_draft
from bot.cogs.uploads.messages import ASK_AGAIN
from bot.cogs.uploads.reading import continued
from bot.cogs.uploads.shelf import Shelf
from bot.rooms.kinds import SANDBOX
from bot.rooms.models import Models
from bot.rooms.seats import Seat
from bot.tables.asking import next_question
from bot.tables.questions import FileQuestion
from bot.wording.controls import Detour
from bot.workers.threads import compute, end_turn
from engine.assignments import parse_assignments
from engine.dataset import Dataset
from engine.errors import Refusal
from engine.terms import parse_terms, term_name


async def require_no_question(shelf: Shelf, seat: Seat, action: Action | None) -> Seat:
    """Refuse a change while a file waits. Other terms or another target take a question back."""
    if not seat.uploading or seat.kind.by_hand:
        return seat
    lock = shelf.drafts.lock(seat.member)
    if isinstance(action, Features | Target) and not lock.locked():
        async with lock:
            draft = await shelf.drafts.find(seat.member)
            if draft and draft.is_model:
                await shelf.store.database.write(save_draft(seat.member, draft.unasked()))
                return replace(seat, uploading=False)
    raise Detour(
        "Nothing changed, as your file is still being read or is waiting for your answer. "
        "Answer its question first, or cancel it there.",
        ASK_AGAIN,
    )


async def question_first(
    shelf: Shelf, models: Models, seat: Seat, action: Action | None
) -> Draft | None:
    """Return the member's draft with a new question, if the action must wait for its answer."""
    seat = await require_no_question(shelf, seat, action)
    if not isinstance(action, Features | Target):
        return None
    if seat.kind is not SANDBOX:
        return None
    member = seat.member
    await models.admit(seat, action.cost)
    data = (await models.current(seat, SANDBOX)).session.data
    question = await compute(lambda: _question(action, data)) if data.recipe.upload else None
    if question is None or not question.answers:
        return None
    draft = await shelf.drafts.find(member)
    if draft is None or not draft.is_model or draft.upload != data.recipe.upload:
        if any(column.doubt == question.text for column in data.table.columns):
            raise Refusal(f"{question.text} {NO_ORIGINAL}")
        return None
    pending = Pending(question, _as_options(action, data, continued(draft.options, data.recipe)))
    end_turn()  # an upload that holds the lock may need it
    async with shelf.drafts.lock(member):
        if await shelf.drafts.find(member) != draft:
            return None
        asking = replace(draft, pending=pending, waiting=True)
        await shelf.store.database.write(save_draft(member, asking))
    return asking


def _question(action: Features | Target, data: Dataset) -> FileQuestion | None:
    table = data.table
    if isinstance(action, Features):
        terms = parse_terms(action.terms, table.names) if action.terms else ()
        return next_question(table, None, terms)
    target = action.column or data.recipe.target
    is_new = table.source_of(target) != data.read_columns[0]
    return next_question(table, target, ()) if is_new else None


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
    target = action.column or recipe.target
    source = table.source_of(target)
    terms = [term for term in recipe.terms if all(f.column != source for f in term)]
    return replace(
        options,
        target=target,
        positive=action.positive,
        features=", ".join(map(term_name, terms)),
        base=replace(recipe, reference_class=None),
    )
