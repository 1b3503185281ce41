import asyncio
import contextlib
import sqlite3
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from bot.actions import play
from bot.rooms import snapshots
from bot.rooms.database import open_database
from bot.rooms.store import Store
from engine.errors import Refusal
from engine.session import Session
from tests.support.fitting import session_on

ADD = "INSERT INTO uploads (owner, digest, content) VALUES (0, ?, zeroblob(?))"


@pytest.fixture
async def database(tmp_path):
    async with open_database(tmp_path / "test.db") as database:
        yield database


async def test_a_failed_write_leaves_nothing_even_beside_a_good_one(database):
    bad = database.write((ADD, ("a", 1)), (ADD, ("a", 1)))
    good = database.write((ADD, ("b", 1)), (ADD, ("c", 1)))
    results = await asyncio.gather(bad, good, return_exceptions=True)
    assert isinstance(results[0], sqlite3.IntegrityError)
    assert [row[0] for row in await database.read("SELECT digest FROM uploads")] == ["b", "c"]


async def test_writes_that_wait_together_share_a_commit_and_keep_their_own_rows(database):
    heard = []
    await database._writer.run(lambda connection: connection.set_trace_callback(heard.append))
    writes = [database.write((f"{ADD} RETURNING digest", (name, 1))) for name in "abcdef"]
    assert [row["digest"] for (row,) in await asyncio.gather(*writes)] == list("abcdef")
    assert heard.count("COMMIT") == 1


async def test_a_write_that_is_called_off_holds_up_no_other(database):
    first, second, third = (asyncio.create_task(database.write((ADD, (name, 1)))) for name in "abc")
    await asyncio.sleep(0)
    second.cancel()  # while it waits
    await asyncio.sleep(0)
    first.cancel()  # on its way to the disk
    await third
    assert [row[0] for row in await database.read("SELECT digest FROM uploads")] == ["a", "c"]


async def test_a_locked_file_refuses_all_that_wait_after_one_try(database, tmp_path):
    heard = []
    await database._writer.run(lambda connection: connection.set_trace_callback(heard.append))
    with contextlib.closing(sqlite3.connect(tmp_path / "test.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        writes = [database.write((ADD, (name, 1))) for name in "abc"]
        refusals = await asyncio.gather(*writes, return_exceptions=True)
    assert all(isinstance(refusal, Refusal) and "locked" in str(refusal) for refusal in refusals)
    assert heard.count("BEGIN IMMEDIATE") == 1


async def test_a_full_disk_is_named(database):
    await database.write(("PRAGMA max_page_count = 100", ()))
    with pytest.raises(Refusal, match="disk is full"):
        await database.write((ADD, ("a", 1)), (ADD, ("b", 10**6)))
    assert await database.read("SELECT 1 FROM uploads") == []


@pytest.mark.parametrize(
    "lines",
    [
        ["/surface", "/probability 1 -1", "/threshold 1", "/train 200", "/lr 3", "/train 200"],
        ["/dataset cancer holdout:0.2 exclude:3-9", "/features mean area^2", "/fit"],
        ["/dataset penguins", "/features sex*body_mass_g reference:sex=male", "/fit l2:1"],
        ["/dataset digits", "/train 3"],
    ],
)
async def test_a_snapshot_comes_back_exactly(database, lines):
    session = play(Session.new(), *lines)
    restored = await Store(database).datasets.session(snapshots.encode(session))
    assert np.array_equal(restored.weights, session.weights)
    for name in ("learning_rate", "threshold", "surface", "query", "run", "fit"):
        assert getattr(restored, name) == getattr(session, name)
    assert restored.data.recipe == session.data.recipe


def test_a_long_run_costs_no_more_to_store_than_a_short_one():
    short = play(Session.new(), "/train 95")
    long = play(short, *["/train 200"] * 20)
    assert len(msgspec.json.encode(long.run)) < 1.1 * len(msgspec.json.encode(short.run))


def test_what_could_not_be_loaded_again_is_never_stored():
    session = play(Session.new(), "/fit")
    with pytest.raises(msgspec.ValidationError):
        snapshots.encode(replace(session, fit=replace(session.fit, firth_gain=np.nan)))


@pytest.mark.parametrize("last", [99_999, 9_999_999, 999_999_999])
@pytest.mark.parametrize("terms", ["a, a^2", "a, a^2, a^3"])
@pytest.mark.parametrize("labels", ["001111111110", "001111111111"])
@pytest.mark.parametrize("unit", [1, 1e-200])
def test_a_fit_of_extreme_numbers_is_stored_or_refused(last, terms, labels, unit):
    values = np.array([*range(1, 12), last]) * unit
    try:
        fitted = play(session_on({"a": values}, list(map(int, labels)), terms), "/fit")
    except Refusal as refusal:
        assert "Row 12" in str(refusal) or "too small" in str(refusal)
    else:
        assert snapshots.decode(snapshots.encode(fitted)).fit == fitted.fit
