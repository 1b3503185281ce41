"""What an interaction says: who sent it, with which arguments, and on what kind of message."""

from collections.abc import Mapping
from typing import Any

import discord

from bot.chat.layout import STAYS, Media
from bot.rooms.keys import Member


def member_of(interaction: discord.Interaction) -> Member:
    user = interaction.user
    channel, permissions = interaction.channel, interaction.permissions
    roles = user.roles if isinstance(user, discord.Member) else []
    assert interaction.channel_id is not None
    return Member(
        id=user.id,
        name=user.display_name,
        channel=interaction.channel_id,
        guild=interaction.guild_id,
        parent=channel.parent_id if isinstance(channel, discord.Thread) else None,
        application=interaction.application_id,
        manages_channel=interaction.guild_id is not None
        and (permissions.manage_channels or permissions.administrator),
        roles=frozenset(role.id for role in roles if role),
        manages_server=permissions.manage_guild or permissions.administrator,
    )


def arguments_of(data: Mapping[str, Any]) -> list[str]:
    """Read a click or a form: the parts of its custom id, then what was chosen or typed."""
    fields = [row.get("component") or row["components"][0] for row in data.get("components", ())]
    typed = [field.get("value") or "" for field in fields]
    return [*data["custom_id"].split(":"), *data.get("values", ()), *typed]


def stays(message: discord.Message) -> bool:
    """Whether no tap may replace a message. A report from version 0.1 is known by its text."""
    return "**For your report**" in message.content or any(
        getattr(part, "id", None) == STAYS for part in message.components
    )


def shown_picture(message: discord.Message) -> Media | None:
    for part in message.components:
        if isinstance(part, discord.MediaGalleryComponent):
            return Media(part.items[0].media.url, part.items[0].description)
    for file in message.attachments[:1]:
        return Media(f"attachment://{file.filename}", file.description)
    return None
