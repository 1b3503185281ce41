"""Keeps the edits of a message in order, however many clicks ask for one."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from cachetools import LRUCache, TTLCache

from bot.replies.reply import Reply

STAND_IN_S = 20  # a crowd that taps an older message gets one new message in this time


@dataclass
class _Turns:
    changed: asyncio.Condition = field(default_factory=asyncio.Condition)
    newest: object = None
    busy: bool = False


class Updates:
    """A message has at most one update under way, and one waiting."""

    def __init__(self) -> None:
        self._turns: WeakValueDictionary[int, _Turns] = WeakValueDictionary()

    async def run(self, message: int, update: Callable[[], Awaitable[object]]) -> bool:
        """Run `update` in its turn, or return False as soon as a later one supersedes it.

        `update` must read what it shows when it is called, since it stands in for those skipped.
        """
        turns = self._turns.setdefault(message, _Turns())
        async with turns.changed:
            turns.newest = ticket = object()
            turns.changed.notify_all()
            await turns.changed.wait_for(lambda: turns.newest is not ticket or not turns.busy)
            if turns.newest is not ticket:
                return False
            turns.busy = True
        try:
            await update()
        finally:
            async with turns.changed:
                turns.busy = False
                turns.changed.notify_all()
        return True


Send = Callable[[Reply], Awaitable[None]]


class Boards:
    """Which public message shows each class's model: the newest, which taps keep up to date.

    A private message counts as a channel of its own.
    """

    def __init__(self) -> None:
        self.updates = Updates()
        self._newest: LRUCache[int, int] = LRUCache(10_000)
        self._stand_ins: TTLCache[tuple[int, int], tuple[int, Send]] = TTLCache(1000, STAND_IN_S)

    def posted(self, channel: int, message: int) -> None:
        self._newest[channel] = max(message, self._newest.get(channel, 0))  # ids grow with time

    def is_open(self, channel: int, message: int) -> bool:
        return channel in self._newest and message >= self._newest[channel]

    def close(self, channel: int) -> None:
        """Leave the newest message as it is from now on."""
        self._newest[channel] = self._newest.get(channel, 0) + 1

    def assume_newest(self, channel: int, message: int) -> None:
        """After a restart, a message that shows the current model is as good as the newest."""
        self._newest.setdefault(channel, message)

    def stand_in(self, channel: int, tapped: int) -> Send | None:
        """Return what edits the answer to an earlier tap on a message, if that is the newest."""
        answer, send = self._stand_ins.get((channel, tapped), (0, None))
        return send if answer == self._newest.get(channel, 0) else None

    def answered(self, channel: int, tapped: int, send: Send) -> None:
        """Note that a tap on an older message has just been answered in a new one."""
        self._stand_ins[channel, tapped] = self._newest.get(channel, 0), send
