import asyncio
import contextlib

import pytest

from bot.workers.processes import ProcessPool


@pytest.fixture
async def echo():
    pool = ProcessPool("builtins", "bytes", size=2, limit_s=10, depth=2)
    await pool.start([])
    yield pool
    await pool.close()


async def test_answers_reach_their_own_callers_when_requests_overlap(echo):
    requests = [bytes([n]) * (1 + n * 9_000) for n in range(60)]
    assert await asyncio.gather(*map(echo.call, requests)) == requests


async def test_a_cancelled_call_does_not_pass_its_answer_to_the_next(echo):
    calls = [asyncio.create_task(echo.call(bytes([n]))) for n in range(8)]
    await asyncio.sleep(0)
    calls[0].cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await calls[0]
    assert await asyncio.gather(*calls[1:]) == [bytes([n]) for n in range(1, 8)]


@pytest.mark.parametrize("calls", [1, 8])
async def test_no_call_is_lost_when_every_worker_dies_at_once(echo, calls):
    for worker in echo._workers:
        worker.process.kill()
    requests = [bytes([n]) for n in range(calls)]
    assert await asyncio.gather(*map(echo.call, requests)) == requests
