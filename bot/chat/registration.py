"""Tells Discord which commands the bot has, so that each appears once."""

import contextlib

import discord
from discord.ext import commands

from bot.chat.ranges import describe_ranges


async def register(bot: commands.Bot, only_server: int | None) -> None:
    """Register the commands in one server, or everywhere.

    Discord keeps a set for each server beside the global one, and shows both. So whatever a run
    with another DISCORD_GUILD_ID registered is removed.
    """
    describe_ranges(bot)
    application, server = bot.application_id or 0, None
    if only_server:
        server = discord.Object(only_server)
        await bot.tree.fetch_commands(guild=server)  # a wrong id fails here, with nothing removed
        await bot.http.bulk_upsert_global_commands(application, [])
        bot.tree.copy_global_to(guild=server)
    await bot.tree.sync(guild=server)

    @bot.listen("on_guild_available")
    async def clear_leftovers(guild: discord.Guild) -> None:
        if guild.id == only_server:
            return
        with contextlib.suppress(discord.Forbidden):  # it has the bot without its commands
            if any(command.guild_id for command in await bot.tree.fetch_commands(guild=guild)):
                await bot.http.bulk_upsert_guild_commands(application, guild.id, [])
