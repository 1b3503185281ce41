"""Changes to a room's model, one at a time, each committed before anyone is told."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.actions import Action, ExactFit, Reset
from bot.classroom.lanes import applied, cost_of
from bot.classroom.rules import check_action, require_staff
from bot.store.database import Statement
from bot.store.drafts import drop_waiting
from bot.store.keys import Kind, Member, Room
from bot.store.revisions import UNDO, Revision
from bot.store.seats import Seat, sit, warned
from bot.store.store import Store
from bot.wording import shorten
from bot.workers.costs import Size
from bot.workers.queue import Cost, Queue
from bot.workers.threads import end_turn, take_turn
from engine.errors import Refusal
from engine.session import Session

T = TypeVar("T")

LONGEST_LABEL = 80
QUIET_WAIT_S = 10  # a whole class passes through one room in less


class FileWaiting(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "Nothing changed, as your file is still being read or is waiting for your answer. "
            "Answer its question first, or cancel it there."
        )


@dataclass(frozen=True)
class Change:
    """A room's model before and after a command. A command that only looks has one revision."""

    room: Room
    before: Revision
    after: Revision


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
        sizes = self._store.revisions.size
        if size := await sizes(seat.room) or await sizes(seat.member.room(Kind.CLASS)):
            await take_turn(cost(size))

    async def current(self, member: Member, kind: Kind) -> Revision:
        """Return a room's latest revision, or the one that the room would start with."""
        if latest := await self._store.revisions.latest(member.room(kind)):
            return latest
        if kind is Kind.OWN:
            shared = await self.current(member, Kind.CLASS)
            return Revision(shared.session, number=shared.number, base=shared.number)
        if kind is Kind.CHALLENGE:
            return Revision((await self._store.challenges.running(member.mode_channel)).start)
        return Revision(Session.new())

    async def act(self, seat: Seat, action: Action, word: Callable[[Change], Awaitable[T]]) -> T:
        """Run a command on the member's model, and return what `word` makes of the change.

        `word` gets going while the disk syncs, but its result is held back until the commit.
        """
        check_action(seat, action)
        member, room = seat.member, seat.room
        if not action.changes:
            now = await self.current(member, room.kind)
            shown = await applied(action, now.session)
            return await word(Change(room, now, replace(now, session=shown)))
        await self._require_meant(seat)
        is_class_fit = isinstance(action, ExactFit) and room.kind is Kind.CLASS
        fit = await self._fit_unlocked(seat, action) if is_class_fit else None
        async with self.lock(room):
            await self._require_same_room(seat)
            await self.admit(seat, partial(cost_of, None if fit else action))
            before = await self.current(member, room.kind)
            if fit:
                session = fit(before.session)
            elif isinstance(action, Reset) and room.kind is Kind.CHALLENGE:
                session = (await self._store.challenges.running(member.mode_channel)).start
            else:
                session = await applied(action, before.session)
            staff_undo = isinstance(action, Reset) and room.kind is Kind.CLASS
            after = replace(_successor(before, member, str(action), session), staff_undo=staff_undo)
            wording = asyncio.ensure_future(word(Change(room, before, after)))
            try:
                await asyncio.sleep(0)  # let it go first, since a picture takes longer than a sync
                await self._commit(member, room, before, after)
            except BaseException:
                wording.cancel()
                raise
        return await wording

    async def _require_meant(self, seat: Seat) -> None:
        """Refuse a change that was probably meant for another model than the one it would reach."""
        if seat.uploading and seat.room.kind is not Kind.CHALLENGE:
            raise FileWaiting
        if seat.may_be_guessing and seat.room.kind is Kind.CLASS:
            await self._store.commit(warned(seat.member))
            raise Refusal(
                "The challenge has ended, so that changed nothing. From now on your commands move "
                "the class model, in public. /sandbox gives you a private copy."
            )

    async def _require_same_room(self, seat: Seat) -> None:
        """A lecture or a challenge may have begun or ended while a command waited its turn."""
        seats = self._store.seats
        if (
            seats.switches != seat.switches_seen
            and (await seats.find(seat.member)).room != seat.room
        ):
            raise Refusal(
                "The class changed its mode while that command was waiting, so it changed nothing. "
                "/show brings up the model that you are working on now."
            )

    async def _fit_unlocked(self, seat: Seat, action: Action) -> Callable[[Session], Session]:
        """Fit while the class carries on. Returns the edit that puts the result in place."""
        await self.admit(seat, Size.to_fit)
        start = (await self.current(seat.member, seat.room.kind)).session
        fitted = await applied(action, start)

        def adopt(session: Session) -> Session:
            if session.data.recipe != start.data.recipe:
                raise Refusal("The data or terms changed while the fit ran. Run /fit again.")
            dials = ("learning_rate", "threshold", "surface", "query")
            return replace(fitted, **{name: getattr(session, name) for name in dials})

        return adopt

    async def put(
        self,
        member: Member,
        kind: Kind,
        label: str,
        edit: Callable[[Session], Session],
        base: int | None = None,
        also: Sequence[Statement] = (),
        staff_undo: bool = False,
    ) -> Change:
        """Replace a room's model by a quick edit, and commit `also` with it."""
        room = member.room(kind)
        async with self.lock(room):
            before = await self.current(member, kind)
            after = _successor(before, member, label, edit(before.session))
            after = replace(after, base=after.base if base is None else base, staff_undo=staff_undo)
            return await self._commit(member, room, before, after, also)

    async def copy(self, member: Member, label: str, session: Session, base: int) -> Change:
        """Make a session the member's own copy, and send their commands there."""
        moves = [*sit(member, True), drop_waiting(member)]
        return await self.put(member, Kind.OWN, label, lambda _: session, base, moves)

    async def open(self, member: Member, kind: Kind, also: Sequence[Statement] = ()) -> Change:
        """Give the member their copy, which is made now if they have none."""
        room = member.room(kind)
        async with self.lock(room):
            now = await self.current(member, kind)
            await self._store.revisions.append(member, room, now, also=also)
        return Change(room, now, replace(now, stored=True))

    async def undo(self, seat: Seat) -> Change:
        member, room = seat.member, seat.room
        await self._require_meant(seat)
        async with self.lock(room):
            await self._require_same_room(seat)
            before = await self.current(member, room.kind)
            if before.staff_undo:
                require_staff(
                    seat, "undo a reset or a share", "Use /sandbox to work on your own copy."
                )
            earlier = await self._store.revisions.below(room, before.depth)
            if earlier is None:
                raise Refusal("There is nothing left to undo. /show history lists the changes.")
            after = replace(
                _successor(before, member, UNDO, earlier.session),
                depth=earlier.depth,
                base=earlier.base,
                staff_undo=earlier.staff_undo,
            )
            return await self._commit(member, room, before, after)

    async def _commit(
        self,
        member: Member,
        room: Room,
        before: Revision,
        after: Revision,
        also: Sequence[Statement] = (),
    ) -> Change:
        await self._store.revisions.append(member, room, before, after, also=also)
        return Change(room, before, after)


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
