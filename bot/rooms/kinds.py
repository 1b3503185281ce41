"""Each kind of room is one record: whose it is, how it starts, what it allows and offers."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from bot.actions.action import Action
from bot.rooms.keys import EVERYONE, OPEN, Member, Room
from bot.rooms.revisions import Revision
from bot.wording.controls import Button, control
from engine.errors import Refusal
from engine.session import Session

if TYPE_CHECKING:
    from bot.rooms.seats import Seat
    from bot.rooms.store import Store

KINDS: dict[str, RoomKind] = {}


class RoomKind:
    """Making one adds it to `KINDS`. The defaults are those of a member's private copy."""

    name: ClassVar[str]  # as it is stored
    label: ClassVar[str]
    rank: ClassVar[int]  # of the kinds that claim a member, the highest gets their commands
    is_shared: ClassVar[bool] = False
    is_scratch: ClassVar[bool] = False  # its model was set up for an exercise
    by_hand: ClassVar[str] = ""  # why the computer's help is off here, if it is

    def __init__(self) -> None:
        KINDS[self.name] = self

    @property
    def whose(self) -> str:
        return f"the {self.label.lower()}" if self.is_shared else self.label.lower()

    def claims(self, seat: Seat) -> bool:
        raise NotImplementedError

    def room(self, member: Member) -> Room:
        """The only way to a room, so nobody can name another member's."""
        return Room(member.channel, EVERYONE if self.is_shared else member.id, self.name)

    async def start(self, store: Store, member: Member) -> Revision:
        """Return the model that the room has until its first change."""
        return Revision(await self.fresh(store, member))

    async def fresh(self, store: Store, member: Member) -> Session:
        """Return the model that a reset leads to."""
        return Session.new()

    async def current(self, store: Store, member: Member) -> Revision:
        return await store.revisions.latest(self.room(member)) or await self.start(store, member)

    def check(self, seat: Seat, action: Action) -> None:
        """Refuse what is not allowed here. Commands and buttons are checked alike."""
        if not action.by_hand:
            self.require_freedom(f"/{action.command}")
        if action.staff_only and self.is_shared:
            instead = f"Use /sandbox for a copy of your own that you can {action.command}."
            seat.require_staff(action.staff_only, instead)

    def allows(self, seat: Seat, action: Action) -> bool:
        """Whether a control for this action is worth offering."""
        try:
            self.check(seat, action)
        except Refusal:
            return False
        return True

    def require_freedom(self, what: str) -> None:
        if self.by_hand:
            raise Refusal(f"{what} is off {self.by_hand}")

    def buttons(self, seat: Seat, revision: Revision) -> list[Button]:
        """Return the buttons that belong to the room, rather than to its model."""
        return []

    def task_buttons(self, seat: Seat) -> list[Button]:
        """Return the buttons that go even on a reply that has no others, such as an export."""
        return []

    def pointer(self, seat: Seat, revision: Revision) -> str:
        """Say why the member is on this model, or where to go next."""
        if not seat.is_newcomer or self.is_scratch:
            return ""
        is_locked = seat.mode != OPEN and not seat.is_staff
        why = "A lecture is on, so you work on a copy. " if is_locked else ""
        return f"-# {why}New here? Try `/lesson name:tour`"


class ClassRoom(RoomKind):
    name, label, rank, is_shared = "class", "Class model", 0, True

    def claims(self, seat: Seat) -> bool:
        return True

    def buttons(self, seat: Seat, revision: Revision) -> list[Button]:
        return [Button("Try it myself", control("try", revision.number), "success")]


class Sandbox(RoomKind):
    name, label, rank = "own", "Your own copy", 1

    def claims(self, seat: Seat) -> bool:
        return seat.sandbox or seat.uploading or seat.is_kept_off_class

    async def start(self, store: Store, member: Member) -> Revision:
        shared = await CLASS.current(store, member)
        return Revision(shared.session, number=shared.number, base=shared.number)

    def buttons(self, seat: Seat, revision: Revision) -> list[Button]:
        buttons = []
        if seat.class_revision > revision.base:
            buttons.append(Button("Copy class model", control("copy"), "success"))
        if not seat.is_kept_off_class:
            buttons.append(Button("Rejoin class", control("rejoin")))
        return buttons

    def pointer(self, seat: Seat, revision: Revision) -> str:
        if seat.class_revision > revision.base:
            return "-# The class model has moved on."
        if seat.member.guild and not (revision.stored or revision.action):
            return "-# This follows the class model until you first change it."
        return super().pointer(seat, revision)


CLASS, SANDBOX = ClassRoom(), Sandbox()
