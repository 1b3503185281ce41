import asyncio
import gc
import weakref
from types import SimpleNamespace
from unittest.mock import MagicMock

from bot.cogs.quiz.cog import Quizzes
from engine.session import Session


async def test_an_experiment_is_run_once_and_its_rows_are_let_go_when_idle(monkeypatch):
    question = SimpleNamespace(experiment="/bias value:2")
    poll = SimpleNamespace(id=1, question=question, session=Session.new())
    quizzes = Quizzes(MagicMock())
    result = await quizzes._result(poll)
    await quizzes.tidy()
    assert result.weights[0] == 2 and await quizzes._result(poll) is result

    monkeypatch.setattr("bot.cogs.quiz.cog.RESULT_KEPT_S", 0)
    quizzes = Quizzes(MagicMock())
    kept = weakref.ref(await quizzes._result(poll))
    await asyncio.sleep(0)  # until the loop has dropped the finished task
    assert kept() is not None
    await quizzes.tidy()
    gc.collect()
    assert kept() is None
