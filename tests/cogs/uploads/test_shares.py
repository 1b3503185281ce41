"""What a class gets of a teacher's file, and how it is taken back."""

import pytest

SHARE = "Share with the class"


async def share(teacher, file, features):
    asked = await teacher(f"/upload target:passed features:{features} share:true", file=file)
    return await teacher.press(asked, SHARE)


async def exported(person):
    return (await person("/export")).files["data.csv"]


async def untick(teacher, message, *labels, menu=0):
    chosen = [item for item in message.controls if "options" in item][menu]
    values = [o["value"] for o in chosen["options"] if o["label"] not in labels]
    return await teacher.operate(message, chosen["custom_id"], values=values)


def ticks(message):
    return [o["label"] for m in message.controls for o in m.get("options", []) if o.get("default")]


async def test_only_staff_undo_a_share(teacher, student, grades):
    await share(teacher, grades, "hours")
    await student("/train 1", "/undo")
    assert "Only staff" in (await student("/undo")).text
    await teacher("/undo")
    assert (await student.model())["dataset"] == "separable"


async def test_sharing_again_withdraws_the_table_by_every_way(server, teacher, student, grades):
    first = await share(teacher, grades, "hours, secret")
    question = await teacher.press(await teacher("/quiz threshold"), "Reveal")
    copier, wanderer = teacher.classmate(), teacher.classmate()
    await copier("/sandbox", "/train 1")
    await wanderer("/sandbox", "/train 1", "/dataset xor")
    practice = await copier("/quiz threshold")
    assert b"classified" in await exported(copier)

    asked = await teacher("/upload target:passed features:hours share:true", file=grades)
    assert "withdrawn" in asked.text
    assert "withdrawn" in (await teacher.press(asked, SHARE)).text
    assert "shared file was replaced" in (await copier("/show")).text
    assert "no longer kept" in (await copier.press(practice, "A")).text
    for message in (first, question):
        assert "no longer kept" in (await student.press(message, "Try it myself")).text
    for person in (student, copier, wanderer, teacher):
        for _ in range(4):
            assert b"classified" not in await exported(person)
            await person("/undo")
    tables = server.query("SELECT content FROM uploads WHERE shared_in = ?", teacher.channel)
    assert [b"classified" in content for (content,) in tables] == [False]


async def test_a_command_in_flight_cannot_keep_the_withdrawn_table(teacher, student, grades):
    await share(teacher, grades, "hours, secret")
    await student("/sandbox")
    asked = await teacher("/upload target:passed features:hours share:true", file=grades)
    training = [await student.send("/train 1000 batch:1") for _ in range(4)]
    await teacher.press(asked, SHARE)
    for call in training:
        assert "went wrong" not in (await call).text
    for _ in range(5):
        assert b"classified" not in await exported(student)
        await student("/undo")


async def test_a_challenge_on_the_withdrawn_table_ends(teacher, student, grades):
    await share(teacher, grades, "secret")
    await teacher("/class challenge")
    await student("/bias 1")
    await share(teacher, grades, "hours")
    shown = await student("/show data")
    assert "Your own copy" in shown.text and "classified" not in shown.text
    await teacher("/class open")
    assert b"classified" not in await exported(student)


async def test_the_same_table_or_another_name_withdraws_nothing(teacher, student, grades):
    await share(teacher, grades, "hours")
    await student("/sandbox", "/train 3")
    assert "withdrawn" not in (await share(teacher, grades, "hours")).text
    assert "withdrawn" not in (await share(teacher, ("other.csv", grades[1]), "group")).text
    assert (await student.model())["epoch"] == 3


async def test_another_channel_keeps_its_table_and_the_teacher_is_told(teacher, grades):
    evening = teacher.elsewhere()
    for where in (teacher, evening):
        await share(where, grades, "hours, secret")
    asked = await teacher("/upload target:passed features:hours share:true", file=grades)
    assert f"<#{evening.channel}> stays" in asked.text
    await teacher.press(asked, SHARE)
    assert b"classified" in await exported(evening.classmate())


async def test_an_unticked_column_stays_private(teacher, student, grades):
    line = "/upload target:passed features:hours*secret, group share:true"
    asked = await teacher(line, file=grades)
    assert ticks(asked) == ["hours", "secret", "group"] and asked.menu["max_values"] == 3
    before_the_untick = asked.buttons[SHARE]
    await untick(teacher, asked, "secret", "group")
    assert ticks(asked) == ["hours"] and "2 columns: passed, hours." in asked.text
    assert "nothing was shared" in (await teacher.operate(asked, before_the_untick)).text
    await untick(teacher, asked, "secret")
    await teacher.press(asked, SHARE)
    assert list((await student.model())["coefficients"]) == ["Intercept", "hours", "group[b]"]
    assert "no column" in (await student("/features secret")).text


@pytest.mark.parametrize("columns", [30, 100])
async def test_many_columns_are_ticked_in_several_menus(teacher, student, columns):
    names = [f"c{n}" for n in range(columns)]
    rows = [[(r * (c + 2)) % 101 + 0.5 for c in range(columns)] + [r % 2] for r in range(40)]
    content = "\n".join(",".join(map(str, row)) for row in [[*names, "y"], *rows]).encode()
    line = f"/upload target:y features:{','.join(names)} share:true"
    asked = await teacher(line, file=("wide.csv", content))
    await untick(teacher, asked, "c3")
    await untick(teacher, asked, "c29", menu=1)
    await teacher.press(asked, SHARE)
    assert set(names) - set((await student.model())["coefficients"]) == {"c3", "c29"}


async def test_the_column_behind_a_cut_target_is_named_and_no_other_goes(teacher, student, grades):
    asked = await teacher("/upload target:hours>4 features:group share:true", file=grades)
    assert "2 columns: hours, group." in asked.text
    await teacher.press(asked, SHARE)
    assert (await student.model())["outcome"] == "hours>4"
    refused = await student("/dataset name:current where:secret=classified1")
    assert "no column “secret”" in refused.text
