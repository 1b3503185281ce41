"""Starting and stopping on a machine or a server that is new to the bot."""

import signal
import ssl
from unittest.mock import AsyncMock, Mock

import aiohttp
import pytest

from bot import service
from tests.support.server import eventually, serving


async def test_a_change_of_server_leaves_one_set_of_commands(tmp_path):
    async with serving(tmp_path, start=False) as server:
        server.discord.guilds, registered = [20, 21], server.discord.registered
        for setting in ["", "20", "21", ""]:
            scope = f"10/guilds/{setting}" if setting else "10"
            await server.start(DISCORD_GUILD_ID=setting)
            await eventually(lambda s=scope: [k for k, v in registered.items() if v] == [s])
            await server.stop()


async def test_ctrl_c_drains_where_the_event_loop_takes_no_signal_handlers(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import asyncio.unix_events as events\n"
        "del events._UnixSelectorEventLoop.add_signal_handler  # as on Windows\n"
    )
    async with serving(tmp_path, start=False) as server:
        await server.start(PYTHONPATH=str(tmp_path))
        teacher = server.teacher()
        calls = [await teacher.classmate().send("/train 1") for _ in range(60)]
        await eventually(lambda: all(call.acknowledged_s for call in calls))
        assert await server.stop(signal.SIGINT) == 0
        assert all(call.answer.result().image for call in calls)
        assert "Stopping once" in server.log and "Traceback" not in server.log


async def test_an_untrusted_certificate_names_the_cure():
    cause = ssl.SSLCertVerificationError(1, "unable to get local issuer certificate")
    bot = Mock(login=AsyncMock(side_effect=aiohttp.ClientConnectorCertificateError(Mock(), cause)))
    with pytest.raises(SystemExit, match=r"Install Certificates\.command.*local issuer"):
        await service._log_in(bot)
