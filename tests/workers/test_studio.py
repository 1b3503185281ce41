import asyncio

import pytest

from bot.views.model import model_picture
from bot.workers.child import WorkerError
from bot.workers.processes import ProcessPool
from bot.workers.studio import Studio
from engine.session import Session


async def test_a_chart_is_drawn_once_for_all_but_a_failure_is_not_kept(monkeypatch):
    outcomes = [WorkerError("lost"), b"first", b"second"]

    async def call(_pool, _chart):
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    monkeypatch.setattr(ProcessPool, "call", call)
    studio = Studio(workers=1)
    shared, other = (model_picture(Session.new()).chart for _ in range(2))
    with pytest.raises(WorkerError):
        await studio.draw(shared, 1)
    assert set(await asyncio.gather(*(studio.draw(shared, 1) for _ in range(50)))) == {b"first"}
    assert await studio.draw(other, 1) == b"second"
