"""Each model command as a value, free of Discord.

Slash commands, buttons, lessons and quizzes all build these values, so they cannot disagree.
"""

from bot.actions import data, dials, fitting, training  # noqa: F401 (they fill COMMANDS)
from bot.actions.action import COMMANDS, Action, Command
from bot.actions.command_line import split_command
from engine.errors import pick
from engine.session import Session


def parse_command(line: str) -> Command:
    """Read a line such as "/weights 2 -1" or "/dataset name:xor"."""
    name, options = split_command(line)
    return COMMANDS[pick("model command", name, COMMANDS)].from_options(options)


def play(session: Session, *lines: str) -> Session:
    """Apply typed commands one after another."""
    for command in map(parse_command, lines):
        if isinstance(command, Action):
            session = command.apply(session)
    return session
