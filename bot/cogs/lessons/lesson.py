"""Guided lessons. Each is a file in content/lessons; docs/teaching.md says how to write one."""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from bot.actions import parse_command
from bot.actions.action import Command
from bot.actions.dials import Reset
from bot.actions.facts import fill
from bot.actions.scripts import read_folder, staged
from engine.session import Session


class StepText(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A [[step]] as its file gives it."""

    title: str
    say: str
    setup: tuple[str, ...] = ()
    view: str = "model"
    do: str = ""
    then: str = ""

    def __post_init__(self) -> None:
        if bool(self.do) != bool(self.then):
            raise ValueError("`do` and `then` go together")


class LessonText(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    about: Annotated[str, msgspec.Meta(max_length=79)]
    step: Annotated[tuple[StepText, ...], msgspec.Meta(min_length=2)]

    def __post_init__(self) -> None:
        if self.step[-1].do:
            raise ValueError("the last step is a recap, so it has no `do`")


@dataclass(frozen=True)
class Step:
    title: str
    view: str
    action: Command | None
    script: tuple[str, ...]  # the commands that lead from a new channel to this step
    text: StepText

    def start(self) -> Session:
        """Return the model that the step opens with, whatever the learner did before."""
        return staged(*self.script)

    def introduction(self) -> str:
        return fill(self.text.say, self.start())

    def outcome(self, after: Session) -> str:
        """Say what the step's action did, given the session that it led to."""
        return fill(self.text.then, after, before=self.start())


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    about: str
    steps: tuple[Step, ...]

    def ends_at(self, index: int) -> bool:
        return index >= len(self.steps) - 1


def build_lesson(name: str, text: LessonText) -> Lesson:
    """Give each step a script: every change that the lesson has made since its last /reset."""
    steps, script = [], tuple[str, ...]()
    for step in text.step:
        for line in step.setup:
            script = _extended(script, line)
        action = parse_command(step.do) if step.do else None
        steps.append(Step(step.title, step.view, action, script, step))
        if action and action.changes:
            script = _extended(script, step.do)
    return Lesson(name, text.title, text.about, tuple(steps))


def _extended(script: tuple[str, ...], line: str) -> tuple[str, ...]:
    return () if isinstance(parse_command(line), Reset) else (*script, line)


LESSONS = {
    name: build_lesson(name, text)
    for name, text in read_folder("bot.cogs.lessons", "content", LessonText).items()
}
