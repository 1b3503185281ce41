import random
import sqlite3

import pytest

from bot.config import StartupError
from bot.rooms.database import open_database
from bot.rooms.keys import Member, introduce
from bot.rooms.kinds import CLASS, SANDBOX
from bot.rooms.revisions import Revision
from bot.rooms.store import Store
from engine.errors import Refusal
from engine.session import Session


def member(number):
    return Member(number, f"Name{number}x", 100, 20, None, 10, False, frozenset())


@pytest.fixture
async def database(tmp_path):
    async with open_database(tmp_path / "test.db") as database:
        await database._writer.run(
            lambda connection: connection.execute("PRAGMA synchronous = OFF")
        )
        yield database


async def test_no_forgotten_name_lingers_in_the_file(database, tmp_path):
    store, chance, start = Store(database), random.Random(1), Session.new()
    sessions = [start, start.trained(3), start.trained(20)]
    for number in range(1, 1500):
        who = member(chance.randint(1, 48))
        room = chance.choice([CLASS, SANDBOX]).room(who)
        revision = Revision(chance.choice(sessions), number, number, 0, False, who.id, who.name)
        await store.revisions.append(who, room, revision)
    for number in range(1, 49):
        store.erasure._rested_at = 0
        await store.erasure.forget(number)
        await store.erasure.scrub()
        stored = b"".join(file.read_bytes() for file in tmp_path.glob("test.db*"))
        assert member(number).name.encode() not in stored
        assert number == 48 or member(48).name.encode() in stored


async def test_a_scrub_that_fails_is_no_refusal_and_is_done_later(database, monkeypatch):
    async def full_disk():
        raise Refusal("Nothing changed")

    store = Store(database)
    await database.write(*introduce(member(1)))
    with monkeypatch.context() as patch:
        patch.setattr(database, "rewrite", full_disk)
        await store.erasure.forget(1)
    assert not await database.read("SELECT 1 FROM members WHERE id = 1")
    assert await database.read("SELECT 1 FROM erasures")
    await store.erasure.scrub()
    assert not await database.read("SELECT 1 FROM erasures")


async def test_a_new_table_is_erased_and_kept_by_its_foreign_keys(tmp_path):
    async with open_database(tmp_path / "test.db") as database:
        notes = """CREATE TABLE notes (member REFERENCES members ON DELETE CASCADE,
            upload REFERENCES uploads ON DELETE CASCADE)"""
        await database.write((notes, ()))
    async with open_database(tmp_path / "test.db") as database:
        for number in (1, 2):
            add = "INSERT INTO uploads (id, owner, digest, content) VALUES (?1, ?1, '', '')"
            note = "INSERT INTO notes (member, upload) VALUES (?1, ?1)"
            await database.write(*introduce(member(number)), (add, [number]), (note, [number]))
        await Store(database).erasure.forget(1)
        assert [tuple(row) for row in await database.read("SELECT * FROM notes")] == [(2, 2)]


async def test_a_bug_in_a_query_is_not_blamed_on_the_disk(database):
    with pytest.raises(sqlite3.OperationalError, match="no such table"):
        await database.read("SELECT 1 FROM nowhere")


async def test_an_old_sqlite_is_named_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StartupError, match=r"needs 3\.35"):
        await open_database(tmp_path / "test.db").__aenter__()
