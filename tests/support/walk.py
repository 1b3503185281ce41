"""Takes named steps through the bot, times them, and fails on any that is not answered in full."""

import asyncio
import time
from collections import defaultdict
from unittest.mock import Mock

from bot.app import make_cogs
from bot.chat.taps import PRIVATE_REST_S
from bot.chat.topic import Services
from tests.support.loopback import Form


def every_control():
    cogs = make_cogs(Services(Mock(), Mock(), Mock(), Mock(), Mock(), topics=[]))
    return [name for cog in cogs for name in cog.handlers()]


class Walk:
    """A step must bring a picture, or else what `gives` names: some words, a button or a file."""

    def __init__(self):
        self.seconds = defaultdict(list)
        self.visited = set()
        self._tapped = None

    async def send(self, person, line, gives=None, name=None, **values):
        self.visited.add(_command_in(person.discord, line))
        return await self._step(name or line, person(line, **values), gives)

    async def press(self, person, message, label, gives=None, name=None):
        assert label in message.buttons, f"No button “{label}” under: {message.text}"
        await self._reach_for(message, message.buttons[label])
        return await self._step(name or f"“{label}”", person.press(message, label), gives)

    async def choose(self, person, message, placeholder, places, gives=None, name=None):
        assert placeholder in message.menus, f"No menu “{placeholder}” under: {message.text}"
        menu = message.menus[placeholder]
        await self._reach_for(message, menu["custom_id"])
        values = [menu["options"][place]["value"] for place in places]
        choice = person.operate(message, menu["custom_id"], values=values)
        return await self._step(name or f"menu “{placeholder}”", choice, gives)

    async def fill(self, person, message, label, *values, gives=None):
        await self._reach_for(message, message.buttons[label])
        form = await self._timed(f"“{label}” opens its form", person.press(message, label))
        assert isinstance(form, Form), f"“{label}” was refused: {form.text}"
        await self._reach_for(message, form.body["custom_id"])
        return await self._step(f"the form of “{label}”", person.fill(form, *values), gives)

    async def complete(self, person, command, option):
        name = f"suggestions for /{command} {option}"
        assert await self._timed(name, person.complete(command, option, "")), f"No {name}"

    def unvisited(self, discord):
        """Return the commands and the controls' handlers that no step has reached."""
        return {*every_control(), *_commands(discord)} - self.visited

    async def _reach_for(self, message, custom_id):
        if message is self._tapped:  # a thumb is slower than the rest between a message's updates
            await asyncio.sleep(PRIVATE_REST_S)
        self._tapped = message
        self.visited.add(custom_id.partition(":")[0])

    async def _timed(self, name, work):
        start = time.perf_counter()
        answer = await work
        self.seconds[name].append(time.perf_counter() - start)
        return answer

    async def _step(self, name, work, gives):
        answer = await self._timed(name, work)
        if gives is None:
            assert answer.image, f"{name} brought no picture: {answer.text}"
        else:
            overflow = answer.files.get("reply.txt", b"").decode()
            brought = [answer.text, overflow, *answer.buttons, *answer.menus, *answer.files]
            assert any(gives in part for part in brought), f"{name} lacks “{gives}”: {brought}"
        return answer


def _commands(discord):
    for name, command in discord.commands.items():
        subcommands = [o["name"] for o in command.get("options", []) if o["type"] == 1]
        yield from [f"/{name} {subcommand}" for subcommand in subcommands] or [f"/{name}"]


def _command_in(discord, line):
    return next(name for name in _commands(discord) if f"{line} ".startswith(f"{name} "))
