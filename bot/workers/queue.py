"""Taking turns: fairly between members, short work before long, and within a memory budget."""

import asyncio
import bisect
import contextlib
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.workers.deadline import TIME_LIMIT_S, deadline
from engine.errors import Refusal

# A job may be passed for ten times its own length. After that nothing new gets ahead of it.
PATIENCE = 10
TELL_EVERY_S = 5.0


class Cost(NamedTuple):
    """A guess at what a job takes."""

    seconds: float = 0.0
    memory: float = 0.0  # bytes, at its peak


FREE = Cost()


@dataclass
class Customer:
    """The member whose command this task is running."""

    member: int
    keep_waiting: Callable[[], None] = lambda: None  # see that a wait is acknowledged in time
    tell_place: Callable[[int], Awaitable[None]] | None = None
    turn: "tuple[Queue, Callable[[], None]] | None" = None  # at heavy work: where, and what ends it


customer: ContextVar[Customer] = ContextVar("customer")


@dataclass(eq=False)
class _Job:
    member: int | None
    cost: Cost
    due: float
    admitted: asyncio.Event = field(default_factory=asyncio.Event)


class Queue:
    """Lets `slots` jobs run at once, and one of each member's. Free jobs keep their order."""

    def __init__(self, slots: int, memory: float = math.inf, quiet_s: float = TELL_EVERY_S) -> None:
        self.memory = memory
        self._slots = slots
        self._quiet_s = quiet_s  # how long a member waits before they are told their place
        self._running: list[_Job] = []
        self._waiting: list[_Job] = []

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    @contextlib.asynccontextmanager
    async def turn(self, cost: Cost = FREE) -> AsyncIterator[None]:
        leave = await self.enter(cost)
        try:
            yield
        finally:
            leave()

    async def enter(self, cost: Cost) -> Callable[[], None]:
        """Wait for a turn, or refuse at the command's deadline. Returns what ends the turn."""
        asker = customer.get(None)
        member, seconds = asker.member if asker else None, cost.seconds
        if seconds:  # a member's own jobs all count against their next one
            jobs = (*self._running, *self._waiting)
            seconds += sum(job.cost.seconds for job in jobs if job.member == member)
        job = _Job(member, cost, time.monotonic() + PATIENCE * seconds)
        bisect.insort(self._waiting, job, key=lambda job: job.due)
        self._admit()

        def leave() -> None:
            (self._running if job.admitted.is_set() else self._waiting).remove(job)
            self._admit()

        try:
            if not job.admitted.is_set():
                await self._wait(job, asker)
        except BaseException:
            leave()
            raise
        return leave

    def _admit(self) -> None:
        while len(self._running) < self._slots:
            served = {job.member for job in self._running} - {None}
            job = next((job for job in self._waiting if job.member not in served), None)
            if job is None:
                return
            # A job that is over the whole budget runs alone.
            in_use = sum(running.cost.memory for running in self._running)
            if self._running and in_use + job.cost.memory > self.memory:
                return
            self._waiting.remove(job)
            self._running.append(job)
            job.admitted.set()

    async def _wait(self, job: _Job, asker: Customer | None) -> None:
        end, pause, told = deadline(), self._quiet_s, 0
        if asker:
            asker.keep_waiting()
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(min(pause, end - time.monotonic())):
                    await job.admitted.wait()
            if job.admitted.is_set():
                return
            if time.monotonic() >= end:
                raise Refusal(
                    f"The bot is busy, and your turn did not come within {TIME_LIMIT_S:g} seconds. "
                    "Nothing changed. Try again in a minute."
                )
            place, pause = self._waiting.index(job) + 1, TELL_EVERY_S
            if asker and asker.tell_place and place != told:
                await asker.tell_place(told := place)
