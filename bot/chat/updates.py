"""Keeps the edits of a message in order, however many clicks ask for one."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary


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
