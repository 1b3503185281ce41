"""The one connection that writes. Writes that wait together share a commit, and so a disk sync."""

import asyncio
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

Record = sqlite3.Row
Statement = tuple[str, Sequence[Any] | Mapping[str, Any]]


class _Write(NamedTuple):
    statements: Sequence[Statement]
    outcome: asyncio.Future[list[Record]]


class Writer:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._thread = ThreadPoolExecutor(1, "writer")
        self._waiting: list[_Write] = []
        self._committing: asyncio.Task[None] | None = None

    def run(self, job: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """Have the connection to oneself, outside any transaction."""
        return asyncio.get_running_loop().run_in_executor(self._thread, job, self._connection)

    def write(self, statements: Sequence[Statement]) -> asyncio.Future[list[Record]]:
        self._waiting.append(write := _Write(statements, asyncio.Future()))
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_waiting())
        return write.outcome

    async def close(self) -> None:
        if self._committing:
            await self._committing
        await self.run(sqlite3.Connection.close)
        self._thread.shutdown()

    async def _commit_waiting(self) -> None:
        while writes := self._waiting:
            self._waiting = []
            await self._commit(writes)

    async def _commit(self, asked: list[_Write]) -> None:
        if not (writes := [write for write in asked if not write.outcome.cancelled()]):
            return
        try:
            results = await self.run(lambda connection: _transact(connection, writes))
        except Exception as error:
            is_locked = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
            for write in writes:
                if len(writes) > 1 and not is_locked:  # only the write at fault may fail
                    await self._commit([write])
                elif not write.outcome.cancelled():
                    write.outcome.set_exception(error)
            return
        for write, rows in zip(writes, results, strict=True):
            if not write.outcome.cancelled():
                write.outcome.set_result(rows)


def _transact(connection: sqlite3.Connection, writes: list[_Write]) -> list[list[Record]]:
    with connection:  # commits, or rolls back
        connection.execute("BEGIN IMMEDIATE")
        return [
            [row for statement in write.statements for row in connection.execute(*statement)]
            for write in writes
        ]
