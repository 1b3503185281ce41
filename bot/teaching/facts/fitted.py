"""Facts about the exact fit."""

from bot.teaching.facts.fact import Fact

FACTS: dict[str, Fact] = {}
