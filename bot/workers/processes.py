"""A pool of worker processes that replaces any that dies or hangs."""

import asyncio
import contextlib
import logging
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.workers.child import LENGTH, WorkerError, frame

log = logging.getLogger(__name__)

START_LIMIT_S = 120  # matplotlib builds its font cache on a machine's first start
BUFFER_BYTES = 1 << 20
# glibc would hand each picture's buffers back to the system, and fault them in for the next.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(4 << 20), "MALLOC_TRIM_THRESHOLD_": str(16 << 20)}


@dataclass(eq=False)
class _Worker:
    process: Process
    owed: int = 0  # answers
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)  # they come in the order asked


class ProcessPool:
    """Calls `module.function(*arguments) -> bytes` in other processes, first come first served.

    The function is given by name, so that the bot itself never imports its libraries.
    """

    def __init__(
        self,
        module: str,
        function: str,
        size: int,
        limit_s: float,
        niceness: int = 0,
        depth: int = 1,
    ) -> None:
        """With a `depth` of 2, a worker has its next request at hand when it ends one."""
        self._command = [sys.executable, "-P", "-m", "bot.workers.child"]
        self._command += [module, function, str(niceness)]
        self._size = size
        self._limit_s = limit_s
        self._free = asyncio.Semaphore(size * depth)
        self._hiring = asyncio.Lock()
        self._workers: list[_Worker] = []

    async def start(self, rehearsals: Sequence[object]) -> None:
        """Start every worker now, and call it with each rehearsal, so that its caches are warm."""

        async def prepare() -> None:
            worker = await self._spawn()
            for argument in rehearsals:
                await self._exchange(worker, frame((argument,)), START_LIMIT_S)

        await asyncio.gather(*(prepare() for _ in range(self._size)))

    async def wake(self) -> None:
        """Start a worker if there is none. Should that fail, the next call tries again."""
        with contextlib.suppress(WorkerError):
            await self._least_busy()

    async def call(self, *arguments: object) -> bytes:
        request = frame(arguments)
        async with self._free:
            try:
                answer = await self._exchange(await self._least_busy(), request, self._limit_s)
            except WorkerError as error:
                if isinstance(error.__cause__, TimeoutError):
                    raise
                log.warning("%s Trying a new one.", error)
                answer = await self._exchange(await self._replacement(), request, self._limit_s)
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def _replacement(self) -> _Worker:
        """Return a worker started since one died. Whatever killed it may have hit the others."""
        async with self._hiring:
            return await self._spawn() if len(self._workers) < self._size else self._workers[-1]

    async def _least_busy(self) -> _Worker:
        """Of idle workers, the first is always chosen, and so has the warmest caches."""
        async with self._hiring:
            self._workers = [w for w in self._workers if w.process.returncode is None]
            if len(self._workers) < self._size and all(worker.owed for worker in self._workers):
                return await self._spawn()
            return min(self._workers, key=lambda worker: worker.owed)

    async def rest(self) -> None:
        """Stop the idle workers, to give their memory back. A later call starts a new one."""
        while idle := next((worker for worker in self._workers if not worker.owed), None):
            await self._kill(idle)

    async def close(self) -> None:
        while self._workers:
            await self._kill(self._workers[0])

    async def _spawn(self) -> _Worker:
        environment = {k: v for k, v in os.environ.items() if k != "DISCORD_TOKEN"} | KEEP_MEMORY
        try:
            process = await asyncio.create_subprocess_exec(
                *self._command, stdin=PIPE, stdout=PIPE, env=environment, limit=BUFFER_BYTES
            )
        except OSError as error:
            raise WorkerError(f"A worker process could not start: {error}") from error
        self._workers.append(worker := _Worker(process))
        await self._exchange(worker, b"", START_LIMIT_S)
        return worker

    async def _exchange(self, worker: _Worker, request: bytes, limit_s: float) -> bytes | Exception:
        requests, answers = worker.process.stdin, worker.process.stdout
        assert requests and answers
        worker.owed += 1
        try:
            requests.write(request)
            async with worker.reading, asyncio.timeout(limit_s):
                (length,) = LENGTH.unpack(await answers.readexactly(LENGTH.size))
                answer: bytes | Exception = pickle.loads(await answers.readexactly(length))
                return answer
        except (OSError, EOFError) as error:
            await self._kill(worker)
            fate = f"took over {limit_s:g} s" if isinstance(error, TimeoutError) else "died"
            raise WorkerError(f"A worker process {fate}.") from error
        except asyncio.CancelledError:
            await self._kill(worker)  # or this answer would go to the next request
            raise
        finally:
            worker.owed -= 1

    async def _kill(self, worker: _Worker) -> None:
        if worker in self._workers:
            self._workers.remove(worker)
        if worker.process.stdout:
            worker.process.stdout.set_exception(EOFError())  # nobody may read what it has left
        with contextlib.suppress(ProcessLookupError):
            worker.process.kill()
        await worker.process.wait()
