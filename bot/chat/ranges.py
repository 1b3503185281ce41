"""Each option's range, in its description: a client that refuses a value does not name it."""

from discord import app_commands
from discord.ext import commands

from bot.wording import exact, shorten
from bot.wording.controls import MAX_OPTION_TEXT


def describe_ranges(bot: commands.Bot) -> None:
    for command in bot.tree.walk_commands():
        if isinstance(command, app_commands.Command):
            described = {option.name: _with_range(option) for option in command.parameters}
            app_commands.describe(**described)(command)


def _with_range(option: app_commands.Parameter) -> str:
    if option.min_value is None or option.max_value is None:
        return option.description
    ending = f" ({exact(option.min_value)} to {exact(option.max_value)})"
    if option.type.name == "string":
        ending = f" (up to {option.max_value} characters)"
    return shorten(option.description.removesuffix(ending), MAX_OPTION_TEXT - len(ending)) + ending
