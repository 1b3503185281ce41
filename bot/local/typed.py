"""Does what Discord's client does with a command, for a line that was typed or pasted whole."""

from pathlib import Path
from typing import Any

import msgspec
import simcord
from discord import AppCommandOptionType as OptionType
from discord import app_commands

from bot.actions.action import Bounds
from bot.actions.command_line import parse_options, split_command
from bot.local.simulation import Simulation
from engine.errors import Refusal, listed, pick

TYPES: dict[OptionType, tuple[type, str]] = {
    OptionType.number: (float, "a number"),
    OptionType.integer: (int, "a whole number"),
    OptionType.boolean: (bool, "true or false"),
}


class MissingFile(Refusal):
    """A command needs a file, and the line names none that can be read."""


async def send_line(
    simulation: Simulation, actor: simcord.MemberActor, line: str
) -> simcord.InteractionResult:
    command, text = _find(simulation, line)
    options = {option.display_name: option for option in command.parameters}
    typed = parse_options(text, list(options))
    if missing := [name for name, o in options.items() if o.required and name not in typed]:
        is_file = options[missing[0]].type is OptionType.attachment
        raise (MissingFile if is_file else Refusal)(
            f"/{command.qualified_name} needs {listed(missing)}."
        )
    values = {name: _convert(simulation, options[name], value) for name, value in typed.items()}
    try:
        return await actor.slash(simulation.channel, command.qualified_name, **values)
    except simcord.SetupError as error:  # a limit of Discord's own, such as a text's length
        raise Refusal(str(error)) from None


def _find(simulation: Simulation, line: str) -> tuple[app_commands.Command[Any, ..., Any], str]:
    """Return the command or subcommand that a line starts with, and the rest of the line."""
    known: dict[str, Any] = {c.name: c for c in simulation.bot.tree.get_commands()}
    while True:
        name, line = split_command(line)
        found = known[pick("command", name, known)]
        if not isinstance(found, app_commands.Group):
            return found, line
        known = {command.name: command for command in found.commands}
        if not line.strip():
            raise Refusal(f"/{found.qualified_name} needs {listed(list(known), last='or')}.")


def _convert(simulation: Simulation, option: app_commands.Parameter, text: str) -> object:
    name = option.display_name
    if option.type is OptionType.attachment:
        return _read_file(text)
    if option.type is OptionType.role:
        roles = simulation.env.guild.roles
        return roles[pick("role", text.removeprefix("@"), roles)]
    if option.choices:
        values = {str(choice.value): choice.value for choice in option.choices}
        return values[pick(name, text, values)]
    if option.type not in TYPES:
        return text
    value = _read_value(name, text, *TYPES[option.type])
    if option.min_value is not None and option.max_value is not None:
        Bounds(option.min_value, option.max_value).check(name, value)
    return value


def _read_value(name: str, text: str, kind: type, meaning: str) -> Any:
    try:
        if kind is bool:
            return msgspec.convert(text, bool, strict=False)
        return kind(text.replace("−", "-"))  # replies print a real minus sign
    except (ValueError, msgspec.ValidationError):
        raise Refusal(f"{name} must be {meaning}, not “{text}”.") from None


def _read_file(path: str) -> tuple[str, bytes]:
    try:
        return Path(path).name, Path(path).expanduser().read_bytes()
    except OSError as error:
        raise MissingFile(f"Cannot read {path}: {error.strerror}.") from None
