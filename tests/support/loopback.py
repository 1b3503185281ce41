"""A stand-in for Discord's gateway and REST API on 127.0.0.1, with faults on demand."""

import asyncio
import collections
import itertools
import json
import time
from dataclasses import dataclass, field

from aiohttp import web

from bot.chat.exchange import WITHDRAWN
from tests.support import limits, payloads
from tests.support.payloads import EPHEMERAL, GUILD

GOOD_TOKEN = "a-secret-loopback-token"
PROGRESS = ("The bot is busy, and you are number", "Still fitting")


@dataclass
class Message:
    id: int
    channel: int
    private: bool
    body: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    edits: int = 0
    texts: list = field(default_factory=list)  # all that it has said
    deleted: bool = False

    @property
    def text(self):
        shown = [part["content"] for part in self.parts if part["type"] == limits.TEXT]
        return "\n".join(filter(None, [self.body.get("content"), *shown]))

    @property
    def parts(self):
        return self.body.get("components") or []

    @property
    def controls(self):
        return [item for row in self.parts for item in row.get("components", ())]

    @property
    def buttons(self):
        return {item["label"]: item["custom_id"] for item in self.controls if "label" in item}

    @property
    def menu(self):
        return next(item for item in self.controls if "options" in item)

    @property
    def menus(self):
        """Where several have one placeholder, it names the first."""
        menus = {}
        for item in self.controls:
            if "options" in item:
                menus.setdefault(item["placeholder"], item)
        return menus

    @property
    def image(self):
        return next((v for k, v in self.files.items() if k.endswith((".png", ".gif"))), None)


@dataclass
class Form:
    body: dict
    clicked: Message

    @property
    def fields(self):
        return {part["label"]: part["component"] for part in self.body["components"]}


@dataclass(eq=False)
class Call:
    """One interaction. `answer` resolves to the first message with text, or to the choices."""

    channel: int
    clicked: Message | None = None
    answer: asyncio.Future = field(default_factory=asyncio.Future)
    sent: float = field(default_factory=time.perf_counter)
    acknowledged_s: float | None = None
    answered_s: float | None = None
    original: Message | None = None
    response: int | None = None  # the type of the first response

    def finish(self, answer):
        if not self.answer.done():
            self.answered_s = time.perf_counter() - self.sent
            self.answer.set_result(answer)

    def __await__(self):
        return asyncio.wait_for(self.answer, 120).__await__()


def _json(data, status=200, **headers):
    # discord.py reads a body as JSON only if the content type has no charset.
    headers["Content-Type"] = "application/json"
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


