from dataclasses import replace

from bot.rooms.revisions import PRUNE_EVERY, RECENT_IN_COPY, UNDO_STEPS
from tests.support import payloads
from tests.support.server import eventually


async def bias_of(person):
    return (await person.model())["coefficients"]["Intercept"]


async def test_a_sandbox_is_private_and_is_never_replaced_silently(teacher, student):
    await teacher("/bias 1")
    assert (await student("/sandbox")).private
    await teacher("/bias 2")
    own = await student("/weights 3")
    assert own.private and "Your own copy" in own.text
    assert (await bias_of(student), await bias_of(teacher)) == (1, 2)

    copied = await student.press(own, "Copy class model")
    assert copied is own and "Copy class model" not in own.buttons
    assert await bias_of(student) == 2
    await student("/undo")
    assert await bias_of(student) == 1
    await student("/sandbox")
    assert await bias_of(student) == 2


async def test_a_lecture_locks_commands_and_buttons_alike(teacher, student):
    shown = await teacher("/class lecture", "/bias 1")
    for answer in [await student("/bias 3"), await student.press(shown, "Train 10")]:
        assert answer.private and answer is not shown
    assert (await student.press(shown, "Undo")).private
    assert (await student("/sandbox false", "/reset")).private
    assert (await teacher.model())["revision"] == 1


async def test_the_teaching_role_makes_staff_until_it_is_removed(teacher):
    assistant = teacher.classmate(roles=(payloads.TEACHING_ROLE,))
    assert (await assistant("/reset")).private
    await teacher(f"/class lecture role:{payloads.TEACHING_ROLE}")
    assert not (await assistant("/reset")).private
    assert (await assistant.elsewhere()("/reset")).private
    await teacher(f"/class open role:{payloads.GUILD}")
    assert (await assistant("/reset")).private
    assert (await teacher.classmate()("/reset")).private


async def test_a_button_acts_on_the_current_model_and_says_so(teacher, student):
    old = await teacher("/bias 1")
    await teacher("/bias 2")
    answer = await student.press(old, "Train 1")
    assert not answer.private and "picture was older" in answer.text
    await student.press(old, "Try it myself")
    assert await bias_of(student) == 1


async def test_an_old_private_message_cannot_move_the_class(student):
    own = await student("/sandbox")
    await student("/sandbox")
    assert "now working on the class model" in (await student.press(own, "Train 1")).text
    assert (await student.model())["revision"] == 0


async def test_nobody_reaches_another_members_copy_by_its_buttons(student, grades):
    menu = await student("/upload", file=grades)
    own = await student("/sandbox", "/bias 4")
    other = student.classmate()
    await other("/sandbox")
    assert "no longer waiting" in (await other.choose(menu, "passed")).text
    await other.press(own, "Train 10")
    assert await bias_of(student) == 4
    assert await bias_of(other) < 1


async def test_only_staff_undo_a_reset(teacher, student):
    await teacher("/bias 1", "/reset", "/bias 2")
    assert not (await student("/undo")).private
    assert "Only staff" in (await student("/undo")).text
    await teacher("/undo")
    assert await bias_of(student) == 1


async def test_undo_reaches_fifty_changes_back_while_history_is_pruned(server, student):
    await student("/sandbox", *(f"/bias {n / 100}" for n in range(100)))
    await student(*["/bias 5", "/undo"] * 25)
    ((kept,),) = server.query("SELECT count(*) FROM revisions WHERE owner = ?", student.id)
    assert kept <= UNDO_STEPS + RECENT_IN_COPY + PRUNE_EVERY + 1
    await student(*["/undo"] * 50)
    assert await bias_of(student) == 0.49


async def test_a_dm_has_only_an_own_copy_and_a_thread_is_its_own_channel(teacher):
    alone = teacher.elsewhere(guild=None)
    assert "Your own copy" in (await alone("/bias 1", "/reset")).text
    assert "no class in a DM" in (await alone("/class lecture")).text
    await teacher("/bias 2")
    assert (await teacher.elsewhere(parent=teacher.channel).model())["revision"] == 0


async def test_forget_says_what_would_go_and_then_deletes_it(server, teacher, grades):
    student = teacher.classmate(name="Forgettable")
    await student.press(await teacher("/quiz threshold"), "A")
    await student("/bias 1")
    await student("/upload target:passed", file=grades)
    await student("/lesson tour")
    assert "1 upload" in (await student("/forget")).text
    assert "Forgettable" in (await teacher("/show history")).text

    await student("/forget true")
    assert "someone: /bias value:1" in (await teacher("/show history")).text
    assert await student.model() == await teacher.model()
    for (table,) in server.query("SELECT name FROM sqlite_master WHERE type = 'table'"):
        assert not any(student.id in row for row in server.query(f"SELECT * FROM {table}"))
    assert not any(b"Forgettable" in file.read_bytes() for file in server.folder.glob("state.db*"))


async def test_data_goes_with_its_channel_but_not_in_an_outage(server, teacher, grades):
    discord = server.discord

    def stored(*people):
        sql = "SELECT 1 FROM revisions WHERE channel = ?"
        return [bool(server.query(sql, person.channel)) for person in people]

    guild = discord.new_id()
    await discord.dispatch("GUILD_CREATE", payloads.guild(guild))
    first, second = replace(teacher, guild=guild), teacher.elsewhere(guild=guild)
    threads = [person.elsewhere(parent=person.channel) for person in (first, second)]
    await discord.dispatch("CHANNEL_CREATE", payloads.channel(first.channel, guild))
    for person in (first, second, *threads):
        await person("/upload target:passed", file=grades)

    await discord.dispatch("CHANNEL_DELETE", payloads.channel(first.channel, guild))
    await eventually(lambda: stored(first, threads[0], second) == [False, False, True])
    deleted_thread = payloads.channel(threads[1].channel, guild, second.channel)
    await discord.dispatch("GUILD_DELETE", {"id": str(guild), "unavailable": True})
    await discord.dispatch("THREAD_DELETE", deleted_thread)
    await eventually(lambda: stored(threads[1]) == [False])
    assert stored(second) == [True]
    assert not server.query("SELECT 1 FROM channels WHERE guild = ? AND missing_since", guild)
