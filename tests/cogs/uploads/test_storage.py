"""The quota, the reader's queue, and what format 1 stored about files."""

import asyncio
import contextlib
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

from bot.cogs.uploads import files, quota
from bot.cogs.uploads.drafts import DraftOptions
from bot.cogs.uploads.reading import Reader, interpret
from bot.cogs.uploads.shelf import Shelf
from bot.rooms.database import open_database
from bot.rooms.keys import Member
from bot.rooms.kinds import CLASS, SANDBOX
from bot.rooms.models import Models
from bot.rooms.store import Store
from bot.tables.questions import Hints
from bot.tables.reader import read_packed
from bot.workers.queue import Customer, customer
from engine.errors import Refusal

FORMAT_1 = Path(__file__).parents[2] / "rooms" / "format_1.sql"
TEACHER = Member(2, "teacher", 100, 20, None, 10, True, frozenset())
STUDENT = replace(TEACHER, id=3, manages_channel=False)


def csv(version, rows=500):
    return "\n".join(["x,y", *(f"{i + version}.5,{i % 2}" for i in range(rows))]).encode()


async def upload(store, member, content, name="data.csv"):
    await Shelf(store).quota.require_room(member)
    result = await interpret(read_packed(content, name, Hints()), DraftOptions(name, target="y"))
    seat = await store.seats.find(member)
    draft = await files.keep(Shelf(store), seat, result, None, content)
    change = await files.adopt(Models(store), seat, draft, result.choice.data)
    await Shelf(store).quota.make_way(member)
    return draft.upload, change.after.number


async def share(store, content, name="data.csv"):
    confirmed = await upload(store, TEACHER, content, name)
    return await files.share(
        Shelf(store), Models(store), await store.seats.find(TEACHER), *confirmed
    )


async def undo(store, member):
    change, _ = await Models(store).undo(await store.seats.find(member))
    return change.after.session.data.recipe.source


def set_quota(monkeypatch, tables):
    """Leave room for one raw file, and that many tables."""
    room = len(csv(9)) + int(tables * len(read_packed(csv(0), "a.csv", Hints())))
    monkeypatch.setattr(quota, "MAX_STORED_BYTES", room)


@pytest.fixture
async def store(tmp_path):
    async with open_database(tmp_path / "state.db") as database:
        store = Store(database)
        yield store
        store.erasure.close()


async def test_the_oldest_uploads_make_way_and_undo_says_so(store, monkeypatch):
    set_quota(monkeypatch, tables=3.5)
    for version in range(6):
        await upload(store, STUDENT, csv(version), f"{version}.csv")
    assert [await undo(store, STUDENT) for _ in range(2)] == ["4.csv", "3.csv"]
    with pytest.raises(Refusal, match="to make room"):
        await undo(store, STUDENT)


async def test_what_is_in_use_does_not_make_way(store, monkeypatch):
    set_quota(monkeypatch, tables=2.5)
    elsewhere = replace(TEACHER, channel=101)
    await upload(store, elsewhere, csv(0), "elsewhere.csv")
    await share(store, csv(1), "class.csv")
    for version in range(2, 6):
        await upload(store, TEACHER, csv(version))
    for room, name in [
        (SANDBOX.room(elsewhere), "elsewhere"),
        (CLASS.room(STUDENT), "class"),
    ]:
        assert (await store.revisions.latest(room)).session.data.recipe.source == f"{name}.csv"
    assert await Shelf(store).drafts.original_size(elsewhere) == 0
    assert await Shelf(store).drafts.original(TEACHER) == csv(5)


async def test_a_file_over_the_quota_can_be_shared_and_corrected(store, monkeypatch):
    monkeypatch.setattr(quota, "MAX_STORED_BYTES", 100)
    assert [(await share(store, csv(version)))[1] for version in range(2)] == [False, True]
    with pytest.raises(Refusal, match="other channels"):
        await upload(store, replace(TEACHER, channel=101), csv(3))


async def test_the_reader_takes_small_files_first():
    order, release = [], asyncio.Event()

    class Process:
        async def call(self, content, filename, hints):
            order.append(filename)
            await release.wait()
            return read_packed(csv(0), "a.csv", hints)

    async def send(member, name, size):
        customer.set(Customer(member))
        await reader.read(bytes(size), DraftOptions(name))

    reader = Reader(Process())
    sizes = {"first": 9_000_000, "large": 9_000_000, "small": 1000}
    sent = [asyncio.create_task(send(n, *file)) for n, file in enumerate(sizes.items())]
    await asyncio.sleep(0)
    release.set()
    await asyncio.gather(*sent)
    assert order == ["first", "small", "large"]


@pytest.fixture
async def old_store(tmp_path):
    """Member 2's study.csv is their own copy, two classes' model, a student's copy and a draft."""
    with contextlib.closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript(FORMAT_1.read_text("utf-8"))
        connection.executescript(
            """UPDATE channels SET mode = 'open';
            INSERT INTO channels VALUES (101, 20, NULL, 10, 'open', NULL);
            INSERT INTO revisions
            SELECT column1, column2, column3, 9, 9, 0, 0, 2, 'user2', column4, upload, snapshot
            FROM revisions, (VALUES
                (100, 0, 'class', '/upload study.csv share:True'),
                (101, 0, 'class', '/upload study.csv share:True'),
                (100, 3, 'own', '/fit'))
            WHERE kind = 'own' AND number = 5;
            INSERT INTO drafts VALUES (101, 2, 1,
                '{"filename":"study.csv","features":"tutor","positive":null,"share":false}');"""
        )
    async with open_database(tmp_path / "old.db") as database:
        store = Store(database)
        yield store
        store.erasure.close()


async def test_a_table_shared_in_format_1_opens_and_can_be_withdrawn(old_store):
    rooms = {
        "class": CLASS.room(STUDENT),
        "student": SANDBOX.room(STUDENT),
        "other class": CLASS.room(replace(STUDENT, channel=101)),
    }
    private = (await old_store.revisions.latest(SANDBOX.room(TEACHER))).session
    for room in rooms.values():
        session = (await old_store.revisions.latest(room)).session
        assert (session.weights.tolist(), session.fit) == (private.weights.tolist(), private.fit)
    with pytest.raises(Refusal, match="Only staff"):
        await undo(old_store, STUDENT)

    assert (await share(old_store, csv(0), "Study.csv"))[1]
    latest = {key: await old_store.revisions.latest(room) for key, room in rooms.items()}
    assert {key: now.session.data.recipe.source for key, now in latest.items()} == {
        "class": "Study.csv",
        "student": "separable",
        "other class": "study.csv",
    }
    assert await old_store.revisions.numbered(rooms["class"], 9) is None
    assert await old_store.revisions.numbered(SANDBOX.room(TEACHER), 5)


async def test_a_draft_from_format_1_still_takes_its_target_and_holds_nobody_up(old_store):
    member = replace(TEACHER, channel=101)
    draft = await Shelf(old_store).drafts.find(member)
    assert draft.needs_target and not (await old_store.seats.find(member)).uploading
    options = replace(draft.options, target="passed")
    result = await interpret(await Shelf(old_store).drafts.packed(member), options)
    assert result.choice.data.names == ["Intercept", "tutor[yes]"]
