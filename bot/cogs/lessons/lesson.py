"""A lesson: its steps, and the commands that lead to each. docs/lessons.md has the format."""

import math
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from bot.actions import parse_command
from bot.actions.action import COMMANDS, Command, Show
from bot.actions.data import CURRENT_DATA, LoadDataset
from bot.actions.dials import Reset
from bot.actions.facts import check_braces
from bot.actions.scripts import folder_files
from bot.cogs.lessons.goals import Goal, read_goal
from bot.cogs.lessons.lesson_file import TASKS, Kind, StepText, blaming, read_file
from bot.cogs.lessons.marking import read_key
from bot.cogs.quiz.question import LETTERS
from bot.views.catalogue import VIEWS
from engine.catalogue import CATALOGUE
from engine.errors import Refusal, fold, pick
from engine.recipe import Recipe

Script = tuple[str, ...]

LONGEST_NAME = 40  # it has to fit into a button's id
DEFAULT_WITHIN = 0.01
# What may change the model on the way to a goal, unless the step says: anything but the data.
USUALLY_ALLOWED = ("weights", "bias", "threshold", "train", "lr", "fit", "features")


@dataclass(frozen=True)
class Step:
    index: int
    text: StepText
    view: str
    script: Script  # the commands that lead from a new channel to this step
    varies: bool
    action: Command | None  # what `do` runs
    answer: float | str | None  # a number, or the name of the fact that gives it
    goal: Goal | None
    allow: tuple[str, ...]  # empty if any command may change the model

    @property
    def title(self) -> str:
        return " ".join(self.text.title.split())

    @property
    def kind(self) -> Kind:
        return self.text.kind

    @property
    def is_task(self) -> bool:
        return self.kind in TASKS

    @property
    def takes_answers(self) -> bool:
        return self.is_task or self.text.written

    @property
    def is_demonstration(self) -> bool:
        """Whether "Do it" runs its command, with no question first."""
        return self.kind == "plain" and self.action is not None

    @property
    def choices(self) -> tuple[str, ...]:
        return self.text.choices or self.text.guess

    @property
    def right_choice(self) -> int | None:
        if not self.choices or self.text.answer is None:
            return None
        return LETTERS.index(str(self.text.answer).strip().upper())

    @property
    def within(self) -> float:
        return DEFAULT_WITHIN if self.text.within is None else self.text.within

    @property
    def sequel(self) -> Script:
        """The commands that lead to the model that `then` speaks of."""
        return (self.text.do,) if self.text.do else self.text.solution

    @cached_property
    def stamp(self) -> str:
        """Tells this question's buttons from those of one that an edit has replaced."""
        return f"{zlib.crc32(repr((self.title, self.kind, self.choices)).encode()):x}"


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    about: str
    variants: int
    steps: tuple[Step, ...]
    data: Mapping[str, Recipe]  # the server's data sets that it loads

    @property
    def tasks(self) -> list[Step]:
        return [step for step in self.steps if step.is_task]

    @property
    def written(self) -> list[Step]:
        return [step for step in self.steps if step.text.written]

    def ends_at(self, index: int) -> bool:
        return index >= len(self.steps) - 1

    def variant_for(self, turn: int) -> int:
        """Deal the variants in turn, from 1. Variant 0 is the data as it is."""
        return turn % self.variants + 1 if self.variants > 1 else 0


def read_lesson(name: str, content: bytes, data: Mapping[str, Recipe] | None = None) -> Lesson:
    """Read a file, given the server's data sets. It refuses what it can without playing a step."""
    return _read(name, content, tuple((data or {}).items()))


@lru_cache(maxsize=64)
def _read(name: str, content: bytes, data: tuple[tuple[str, Recipe], ...]) -> Lesson:
    if not re.fullmatch(rf"\w[\w .()-]{{0,{LONGEST_NAME - 1}}}", name):
        raise Refusal(
            f"A lesson is named after its file, with up to {LONGEST_NAME} letters, digits and "
            "hyphens. Rename the file, as in week3.toml."
        )
    lesson, texts = read_file(content)
    first_varied = next((index for index, text in enumerate(texts) if text.vary), 0)
    steps: list[Step] = []
    script: Script = ()
    loaded: set[str] = set()
    for index, text in enumerate(texts):
        with blaming(index, text.title):
            loaded |= _data_sets_in(text, [key for key, _ in data])
            script = _extended(script, *text.setup)
            step = _step(index, text, script, varies=index >= first_varied)
            if step.takes_answers and any(s.takes_answers and s.title == step.title for s in steps):
                raise Refusal("Answers are kept under the step's title, so it needs its own.")
        steps.append(step)
        if step.action and step.action.changes:
            script = _extended(script, text.do)
    title, about = (" ".join(words.split()) for words in (lesson.title, lesson.about))
    used = {key: recipe for key, recipe in data if key in loaded}
    return Lesson(name, title or name, about, lesson.variants, tuple(steps), used)


def _data_sets_in(text: StepText, course_data: list[str]) -> set[str]:
    def loaded_by(*lines: str) -> set[str]:
        loads = [each for each in map(parse_command, lines) if isinstance(each, LoadDataset)]
        known = [*course_data, *CATALOGUE, CURRENT_DATA]
        return {pick("dataset", load.name, known) for load in loads} & set(course_data)

    by_do = loaded_by(text.do) if text.do else set()
    if by_do and (text.choices or text.guess):
        raise Refusal("A vote's “do” cannot load a course data set. Load it in a step's “setup”.")
    return by_do | loaded_by(*text.setup, *text.solution)


def _extended(script: Script, *lines: str) -> Script:
    """A script holds every change since the last /reset."""
    for line in lines:
        script = () if isinstance(parse_command(line), Reset) else (*script, line)
    return script


def _step(index: int, text: StepText, script: Script, varies: bool) -> Step:
    for words in (text.say, *text.choices, *text.guess):
        check_braces(words)
    check_braces(text.then, "before")
    action = parse_command(text.do) if text.do else None
    if isinstance(action, Show):
        action = Show(_pictured_view(action.view))
    answer = None
    if text.kind == "number":
        answer = read_key(text.answer) if isinstance(text.answer, str) else text.answer
        if isinstance(answer, float) and not math.isfinite(answer):
            raise Refusal("The answer must be a finite number.")
    goal = read_goal(text.goal) if text.goal else None
    view = _pictured_view(text.view)
    return Step(index, text, view, script, varies, action, answer, goal, _allowed(text))


def _pictured_view(name: str) -> str:
    pictured = [key for key, view in VIEWS.items() if not (view.listing or view.needs_past)]
    return pick("view", name, pictured)


def _allowed(text: StepText) -> tuple[str, ...]:
    changing = [name for name, command in COMMANDS.items() if command.changes]
    allow = [pick("command to allow", fold(name).lstrip("/"), changing) for name in text.allow]
    if text.goal:
        used = [each.command for each in map(parse_command, text.solution) if each.changes]
        allow = allow or [*USUALLY_ALLOWED, *used]
        for name in sorted(set(used) - set(allow)):
            raise Refusal(f"The solution uses /{name}, which “allow” does not list.")
    return tuple(dict.fromkeys(allow))


_FILES = folder_files("bot.cogs.lessons", "content")
LESSONS = {name: read_lesson(name, content) for name, content in _FILES.items()}


def built_in_file(name: str) -> bytes:
    return _FILES[name]
