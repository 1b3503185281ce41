import contextlib
import sqlite3
from pathlib import Path

import numpy as np
import pytest

from bot.cogs.challenge.cog import CHALLENGE
from bot.cogs.challenge.queries import entries, running
from bot.cogs.quiz.queries import Questions
from bot.rooms.database import open_database
from bot.rooms.keys import EVERYONE, Member
from bot.rooms.kinds import CLASS, SANDBOX
from bot.rooms.store import Store

STUDENT = Member(2, "student", 100, 20, None, 10, False, frozenset())


@pytest.fixture
def format_1(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript(Path(__file__).with_name("format_1.sql").read_text("utf-8"))
    return tmp_path / "old.db"


async def test_a_database_in_format_1_opens_whole(format_1):
    async with open_database(format_1) as database:
        store = Store(database)
        shared = await store.revisions.latest(CLASS.room(STUDENT))
        assert shared.session.coefficients == pytest.approx([-4.0777134, 1.5046454])
        assert shared.session.fit.per == (("hours", 0.5),)
        assert (await store.revisions.below(CLASS.room(STUDENT), shared.depth)).session.epoch == 3

        own = (await store.revisions.latest(SANDBOX.room(STUDENT))).session
        assert (own.data.names[1], own.metrics.rows) == ("tutor[yes]", 11)
        assert np.exp(own.coefficients[1]) == pytest.approx(3)

        questions = Questions(database, store.datasets)
        poll = await questions.find(STUDENT, EVERYONE, 1)
        assert (poll.question.answer, await questions.tallies(poll)) == (1, [{1: 1}])
        challenge = await running(store, STUDENT.channel)
        (entry,) = await entries(store, STUDENT.channel, challenge.id)
        assert entry.weights.tolist() == [0, 1]
        assert (await store.seats.find(STUDENT)).kind is CHALLENGE


def contents(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {
            table: [dict(row) for row in connection.execute(f"SELECT * FROM {table}")]
            for (table,) in tables.fetchall()
        }


async def test_the_migrations_keep_every_cell_and_never_use_an_id_again(format_1):
    with contextlib.closing(sqlite3.connect(format_1)) as connection:
        connection.executescript(
            """INSERT INTO progress VALUES (1, 100, 2, 'tour', 14), (2, 100, 2, 'descent', 7);
            INSERT INTO channels VALUES (101, NULL, NULL, 10, 'lecture', NULL);
            INSERT INTO seats VALUES (101, 3, 0, 'tour');
            UPDATE sqlite_sequence SET seq = 9"""
        )
    old = contents(format_1)
    async with open_database(format_1) as database:
        assert await database.read("PRAGMA foreign_key_check") == []
    new = contents(format_1)
    old["attempts"] = old.pop("progress")
    old["sqlite_sequence"] = [row for row in old["sqlite_sequence"] if row["name"] != "progress"]
    for table, rows in old.items():
        for row in rows:
            assert any(row.items() <= kept.items() for kept in new[table]), (table, row)
    assert [row["done"] for row in new["attempts"]] == [1, 0]
    assert [row["member"] for row in new["channels"]] == [None, 3]
