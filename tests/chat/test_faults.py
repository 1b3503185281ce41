"""What survives when the network, a worker, the disk or the bot itself fails."""

import asyncio
import contextlib
import signal
import sqlite3
import subprocess
import sys

import psutil
import pytest

from tests.support.loopback import GOOD_TOKEN
from tests.support.server import eventually, serving


@pytest.mark.parametrize("fault", ["reset", 429, "bare 429", 500, 503])
async def test_a_failed_delivery_is_retried_without_repeating_the_command(server, student, fault):
    server.discord.faults.append(fault)
    assert (await student("/train 1")).image
    assert not server.discord.faults
    assert (await student.model())["epoch"] == 1


async def test_forbidden_files_leave_the_text(server, student):
    server.discord.faults.append(403)
    answer = await student("/train 1")
    assert "Log-loss" in answer.text and "Attach Files" in answer.text and not answer.files


async def test_a_kill_loses_nothing_that_was_answered(own_server, grades):
    teacher = own_server.teacher()
    student, learner, rival = (teacher.classmate() for _ in range(3))
    shown, question = await teacher("/bias 1"), await teacher("/quiz threshold")
    await student.press(question, "B")
    await student("/upload target:passed", file=grades)
    await student("/fit")
    own = await student.model()
    await learner.press(await learner("/lesson tour"), "Next")
    contest = teacher.elsewhere()
    await contest("/class challenge")
    entrant = rival.elsewhere(channel=contest.channel)
    await entrant.press(await entrant("/weights 1 1"), "Submit")

    calls = [await teacher.classmate().send("/train 1") for _ in range(100)]
    await calls[20]
    await own_server.stop()
    answered = sum(call.answer.done() for call in calls)
    await own_server.start()

    epoch = (await teacher.model())["epoch"]
    assert answered <= epoch <= 100
    assert f"epoch {epoch + 10}" in (await teacher.press(shown, "Train 10")).text
    assert await student.model() == own
    assert "at step 2" in (await learner("/lesson")).text
    assert "B **1**" in (await teacher.press(question, "Reveal")).text
    assert "1 entry" in (await contest("/class open")).text


async def test_sigterm_finishes_what_is_in_flight(own_server):
    teacher = own_server.teacher()
    calls = [await teacher.classmate().send("/train 1") for _ in range(100)]
    await eventually(lambda: all(call.acknowledged_s for call in calls))
    workers = own_server.workers()
    assert await own_server.stop(signal.SIGTERM) == 0
    assert all(call.answer.result().image for call in calls)
    assert not any(worker.is_running() for worker in workers)
    assert "Traceback" not in own_server.log and GOOD_TOKEN not in own_server.log
    assert "oauth2/authorize" in own_server.log


async def test_killed_and_hung_workers_are_replaced(own_server):
    teacher = own_server.teacher()
    for worker in own_server.workers():
        worker.kill()
    assert (await teacher("/train 1")).image
    for worker in own_server.workers():
        with contextlib.suppress(psutil.NoSuchProcess):
            worker.suspend()
    stuck = await teacher("/train 1")
    assert "epoch 2" in stuck.text and "could not be drawn" in stuck.text
    assert (await teacher("/train 1")).image


async def test_a_locked_or_full_disk_gives_an_honest_error_and_keeps_the_last_state(own_server):
    teacher = own_server.teacher()
    await teacher("/bias 1")
    good = await teacher.model()
    with contextlib.closing(sqlite3.connect(own_server.database)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        answer = await teacher("/bias 2")
    assert answer.private and "locked" in answer.text

    # No file may grow past the log's present size, but the bot's own small log still can.
    bot = psutil.Process(own_server.process.pid)
    size = own_server.database.with_name("state.db-wal").stat().st_size
    bot.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))
    answer = await teacher("/bias 3")
    assert answer.private and "Nothing changed" in answer.text and "disk" in answer.text
    assert await teacher.model() == good
    bot.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
    assert "+ 4.00" in (await teacher("/bias 4")).text
    assert (await teacher.model())["revision"] == 2


async def test_a_dropped_gateway_connection_recovers(own_server):
    teacher, discord = own_server.teacher(), own_server.discord
    await teacher("/train 1")
    discord.ready.clear()
    await discord.socket.close(code=4000)
    await eventually(discord.ready.is_set)
    assert "epoch 2" in (await teacher("/train 1")).text


async def test_a_backup_made_while_the_bot_runs_can_be_restored(own_server):
    teacher, copy = own_server.teacher(), own_server.folder / "copy.db"
    await teacher("/train 5")

    def back_up():
        command = [sys.executable, "-m", "bot", "backup", copy]
        settings = {"LOGITBOT_DB": str(own_server.database)}
        return subprocess.run(command, env=settings, capture_output=True, text=True)

    assert (await asyncio.to_thread(back_up)).returncode == 0
    assert "exists already" in (await asyncio.to_thread(back_up)).stderr
    await teacher("/train 5")
    await own_server.stop()
    await own_server.start(LOGITBOT_DB=str(copy), DISCORD_GUILD_ID="20")
    assert (await teacher.model())["epoch"] == 5
    assert own_server.discord.registered["10/guilds/20"]


@pytest.mark.parametrize("faults", [[400], [404], [404, 404]])
async def test_a_picture_that_discord_refuses_leaves_the_text(server, student, faults):
    server.discord.faults.extend(faults)
    call = await student.send("/train 1")
    answer = await call
    assert "Log-loss" in answer.text and "files are missing" in answer.text
    assert not answer.private and (await student.model())["epoch"] == 1


async def test_each_failure_to_start_is_one_line_that_names_the_fix(tmp_path, shared_server):
    with contextlib.closing(sqlite3.connect(tmp_path / "future.db")) as future:
        future.execute("PRAGMA user_version = 99")
    (tmp_path / "text.db").write_text("This is not a database. " * 20)
    async with serving(tmp_path, start=False) as server:
        for settings, fix in [
            ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
            ({"DISCORD_TOKEN": "a-wrong-token"}, "rejected DISCORD_TOKEN"),
            ({"LOGITBOT_DB": str(tmp_path / "future.db")}, "Upgrade logitbot"),
            ({"LOGITBOT_DB": str(tmp_path / "text.db")}, "Set LOGITBOT_DB"),
            ({"LOGITBOT_DB": str(tmp_path / "nowhere" / "x.db")}, "Set LOGITBOT_DB"),
            ({"LOGITBOT_DB": str(shared_server.database)}, "Another logitbot"),
            ({"LOGITBOT_WORKERS": "many"}, "LOGITBOT_WORKERS must be"),
        ]:
            (tmp_path / "log").write_text("")
            assert await (await server.launch(**settings)).wait() == 78
            (line,) = server.log.splitlines()
            assert fix in line and "a-wrong-token" not in line
