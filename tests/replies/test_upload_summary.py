from bot.replies.upload_summary import upload_summary
from bot.tables.choosing import choose
from bot.tables.hints import Hints
from bot.tables.reader import read_table
from engine.recipe import Recipe


def summary(text, target, positive=None):
    table = read_table(text.encode(), "class.csv", Hints())
    return upload_summary(choose(table, Recipe(upload=1), target, None, positive))


def test_it_says_what_was_modelled_dropped_and_left_out():
    rows = "1.5,a,2024,pass\n2,b,2024,fail\n3,b,2024,pass\n" * 10
    text = summary(f"Survey\nhours,group,year,result\n{rows}absent,a,2024,fail\n", "result")
    for part in [
        "**result** is **pass** (20 rows)",
        "`/target positive:fail`",
        "30 of 31 rows",
        "“absent” (row 33)",
        "row 1 (“Survey”)",
        "hours: numbers from 1.5 to 3",
        "group: 2 categories, reference a",
        "year: never varies",
    ]:
        assert part in text
    assert "/fit" in text.splitlines()[-1]


def test_three_classes_name_the_reference_or_the_rest():
    text = "x,y\n" + "1,0\n2,1\n3,2\n4,1\n" * 3
    assert "compared with 0" in summary(text, "y")
    assert "is **1** (6 rows) rather than not 1" in summary(text, "y", "1")


def test_names_and_labels_stay_text():
    text = summary("@everyone,**y**\n" + "1,`@here\n2,||b||\n3,`@here\n" * 3, "**y**")
    assert not any(raw in text for raw in ("@everyone", "@here", "||b||", "****"))