class Discord:
    def __init__(self):
        self.commands = {}
        self.registered = {}  # by scope: "10" or "10/guilds/20"
        self.guilds = [GUILD]
        self.broken_rules = []
        self.faults = (
            collections.deque()
        )  # next edits: "reset", an HTTP status or an Event to await
        self.follow_up_faults = collections.deque()  # HTTP statuses
        self.downloads = {}
        self.no_answers = (WITHDRAWN, *PROGRESS)  # how messages start that a call waits past
        self.line = None  # a Line, to be as far away as the real Discord
        self.ready = asyncio.Event()
        self.socket = None
        self._calls = {}
        self._messages = {}
        self._ids = itertools.count((int(time.time() * 1000) - 1420070400000) << 22)
        self._sequence = itertools.count(1)

    async def listen(self):
        app = web.Application(client_max_size=128 << 20, middlewares=[self._over_the_line])
        api, original = "/api/v10", "/api/v10/webhooks/{app}/{token}/messages/@original"
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/files/{id}", self._download),
                web.get(f"{api}/users/@me", self._log_in),
                web.get(f"{api}/oauth2/applications/@me", self._application),
                web.put(api + "/applications/{path:.*}/commands", self._register),
                web.get(api + "/applications/{path:.*}/commands", self._list_commands),
                web.post(api + "/interactions/{id}/{token}/callback", self._acknowledge),
                web.patch(original, self._edit_original),
                web.patch(api + "/webhooks/{app}/{token}/messages/{id}", self._edit_original),
                web.delete(original, self._delete_original),
                web.post(api + "/webhooks/{app}/{token}", self._follow_up),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"

    async def close(self):
        await self._runner.cleanup()

    def new_id(self):
        return next(self._ids)

    def forget_messages(self):
        self._calls.clear()
        self._messages.clear()

    async def dispatch(self, event, data):
        await self.socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def interact(self, payload, channel, clicked=None):
        token = str(self.new_id())
        call = self._calls[token] = Call(channel, clicked)
        if clicked:
            payload["message"] = self._describe(clicked)
        if self.line:
            await self.line.down()
        await self.dispatch("INTERACTION_CREATE", payload | {"id": token, "token": token})
        return call

    @web.middleware
    async def _over_the_line(self, request, handler):
        if not (line := self.line):
            return await handler(request)
        await line.up(request.content_length if request.body_exists else 0)
        response = await handler(request)
        await line.down()
        return response

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            operation = frame.json()["op"]
            if operation == 1:
                await socket.send_json({"op": 11})
            elif operation in (2, 6):
                self.socket = socket
                await (self._identify() if operation == 2 else self.dispatch("RESUMED", {}))
                self.ready.set()
        return socket

    async def _identify(self):
        ready = {
            "user": payloads.user(payloads.APPLICATION),
            "guilds": [{"id": str(guild), "unavailable": True} for guild in self.guilds],
            "session_id": "session",
            "resume_gateway_url": f"ws://{self.address}/gateway",
            "application": {"id": str(payloads.APPLICATION), "flags": 0},
        }
        await self.dispatch("READY", ready)
        for guild in self.guilds:
            await self.dispatch("GUILD_CREATE", payloads.guild(guild))

    async def _download(self, request):
        content = self.downloads.pop(request.match_info["id"], None)
        return web.Response(status=404) if content is None else web.Response(body=content)

    async def _log_in(self, request):
        if request.headers["Authorization"] != f"Bot {GOOD_TOKEN}":
            return _json({"code": 0, "message": "401: Unauthorized"}, 401)
        return _json(payloads.user(payloads.APPLICATION))

    async def _application(self, _request):
        return _json(payloads.application())

    async def _register(self, request):
        extra = {"application_id": str(payloads.APPLICATION), "version": "1"}
        commands = self.registered[request.match_info["path"]] = await request.json()
        if not commands:
            return _json([])
        self.commands = {c["name"]: c | extra | {"id": str(self.new_id())} for c in commands}
        return _json(list(self.commands.values()))

    async def _list_commands(self, request):
        scope = request.match_info["path"]
        server = {"guild_id": scope.partition("/guilds/")[2] or None}
        return _json([c | server for c in self.commands.values() if self.registered.get(scope)])

    async def _acknowledge(self, request):
        call, (body, files) = self._calls[request.match_info["token"]], await _read(request)
        if call.acknowledged_s is not None:
            self.broken_rules.append("one acknowledgement")
            return _json({"code": 40060, "message": "Already acknowledged"}, 400)
        kind, data = body["type"], body.get("data") or {}
        if self.faults and kind in (4, 7):
            return _json({"code": 0, "message": "The faults are for edits"}, 400)
        call.acknowledged_s, call.response = time.perf_counter() - call.sent, kind
        if kind == 8:
            self.broken_rules += limits.broken_by_choices(data["choices"])
            call.finish([choice["value"] for choice in data["choices"]])
        elif kind == 9:
            self.broken_rules += limits.broken_by_form(data)
            call.finish(Form(data, call.clicked))
        else:
            call.original = call.clicked if kind in (6, 7) else self._new_message(call, data)
        if kind in (4, 7):
            call.finish(self._fill(call.original, data, files))
        posted = {"response_message_id": str(call.original.id)} if call.original else {}
        return _json({"interaction": {"id": request.match_info["id"], "type": 2, **posted}})

    async def _edit_original(self, request):
        call, (body, files) = self._calls[request.match_info["token"]], await _read(request)
        match self.faults.popleft() if self.faults else None:
            case "reset":
                request.transport.abort()
                return web.Response()
            case 429:
                return _json({"retry_after": 0.05, "message": "Slow down"}, 429, Via="1.1 google")
            case asyncio.Event() as held:
                await held.wait()
            case "bare 429":
                return web.Response(status=429)
            case int(status):
                return _json({"code": 50013 if status == 403 else 0, "message": "Fault"}, status)
        message = self._messages.get(int(request.match_info.get("id", 0)), call.original)
        if not self._fill(message, body, files).text.startswith(self.no_answers):
            call.finish(message)
        return _json(self._describe(message))

    async def _delete_original(self, request):
        self._calls[request.match_info["token"]].original.deleted = True
        return web.Response(status=204)

    async def _follow_up(self, request):
        call, (body, files) = self._calls[request.match_info["token"]], await _read(request)
        if self.follow_up_faults:
            return _json({"code": 0, "message": "Fault"}, self.follow_up_faults.popleft())
        # As on Discord, a first follow-up fills a "thinking…" message and keeps its visibility.
        thinking = not call.original.body
        message = call.original if thinking else self._new_message(call, body)
        if not self._fill(message, body, files).text.startswith(self.no_answers):
            call.finish(message)
        return _json(self._describe(message))

    def messages(self, channel):
        return [message for message in self._messages.values() if message.channel == channel]

    def _new_message(self, call, body):
        message = Message(self.new_id(), call.channel, bool(body.get("flags", 0) & EPHEMERAL))
        self._messages[message.id] = message
        return message

    def _fill(self, message, body, files):
        message.body |= body
        message.edits += 1
        message.texts.append(message.text)
        if "attachments" in body:
            message.files = files
        self.broken_rules += limits.broken_by_message(message.body, message.files)
        return message

    def _describe(self, message):
        return payloads.message(message.id, message.channel, message.body, message.private)


async def _read(request):
    if request.content_type != "multipart/form-data":
        return await request.json(), {}
    parts = {p.filename: bytes(await p.read()) async for p in await request.multipart()}
    return json.loads(parts.pop(None)), parts
