"""Many commands at once. Their timing is measured in benchmarks/, not here."""

import asyncio
import re
import signal

import pytest

from bot.actions import play
from bot.chat.gate import MOST_PER_MEMBER
from engine.session import Session
from tests.support.server import eventually


def epoch_of(answer):
    return int(re.search(r"epoch (\d+)", answer.text)[1])


async def crowd(teachers, size, line):
    people = [teachers[n % len(teachers)].classmate() for n in range(size)]
    return [await person.send(line) for person in people]


@pytest.mark.parametrize("channels", [1, 30])
async def test_300_commands_are_each_applied_once_and_pictured_as_they_were(server, channels):
    teachers = [server.teacher() for _ in range(channels)]
    answers = await asyncio.gather(*await crowd(teachers, 300, "/train 1"))
    each = 300 // channels
    expected = play(Session.new(), *["/train 1"] * each).weights.tolist()
    for teacher in teachers:
        assert list((await teacher.model())["coefficients"].values()) == expected
    alone = server.teacher()
    pictures = {n: (await alone("/train 1")).image for n in range(1, each + 1)}
    assert sorted(map(epoch_of, answers)) == sorted([*range(1, each + 1)] * channels)
    assert all(a.image and a.image == pictures[epoch_of(a)] for a in answers)


async def test_a_busy_channel_does_not_stall_another(server):
    calls = await crowd([server.teacher()], 300, "/train 1")
    await server.teacher()("/bias 1")
    waiting = sum(not call.answer.done() for call in calls)
    await asyncio.gather(*calls)
    assert waiting > 150


async def test_a_refusal_that_comes_late_is_still_private(teacher):
    await teacher("/dataset cancer")
    slow = await teacher.send("/train 200 batch:2")
    await asyncio.sleep(0.05)
    call = await teacher.classmate().send("/features nothing")
    assert (await call).private
    await eventually(lambda: call.original.deleted)
    await slow


async def test_a_sixth_command_in_flight_is_refused_and_changes_nothing(server, student):
    workers = server.workers()
    for worker in workers:
        worker.send_signal(signal.SIGSTOP)
    try:
        calls = [await student.send("/train 1") for _ in range(MOST_PER_MEMBER)]
        refusal = await student("/train 1")
    finally:
        for worker in workers:
            worker.send_signal(signal.SIGCONT)
    assert refusal.private and "still running" in refusal.text
    await asyncio.gather(*calls)
    assert (await student.classmate().model())["epoch"] == MOST_PER_MEMBER


async def test_stills_go_on_while_animations_queue(server, teacher):
    films = await crowd([teacher], 12, "/train 200 animate:true")
    assert (await teacher("/bias 1")).image
    assert not all(film.answer.done() for film in films)
    await asyncio.gather(*films)


async def test_a_command_that_waited_past_the_lecture_lock_leaves_the_class_alone(teacher, student):
    await teacher("/dataset cancer")
    calls = []
    for person, line in [(teacher, "/train 200 batch:2"), (teacher, "/class lecture")]:
        calls.append(await person.send(line))
        await asyncio.sleep(0.05)
    assert (await student("/dataset xor")).private
    await asyncio.gather(*calls)
    assert (await teacher.model())["dataset"] == "cancer"
