"""The scratch model that a member works on in a lesson, and the rules of its open task."""

from functools import lru_cache

import msgspec

from bot.actions import parse_command
from bot.actions.action import COMMANDS, Action
from bot.actions.by_thumb import ExactValues
from bot.actions.dials import Probability, ToggleSurface
from bot.cogs.lessons.forms import form_buttons, prompts_for
from bot.cogs.lessons.goals import Goal
from bot.cogs.lessons.lesson import Lesson, Step
from bot.cogs.lessons.step_buttons import LEAVE, answer_button
from bot.rooms.database import Statement
from bot.rooms.keys import Member, Room
from bot.rooms.kinds import RoomKind
from bot.rooms.revisions import IN_ROOM, Revision
from bot.rooms.seats import Seat
from bot.wording.controls import Button, control
from engine.errors import Refusal, listed

ONLY_LOOK = (Probability, ToggleSurface)
CONTINUE = Button("Continue lesson", control("resume"))


class OpenTask(msgspec.Struct, frozen=True):
    """What every reply needs to know of the step that a member is answering."""

    lesson: str
    index: int
    origin: str  # tells whether the model in the room was set up for this step
    button: Button
    allow: tuple[str, ...]
    goal: Goal | None
    about: tuple[str, ...]  # the commands that get buttons; if empty, any that is allowed
    prompts: tuple[str, ...]

    @classmethod
    def of(cls, lesson: Lesson, step: Step, origin: str) -> "OpenTask":
        button = answer_button(lesson, step)
        solution = [parse_command(line) for line in step.text.solution]
        about = _about(step, [each.command for each in solution])
        prompts = prompts_for([each for each in solution if each.command in about], about)
        return cls(lesson.name, step.index, origin, button, step.allow, step.goal, about, prompts)

    @property
    def is_by_hand(self) -> bool:
        commands = [COMMANDS[name] for name in self.allow]
        return bool(commands) and all(issubclass(c, Action) and c.by_hand for c in commands)

    def encoded(self) -> str:
        return msgspec.json.encode(self).decode()


def _about(step: Step, solution: list[str]) -> tuple[str, ...]:
    """A lone command's button would give a number away, unless the question says to run it."""
    if step.kind == "number" and len(solution) == 1 and f"/{solution[0]}" not in step.text.say:
        solution = []
    looks = [name for name in solution if not COMMANDS[name].changes]
    return (*step.allow, *looks) if step.text.allow else tuple(solution)


@lru_cache(maxsize=1024)
def open_task(stored: str) -> OpenTask | None:
    return msgspec.json.decode(stored, type=OpenTask) if stored else None


def _is_by_hand(seat: Seat) -> bool:
    return (task := open_task(seat.task)) is not None and task.is_by_hand


def _commands_in(action: Action) -> set[str]:
    """Name the commands by which an action changes the model."""
    if isinstance(action, ExactValues):
        return {"bias" if dial == "b" else "weights" for dial in action.values}
    return {action.command} if action.changes and not isinstance(action, ONLY_LOOK) else set()


class LessonRoom(RoomKind):
    name, label, rank, is_scratch = "lesson", "Your lesson copy", 2, True

    def claims(self, seat: Seat) -> bool:
        return seat.lesson is not None and _is_by_hand(seat) == bool(self.by_hand)

    def room(self, member: Member) -> Room:
        return Room(member.channel, member.id, LessonRoom.name)

    def check(self, seat: Seat, action: Action) -> None:
        task = open_task(seat.task)
        if task and task.allow and (off := _commands_in(action) - set(task.allow)):
            raise Refusal(
                f"/{min(off)} is off in this task, which is to be solved with "
                f"{listed([f'/{name}' for name in task.allow], last='or')}."
            )
        super().check(seat, action)

    def allows(self, seat: Seat, action: Action) -> bool:
        """Offer by tap the commands that a task is about, and no others."""
        task = open_task(seat.task)
        is_wanted = not (task and task.about) or action.command in task.about
        return is_wanted and super().allows(seat, action)

    def buttons(self, seat: Seat, revision: Revision) -> list[Button]:
        return [*(self.task_buttons(seat) or [CONTINUE]), LEAVE]

    def task_buttons(self, seat: Seat) -> list[Button]:
        task = open_task(seat.task)
        return [*form_buttons(task.prompts, self.name), task.button, CONTINUE] if task else []

    def pointer(self, seat: Seat, revision: Revision) -> str:
        task = open_task(seat.task)
        if not (task and task.goal):
            return ""
        return f"-# Goal: {task.goal}. Now {task.goal.standing(revision.session)}."


class HandTaskRoom(LessonRoom):
    """The same room, while the computer's help would give the task away."""

    name, label = "task", "Your task"
    by_hand = "in this task, which is to be solved by hand. Next skips it, and Leave ends it."


LESSON, HAND_TASK = LessonRoom(), HandTaskRoom()


def forget_earlier(member: Member) -> list[Statement]:
    """Keep only the room's latest model, so that no undo leads into another step."""
    room = LESSON.room(member)
    latest = f"SELECT max(number) FROM revisions WHERE {IN_ROOM}"
    return [
        (f"DELETE FROM revisions WHERE {IN_ROOM} AND number < ({latest})", (*room, *room)),
        (f"UPDATE revisions SET depth = 0 WHERE {IN_ROOM}", room),
    ]
