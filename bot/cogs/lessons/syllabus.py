"""The lessons on offer in a channel: the built-in ones, and whatever a server's course adds."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, runtime_checkable

from bot.cogs.lessons.lesson import LESSONS, Lesson
from bot.rooms.keys import Member
from bot.wording.controls import Button, control

STAFF_SEE = "Staff will see your name, how far and when you got, your marks and your answers."


class Offer(NamedTuple):
    name: str
    title: str
    about: str
    assigned_in: int | None = None  # the channel that its marks belong to
    due: float | None = None  # in Unix time


@runtime_checkable
class Syllabus(Protocol):
    """A cog with these methods adds lessons. One with a built-in lesson's name takes its place."""

    async def offers(self, member: Member) -> list[Offer]:
        """List the server's lessons, and whatever is assigned in the member's channel."""

    async def offered_lesson(self, member: Member, name: str) -> Lesson:
        """Return the version that is assigned here, or else the server's."""


def start_button(name: str) -> Button:
    return Button("Start", control("homework", name), "success")


class Offering:
    """What one member can open, homework first."""

    def __init__(self, member: Member) -> None:
        self._member = member
        self._sources: dict[str, Syllabus] = {}
        self.offers = {name: Offer(name, each.title, each.about) for name, each in LESSONS.items()}

    @classmethod
    async def of(cls, member: Member, cogs: Iterable[object]) -> "Offering":
        offering = cls(member)
        for cog in cogs:
            if isinstance(cog, Syllabus):
                for offer in await cog.offers(member):
                    offering.offers[offer.name], offering._sources[offer.name] = offer, cog
        ordered = sorted(offering.offers.values(), key=lambda o: (not o.assigned_in, o.due or 1e18))
        offering.offers = {offer.name: offer for offer in ordered}
        return offering

    async def lesson(self, name: str) -> Lesson:
        if source := self._sources.get(name):
            return await source.offered_lesson(self._member, name)
        return LESSONS[name]
