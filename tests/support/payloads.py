"""The JSON objects that Discord sends, cut down to what discord.py needs."""

APPLICATION, GUILD, TEACHING_ROLE, GUILD_OWNER = 10, 20, 30, 40
MANAGE_CHANNELS = 1 << 4
EPHEMERAL = 1 << 6
NOW = "2027-01-01T00:00:00+00:00"


def user(number, name=None):
    return {
        "id": str(number),
        "username": f"user{number}",
        "global_name": name,
        "discriminator": "0",
        "avatar": None,
    }


def channel(number, guild=GUILD, parent=None):
    if guild is None:
        return {"id": str(number), "type": 1, "recipients": []}
    data = {"id": str(number), "type": 0, "name": "class", "guild_id": str(guild), "position": 0}
    if parent is None:
        return data | {"permission_overwrites": []}
    details = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": NOW}
    return data | {
        "type": 11,
        "parent_id": str(parent),
        "owner_id": str(GUILD_OWNER),
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": details,
    }


def role(number):
    return {"id": str(number), "name": f"role{number}", "permissions": "0", "position": 0}


def guild(number):
    return {
        "id": str(number),
        "name": "school",
        "owner_id": str(GUILD_OWNER),
        "member_count": 1,
        "unavailable": False,
        "roles": [role(number), role(TEACHING_ROLE)],
        "channels": [],
        "members": [{"user": user(APPLICATION), "roles": [], "flags": 0}],
    }


def application():
    return {
        "id": str(APPLICATION),
        "name": "logitbot",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(GUILD_OWNER),
        "verify_key": "",
    }


def message(number, channel_id, body, private):
    return {
        "id": str(number),
        "channel_id": str(channel_id),
        "author": user(APPLICATION),
        "content": body.get("content") or "",
        "components": body.get("components") or [],
        "flags": body.get("flags", 0) | (EPHEMERAL if private else 0),
        "timestamp": NOW,
        "edited_timestamp": None,
        "type": 20,
        **dict.fromkeys(["tts", "mention_everyone", "pinned"], False),
        **{key: [] for key in ["mentions", "mention_roles", "attachments", "embeds"]},
    }
