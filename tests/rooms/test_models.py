"""The rooms' locks and rules, in process. Each test decides who goes first."""

import asyncio
from dataclasses import replace
from typing import ClassVar

import pytest

from bot.actions import parse_command
from bot.actions.action import Action
from bot.cogs.challenge import queries
from bot.cogs.challenge.cog import CHALLENGE
from bot.rooms.database import open_database
from bot.rooms.keys import Member
from bot.rooms.kinds import CLASS, SANDBOX
from bot.rooms.models import Models
from bot.rooms.seats import sit
from bot.rooms.store import Store
from engine.errors import Refusal
from engine.session import Session

TEACHER = Member(1, "teacher", 100, 20, None, 10, True, frozenset())
STUDENT = replace(TEACHER, id=2, name="student", manages_channel=False)


class Classroom:
    def __init__(self, store):
        self.store, self.models = store, Models(store)

    async def seat(self, member):
        return await self.store.seats.find(member)

    async def start(self, member, action):
        """Read the member's seat, and let their command go as far as it can."""
        action = parse_command(action) if isinstance(action, str) else action
        work = self.models.act(await self.seat(member), action, lambda c: asyncio.sleep(0, c))
        task = asyncio.create_task(work)
        await asyncio.sleep(0)
        return task

    async def do(self, member, *lines):
        for line in lines:
            change = await (await self.start(member, line))
        return change

    async def hold(self, member, line):
        """Start a command that stops in the middle of its work, until it is let go."""
        begun, go, inner = asyncio.Event(), asyncio.Event(), parse_command(line)

        class Held(Action, frozen=True):
            is_slow: ClassVar = inner.is_slow

            async def applied(self, session):
                begun.set()
                await go.wait()
                return inner.apply(session)

            def __str__(self):
                return line

        task = await self.start(member, Held())
        await begun.wait()
        return task, go.set

    async def session(self, kind=CLASS):
        return (await kind.current(self.store, STUDENT)).session


@pytest.fixture
async def room(tmp_path):
    async with open_database(tmp_path / "test.db") as database:
        yield Classroom(Store(database))


async def test_commands_get_a_room_in_the_order_in_which_they_asked(room):
    first, go = await room.hold(TEACHER, "/bias 1")
    later = [await room.start(replace(STUDENT, id=n), f"/bias {n}") for n in (4, 2, 3)]
    assert not any(task.done() for task in later)
    go()
    changes = await asyncio.gather(first, *later)
    assert [(c.after.number, c.before.session.weights[0]) for c in changes] == [
        (1, 0.9), (2, 1), (3, 4), (4, 2)
    ]  # fmt: skip


async def test_a_busy_room_holds_up_neither_another_room_nor_a_question(room):
    busy, go = await room.hold(TEACHER, "/bias 1")
    await room.store.database.write(*sit(STUDENT, sandbox=True))
    assert (await room.do(STUDENT, "/bias 2")).kind is SANDBOX
    assert (await room.do(TEACHER, "/predict x=1, y=1")).after.number == 0
    go()
    await busy


@pytest.mark.parametrize("way", ["act", "undo", "put", "open"])
async def test_every_way_of_changing_a_model_checks_the_mode_again(room, way):
    await room.do(TEACHER, "/bias 1")
    seat, models = await room.seat(STUDENT), room.models
    async with models.lock(CLASS.room(TEACHER)):
        waiting = asyncio.ensure_future(
            {
                "act": lambda: models.act(seat, parse_command("/bias 5"), asyncio.sleep),
                "undo": lambda: models.undo(seat),
                "put": lambda: models.put(seat, CLASS, "put", lambda _: Session.new()),
                "open": lambda: models.open(seat, CLASS),
            }[way]()
        )
        await room.store.seats.switch(TEACHER, "lecture", None, [])
    with pytest.raises(Refusal, match="changed its mode"):
        await waiting
    assert (await room.session()).weights[0] == 1


async def test_a_class_carries_on_during_a_fit_and_keeps_its_new_settings(room):
    await room.do(TEACHER, "/dataset hours")
    fit, go = await room.hold(TEACHER, "/fit")
    await room.do(STUDENT, "/threshold 0.8")
    go()
    after = (await fit).after.session
    assert after.fit and after.threshold == 0.8


async def test_a_fit_of_data_that_has_since_gone_is_refused(room):
    fit, go = await room.hold(TEACHER, "/fit")
    await room.do(STUDENT, "/dataset xor")
    go()
    with pytest.raises(Refusal, match="changed while the fit ran"):
        await fit
    assert (await room.session()).fit is None


async def test_a_refused_or_cancelled_command_frees_the_room(room):
    held, _ = await room.hold(TEACHER, "/bias 1")
    refused = await room.start(STUDENT, "/features nothing")
    held.cancel()
    with pytest.raises(Refusal, match="no column"):
        await refused
    assert (await room.do(STUDENT, "/bias 2")).after.number == 1


async def test_only_staff_reset_the_class_or_undo_that(room):
    with pytest.raises(Refusal, match="Only staff can reset"):
        await room.do(STUDENT, "/reset")
    await room.do(TEACHER, "/bias 1", "/reset")
    with pytest.raises(Refusal, match="Only staff can undo"):
        await room.models.undo(await room.seat(STUDENT))
    change, undone = await room.models.undo(await room.seat(TEACHER))
    assert (change.after.session.weights[0], undone) == (1, "/reset")


async def test_a_challenge_outranks_a_sandbox_is_solved_by_hand_and_resets_to_its_start(room):
    start = (await room.do(TEACHER, "/bias 3")).after.session
    await room.store.database.write(*sit(STUDENT, sandbox=True))
    await room.store.seats.switch(TEACHER, "challenge", None, queries.begin(100, start))
    assert [(await room.seat(who)).kind for who in (TEACHER, STUDENT)] == [CLASS, CHALLENGE]
    with pytest.raises(Refusal, match="/train is off"):
        await room.do(STUDENT, "/train 1")
    await room.do(STUDENT, "/bias -2", "/reset")
    assert (await room.session(CHALLENGE)).weights[0] == 3


async def test_the_largest_past_fit_is_measured_and_larger_unfitted_terms_are_not(tmp_path):
    async with open_database(tmp_path / "test.db") as database:
        room = Classroom(Store(database))
        await room.do(TEACHER, "/dataset rings", "/features poly(x,y,2)")
        assert await room.store.revisions.most_fitted_weights(CLASS.room(TEACHER)) == 0
        await room.do(TEACHER, "/fit", "/features poly(x,y,4)", "/features x", "/fit")
        assert await room.store.revisions.most_fitted_weights(CLASS.room(TEACHER)) == 6
