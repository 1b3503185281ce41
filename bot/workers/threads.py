"""Threads for the engine, in two lanes, so that a long job never holds up a quick one."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_QUICK = ThreadPoolExecutor(4, "quick")
_LONG = ThreadPoolExecutor(2, "long")


async def compute(job: Callable[[], T], long: bool = False) -> T:
    return await asyncio.get_running_loop().run_in_executor(_LONG if long else _QUICK, job)
