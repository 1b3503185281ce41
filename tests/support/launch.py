"""Run a bot's main() against a loopback address: python launch.py ADDRESS MODULE."""

import importlib
import sys


def _only_loopback(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in (None, "127.0.0.1"):
        raise RuntimeError(f"A test tried to reach {arguments[0]}")


if __name__ == "__main__":
    import discord
    import yarl

    _, address, module = sys.argv
    sys.addaudithook(_only_loopback)
    discord.http.Route.BASE = f"http://{address}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/gateway")
    sys.argv = ["logitbot", "run"]
    sys.exit(importlib.import_module(module).main())
