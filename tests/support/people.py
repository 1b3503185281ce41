"""Members who type commands and press buttons in the loopback Discord."""

import json
from dataclasses import dataclass, replace

from bot.actions.command_line import parse_options, split_command
from tests.support import payloads
from tests.support.loopback import Discord

READERS = {4: int, 5: lambda text: text.lower() == "true", 10: float}
ROLE, ATTACHMENT = 8, 11
MANAGE_SERVER = 1 << 5


@dataclass(frozen=True)
class Person:
    """Unlike Discord's own client, a person may send a value that is out of range."""

    discord: Discord
    id: int
    channel: int
    manager: bool = False
    roles: tuple = ()
    name: str | None = None
    guild: int | None = payloads.GUILD
    parent: int | None = None
    manages_server: bool = False

    def classmate(self, **differences):
        fresh = {"id": self.discord.new_id(), "manager": False, "roles": (), "name": None}
        fresh["manages_server"] = False
        return replace(self, **fresh | differences)

    def elsewhere(self, **differences):
        return replace(self, **{"channel": self.discord.new_id()} | differences)

    async def __call__(self, *lines, **values):
        """Send commands in turn, and return the last answer."""
        for line in lines:
            answer = await (await self.send(line, **values))
        return answer

    async def send(self, line, **values):
        """Send a command without waiting for it. A file is a (name, bytes) pair."""
        name, text = split_command(line)
        command = declared = self.discord.commands[name]
        if subcommands := {o["name"]: o for o in command.get("options", []) if o["type"] == 1}:
            subcommand, text = split_command(text)
            declared = subcommands[subcommand]
        kinds = {option["name"]: option["type"] for option in declared.get("options", [])}
        for key, typed in parse_options(text, list(kinds)).items():
            values[key] = READERS.get(kinds[key], str)(typed)
        resolved = {}
        for key, value in values.items():
            if kinds[key] == ATTACHMENT:
                values[key] = self._attach(resolved, *value)
            elif kinds[key] == ROLE:
                resolved["roles"] = {value: payloads.role(value)}
        options = [{"name": k, "type": kinds[k], "value": v} for k, v in values.items()]
        if subcommands:
            options = [{"name": subcommand, "type": 1, "options": options}]
        data = {"id": command["id"], "name": name, "type": 1, "options": options}
        return await self._interact(2, data | {"resolved": resolved})

    async def complete(self, name, option, typed):
        focused = {"name": option, "type": 3, "value": typed, "focused": True}
        name, subcommand = split_command(name)
        option = {"name": subcommand, "type": 1, "options": [focused]} if subcommand else focused
        return await (await self._interact(4, {"name": name, "type": 1, "options": [option]}))

    async def press(self, message, label):
        return await self.operate(message, message.buttons[label])

    async def tap(self, message, label):
        """Press a button without waiting for the answer, which a later tap may overtake."""
        data = {"custom_id": message.buttons[label], "component_type": 2}
        return await self._interact(3, data, message)

    async def choose(self, message, *labels):
        """Choose from the first menu that offers these."""
        for menu in (item for item in message.controls if "options" in item):
            offered = {option["label"]: option["value"] for option in menu["options"]}
            if offered.keys() >= set(labels):
                values = [offered[label] for label in labels]
                return await self.operate(message, menu["custom_id"], values=values)
        raise AssertionError(f"No menu offers {labels}")

    async def fill(self, form, *values):
        rows = [
            {"type": 18, "component": {"type": 4, "custom_id": field["custom_id"], "value": value}}
            for field, value in zip(form.fields.values(), values, strict=True)
        ]
        data = {"custom_id": form.body["custom_id"], "components": rows}
        return await (await self._interact(5, data, form.clicked))

    async def operate(self, message, custom_id, **chosen):
        data = {"custom_id": custom_id, "component_type": 3 if chosen else 2, **chosen}
        return await (await self._interact(3, data, message))

    async def model(self):
        return json.loads((await self("/export")).files["model.json"])

    def _attach(self, resolved, filename, content, size=None):
        key = str(self.discord.new_id())
        self.discord.downloads[key] = content
        url = f"http://{self.discord.address}/files/{key}"
        details = {"filename": filename, "size": size or len(content), "url": url, "proxy_url": url}
        resolved["attachments"] = {key: {"id": key, **details}}
        return key

    async def _interact(self, kind, data, clicked=None):
        user = payloads.user(self.id, self.name)
        payload = {
            "type": kind,
            "data": data,
            "version": 1,
            "application_id": str(payloads.APPLICATION),
            "channel": payloads.channel(self.channel, self.guild, self.parent),
            "attachment_size_limit": 10 << 20,
            "authorizing_integration_owners": {},
        }
        if self.guild is None:
            payload["user"] = user
        else:
            permissions = payloads.MANAGE_CHANNELS if self.manager else 0
            payload["guild_id"] = str(self.guild)
            payload["member"] = {
                "user": user,
                "roles": [str(role) for role in self.roles],
                "permissions": str(permissions | (MANAGE_SERVER if self.manages_server else 0)),
                "joined_at": payloads.NOW,
                "flags": 0,
            }
        return await self.discord.interact(payload, self.channel, clicked)
