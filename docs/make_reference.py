"""Write docs/commands.md from the command tree: python -m docs.make_reference"""

import asyncio
from pathlib import Path

from discord.ext import commands

from bot.cogs.help.cog import commands_by_topic, option_lines, usage
from bot.local.simulation import simulate

PAGE = Path(__file__).with_name("commands.md")
HEAD = """\
# Commands

`make docs` writes this page from the bot's command tree, and a test fails if the two differ.
Options in [brackets] are optional. [Models](models.md) and [The class](class.md) give the rules.
"""


def reference(bot: commands.Bot) -> str:
    parts = [HEAD]
    for title, group in commands_by_topic(bot):
        parts.append(f"## {title}\n")
        for command in group:
            parts += [f"### `{usage(command)}`\n", f"{command.description}\n"]
            if command.parameters:
                parts.append("\n".join(option_lines(command)) + "\n")
    return "\n".join(parts)


async def _from_a_running_bot() -> str:
    async with simulate() as simulation:
        return reference(simulation.bot)


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(_from_a_running_bot()), encoding="utf-8")
