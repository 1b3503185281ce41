"""The container's start script, with stand-ins for the bot and for `sleep`."""

import asyncio
import shutil
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "deploy" / "start.sh"
SLEEP = shutil.which("sleep")


async def start(folder, bot, sleep):
    for name, body in [("logitbot", bot), ("sleep", sleep)]:
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    return await asyncio.create_subprocess_exec(
        "/bin/sh", SCRIPT, env={"PATH": str(folder)}, stdout=asyncio.subprocess.PIPE
    )


@pytest.mark.parametrize(("status", "pause"), [(78, b"infinity"), (1, b"120")])
async def test_a_wrong_setting_is_not_tried_again_and_a_crash_waits(tmp_path, status, pause):
    script = await start(tmp_path, bot=f"echo login; exit {status}", sleep="echo $1")
    assert (await script.communicate())[0].split() == [b"login", pause]


async def test_a_stop_reaches_the_bot_and_waits_for_it(tmp_path):
    bot = f"""trap '{SLEEP} 0.2; echo > {tmp_path}/drained; exit' TERM
    {SLEEP} 0.2; echo ready; while :; do {SLEEP} 0.05; done"""
    script = await start(tmp_path, bot, sleep="echo paused")
    await script.stdout.readline()
    script.terminate()
    assert await script.wait() == 0 and (tmp_path / "drained").exists()
    assert await script.stdout.read() == b""
