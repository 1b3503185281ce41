"""The SQLite file: opening it, bringing it up to date, reading and writing."""

import asyncio
import contextlib
import logging
import sqlite3
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import aiosqlite
import filelock

from bot.config import StartupError
from engine.errors import Refusal

log = logging.getLogger(__name__)

Row = sqlite3.Row
Statement = tuple[str, Sequence[Any] | Mapping[str, Any]]

BUSY_WAIT_S = 1.0
CAUSES = {
    "SQLITE_FULL": "the bot's disk is full",
    "SQLITE_BUSY": "another program has locked the bot's database",
}


class Database:
    """One connection writes and another reads, so a read never waits for the disk to sync."""

    def __init__(self, writer: aiosqlite.Connection, reader: aiosqlite.Connection) -> None:
        self._writer = writer
        self._reader = reader
        self._writing = asyncio.Lock()  # or one task's COMMIT would take in another's half

    async def read(self, sql: str, *parameters: object) -> list[Row]:
        with _explained():
            return list(await self._reader.execute_fetchall(sql, parameters))

    async def write(self, *statements: Statement) -> list[Row]:
        """Commit all of the statements or none. Returns the rows that they return."""
        rows: list[Row] = []
        async with self._writing:
            with _explained():
                if len(statements) == 1:  # a transaction by itself, in one trip to the thread
                    return list(await self._writer.execute_fetchall(*statements[0]))
                try:
                    for statement in [("BEGIN IMMEDIATE", ()), *statements, ("COMMIT", ())]:
                        rows += await self._writer.execute_fetchall(*statement)
                except BaseException:
                    await self._writer.rollback()
                    raise
        return rows


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.IntegrityError as error:
        log.warning("A write was refused: %s", error)
        raise Refusal("That channel or upload has just been deleted. Nothing changed.") from error
    except sqlite3.OperationalError as error:
        log.error("The database failed: %s", error)
        cause = CAUSES.get(error.sqlite_errorname, "the bot could not use its disk")
        raise Refusal(
            f"Nothing changed, because {cause}. Try again, and if it lasts, "
            "tell whoever runs the bot."
        ) from error


@contextlib.asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Open the file for this bot alone, creating or migrating it as needed."""
    async with contextlib.AsyncExitStack() as stack:

        async def connect() -> aiosqlite.Connection:
            opening = aiosqlite.connect(path, timeout=BUSY_WAIT_S, isolation_level=None)
            connection = await stack.enter_async_context(opening)
            connection.row_factory = Row
            return connection

        try:
            stack.enter_context(_claim(path))
            writer = await connect()
            await _migrate(writer, path)
            database = Database(writer, await connect())
        except filelock.Timeout:
            raise StartupError(
                f"Another logitbot is using {path}. Stop it, or set LOGITBOT_DB to another file."
            ) from None
        except (OSError, sqlite3.Error) as error:
            raise StartupError(
                f"Cannot use {path} as the database ({error}). "
                "Set LOGITBOT_DB to a file in a folder that you can write to."
            ) from None
        yield database


def _claim(path: Path) -> filelock.BaseFileLock:
    path.touch(mode=0o600)  # it holds students' files
    return filelock.FileLock(f"{path.resolve()}.lock", blocking=False)


async def _migrate(connection: aiosqlite.Connection, path: Path) -> None:
    """Run the scripts that the file has not seen. Each commits itself with its version number."""
    scripts = sorted((f for f in files("migrations").iterdir() if f.name.endswith(".sql")), key=str)
    ((version,),) = await connection.execute_fetchall("PRAGMA user_version")
    if version > len(scripts):
        raise StartupError(
            f"{path} was written by a newer logitbot (format {version}; this one knows "
            f"{len(scripts)}). Upgrade logitbot, or set LOGITBOT_DB to another file."
        )
    await connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        "PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8388608;"
    )
    for script in scripts[version:]:
        await connection.executescript(script.read_text(encoding="utf-8"))
    # A read-only file opens without complaint; find out now, not in the first lecture.
    await connection.execute(f"PRAGMA user_version = {len(scripts)}")
