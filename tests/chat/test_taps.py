"""Where a tap's answer goes, and what ends up on screen."""

import asyncio

import pytest

from bot.wording import loss
from tests.support import limits
from tests.support.loopback import Message
from tests.support.server import eventually


def public(server, person):
    return [message for message in server.discord.messages(person.channel) if not message.private]


async def comes_to_show_the_model(message, person, epoch):
    for _ in range(600):
        if (model := await person.model())["epoch"] >= epoch:
            break
        await asyncio.sleep(0.05)
    assert model["epoch"] == epoch
    await eventually(lambda: f"**{loss(model['log_loss'])}**" in message().text)


async def test_a_reply_is_one_message_with_the_picture_first(student):
    answer = await student("/train 5")
    kinds = [part["type"] for part in answer.parts]
    assert kinds[:3] == [limits.TEXT, limits.GALLERY, limits.TEXT]
    assert set(kinds[3:]) == {limits.ROW} and answer.edits == 1


async def test_a_quick_picture_needs_only_one_round_trip(student):
    responses = set()
    for _ in range(20):  # on a busy machine, some are deferred
        await (call := await student.send("/bias 1"))
        responses.add(call.response)
    assert 4 in responses


@pytest.mark.parametrize(("newer", "new_messages"), [(None, 0), ("/show", 1)])
async def test_sixty_taps_all_count_and_do_not_flood(server, teacher, newer, new_messages):
    shown = await teacher("/dataset overlap", "/lr 0.05")
    if newer:
        await teacher(newer)
    before = len(public(server, teacher))
    calls = [await teacher.classmate().tap(shown, "Train 1") for _ in range(60)]
    await comes_to_show_the_model(lambda: public(server, teacher)[-1], teacher, 60)
    await eventually(lambda: all(call.response for call in calls))
    assert len(public(server, teacher)) == before + new_messages
    assert public(server, teacher)[-1].edits <= 16


async def test_quick_taps_by_one_member_are_not_too_many_and_end_on_the_latest(server, student):
    own = await student("/sandbox", "/dataset overlap", "/lr 0.05")
    server.discord.faults.append(held := asyncio.Event())
    calls = [await student.tap(own, "Train 1") for _ in range(12)]
    await eventually(lambda: all(call.response for call in calls))
    held.set()
    await comes_to_show_the_model(lambda: own, student, 12)
    assert all(call.original is own for call in calls)


async def test_a_tap_that_a_typed_command_overtook_does_not_show_an_older_model(server, teacher):
    shown = await teacher("/dataset overlap")
    server.discord.faults.append(held := asyncio.Event())
    await teacher.tap(shown, "Train 1")
    await eventually(lambda: not server.discord.faults)
    late = await teacher.classmate().tap(shown, "Train 1")
    await eventually(lambda: late.response)
    await teacher("/train 50")
    held.set()
    await late
    await comes_to_show_the_model(lambda: public(server, teacher)[-1], teacher, 52)


@pytest.mark.parametrize("lines", [[], ["/sandbox"]])
async def test_a_report_is_never_replaced(student, lines):
    report = await student(*lines, "/dataset hours", "/fit")
    text = report.text
    answer = await student.press(report, "Undo")
    assert answer is not report and answer.private == bool(lines) and report.text == text


async def test_quick_taps_on_a_private_report_share_one_new_message(server, student):
    report = await student("/sandbox", "/dataset hours", "/fit")
    before, text = len(server.discord.messages(student.channel)), report.text
    calls = [await student.tap(report, "b +") for _ in range(4)]
    await eventually(lambda: all(call.response for call in calls))
    await eventually(lambda: len(server.discord.messages(student.channel)) > before)
    (answer,) = server.discord.messages(student.channel)[before:]
    await eventually(lambda: "− 2.08" in answer.text)
    assert answer.private and report.text == text


async def test_a_students_view_is_private_and_a_teachers_is_in_place(teacher, student):
    shown = await teacher("/train 5")
    roc = next(o for menu in shown.menus.values() for o in menu["options"] if "roc" in o["value"])
    own = await student.choose(shown, roc["label"])
    assert own.private and own.image != shown.image
    assert await teacher.choose(shown, roc["label"]) is shown and shown.image == own.image


@pytest.mark.parametrize(
    ("control", "values", "expected"),
    [
        ("train:own:1:10", None, ""),
        ("fit:own:1", None, "For your report"),
        ("undo:own:1", None, "Took back"),
        ("view:own:1", ["history"], "newest first"),
        ("page:own:1:2", None, "Page 2"),
    ],
)
async def test_a_message_from_the_first_release_still_works(student, control, values, expected):
    await student("/sandbox", "/lr 0.25")
    body = {"content": "**Your own copy** · revision 1"}
    old = Message(student.discord.new_id(), student.channel, private=True, body=body)
    answer = await student.operate(old, control, **({"values": values} if values else {}))
    if control.startswith("train"):
        expected = loss((await student.model())["log_loss"])
        assert (await student.model())["epoch"] == 10
    assert answer is old and expected in old.text and old.body["content"] is None
