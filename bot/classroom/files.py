"""An upload's way into a member's own copy, and from there to the class."""

from dataclasses import replace

from bot.classroom.models import Change, Models
from bot.store.keys import Kind, Member
from bot.store.seats import Seat, sit
from bot.store.store import Store
from bot.store.uploads import DraftOptions, drop_draft
from bot.tables.choosing import Choice, choose
from bot.tables.packing import pack
from bot.workers.threads import compute
from engine.dataset import Dataset
from engine.errors import Refusal
from engine.recipe import Recipe
from engine.session import Session
from engine.table import Table


async def choose_model(
    models: Models, member: Member, table: Table, target: str, options: DraftOptions
) -> Choice:
    """Work out a table's model, or refuse. Nothing is stored yet."""
    old = (await models.current(member, Kind.OWN)).session.data.recipe
    base = Recipe(options.filename, upload=0, noise=old.noise, seed=old.seed, standardize=True)
    return await compute(lambda: choose(table, base, target, options.features, options.positive))


def _stored_as(data: Dataset, upload: int, table: Table) -> Dataset:
    return replace(data, table=table, recipe=replace(data.recipe, upload=upload))


async def adopt(models: Models, seat: Seat, upload: int, choice: Choice) -> Change:
    """Make the member's draft their own copy's data, and turn their sandbox on."""
    member, data = seat.member, _stored_as(choice.data, upload, choice.data.table)

    def load(session: Session) -> Session:
        return replace(session.with_data(data, keep_weights=False), surface=False)

    label = f"/upload {data.recipe.source}"
    also = [*sit(member, sandbox=True), drop_draft(member)]
    return await models.put(member, Kind.OWN, label, load, seat.class_revision, also)


def shared_columns(data: Dataset) -> list[str]:
    return [data.recipe.target, *data.columns]


async def share(store: Store, models: Models, seat: Seat, upload: int, number: int) -> Change:
    """Give the class the own copy's revision that staff confirmed, with only its columns."""
    member = seat.member
    own = await models.current(member, Kind.OWN)
    # Revision numbers start again after /forget, but an upload's id never does.
    if not seat.sandbox or (own.session.data.recipe.upload, own.number) != (upload, number):
        raise Refusal(
            "Your copy has changed or been shared since that list was made, so nothing was shared. "
            "Use /upload with share:True again."
        )
    data = own.session.data
    table = data.table.only(shared_columns(data))
    packed = await compute(lambda: pack(table))
    narrowed = await store.uploads.add(member, packed, DraftOptions(data.recipe.source))
    session = replace(own.session, data=_stored_as(data, narrowed, table))
    label = f"/upload {data.recipe.source} share:True"
    also = [*sit(member, sandbox=False), drop_draft(member)]
    return await models.put(member, Kind.CLASS, label, lambda _: session, also=also)
