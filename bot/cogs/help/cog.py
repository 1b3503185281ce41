"""/help: the commands, read from the command tree, and the glossary."""

from collections.abc import Iterable, Iterator, Mapping

from discord import app_commands
from discord.ext import commands

from bot.chat.exchange import Exchange
from bot.chat.options import suggestions
from bot.chat.topic import Interaction, Topic, exchange_of, handles
from bot.cogs.help.glossary import GLOSSARY, look_up
from bot.replies.reply import Reply
from bot.wording import lines
from bot.wording.controls import Menu, Option, control
from bot.workers.threads import compute
from engine.errors import fold, pick

SlashCommand = app_commands.Command[commands.Cog, ..., None]


def commands_by_topic(bot: commands.Bot) -> Iterator[tuple[str, list[SlashCommand]]]:
    for title, cog in bot.cogs.items():
        if group := [c for c in cog.walk_app_commands() if isinstance(c, app_commands.Command)]:
            yield title, group


def usage(command: SlashCommand) -> str:
    options = (p.name if p.required else f"[{p.name}]" for p in command.parameters)
    return " ".join([f"/{command.qualified_name}", *options])


def option_lines(command: SlashCommand) -> Iterator[str]:
    for option in command.parameters:
        values = ", ".join(str(choice.value) for choice in option.choices)
        description = option.description.replace("*", r"\*").replace("@everyone", "`@everyone`")
        yield f"- `{option.name}`{f' ({values})' if values else ''}: {description}"


def _first_word(command: SlashCommand) -> str:
    return f"/{(command.root_parent or command).name}"


def _names(group: Iterable[SlashCommand]) -> str:
    return " ".join(dict.fromkeys(map(_first_word, group)))


def _listed(group: Iterable[SlashCommand]) -> str:
    return lines(*(f"`/{command.qualified_name}` {command.description}" for command in group))


def _menu(topics: Mapping[str, list[SlashCommand]], shown: str = "") -> Menu:
    options = [
        Option(title, title, _names(group)) for title, group in topics.items() if title != shown
    ]
    return Menu("What do these commands do?", control("help", shown), options)


def overview(topics: Mapping[str, list[SlashCommand]]) -> Reply:
    """Name every command on one phone screen."""
    listing = (
        f"**{title}** {_names(group)}"
        for title, group in topics.items()
        if title != Guide.__cog_name__
    )
    start = "New here? Start with `/lesson name:tour`"
    ending = "-# Explain a term: `/help topic:log-loss`\n-# Or a command: `/help topic:/train`"
    return Reply(lines(start, *listing, ending), rows=[_menu(topics)])


class Guide(Topic, name="Help"):
    @app_commands.command()
    async def help(self, interaction: Interaction, topic: str | None = None) -> None:
        """List the commands, or explain one or a term.

        Args:
            topic: A term such as log-loss, or a command such as /train
        """
        exchange = exchange_of(interaction)
        exchange.expect(private=True)
        topics = dict(commands_by_topic(self.bot))
        if topic is None:
            await self.send_aside(exchange, overview(topics))
            return
        typed = " ".join(fold(topic).split())
        if typed not in map(fold, GLOSSARY):
            typed = "/" + typed.lstrip("/")
        every = [command for group in topics.values() for command in group]
        if command := next((c for c in every if f"/{c.qualified_name}" == typed), None):
            title = f"`{usage(command)}`"
            await self.send_aside(
                exchange, lines(title, command.description, *option_lines(command))
            )
            return
        if family := [command for command in every if _first_word(command) == typed]:
            await self.send_aside(exchange, _listed(family))
            return
        entry, session = look_up(topic), await self.session(interaction)
        await self.send_aside(exchange, await compute(lambda: entry.explain(session)))

    @handles("help")
    async def explain_topic(self, exchange: Exchange, _shown: str, title: str) -> None:
        exchange.expect(private=True)
        topics = dict(commands_by_topic(self.bot))
        title = pick("topic", title, topics)
        text = _listed(topics[title])
        await self.send_aside(
            exchange, Reply(text, rows=[_menu(topics, title)], heading=f"**{title}**")
        )

    @help.autocomplete("topic")
    async def complete(
        self, interaction: Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        names = [f"/{c.qualified_name}" for _, group in commands_by_topic(self.bot) for c in group]
        return suggestions([*GLOSSARY, *names], typed)
