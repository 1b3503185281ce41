"""A pool of worker processes that replaces any that dies or hangs."""

import asyncio
import contextlib
import logging
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence

from bot.workers.child import LENGTH, WorkerError, frame

log = logging.getLogger(__name__)

START_LIMIT_S = 120  # matplotlib builds its font cache on a machine's first start
BUFFER_BYTES = 1 << 20
# glibc would hand each picture's buffers back to the system, and fault them in for the next.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(4 << 20), "MALLOC_TRIM_THRESHOLD_": str(16 << 20)}


class ProcessPool:
    """Calls `module.function(*arguments) -> bytes` in other processes, first come first served.

    The function is given by name, so that the bot itself never imports its libraries.
    """

    def __init__(
        self, module: str, function: str, size: int, limit_s: float, niceness: int = 0
    ) -> None:
        self._command = [sys.executable, "-P", "-m", "bot.workers.child"]
        self._command += [module, function, str(niceness)]
        self._size = size
        self._limit_s = limit_s
        self._free = asyncio.Semaphore(size)
        self._idle: list[Process] = []
        self._alive: set[Process] = set()

    async def start(self, rehearsals: Sequence[object]) -> None:
        """Start every worker now, and call it with each rehearsal, so that its caches are warm."""

        async def prepare() -> None:
            worker = await self._spawn()
            for argument in rehearsals:
                await self._exchange(worker, frame((argument,)), START_LIMIT_S)
            self._idle.append(worker)

        await asyncio.gather(*(prepare() for _ in range(self._size)))

    async def call(self, *arguments: object) -> bytes:
        request = frame(arguments)
        async with self._free:
            # The worker that finished last has the warmest caches.
            worker = self._idle.pop() if self._idle else await self._spawn()
            try:
                answer = await self._ask(worker, request)
            except WorkerError as error:
                if isinstance(error.__cause__, TimeoutError):
                    raise
                log.warning("%s Trying a new one.", error)
                answer = await self._ask(await self._spawn(), request)
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def wake(self) -> None:
        """Start a worker if there is none. Should that fail, the next call tries again."""
        if self._alive:
            return
        async with self._free:
            with contextlib.suppress(WorkerError):
                if not self._alive:
                    self._idle.append(await self._spawn())

    async def rest(self) -> None:
        """Stop the idle workers, to give their memory back. A later call starts a new one."""
        while self._idle:
            await self._kill(self._idle.pop())

    async def close(self) -> None:
        self._idle.clear()
        for worker in list(self._alive):
            await self._kill(worker)

    async def _spawn(self) -> Process:
        environment = {k: v for k, v in os.environ.items() if k != "DISCORD_TOKEN"} | KEEP_MEMORY
        try:
            worker = await asyncio.create_subprocess_exec(
                *self._command, stdin=PIPE, stdout=PIPE, env=environment, limit=BUFFER_BYTES
            )
        except OSError as error:
            raise WorkerError(f"A worker process could not start: {error}") from error
        self._alive.add(worker)
        await self._exchange(worker, b"", START_LIMIT_S)
        return worker

    async def _ask(self, worker: Process, request: bytes) -> bytes | Exception:
        answer = await self._exchange(worker, request, self._limit_s)
        self._idle.append(worker)
        return answer

    async def _exchange(self, worker: Process, request: bytes, limit_s: float) -> bytes | Exception:
        assert worker.stdin and worker.stdout
        try:
            async with asyncio.timeout(limit_s):
                worker.stdin.write(request)
                (length,) = LENGTH.unpack(await worker.stdout.readexactly(LENGTH.size))
                answer: bytes | Exception = pickle.loads(await worker.stdout.readexactly(length))
                return answer
        except (OSError, EOFError) as error:
            await self._kill(worker)
            fate = f"took over {limit_s:g} s" if isinstance(error, TimeoutError) else "died"
            raise WorkerError(f"A worker process {fate}.") from error

    async def _kill(self, worker: Process) -> None:
        self._alive.discard(worker)
        with contextlib.suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()
