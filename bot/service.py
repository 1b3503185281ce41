"""`logitbot run`: the bot's life on the real Discord, from login to a clean stop."""

import asyncio
import gc
import logging

import aiohttp
import discord

from bot.app import LogitBot, stop_signals
from bot.config import Settings, StartupError

log = logging.getLogger(__name__)

WHERE_TOKEN = "Discord's developer portal (your application, Bot, Reset Token)"
UNTRUSTED = (
    "Python does not trust Discord's certificate. With python.org's Python on macOS, run "
    "“Install Certificates.command” in its folder under Applications. Elsewhere, check the clock, "
    "or set SSL_CERT_FILE in the environment to your network's certificates."
)
PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)


async def serve(settings: Settings) -> None:
    if not settings.token:
        raise StartupError(
            f"DISCORD_TOKEN is not set. Put the token from {WHERE_TOKEN} in .env, "
            "or try `logitbot console`, which needs none."
        )
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    async with LogitBot(settings) as bot:
        await bot.open()
        await _log_in(bot)
        logging.getLogger().setLevel(logging.INFO)
        log.info("Invite the bot to a server: %s", _invite_link(bot))
        gc.freeze()  # what start-up made lives for good; spare the collector from scanning it
        stopping = stop_signals()
        connection = asyncio.create_task(bot.connect())
        stop = asyncio.create_task(stopping.wait())
        await asyncio.wait([connection, stop], return_when=asyncio.FIRST_COMPLETED)
        log.info("Stopping once the commands in flight are answered")
        await bot.gate.drain()
        if connection.done():
            _check_ending(connection)
        connection.cancel()


async def _log_in(bot: LogitBot) -> None:
    try:
        await bot.login(bot.settings.token)
    except aiohttp.ClientConnectorCertificateError as error:  # it is a ValueError too
        raise SystemExit(f"logitbot: {UNTRUSTED} ({error.certificate_error})") from None
    except (discord.LoginFailure, ValueError):  # a stray character makes an invalid header
        raise _rejected() from None
    except discord.Forbidden:
        raise StartupError(
            f"The bot is not in server {bot.settings.guild_id}. Correct DISCORD_GUILD_ID, "
            f"or invite the bot first: {_invite_link(bot)}"
        ) from None
    except (aiohttp.ClientError, discord.DiscordServerError) as error:
        # Not a StartupError, whose exit status tells a supervisor not to try again.
        raise SystemExit(f"logitbot: Cannot reach Discord. Check the network ({error}).") from None


def _check_ending(connection: asyncio.Task[None]) -> None:
    try:
        connection.result()
    except discord.ConnectionClosed as error:
        if error.code == 4004:  # the token was reset while the bot ran
            raise _rejected() from None
        raise


def _rejected() -> StartupError:
    return StartupError(f"Discord rejected DISCORD_TOKEN. Get a new one from {WHERE_TOKEN}.")


def _invite_link(bot: LogitBot) -> str:
    return discord.utils.oauth_url(bot.application_id or 0, permissions=PERMISSIONS)
