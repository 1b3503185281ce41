"""The versions of a server's data sets: storing one, and withdrawing the earlier ones."""

import hashlib
import json
from dataclasses import dataclass, replace

from bot.cogs.course.assignments import close
from bot.cogs.course.items import introduce_server
from bot.cogs.course.stored_lessons import set_aside_users
from bot.rooms import snapshots
from bot.rooms.database import Database, Record, Statement
from bot.rooms.erasure import restart_models_on
from bot.rooms.keys import EVERYONE, Member
from bot.rooms.store import Store
from bot.tables.limits import MIB
from bot.tables.packing import pack
from engine.dataset import Dataset
from engine.errors import Refusal
from engine.session import Session

MOST_BYTES = 100 * MIB  # of a server's tables, in all their versions

_STALE = """SELECT upload FROM course_data WHERE guild = :guild AND NOT is_current
    AND upload NOT IN (SELECT upload FROM assignment_data)"""
_NEW = f"(SELECT id FROM uploads WHERE owner = {EVERYONE} AND digest = :digest)"
_NAMED = "guild = :guild AND name = :name"
_WIDER = f"""SELECT upload FROM course_data WHERE {_NAMED} AND EXISTS (
    SELECT value FROM json_each(columns) EXCEPT SELECT value FROM json_each(:columns))"""


@dataclass(frozen=True)
class Version:
    """A data set as it is stored: only the confirmed columns."""

    name: str
    columns: list[str]
    packed: bytes
    snapshot: str
    digest: bytes

    @classmethod
    def of(cls, guild: int | None, data: Dataset) -> "Version":
        columns = list(data.read_columns)
        packed = pack(data.table.only(columns))
        session = replace(Session.new().with_data(data, keep_weights=False), surface=False)
        snapshot = snapshots.encode(session)
        digest = hashlib.sha256(f"{guild}/{snapshot}/".encode() + packed).digest()
        return cls(data.recipe.source, columns, packed, snapshot, digest)


async def columns_shared(database: Database, guild: int | None, name: str) -> list[str]:
    """Return the columns that students can reach in any version of a data set."""
    rows = await database.read(
        "SELECT DISTINCT value FROM course_data, json_each(columns) WHERE guild = ? AND name = ?",
        *(guild, name),
    )
    return [column for (column,) in rows]


async def require_space(database: Database, guild: int | None, name: str, size: int) -> None:
    """Versions of the same name that no assignment keeps would make way, so they do not count."""
    ((stored,),) = await database.read(
        """SELECT total(length(content)) FROM course_data JOIN uploads ON id = upload
        WHERE guild = ? AND (name != ? OR upload IN (SELECT upload FROM assignment_data))""",
        *(guild, name),
    )
    if stored + size > MOST_BYTES:
        raise Refusal(
            f"That would take this server's data sets over the limit of {MOST_BYTES // MIB} MiB. "
            "Share fewer rows or columns, or make room with /course remove."
        )


async def add(store: Store, member: Member, version: Version) -> bool:
    """Make a version the current one, and return whether it was not that already.

    Assignments that had a dropped column move on to it.
    """
    is_current = f"""SELECT 1 FROM course_data JOIN uploads ON id = upload
        WHERE owner = {EVERYONE} AND digest = ? AND is_current"""
    if await store.database.read(is_current, version.digest):
        return False
    await require_space(store.database, member.guild, version.name, len(version.packed))
    values = {
        "guild": member.guild,
        "author": member.id,
        "name": version.name,
        "columns": json.dumps(version.columns),
        "snapshot": version.snapshot,
        "digest": version.digest,
        "packed": version.packed,
    }
    statements = [
        f"""INSERT OR IGNORE INTO uploads (owner, digest, content)
        VALUES ({EVERYONE}, :digest, :packed)""",
        f"UPDATE course_data SET is_current = 0 WHERE {_NAMED}",
        f"""INSERT INTO course_data (upload, guild, name, author, columns, snapshot)
        VALUES ({_NEW}, :guild, :name,
            ifnull((SELECT max(author) FROM course_data WHERE {_NAMED}), :author),
            :columns, json_set(:snapshot, '$.recipe.upload', {_NEW}))
        ON CONFLICT DO UPDATE SET is_current = 1""",
        f"UPDATE assignment_data SET upload = {_NEW} WHERE upload IN ({_WIDER})",
    ]
    await commit(
        store,
        member.guild,
        *introduce_server(member),
        *((statement, values) for statement in statements),
        set_aside_users(member.guild, version.name),
    )
    return True


async def assignments_on(database: Database, guild: int | None, name: str) -> list[Record]:
    """Return the channel, lesson and upload of each assignment that uses a data set."""
    return await database.read(
        """SELECT channel, lesson, upload FROM assignments
        JOIN assignment_data ON assignment = id JOIN course_data USING (upload)
        WHERE guild = ? AND name = ? ORDER BY id""",
        *(guild, name),
    )


def remove_data(guild: int | None, name: str) -> list[Statement]:
    users = """id IN (SELECT assignment FROM assignment_data JOIN course_data USING (upload)
        WHERE guild = ? AND name = ?)"""
    return [
        *close(users, guild, name),
        ("UPDATE course_data SET is_current = 0 WHERE guild = ? AND name = ?", (guild, name)),
        set_aside_users(guild, name),
    ]


async def commit(store: Store, guild: int | None, *statements: Statement) -> list[Record]:
    """Change a course, and with it withdraw each version that is neither current nor assigned.

    Returns the rows that the statements return.
    """
    values: dict[str, object] = {"guild": guild}
    count = "SELECT count(*) FROM course_data WHERE guild = :guild", values
    *rows, (before,), (after,) = await store.database.write(
        *statements,
        count,
        restart_models_on(_STALE, "a fresh start, as the course's data set was withdrawn", values),
        (f"DELETE FROM uploads WHERE id IN ({_STALE})", values),
        count,
    )
    if after < before:
        store.seats.switches += 1  # it ends a challenge on that data
        await store.erasure.erase()
    return rows
