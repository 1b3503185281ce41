"""A view that refits waits before its work starts, and tells of its progress."""

import asyncio
from types import SimpleNamespace

import pytest

from bot.chat import topic
from bot.views.catalogue import VIEWS
from bot.workers.costs import Size


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        ("compare", [Size(1000, 7).to_refit(VIEWS["compare"].refits), "work", "progress"]),
        ("roc", ["work"]),
    ],
)
async def test_only_a_heavy_view_queues_and_reports(monkeypatch, view, expected):
    monkeypatch.setattr(topic, "VIEW_PROGRESS_AFTER_S", 0.001)
    monkeypatch.setattr(topic, "has_turn", lambda: True)
    events, told = [], asyncio.Event()

    async def admit(seat, cost):
        events.append(cost(Size(1000, 3)))

    async def most_fitted_weights(room):
        return 7

    async def report_progress(text):
        events.append("progress")
        told.set()

    async def work():
        events.append("work")
        if "progress" in expected:
            await asyncio.wait_for(told.wait(), 30)
        return "reply"

    store = SimpleNamespace(revisions=SimpleNamespace(most_fitted_weights=most_fitted_weights))
    cog = SimpleNamespace(models=SimpleNamespace(admit=admit), store=store)
    seat = SimpleNamespace(member=None, kind=SimpleNamespace(room=lambda member: None))
    exchange = SimpleNamespace(report_progress=report_progress)
    assert await topic.Topic.in_turn(cog, exchange, seat, view, work) == "reply"
    assert events == expected
