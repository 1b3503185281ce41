"""What the benchmarks over loopback share."""

import contextlib
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable
from pathlib import Path

from tests.support.server import Server, serving


@contextlib.asynccontextmanager
async def running(module: str = "bot.cli") -> AsyncIterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        async with serving(Path(folder), module) as server:
            yield server
            assert "Traceback" not in server.log, server.log
            assert not server.discord.broken_rules, set(server.discord.broken_rules)


async def milliseconds(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return (time.perf_counter() - start) * 1000


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    row(*cells)
    print("|" + "---|" * len(cells))
