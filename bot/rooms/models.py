"""Changes to a room's model, one at a time, each committed before anyone is told."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.actions.action import Action
from bot.actions.course_data import with_course_data
from bot.actions.data import CURRENT_DATA, LoadDataset
from bot.rooms.database import Statement
from bot.rooms.keys import Member, Room
from bot.rooms.kinds import CLASS, RoomKind
from bot.rooms.revisions import UNDO, Revision
from bot.rooms.seats import Seat
from bot.rooms.snapshots import DIALS
from bot.rooms.store import Store
from bot.wording import shorten
from bot.workers.costs import Size
from bot.workers.queue import Cost, Queue
from bot.workers.threads import end_turn, take_turn
from engine.catalogue import CATALOGUE
from engine.errors import Refusal, fold, pick
from engine.session import Session

T = TypeVar("T")

LONGEST_LABEL = 80
QUIET_WAIT_S = 10  # a whole class passes through one room in less


@dataclass(frozen=True)
class Change:
    """A room's model before and after a command. A command that only looks has one revision."""

    kind: RoomKind
    before: Revision
    after: Revision

    @property
    def earlier(self) -> Session | None:
        """The model that was changed, if one was."""
        return self.before.session if self.after.number != self.before.number else None


class Models:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._queues: WeakValueDictionary[Room, Queue] = WeakValueDictionary()

    @contextlib.asynccontextmanager
    async def lock(self, room: Room) -> AsyncIterator[None]:
        """Have a room to oneself. Commands get it in the order in which they asked."""
        queue = self._queues.setdefault(room, Queue(1, quiet_s=QUIET_WAIT_S))
        if queue.is_busy:
            end_turn()  # whoever has the room may be waiting for it
        async with queue.turn():
            yield

    async def admit(self, seat: Seat, cost: Callable[[Size], Cost]) -> None:
        """Wait for a turn at work on the member's model, before any of its data is loaded."""
        sizes, member = self._store.revisions.size, seat.member
        if size := await sizes(seat.kind.room(member)) or await sizes(CLASS.room(member)):
            await take_turn(cost(size))

    async def current(self, seat: Seat, kind: RoomKind | None = None) -> Revision:
        """Return the model that the member is working on, or theirs of another kind."""
        return await (kind or seat.kind).current(self._store, seat.member)

    async def with_named_data(self, seat: Seat, action: Action) -> Action:
        """Fetch the server's data set that a /dataset names, if it names one."""
        built_in = [*CATALOGUE, CURRENT_DATA]
        if type(action) is not LoadDataset or not seat.course_data or action.name in built_in:
            return action
        at_hand = (await self.current(seat)).session.data.recipe.source
        if seat.kind.is_scratch and fold(action.name) == fold(at_hand):
            return action  # an exercise keeps the version and the rows that it was set with
        uploads = await self._store.library.data_sets(seat.member.guild)
        name = pick("dataset", action.name, dict.fromkeys([*uploads, *built_in, at_hand]))
        data = {
            n: await self._store.library.load(uploads[n]) for n in uploads if fold(n) == fold(name)
        }
        return with_course_data(action, data)

    async def _change(
        self,
        seat: Seat,
        kind: RoomKind,
        revise: Callable[[Revision], Awaitable[Revision]],
        also: Sequence[Statement] = (),
        cost: Callable[[Size], Cost] | None = None,
    ) -> Change:
        """Lock, load, change, commit. Every change to a model comes through here."""
        member, seats = seat.member, self._store.seats
        async with self.lock(kind.room(member)):
            is_stale = seats.switches != seat.switches_seen
            if is_stale and (await seats.find(member)).kind is not seat.kind:
                raise Refusal(
                    "The class changed its mode while that command was waiting, so it changed "
                    "nothing. /show brings up the model that you are working on now."
                )
            if cost:
                await self.admit(seat, cost)
            before = await self.current(seat, kind)
            after = await revise(before)
            revisions = [before] if after is before else [before, after]
            await self._store.revisions.append(member, kind.room(member), *revisions, also=also)
        return Change(kind, before, after)

    async def act(self, seat: Seat, action: Action, word: Callable[[Change], Awaitable[T]]) -> T:
        """Run an action on the member's model, and return what `word` makes of the change.

        `word` gets going while the disk syncs, but its result is held back until the commit.
        """
        kind = seat.kind
        kind.check(seat, action)
        if not action.changes:
            now = await self.current(seat)
            return await word(
                Change(kind, now, replace(now, session=await action.applied(now.session)))
            )
        apply: Callable[[Session], Awaitable[Session]] = action.applied
        cost: Callable[[Size], Cost] = action.cost
        if action.is_slow and kind.is_shared:
            apply, cost = await self._ahead_of_the_lock(seat, action), Size.to_look
        wording: asyncio.Future[T] | None = None

        async def revise(before: Revision) -> Revision:
            nonlocal wording
            work = (
                kind.fresh(self._store, seat.member) if action.restarts else apply(before.session)
            )
            after = _successor(before, seat.member, str(action), await work)
            after = replace(after, staff_undo=kind.is_shared and bool(action.staff_only))
            wording = asyncio.ensure_future(word(Change(kind, before, after)))
            if not self._queues[kind.room(seat.member)].has_waiting:
                for _ in range(2):  # to plan its picture and hand it over: that takes the longest
                    await asyncio.sleep(0)
            return after

        try:
            await self._change(seat, kind, revise, cost=cost)
        except BaseException:
            if wording:
                wording.cancel()
            raise
        assert wording
        return await wording

    async def _ahead_of_the_lock(
        self, seat: Seat, action: Action
    ) -> Callable[[Session], Awaitable[Session]]:
        """Do slow work while the class carries on. Returns what puts its result in place."""
        await self.admit(seat, action.cost)
        start = (await self.current(seat)).session
        result = await action.applied(start)

        async def adopt(session: Session) -> Session:
            if session.data.recipe != start.data.recipe:
                raise Refusal("The data or terms changed while the fit ran. Run /fit again.")
            return replace(result, **{name: getattr(session, name) for name in DIALS})

        return adopt

    async def put(
        self,
        seat: Seat,
        kind: RoomKind,
        label: str,
        edit: Callable[[Session], Session],
        base: int | None = None,
        also: Sequence[Statement] = (),
        staff_undo: bool = False,
    ) -> Change:
        """Replace a room's model by a quick edit, and commit `also` with it."""

        async def revise(before: Revision) -> Revision:
            after = _successor(before, seat.member, label, edit(before.session))
            return replace(after, base=after.base if base is None else base, staff_undo=staff_undo)

        return await self._change(seat, kind, revise, also)

    async def open(self, seat: Seat, kind: RoomKind, also: Sequence[Statement] = ()) -> Change:
        """Give the member their room of that kind, which is made now if they have none."""
        change = await self._change(seat, kind, lambda now: asyncio.sleep(0, now), also)
        return replace(change, after=replace(change.after, stored=True))

    async def undo(self, seat: Seat) -> tuple[Change, str]:
        """Step back. Also returns the command that was taken back."""
        revisions, room, undone = self._store.revisions, seat.kind.room(seat.member), ""

        async def revise(before: Revision) -> Revision:
            nonlocal undone
            if before.staff_undo:
                instead = "Use /sandbox to work on your own copy."
                seat.require_staff("undo a reset or a share", instead)
            earlier = await revisions.below(room, before.depth)
            undone = await revisions.action_at(room, before.depth)
            if earlier is None:
                raise Refusal(
                    "There is nothing left to undo. /show view:history lists the changes."
                )
            after = _successor(before, seat.member, UNDO, earlier.session)
            return replace(
                after, depth=earlier.depth, base=earlier.base, staff_undo=earlier.staff_undo
            )

        return await self._change(seat, seat.kind, revise), undone


def _successor(before: Revision, member: Member, label: str, session: Session) -> Revision:
    return Revision(
        session,
        number=before.number + 1,
        depth=before.depth + 1,
        base=before.base,
        author=member.id,
        author_name=member.name,
        action=shorten(label, LONGEST_LABEL),
    )
