import pytest

from bot.replies.file_summary import upload_details, upload_summary
from bot.tables.choosing import choose
from bot.tables.questions import Hints
from bot.tables.reader import read_table
from engine.errors import Refusal
from engine.recipe import Recipe


def summary(text, target, positive=None):
    table = read_table(text.encode(), "class.csv", Hints())
    choice = choose(table, Recipe(upload=1), target, None, positive)
    return f"{upload_summary(choice)}\n{upload_details(choice)}"


def test_it_says_what_was_modelled_dropped_and_left_out():
    rows = "1.5,a,2024,pass\n2,b,2024,fail\n3,b,2024,pass\n" * 10
    text = summary(f"Survey\nhours,group,year,result\n{rows}absent,a,2024,fail\n", "result")
    for part in [
        "**result** is **pass** (20 rows)",
        "30 of 31 rows",
        "“absent” (row 31)",
        "the file's line 1 (“Survey”)",
        "hours: numbers from 1.5 to 3",
        "group: 2 categories, reference a",
        "year: never varies",
    ]:
        assert part in text


def test_three_classes_name_the_reference_or_the_rest():
    text = "x,y\n" + "1,0\n2,1\n3,2\n4,1\n" * 3
    assert "compared with 0" in summary(text, "y")
    assert "is **1** (6 rows) rather than not 1" in summary(text, "y", "1")


def test_names_and_labels_stay_text():
    text = summary("@everyone,**y**\n" + "1,`@here\n2,||b||\n3,`@here\n" * 3, "**y**")
    assert not any(raw in text for raw in ("@everyone", "@here", "||b||", "****"))


def test_what_is_probably_not_meant_is_pointed_out():
    assert "count:count" in summary(
        "dose,ill,count\n" + "0,0,30\n0,1,9\n1,0,12\n1,1,14\n" * 9, "ill"
    )
    assert "−999 is used as a number" in summary("age,ill\n30,0\n41,1\n-999,0\n52,1\n", "ill")
    assert "999 is used" not in summary("pay,ill\n700,0\n810,1\n999,0\n520,1\n", "ill")


def test_one_answer_written_two_ways_is_asked_about():
    with pytest.raises(Refusal, match="both “Y” and “Yes”"):
        summary("hours,passed\n" + "1,Yes\n2,Y\n3,No\n4,No\n" * 3, "passed")


def test_student_numbers_are_left_out_in_any_language():
    rows = "".join(f"{2_020_000 + 37 * n},{n % 7},{n % 2}\n" for n in range(30))
    assert "学号: looks like an ID" in summary(f"学号,hours,passed\n{rows}", "passed")


def test_a_file_that_is_not_unicode_says_what_to_do_about_garbled_names():
    content = "Часы,y\n1,0\n2,1\n3,0\n".encode("cp1251")
    assert "CSV UTF-8" in read_table(content, "class.csv", Hints()).notes[0]
