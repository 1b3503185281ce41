"""Threads for the engine, in lanes, so that a long job never holds up a quick one."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from typing import TypeVar

T = TypeVar("T")


class Lane(Enum):
    AT_ONCE = auto()  # so little work that the trip to a thread would cost as much
    QUICK = auto()
    LONG = auto()  # seconds
    FITS = auto()  # up to a minute


_THREADS = {
    Lane.QUICK: ThreadPoolExecutor(4, "quick"),
    Lane.LONG: ThreadPoolExecutor(2, "long"),
    Lane.FITS: ThreadPoolExecutor(2, "fits"),
}


async def compute(job: Callable[[], T], lane: Lane = Lane.QUICK) -> T:
    if lane is Lane.AT_ONCE:
        return job()
    return await asyncio.get_running_loop().run_in_executor(_THREADS[lane], job)
