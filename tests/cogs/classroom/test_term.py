"""What must last, and what must not leak, over a term."""

import asyncio
import contextlib
import sqlite3
from dataclasses import replace

from bot.rooms.erasure import KEPT_DAYS
from tests.support import payloads
from tests.support.lessons import try_task
from tests.support.server import eventually


def missing(server):
    return {row[0] for row in server.query("SELECT id FROM channels WHERE missing_since")}


async def invite(server, guild, *people):
    channels = [payloads.channel(person.channel, guild) for person in people]
    await server.discord.dispatch("GUILD_CREATE", payloads.guild(guild) | {"channels": channels})


async def test_a_kick_only_marks_and_an_invitation_brings_everything_back(own_server):
    discord, guild = own_server.discord, own_server.discord.new_id()
    teacher = replace(own_server.teacher(), guild=guild)
    other = teacher.elsewhere()
    await invite(own_server, guild, teacher, other)
    await eventually(lambda: "has connected" in own_server.log)
    await teacher("/train 7")
    await other("/train 1")
    await asyncio.sleep(2.1)  # discord.py is ready two seconds after the last server arrives
    await discord.dispatch("GUILD_DELETE", {"id": str(guild)})
    await eventually(lambda: missing(own_server) == {teacher.channel, other.channel})
    await eventually(lambda: f"Channel {teacher.channel} of server {guild}" in own_server.log)

    await invite(own_server, guild, teacher)  # the other channel was deleted meanwhile
    await eventually(lambda: missing(own_server) == {other.channel})
    assert (await teacher.model())["epoch"] == 7


async def test_only_the_account_that_misses_a_channel_purges_it_and_only_after_14_days(own_server):
    overdue, recent, foreign = people = [own_server.teacher() for _ in range(3)]
    for person in [*people, overdue.elsewhere(guild=None)]:
        await person("/bias 1")
    own_server.discord.guilds = []
    await own_server.restart()
    await eventually(lambda: missing(own_server) == {person.channel for person in people})

    await own_server.stop()
    with contextlib.closing(sqlite3.connect(own_server.database)) as database, database:
        for person, days in zip(people, [0.01, -0.01, 5], strict=True):
            database.execute(
                "UPDATE channels SET missing_since = missing_since - ? WHERE id = ?",
                [(KEPT_DAYS + days) * 86400, person.channel],
            )
        database.execute("UPDATE channels SET application = 99 WHERE id = ?", [foreign.channel])
    await own_server.start()
    await eventually(lambda: missing(own_server) == {recent.channel, foreign.channel})
    assert len(own_server.query("SELECT 1 FROM channels WHERE guild IS NULL")) == 1


async def test_forget_outlasts_a_command_in_flight_and_takes_a_dm_with_it(server, teacher):
    student = teacher.classmate(name="Vanishing")
    alone = student.elsewhere(guild=None)
    await alone("/quiz")
    await student("/dataset cancer")
    slow = await student.send("/train 200 batch:2")
    await student("/forget true")
    assert slow.answer.done()
    assert not server.query("SELECT 1 FROM members WHERE id = ?", student.id)
    assert not server.query("SELECT 1 FROM channels WHERE id = ?", alone.channel)
    assert not server.query("SELECT 1 FROM revisions WHERE author_name = 'Vanishing'")


async def test_forget_leaves_a_sandbox_on(teacher, student):
    await student("/sandbox", "/forget true")
    assert (await student("/bias 3")).private
    await student("/sandbox")
    assert not (await student("/bias 2")).private


async def test_a_late_guess_does_not_reach_the_class(teacher, student):
    await student.press(await teacher("/class challenge"), "Start")
    await teacher("/class open")
    late = await student("/weights 4 4")
    assert late.private and "challenge has ended" in late.text
    assert (await teacher.model())["revision"] == 0
    assert not (await student("/weights 4 4")).private


async def test_a_thread_follows_its_channel_until_it_sets_its_own(teacher, student):
    thread = {"channel": teacher.discord.new_id(), "parent": teacher.channel}
    staff, pupil = replace(teacher, **thread), replace(student, **thread)
    assistant = pupil.classmate(roles=(payloads.TEACHING_ROLE,))
    await teacher(f"/class lecture role:{payloads.TEACHING_ROLE}")
    assert (await pupil("/bias 1")).private and not (await assistant("/reset")).private

    await teacher("/class challenge")
    await pupil.press(await pupil("/weights 1 1"), "Submit")
    await staff("/class open")
    assert not (await pupil("/bias 1")).private and not (await assistant("/reset")).private
    assert "1 entry" in (await teacher("/class lecture")).text
    await staff(f"/class role:{payloads.GUILD}")
    assert (await assistant("/reset")).private


async def test_a_teachers_bare_lesson_leaves_the_class_model_alone(teacher):
    assert "replaced class model" in (await teacher("/lesson tour")).text
    await teacher("/bias 3")
    before = await teacher.model()
    assert (await teacher("/lesson")).private
    assert await teacher.model() == before


async def test_progress_in_a_lesson_never_goes_back(teacher, student):
    step = await student("/lesson thresholds")
    for _ in range(3):
        step = await student.press(step, "Next")
    await student.press(await teacher("/lesson thresholds"), "Next")
    step = await student("/lesson thresholds")
    assert "· 4/" in step.text

    while "Next" in step.buttons:
        step = await student.press(await try_task(student, step), "Next")
    await try_task(student, step)
    await student.press(await student.press(step, "Back"), "Leave")
    again = await student("/lesson thresholds")
    assert "· 1/" in again.text
    await student.press(again, "Leave")
    assert "✓ done" in (await student("/lesson")).text


async def test_undo_names_what_it_took_back(student):
    await student("/bias 1", "/threshold 0.7")
    assert "Took back: /threshold" in (await student("/undo")).text
    assert "Took back: /bias" in (await student("/undo")).text
