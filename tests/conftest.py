"""These tests drive the real `logitbot run` over sockets. Most share one bot, in new channels."""

import pytest

from tests.support.server import serving


@pytest.fixture(scope="session")
async def shared_server(tmp_path_factory):
    async with serving(tmp_path_factory.mktemp("bot")) as server:
        yield server


@pytest.fixture
def server(shared_server):
    """The shared bot. A broken rule of Discord's, or an error in its log, fails the test."""
    seen = len(shared_server.log)
    shared_server.discord.broken_rules.clear()
    yield shared_server
    assert shared_server.discord.broken_rules == []
    news = shared_server.log[seen:]
    assert "ERROR" not in news and "Traceback" not in news, news


@pytest.fixture
async def own_server(tmp_path):
    """A bot for a test that harms it."""
    async with serving(tmp_path) as server:
        yield server
        assert server.discord.broken_rules == []


@pytest.fixture
def teacher(server):
    return server.teacher()


@pytest.fixture
def student(teacher):
    return teacher.classmate()


@pytest.fixture
def grades():
    """A small file, whose `secret` column must never reach the class."""
    passed = "0001001011011101"
    rows = [f"{(i + 1) / 2},{y},{'ab'[i % 2]},classified{i % 3}" for i, y in enumerate(passed)]
    return "grades.csv", "\n".join(["hours,passed,group,secret", *rows]).encode()
