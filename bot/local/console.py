"""`logitbot console`: the simulated channel as lines in a terminal."""

import asyncio
import io
import itertools
import sys
import threading
from pathlib import Path
from typing import Any

import msgspec
import simcord
from discord import AppCommandOptionType as OptionType
from discord import app_commands

from bot.actions import Bounds
from bot.command_line import parse_options, split_command
from bot.config import StartupError
from bot.local.simulation import Simulation, simulate
from bot.replies.reply import plain
from engine.errors import Refusal, fold, listed, pick

HELP = """\
/weights 2 -1          a slash command; options can also be named: /dataset name:xor
/upload FILE target:y  attach a file by its path
press LABEL            press a button, on the latest message that has it
choose OPTION          choose from a menu
user NAME              become teacher, student1 or student2
quit                   stop; nothing is kept"""

TYPES: dict[OptionType, tuple[type, str]] = {
    OptionType.number: (float, "a number"),
    OptionType.integer: (int, "a whole number"),
    OptionType.boolean: (bool, "true or false"),
}


class Console:
    def __init__(self, simulation: Simulation, out: Path) -> None:
        self._simulation = simulation
        self._out = out
        self._messages: list[tuple[str, simcord.ResponseMessage]] = []
        self.user = "teacher"

    async def obey(self, line: str) -> None:
        verb, _, rest = line.partition(" ")
        try:
            if line.startswith("/"):
                await self._print(await self._slash(line))
            elif verb in ("press", "choose"):
                await self._print(await self._operate(verb, rest))
            elif verb == "user":
                self.user = pick("user", rest, self._simulation.people)
            else:
                print(HELP)
        except (Refusal, simcord.SetupError) as error:
            print(f"Not sent: {error}\n")

    async def _slash(self, line: str) -> simcord.InteractionResult:
        name, text = split_command(line)
        known = {command.name: command for command in self._simulation.bot.tree.walk_commands()}
        command = known[pick("command", name, known)]
        assert isinstance(command, app_commands.Command)
        options = {option.name: option for option in command.parameters}
        typed = parse_options(text, list(options))
        if missing := [o.name for o in command.parameters if o.required and o.name not in typed]:
            raise Refusal(f"/{command.name} needs {listed(missing)}.")
        values = {key: self._convert(options[key], value) for key, value in typed.items()}
        actor = self._simulation.people[self.user]
        return await actor.slash(self._simulation.channel, command.name, **values)

    def _convert(self, option: app_commands.Parameter, text: str) -> object:
        """Do what Discord's client does with a typed option."""
        if option.type is OptionType.attachment:
            try:
                return Path(text).name, Path(text).expanduser().read_bytes()
            except OSError as error:
                raise Refusal(f"Cannot read {text}: {error.strerror}.") from None
        if option.type is OptionType.role:
            roles = self._simulation.env.guild.roles
            return roles[pick("role", text, roles)]
        if option.choices:
            return pick(option.name, text, [str(choice.value) for choice in option.choices])
        if option.type not in TYPES:
            return text
        kind, meaning = TYPES[option.type]
        try:
            value = msgspec.convert(text, bool, strict=False) if kind is bool else kind(text)
        except (ValueError, msgspec.ValidationError):
            raise Refusal(f"{option.name} must be {meaning}, not “{text}”.") from None
        if option.min_value is not None and option.max_value is not None:
            Bounds(option.min_value, option.max_value).check(option.name, value)
        return value

    async def _operate(self, verb: str, label: str) -> simcord.InteractionResult:
        actor = self._simulation.people[self.user]
        for owner, message in reversed(self._messages):
            if message.ephemeral and owner != self.user:
                continue
            for item in _controls(message):
                if verb == "press" and fold(item.get("label", "")) == fold(label):
                    return await actor.click(message, custom_id=item["custom_id"])
                for option in item.get("options", []) if verb == "choose" else []:
                    if fold(option["label"]) == fold(label):
                        chosen = [option["value"]]
                        return await actor.select(message, chosen, custom_id=item["custom_id"])
        raise Refusal(f"No message that {self.user} can see has “{label}” to {verb}.")

    async def _print(self, result: simcord.InteractionResult) -> None:
        for message in result.followups or filter(None, [result.response]):
            self._messages.append((self.user, message))
            if message.ephemeral:
                print(f"(only {self.user} sees this)")
            print(plain(message.content))
            self._save({file.filename: await file.read() for file in message.attachments})
            controls = _controls(message)
            if buttons := [f"[{item['label']}]" for item in controls if "label" in item]:
                print("press:", *buttons)
            for menu in (item for item in controls if "options" in item):
                print("choose:", ", ".join(option["label"] for option in menu["options"]))
            print()

    def _save(self, files: dict[str, bytes]) -> None:
        """Give each reply's files a new folder, since the scripts look for data.csv by name."""
        folders = (self._out / f"{number:03}" for number in itertools.count(1))
        folder = next(folder for folder in folders if not folder.exists())
        for name, content in files.items():
            try:
                folder.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            except OSError as error:
                raise StartupError(f"Cannot write in {folder} ({error}). Change --out.") from None
            print(f"Saved {folder / name}")


def _controls(message: simcord.ResponseMessage) -> list[dict[str, Any]]:
    return [item for row in message.components for item in row["components"]]


async def _next_line(prompt: str) -> str:
    """Read on a daemon thread, so that Ctrl+C need not wait for a line."""
    loop = asyncio.get_running_loop()
    line: asyncio.Future[str] = loop.create_future()

    def read() -> None:
        try:
            text = input(prompt)
        except EOFError:
            text = "quit"
        loop.call_soon_threadsafe(line.set_result, text)

    threading.Thread(target=read, daemon=True).start()
    return (await line).strip()


async def console(out: Path) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a Windows pipe has no σ otherwise
    typed = sys.stdin.isatty()
    async with simulate() as simulation:
        terminal = Console(simulation, out)
        if typed:
            print(f"{HELP}\n\nTry /train 50, or /lesson tour.\n")
        while (line := await _next_line(f"{terminal.user}> " if typed else "")) != "quit":
            if line and not line.startswith("#"):
                if not typed:
                    print(f"{terminal.user}> {line}")
                await terminal.obey(line)
