"""Changes to a room's model, one at a time, each committed before anyone is told."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.actions import Action, ExactFit, Reset
from bot.classroom.lanes import applied
from bot.classroom.rules import check_action, require_staff
from bot.store.database import Statement
from bot.store.keys import Kind, Member, Room
from bot.store.revisions import Revision
from bot.store.seats import Seat, sit
from bot.store.store import Store
from bot.wording import shorten
from engine.errors import Refusal
from engine.session import Session

T = TypeVar("T")

LONGEST_LABEL = 80


@dataclass(frozen=True)
class Change:
    """A room's model before and after a command. A command that only looks has one revision."""

    room: Room
    before: Revision
    after: Revision


class Models:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._locks: WeakValueDictionary[Room, asyncio.Lock] = WeakValueDictionary()
        self._fitting: set[int] = set()  # members, so that no one of them fills the lane

    def lock(self, room: Room) -> asyncio.Lock:
        return self._locks.setdefault(room, asyncio.Lock())

    async def current(self, member: Member, kind: Kind) -> Revision:
        """Return a room's latest revision, or the one that the room would start with."""
        if latest := await self._store.revisions.latest(member.room(kind)):
            return latest
        if kind is Kind.OWN:
            shared = await self.current(member, Kind.CLASS)
            return Revision(shared.session, number=shared.number, base=shared.number)
        if kind is Kind.CHALLENGE:
            return Revision((await self._store.challenges.running(member.channel)).start)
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
        fit = await self._fit_unlocked(seat, action) if isinstance(action, ExactFit) else None
        async with self.lock(room):
            await self._require_same_room(seat)
            before = await self.current(member, room.kind)
            if fit:
                session = fit(before.session)
            elif isinstance(action, Reset) and room.kind is Kind.CHALLENGE:
                session = (await self._store.challenges.running(member.channel)).start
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

    async def _fit_unlocked(self, seat: Seat, action: ExactFit) -> Callable[[Session], Session]:
        """Fit while the room carries on. Returns the edit that puts the result in place."""
        start = (await self.current(seat.member, seat.room.kind)).session
        if seat.member.id in self._fitting:
            raise Refusal("Your last /fit is still running. Wait for its answer.")
        self._fitting.add(seat.member.id)
        try:
            fitted = await applied(action, start)
        finally:
            self._fitting.discard(seat.member.id)

        def adopt(session: Session) -> Session:
            if session.data.recipe != start.data.recipe:
                raise Refusal("The data or terms changed while the fit ran. Run /fit again.")
            return session.with_weights(fitted.weights, fitted.fit)

        return adopt

    async def put(
        self,
        member: Member,
        kind: Kind,
        label: str,
        edit: Callable[[Session], Session],
        base: int | None = None,
        also: Sequence[Statement] = (),
    ) -> Change:
        """Replace a room's model by a quick edit, and commit `also` with it."""
        room = member.room(kind)
        async with self.lock(room):
            before = await self.current(member, kind)
            after = _successor(before, member, label, edit(before.session))
            after = after if base is None else replace(after, base=base)
            return await self._commit(member, room, before, after, also)

    async def copy(self, member: Member, label: str, session: Session, base: int) -> Change:
        """Make a session the member's own copy, and send their commands there."""
        return await self.put(member, Kind.OWN, label, lambda _: session, base, sit(member, True))

    async def open_sandbox(self, member: Member) -> Change:
        """Send the member's commands to their own copy, which is made now if they have none."""
        room = member.room(Kind.OWN)
        async with self.lock(room):
            now = await self.current(member, Kind.OWN)
            await self._store.revisions.append(member, room, now, also=sit(member, True))
        return Change(room, now, replace(now, stored=True))

    async def undo(self, seat: Seat) -> Change:
        member, room = seat.member, seat.room
        async with self.lock(room):
            await self._require_same_room(seat)
            before = await self.current(member, room.kind)
            if before.staff_undo:
                require_staff(seat, "undo a class /reset", "Use /sandbox to work on your own copy.")
            earlier = await self._store.revisions.below(room, before.depth)
            if earlier is None:
                raise Refusal("There is nothing left to undo. /show history lists the changes.")
            after = replace(
                _successor(before, member, "/undo", earlier.session),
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
