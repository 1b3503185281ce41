"""An upload's way into a member's own copy, and from there to the class."""

from collections.abc import Collection
from dataclasses import replace

from bot.classroom.models import Change, Models
from bot.classroom.reading import Reading
from bot.store.drafts import Draft, Pending, drop_draft
from bot.store.keys import Kind
from bot.store.revisions import Revision
from bot.store.seats import Seat, keep_private, sit
from bot.store.store import Store
from bot.tables.offers import offers
from bot.tables.packing import pack
from bot.workers.threads import compute
from engine.dataset import Dataset, prepare
from engine.errors import Refusal
from engine.session import Session

COPY_CHANGED = (
    "Your copy has changed or been shared since that list was made, so nothing was shared. "
    "Use the newest list, or /upload with share:True again."
)


async def keep(
    store: Store,
    seat: Seat,
    result: Reading | Pending,
    earlier: Draft | None,
    original: bytes | None,
) -> Draft:
    """Store how far a file has got: a new `original`, or the one of the `earlier` draft."""
    packed = None
    if isinstance(result, Pending):
        settled = earlier if earlier and earlier.is_model else Draft(result.options)
        draft = replace(settled, pending=result, waiting=True)
    elif (choice := result.choice) is None:
        draft, packed = Draft(result.options, waiting=True), result.packed
    else:
        options = replace(result.options, base=choice.data.recipe)
        offered = tuple(await compute(lambda: offers(choice)))
        draft, packed = Draft(options, offers=offered), result.packed
    # The sandbox keeps the member off the class model even after the draft has expired.
    also = [keep_private(seat.member)]
    return await store.uploads.add(seat.member, draft, packed, original, also)


async def adopt(models: Models, seat: Seat, draft: Draft, data: Dataset) -> Change:
    """Make the member's draft their own copy's data."""
    member = seat.member

    def load(session: Session) -> Session:
        old, recipe = session.data.recipe, replace(data.recipe, upload=draft.upload)
        if not recipe.holdout:  # or the seed has chosen the test rows
            recipe = replace(recipe, noise=old.noise, seed=old.seed)
        stored = replace(data, recipe=recipe)
        return replace(session.with_data(stored, keep_weights=False), surface=False)

    label = f"/upload {data.recipe.source}"
    return await models.put(member, Kind.OWN, label, load, seat.class_revision, sit(member, True))


def _require_on(seat: Seat, revision: Revision | None, upload: int) -> Revision:
    # Revision numbers start again after /forget, but an upload's id never does.
    if not seat.sandbox or revision is None or revision.session.data.recipe.upload != upload:
        raise Refusal(COPY_CHANGED)
    return revision


async def tick(
    store: Store,
    models: Models,
    seat: Seat,
    upload: int,
    first: int,
    menu: range,
    ticked: Collection[int],
) -> tuple[Change, list[str]]:
    """Keep the terms of revision `first` whose columns are still ticked. Returns those offered.

    It makes a new revision, so a Share button from before the untick is refused.
    """
    member = seat.member
    own = _require_on(seat, await models.current(member, Kind.OWN), upload).session.data
    whole = await store.revisions.numbered(member.room(Kind.OWN), first)
    offered = _require_on(seat, whole, upload).session.data
    kept = {
        name
        for place, name in enumerate(offered.columns)
        if (place in ticked if place in menu else name in own.columns)
    }
    terms = tuple(term for term in offered.recipe.terms if {f.column for f in term} <= kept)
    if not terms:
        raise Refusal("That leaves no term to predict from, so the list is unchanged.")
    references = tuple(pair for pair in offered.recipe.references if pair[0] in kept)
    recipe = replace(offered.recipe, terms=terms, references=references)
    data = await compute(lambda: prepare(offered.table, recipe))
    change = await models.put(
        member, Kind.OWN, "chose the columns to share", lambda s: s.with_data(data, False)
    )
    return change, offered.columns


async def share(
    store: Store, models: Models, seat: Seat, upload: int, number: int
) -> tuple[Change, bool]:
    """Give the class the own copy's revision that staff confirmed, with only its columns.

    Also returns whether that withdrew an earlier table of the same name.
    """
    member = seat.member
    own = _require_on(seat, await models.current(member, Kind.OWN), upload)
    if own.number != number:
        raise Refusal(COPY_CHANGED)
    data = own.session.data
    name, table = data.recipe.source, data.table.only([data.recipe.target, *data.columns])
    packed = await compute(lambda: pack(table))
    shared = await store.uploads.add_shared(member, packed, name)
    recipe = replace(data.recipe, upload=shared)
    session = replace(own.session, data=replace(data, table=table, recipe=recipe))
    withdrawal = await store.uploads.withdrawal(shared)
    also = [*sit(member, sandbox=False), drop_draft(member), *withdrawal]
    label = f"/upload {name} share:True"
    change = await models.put(
        member, Kind.CLASS, label, lambda _: session, also=also, staff_undo=True
    )
    if withdrawal:
        store.seats.switches += 1  # it ends a challenge on the earlier table
        await store.erasure.erase()
    await store.quota.make_way(member)
    return change, bool(withdrawal)
