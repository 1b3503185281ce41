"""The lesson file as untrusted input, and the checker that plays it."""

import asyncio

import numpy as np
import pytest

from bot.cogs.lessons import checker
from bot.cogs.lessons.checker import rehearse
from bot.cogs.lessons.lesson import read_lesson
from bot.cogs.lessons.scenes import Player, Scenes
from bot.cogs.lessons.spoilers import gives_away
from engine.errors import Refusal
from engine.recipe import Recipe
from engine.table import Column, Table
from engine.terms import plain_terms
from tests.support.lessons import lesson_from, lesson_text

HOURS = 'setup = ["/dataset hours"]\n'
FITTED = 'setup = ["/dataset hours", "/fit"]\n'
FAULTS = [
    ('choices = ["{rows}", "{rows} "]\nanswer = "A"', "read the same"),
    ('goal = "fp < 1 and fn < 1 and tp > 1 and tn > 1"\nsolution = ["/fit"]', "3 comparisons"),
    ('sya = "x"', "no key “sya”. Did you mean “say”"),
    ("Vary = true", "as “vary”"),
    ("say = 3", "“say”: Expected text, but found a whole number"),
    ('say = " "', "is empty"),
    (f'say = "{"x" * 1001}"', "limit of 1,000 characters"),
    ('say = "{oddsratio}"', "Did you mean {odds_ratio}"),
    ('say = "{before.loss}"', "names no fact"),
    ('say = "{loss:>50000000}"', "names no fact"),
    ('say = "a { b"', "no partner"),
    ('do = "/lr 1"\nthen = "{before.__class__}"', "names no fact"),
    ('say = "{loss} and {interval}"', "no {interval} here"),
    ('do = "/train 1"', "go together"),
    ('do = "/trian 1"\nthen = "."', "Did you mean “train”"),
    ('do = "/show data"\nthen = "."', "no view “data”"),
    ('setup = ["/train 5000"]', "from 1 to 200"),
    ('setup = ["/dataset absent.csv"]', "no dataset “absent.csv”"),
    ('setup = ["/features height"]', "/features height fails"),
    ('setup = ["/dataset penguins"]\nview = "roc"', "needs two classes"),
    ('choices = ["a", "b"]', "also needs “answer”"),
    ('choices = ["a", "b"]\nanswer = "C"', "from A to B"),
    ('choices = ["a", "b"]\nanswer = "AB"', "from A to B"),
    ('choices = ["a"]\nanswer = "A"', "2 to 5"),
    ('guess = ["a", "b"]', "also needs “do”"),
    ('answer = "B"', "A letter needs “choices”"),
    ("answer = nan", "finite"),
    ('answer = "{terms}"', "not a number"),
    ('answer = "{loss} or so"', "one fact in braces"),
    ("answer = 1\nwithin = 5", "at most 0.5"),
    ('answer = 1\ndo = "/lr 1"', "in “solution”"),
    ("answer = 1\nwritten = true", "does not go with “written”"),
    ('solution = ["/fit"]', "belongs to a task"),
    ('goal = "loss < 0.4"', "also needs “solution”"),
    ('goal = "loss < 1 or True"\nsolution = ["/lr 1"]', "one fact with a number"),
    (HOURS + 'goal = "loss < 0.1"\nsolution = ["/fit"]', "it has log-loss = 0.401"),
    ('goal = "loss < 0.1"\nsolution = ["/fit"]\nallow = ["bias"]', "“allow” does not list"),
    ('goal = "loss < 0.1"\nsolution = ["/fit"]\nallow = ["fti"]', "Did you mean “fit”"),
]


