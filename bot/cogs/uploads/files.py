"""An upload's way into a member's own copy, and from there to the class."""

from collections.abc import Sequence
from dataclasses import replace

from bot.cogs.uploads.drafts import Draft, Pending, drop_draft
from bot.cogs.uploads.reading import Reading
from bot.cogs.uploads.shelf import Shelf
from bot.cogs.uploads.ticks import unticked_after, without_columns
from bot.rooms.kinds import CLASS, SANDBOX
from bot.rooms.models import Change, Models
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat, keep_private, sit
from bot.tables.choosing import offers
from bot.tables.packing import pack
from bot.workers.threads import compute
from engine.dataset import Dataset
from engine.errors import Refusal
from engine.session import Session

COPY_CHANGED = (
    "Your copy has changed or been shared since that list was made, so nothing was shared. "
    "Use the newest list, or /upload with share:True again."
)


async def keep(
    shelf: Shelf,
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
    return await shelf.add(seat.member, draft, packed, original, also)


async def adopt(models: Models, seat: Seat, draft: Draft, data: Dataset) -> Change:
    """Make the member's draft their own copy's data."""
    member = seat.member

    def load(session: Session) -> Session:
        old, recipe = session.data.recipe, replace(data.recipe, upload=draft.upload)
        if not recipe.holdout:  # or the seed has chosen the test rows
            recipe = replace(recipe, noise=old.noise, seed=old.seed)
        stored = replace(data, recipe=recipe)
        return replace(session.with_data(stored, keep_weights=False), surface=False)

    label = f"uploaded {data.recipe.source}"
    return await models.put(seat, SANDBOX, label, load, seat.class_revision, sit(member, True))


def require_sharer(seat: Seat) -> None:
    seat.require_staff("share a file with the class", "Leave out share to use it on your own copy.")


def _require_on(seat: Seat, revision: Revision | None, upload: int) -> Revision:
    # Revision numbers start again after /forget, but an upload's id never does.
    if not seat.sandbox or revision is None or revision.session.data.recipe.upload != upload:
        raise Refusal(COPY_CHANGED)
    return revision


async def tick(
    shelf: Shelf,
    models: Models,
    seat: Seat,
    upload: int,
    first: int,
    start: str,
    ticked: Sequence[str],
) -> tuple[Revision, Revision]:
    """Keep the terms of revision `first` whose columns are still ticked. Returns both revisions.

    Since there is a new revision, a Share button from before the untick is refused.
    """
    require_sharer(seat)
    own = _require_on(seat, await models.current(seat, SANDBOX), upload).session.data
    stored = await shelf.store.revisions.numbered(SANDBOX.room(seat.member), first)
    whole = _require_on(seat, stored, upload)
    offered = whole.session.data
    unticked = unticked_after(offered.columns, {*offered.columns} - {*own.columns}, start, ticked)
    data = await compute(lambda: without_columns(offered, unticked))
    change = await models.put(
        seat, SANDBOX, "chose the columns to share", lambda s: s.with_data(data, False)
    )
    return change.after, whole


async def share(
    shelf: Shelf, models: Models, seat: Seat, upload: int, number: int
) -> tuple[Change, bool]:
    """Give the class the own copy's revision that staff confirmed, with only its columns.

    Also returns whether that withdrew an earlier table of the same name.
    """
    require_sharer(seat)
    member = seat.member
    own = _require_on(seat, await models.current(seat, SANDBOX), upload)
    if own.number != number:
        raise Refusal(COPY_CHANGED)
    data = own.session.data
    name, table = data.recipe.source, data.table.only(data.read_columns)
    packed = await compute(lambda: pack(table))
    shared = await shelf.add_shared(member, packed, name)
    recipe = replace(data.recipe, upload=shared)
    session = replace(own.session, data=replace(data, table=table, recipe=recipe))
    withdrawal = await shelf.withdrawal(shared)
    also = [*sit(member, sandbox=False), drop_draft(member), *withdrawal]
    label = f"shared {name}"
    change = await models.put(seat, CLASS, label, lambda _: session, also=also, staff_undo=True)
    if withdrawal:
        shelf.store.seats.switches += 1  # it ends a challenge on the earlier table
        await shelf.store.erasure.erase()
    await shelf.quota.make_way(member)
    return change, bool(withdrawal)
