"""The SQLite file: opening it, bringing it up to date, reading and writing."""

import contextlib
import logging
import sqlite3
from collections.abc import AsyncIterator, Iterator
from importlib.resources import files
from pathlib import Path

import aiosqlite
import filelock

from bot.config import StartupError
from bot.rooms.writer import Record as Record
from bot.rooms.writer import Statement as Statement
from bot.rooms.writer import Writer
from engine.errors import Refusal

log = logging.getLogger(__name__)

BUSY_WAIT_S = 1.0
OLDEST_SQLITE = (3, 35)  # for RETURNING
CAUSES = {
    sqlite3.SQLITE_FULL: "the bot's disk is full",
    sqlite3.SQLITE_BUSY: "another program has locked the bot's database",
    sqlite3.SQLITE_IOERR: "the bot could not use its disk",
    sqlite3.SQLITE_CANTOPEN: "the bot could not open its database",
    sqlite3.SQLITE_READONLY: "the bot may not write to its database",
    sqlite3.SQLITE_CORRUPT: "the bot's database is damaged",
    sqlite3.SQLITE_NOTADB: "the bot's database is damaged",
}


class Database:
    """One connection writes and others read, so a read never waits for the disk to sync."""

    def __init__(
        self,
        writer: Writer,
        reader: aiosqlite.Connection,
        direct: sqlite3.Connection,
    ) -> None:
        self._direct = direct
        self._foreign_keys = self.glance(
            'SELECT name, "from", "table" FROM sqlite_master, pragma_foreign_key_list(name)'
        )
        self._writer = writer
        self._reader = reader

    async def read(self, sql: str, *parameters: object) -> list[Record]:
        with _explained():
            return list(await self._reader.execute_fetchall(sql, parameters))

    def glance(self, sql: str, *parameters: object) -> list[Record]:
        """Read a few small rows by index, which takes a tenth as long as the trip to a thread."""
        with _explained():
            return self._direct.execute(sql, parameters).fetchall()

    async def write(self, *statements: Statement) -> list[Record]:
        """Commit all of the statements or none. Returns the rows that they return."""
        with _explained():
            return await self._writer.write(statements)

    def delete_unused(self, table: str) -> Statement:
        """Delete the rows that no foreign key of the schema refers to. Record 0 is the class's."""
        unused = (
            f" AND NOT EXISTS (SELECT 1 FROM {child} WHERE {child}.{column} = {table}.id)"
            for child, column, parent in self._foreign_keys
            if parent == table
        )
        return f"DELETE FROM {table} WHERE id != 0{''.join(unused)}", ()

    async def rewrite(self) -> None:
        """Build the file anew. Moving rows between pages leaves copies that no DELETE reaches."""

        def rebuild(connection: sqlite3.Connection) -> list[Record]:
            connection.execute("VACUUM")
            return connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

        with _explained():
            ((is_blocked, *_),) = await self._writer.run(rebuild)
        if is_blocked:
            raise Refusal("Another program is reading the bot's database.")


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    """Name a fault of the database's surroundings. Any other error is a bug, and stays one."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0)
        if code == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
            log.warning("A write was refused: %s", error)
            raise Refusal("That channel or file has just been deleted. Nothing changed.") from error
        if (cause := CAUSES.get(code & 0xFF)) is None:
            raise
        log.error("The database failed: %s", error)
        raise Refusal(
            f"Nothing changed, because {cause}. Try again, and if it lasts, "
            "tell whoever runs the bot."
        ) from error


@contextlib.asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Open the file for this bot alone, creating or migrating it as needed."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StartupError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and logitbot needs 3.35 or later. "
            "Upgrade the system's SQLite, or use a newer Python or the Docker image."
        )
    async with contextlib.AsyncExitStack() as stack:
        try:
            stack.enter_context(_claim(path))
            writer = Writer(_connect(path))
            stack.push_async_callback(writer.close)
            await writer.run(lambda connection: _migrate(connection, path))
            direct = stack.enter_context(contextlib.closing(_connect(path)))
            reader = await stack.enter_async_context(aiosqlite.connect(path, timeout=BUSY_WAIT_S))
            reader.row_factory = Record
            database = Database(writer, reader, direct)
        except filelock.Timeout:
            raise StartupError(
                f"Another logitbot is using {path}. Stop it, or set LOGITBOT_DB to another file."
            ) from None
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_CORRUPT:
                raise StartupError(f"{path} is damaged ({error}). Restore a backup.") from None
            raise StartupError(
                f"Cannot use {path} as the database ({error}). "
                "Set LOGITBOT_DB to a file in a folder that you can write to."
            ) from None
        yield database


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path, timeout=BUSY_WAIT_S, isolation_level=None, check_same_thread=False
    )
    connection.row_factory = Record
    return connection


def _claim(path: Path) -> filelock.BaseFileLock:
    path.touch(mode=0o600)  # it holds students' files
    return filelock.FileLock(f"{path.resolve()}.lock", blocking=False)


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Run the scripts that the file has not seen. Each commits itself with its version number."""
    scripts = sorted((f for f in files("migrations").iterdir() if f.name.endswith(".sql")), key=str)
    ((version,),) = connection.execute("PRAGMA user_version")
    if version > len(scripts):
        raise StartupError(
            f"{path} was written by a newer logitbot (format {version}; this one knows "
            f"{len(scripts)}). Upgrade logitbot, or set LOGITBOT_DB to another file."
        )
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        "PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8388608;"
    )
    for script in scripts[version:]:
        connection.executescript(script.read_text(encoding="utf-8"))
    # A read-only file opens without complaint; find out now, not in the first lecture.
    connection.execute(f"PRAGMA user_version = {len(scripts)}")