@pytest.mark.parametrize(("step", "cause"), FAULTS, ids=[cause for _, cause in FAULTS])
def test_a_fault_is_refused_with_its_step_and_cause(step, cause):
    with pytest.raises(Refusal) as refusal:
        rehearse(lesson_from("", step))
    assert str(refusal.value).startswith("Step 2 (“Part 2”): ") and cause in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "“title” is missing"),
        (b"#\n" * 32_001, "64 kB"),
        (lesson_text("").encode("utf-16"), "UTF-8"),
        (lesson_text(*[""] * 41).encode(), "limit of 40 entries"),
        (lesson_text("", top="variants = 31").encode(), "at most 30"),
        (lesson_text("", "say = “Hello”").encode(), "Step 2.*straight quote"),
        (lesson_text('say = """open').encode(), "closing quote"),
        (lesson_text(*['title = "Q"\nanswer = 1'] * 2).encode(), "Step 2.*needs its own"),
        (lesson_text('say = "a"\nsay = "b"').encode(), "line missing above"),
        (lesson_text('say = "\\sigma"').encode(), "backslash twice"),
        (lesson_text('title = " "').encode(), "“title” is empty"),
        (b"a = " + b"[\n" * 5000, "lists inside lists"),
        (b"a." * 2000 + b"a = 1", "nested too deeply"),
        (b"a = " + b"9" * 4500, "not valid TOML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_lesson_is_refused_before_any_play(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_lesson("mine", content)


@pytest.mark.parametrize("name", ["a:b", "x" * 41, "", "@everyone"])
def test_a_name_has_to_fit_a_button(name):
    with pytest.raises(Refusal, match="Rename the file"):
        read_lesson(name, lesson_text("").encode())


def test_a_file_from_notepad_reads_the_same():
    text = lesson_text('say = """\nCafé\nau lait"""')
    saved = text.replace("\n", "\r\n").encode("utf-8-sig")
    assert read_lesson("mine", saved) == read_lesson("mine", text.encode())


def test_a_fault_in_one_variant_is_found_and_named():
    step = HOURS + 'goal = "loss < 0.41"\nsolution = ["/fit"]'
    assert rehearse(lesson_from(step)) == []
    with pytest.raises(Refusal, match=r"Step 1 \(“Part 1”\), variant \d+: The solution does not"):
        rehearse(lesson_from(step, top="variants = 30"))


def test_work_is_refused_before_it_is_done(monkeypatch):
    heavy = lesson_from('setup = ["/dataset digits", "/train 200"]')
    monkeypatch.setattr(checker, "ONCE_LIMIT_S", 0.5)
    monkeypatch.setattr("engine.session.Session.trained", lambda *_: pytest.fail("it ran"))
    with pytest.raises(Refusal, match=r"Step 1.*limit of 0\.5 seconds"):
        rehearse(heavy)
    monkeypatch.setattr(checker, "ALL_LIMIT_S", 0)
    with pytest.raises(Refusal, match="every variant"):
        rehearse(lesson_from("", top="variants = 2"))


def test_what_only_weakens_a_lesson_is_advice():
    long, quoted, met = rehearse(
        lesson_from(
            f'say = "{"word " * 90}"',
            'say = "It is {loss}. What is it?"\nanswer = "{loss}"',
            'goal = "loss < 9"\nsolution = ["/lr 1"]',
        )
    )
    assert "has 93 words" in long and "quotes its own answer" in quoted and "Step 3" in met


def test_a_step_carries_on_from_changes_until_a_reset_but_never_from_a_solution():
    lesson = lesson_from(
        'setup = ["/lr 1"]\ndo = "/train 2"\nthen = "{before.epoch} to {epoch}"',
        'do = "/show loss"\nthen = "."',
        'answer = "{loss}"\nsolution = ["/fit"]',
        'setup = ["/bias 1"]',
        'setup = ["/reset", "/seed 2"]',
    )
    assert Player().scene(lesson, 0).then == "0 to 2"
    scripts = [step.script for step in lesson.steps[3:]]
    assert scripts == [("/lr 1", "/train 2", "/bias 1"), ("/seed 2",)]


def test_variants_start_at_the_marked_step_and_keep_an_earlier_fit():
    lesson = lesson_from(FITTED, "vary = true", 'setup = ["/reset"]', top="variants = 3")
    assert [lesson.variant_for(turn) for turn in range(4)] == [1, 2, 3, 1]
    fixed, table, cloud = (
        [Player().scene(lesson, index, variant).start for variant in (1, 2, 3)]
        for index in range(3)
    )
    assert [(s.metrics.rows, round(s.coefficients[1], 4)) for s in fixed] == [(20, 1.5046)] * 3
    assert all(s.fit and s.metrics.rows == 18 for s in table)
    assert all(s.metrics.rows == 200 for s in cloud)
    assert len({s.metrics.log_loss for s in table + cloud}) == 6


def test_a_script_loads_the_servers_data_and_a_mention_is_only_text():
    random = np.random.default_rng(0)
    columns = Column("dose", random.normal(size=50)), Column("ill", np.arange(50.0) % 2)
    recipe = Recipe("Trial.csv", upload=7, target="ill", terms=plain_terms("dose"))
    text = lesson_text(
        'setup = ["/dataset name:trial.csv"]\nsay = "{rows} rows, @everyone <@&1>"',
        top="variants = 2",
    )
    lesson = read_lesson("mine", text.encode(), {"Trial.csv": recipe, "other.csv": Recipe()})
    assert lesson.data == {"Trial.csv": recipe}
    said = Player().scene(lesson, 0, 2, {7: Table(columns)}).say
    assert said == "45 rows, @\u200beveryone <@\u200b&1>"


async def test_a_class_that_starts_at_once_plays_each_variant_once(monkeypatch):
    played, play = [], Player.scene
    monkeypatch.setattr(Player, "scene", lambda *args: played.append(args[3]) or play(*args))
    lesson, scenes = lesson_from(FITTED, top="variants = 20"), Scenes(datasets=None)
    await asyncio.gather(*(scenes.get(lesson, 0, lesson.variant_for(n)) for n in range(300)))
    assert sorted(played) == list(range(1, 21))


NUMBER = HOURS + 'answer = "{odds_ratio}"\nsolution = ["/fit"]'
GOAL = HOURS + 'goal = "loss < 0.45"\nsolution = ["/weights 1.5", "/bias -4"]'
CHOICE = 'choices = ["It turns round", "It slides along"]\nanswer = "B"'


@pytest.mark.parametrize(
    ("task", "later", "is_spoiler"),
    [
        (NUMBER, "", False),
        (NUMBER, 'setup = ["/fit"]', True),
        (NUMBER, 'setup = ["/reset"]\nsay = "It was 4.50."', True),
        (NUMBER, 'say = "Not 14.50, nor 4.505."', False),
        (GOAL, 'setup = ["/fit"]', True),
        (GOAL, 'setup = ["/reset", "/train 50"]', False),
        (CHOICE, 'say = "As you saw, it slides along."', True),
        (CHOICE, "", False),
        (CHOICE + '\ndo = "/bias 0"', "", True),
    ],
)
def test_a_later_step_that_shows_an_answer_is_known(task, later, is_spoiler):
    lesson = lesson_from(task, later)
    first, second = (Player().scene(lesson, index) for index in range(2))
    assert gives_away(first, second.say, second.start) == is_spoiler


def test_a_file_pasted_from_a_page_or_a_chat_reads_the_same():
    text = lesson_text('setup = ["/dataset name:hours"]\nsay = """\n```\nz\n```"""')
    clean = read_lesson("mine", text.encode())
    for pasted in (text.replace(" ", "\u00a0"), f"\n```toml\r\n{text}```\n"):
        assert read_lesson("mine", pasted.encode()) == clean


def test_vary_without_variants_gets_advice():
    assert "does nothing" in rehearse(lesson_from("vary = true"))[0]
