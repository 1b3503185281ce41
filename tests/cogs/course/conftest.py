import pytest


@pytest.fixture
def teacher(server):
    """A course belongs to its server, so each test has a new one."""
    return server.teacher().elsewhere(guild=server.discord.new_id())
