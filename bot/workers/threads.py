"""Work for the engine, in threads. Heavy work first waits for a turn, before it loads its data."""

import asyncio
import contextlib
import contextvars
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.workers.queue import FREE, Cost, Customer, Queue, customer

T = TypeVar("T")

MB = 1_000_000
LIGHT = Cost(seconds=0.03, memory=8 * MB)  # up to this, a job needs no turn
SHORT = Cost(seconds=0.5, memory=40 * MB)
SLOTS = 2
# After each system call, the event loop waits this long for a computing thread to give the
# interpreter back. At Python's 5 ms, a class's acknowledgements take longer than Discord allows.
SWITCH_INTERVAL_S = 0.0001

_short, _long = Queue(SLOTS), Queue(SLOTS)
_light_threads = ThreadPoolExecutor(2, "light")
_heavy_threads = ThreadPoolExecutor(2 * SLOTS, "heavy")


def set_budget(memory: float) -> None:
    """Say how many bytes all heavy work may take together."""
    _long.memory = memory - SLOTS * SHORT.memory
    sys.setswitchinterval(SWITCH_INTERVAL_S)


def _within(cost: Cost, limit: Cost) -> bool:
    return cost.seconds <= limit.seconds and cost.memory <= limit.memory


def serve(asker: Customer) -> None:
    """Run the current task for a member. Any turn that it takes ends with it, at the latest."""
    customer.set(asker)
    task = asyncio.current_task()
    assert task is not None
    task.add_done_callback(lambda _: end_turn())


def has_turn() -> bool:
    asker = customer.get(None)
    return asker is not None and asker.turn is not None


async def take_turn(cost: Cost) -> None:
    """Wait until this command may do work of that cost. It keeps the turn until `end_turn`."""
    asker, queue = customer.get(None), _short if _within(cost, SHORT) else _long
    if asker is None or _within(cost, LIGHT) or (asker.turn and asker.turn[0] in (queue, _long)):
        return
    end_turn()  # a short turn does not cover long work
    asker.turn = queue, await queue.enter(cost)


def end_turn() -> None:
    if (asker := customer.get(None)) and (turn := asker.turn):
        asker.turn = None
        turn[1]()


@contextlib.asynccontextmanager
async def heavy(cost: Cost) -> AsyncIterator[None]:
    """Hold a turn for a block, unless the command has one already."""
    had_one = has_turn()
    await take_turn(cost)
    try:
        yield
    finally:
        if not had_one:
            end_turn()


async def compute(job: Callable[[], T], cost: Cost = FREE) -> T:
    async with heavy(cost):
        threads = _heavy_threads if has_turn() else _light_threads
        context = contextvars.copy_context()  # for the command's deadline
        return await asyncio.get_running_loop().run_in_executor(threads, context.run, job)
