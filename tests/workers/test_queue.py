import asyncio

import pytest

from bot.workers import deadline, queue, threads
from bot.workers.queue import Cost, Customer, Queue, customer
from engine.errors import Refusal


class Jobs:
    """Jobs that start when the queue lets them, and end when the test does."""

    def __init__(self, line):
        self.line, self.started, self.ends, self.tasks = line, [], {}, {}

    async def add(self, name, member, seconds=0.0, memory=0.0, tell=None):
        async def job():
            customer.set(Customer(member, tell_place=tell))
            async with self.line.turn(Cost(seconds, memory)):
                self.started.append(name)
                await self.ends[name].wait()

        self.ends[name], self.tasks[name] = asyncio.Event(), asyncio.create_task(job())
        await settle()

    async def end(self, *names):
        for name in names:
            self.ends[name].set()
            await settle()


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


async def test_one_members_long_runs_leave_a_slot_for_everyone_else():
    jobs = Jobs(Queue(2))
    for number in range(5):
        await jobs.add(number, member=1, seconds=12)
    await jobs.add("short", member=2, seconds=0.1)
    assert jobs.started == [0, "short"]
    await jobs.end("short", *range(5))
    assert jobs.started == [0, "short", 1, 2, 3, 4]


async def test_short_work_and_other_members_pass_a_members_second_job():
    jobs = Jobs(Queue(1))
    for name, member, seconds in [("a1", 1, 5), ("a2", 1, 5), ("b", 2, 5), ("short", 3, 0.1)]:
        await jobs.add(name, member, seconds)
    await jobs.end("a1", "short", "b", "a2")
    assert jobs.started == ["a1", "short", "b", "a2"]


async def test_free_jobs_keep_their_order():
    jobs = Jobs(Queue(1))
    for name, member in enumerate([1, 1, 2, 1, 3]):
        await jobs.add(name, member)
    await jobs.end(*range(5))
    assert jobs.started == [0, 1, 2, 3, 4]


async def test_memory_is_never_overbooked_and_an_oversized_job_runs_alone():
    jobs = Jobs(Queue(4, memory=100))
    for member, (name, memory) in enumerate([("a", 60), ("b", 40), ("huge", 500), ("c", 1)]):
        await jobs.add(name, member, memory=memory)
    await jobs.end("a")
    assert jobs.started == ["a", "b"]
    await jobs.end("b")
    assert jobs.started == ["a", "b", "huge"]
    await jobs.end("huge", "c")
    assert jobs.started[-1] == "c"


async def test_a_waiting_member_is_told_their_place_and_a_cancelled_one_gives_it_up():
    jobs, told = Jobs(Queue(1, quiet_s=0)), []

    async def tell(place):
        told.append(place)

    await jobs.add("running", 1)
    await jobs.add("first", 2)
    await jobs.add("second", 3, tell=tell)
    assert told == [2]
    jobs.tasks["first"].cancel()
    await jobs.end("running", "second")
    assert jobs.started == ["running", "second"]


async def test_waiting_counts_towards_the_time_limit(monkeypatch):
    jobs = Jobs(Queue(1))
    await jobs.add("running", 1)
    monkeypatch.setattr(queue, "deadline", lambda: 0)
    await jobs.add("late", 2)
    with pytest.raises(Refusal, match="Nothing changed"):
        await jobs.tasks["late"]
    await jobs.end("running")
    assert not jobs.line.is_busy


async def test_a_job_knows_its_commands_deadline_and_a_turn_ends_with_the_command():
    async def command():
        deadline.start_clock()
        threads.serve(Customer(1))
        await threads.take_turn(Cost(seconds=30))
        assert threads.has_turn()
        return deadline.deadline(), await threads.compute(deadline.deadline)

    for _ in range(threads.SLOTS + 1):
        outside, inside = await asyncio.wait_for(asyncio.create_task(command()), 30)
        assert outside == inside


async def test_a_short_turn_is_traded_for_a_long_one_but_not_the_other_way():
    async def command():
        threads.serve(Customer(1))
        held = []
        for seconds in (0.1, 30, 0.1):
            await threads.take_turn(Cost(seconds))
            held.append((threads._short.is_busy, threads._long.is_busy))
        return held

    assert await asyncio.create_task(command()) == [(True, False), (False, True), (False, True)]


async def test_a_command_that_has_to_wait_is_acknowledged_whatever_it_forgot():
    line, waits = Queue(1), []

    async def command(member):
        customer.set(Customer(member, keep_waiting=lambda: waits.append(member)))
        async with line.turn():
            await asyncio.sleep(0)

    await asyncio.gather(command(1), command(2))
    assert waits == [2]
