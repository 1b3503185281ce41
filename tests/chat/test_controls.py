import importlib

from bot.chat.topic import Topic
from bot.cogs import COGS


def test_no_two_handlers_share_a_control():
    for module in COGS:
        importlib.import_module(f"bot.cogs.{module}")
    methods = [method for topic in Topic.__subclasses__() for method in vars(topic).values()]
    names = [method.control for method in methods if hasattr(method, "control")]
    assert "act" in names and sorted(names) == sorted(set(names))
