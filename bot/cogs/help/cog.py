"""/help: the commands, read from the command tree, and the glossary."""

from collections.abc import Iterator

from discord import app_commands
from discord.ext import commands

from bot.chat.options import suggestions
from bot.chat.topic import Interaction, Topic, exchange_of
from bot.cogs.help.glossary import GLOSSARY, look_up
from bot.wording import exact, lines
from bot.workers.threads import compute
from engine.errors import fold

SlashCommand = app_commands.Command[commands.Cog, ..., None]


def commands_by_topic(bot: commands.Bot) -> Iterator[tuple[str, list[SlashCommand]]]:
    for title, cog in bot.cogs.items():
        if group := [c for c in cog.walk_app_commands() if isinstance(c, app_commands.Command)]:
            yield title, group


def usage(command: SlashCommand) -> str:
    options = (p.name if p.required else f"[{p.name}]" for p in command.parameters)
    return " ".join([f"/{command.name}", *options])


def option_lines(command: SlashCommand) -> Iterator[str]:
    for option in command.parameters:
        allowed = ""
        if option.min_value is not None and option.max_value is not None:
            allowed = f" ({exact(option.min_value)} to {exact(option.max_value)})"
        elif option.choices:
            allowed = f" ({', '.join(str(choice.value) for choice in option.choices)})"
        description = option.description.replace("*", r"\*").replace("@everyone", "`@everyone`")
        yield f"- `{option.name}`{allowed}: {description}"


def _commands(interaction: Interaction) -> list[tuple[str, list[SlashCommand]]]:
    assert isinstance(interaction.client, commands.Bot)
    return list(commands_by_topic(interaction.client))


class Guide(Topic, name="Help"):
    @app_commands.command()
    async def help(self, interaction: Interaction, topic: str | None = None) -> None:
        """List the commands, or explain one or a term.

        Args:
            topic: A term such as log-loss, or a command such as /train
        """
        exchange = exchange_of(interaction)
        exchange.expect(private=True)
        groups = _commands(interaction)
        if topic is None:
            listing = (
                lines(f"**{title}**", *(f"`/{c.name}` {c.description}" for c in group))
                for title, group in groups
            )
            start = "New to logistic regression? Start with `/lesson tour`."
            ending = "-# `/help log-loss` explains a term, and `/help /train` a command's options."
            await exchange.send(lines(start, *listing, ending))
            return
        by_name = {f"/{c.name}": c for _, group in groups for c in group}
        typed = fold(topic)
        is_term = typed in map(fold, GLOSSARY)
        if command := by_name.get(typed if is_term else "/" + typed.lstrip("/")):
            title = f"`{usage(command)}`"
            await exchange.send(lines(title, command.description, *option_lines(command)))
            return
        entry, session = look_up(topic), await self.session(interaction)
        await exchange.send(await compute(lambda: entry.explain(session)))

    @help.autocomplete("topic")
    async def complete(
        self, interaction: Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        names = [f"/{c.name}" for _, group in _commands(interaction) for c in group]
        return suggestions([*GLOSSARY, *names], typed)
