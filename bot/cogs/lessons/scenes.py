"""A step, played on one variant: its models, its words and its answer."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakValueDictionary

from cachetools import TTLCache

from bot.actions import parse_command
from bot.actions.action import Action, Command
from bot.actions.course_data import with_course_data
from bot.actions.facts import FACTS, fill, names_in
from bot.actions.facts.fact import Unsuited
from bot.cogs.lessons.lesson import Lesson, Script, Step
from bot.cogs.lessons.marking import RightNumber, number_of
from bot.rooms.datasets import IDLE_S, Datasets, dataset_bytes
from bot.views.band import for_a_step
from bot.views.catalogue import VIEWS
from bot.views.model import model_picture
from bot.views.picture import Picture
from bot.wording import exact
from bot.workers.costs import Size
from bot.workers.queue import Cost
from bot.workers.threads import MB, compute, end_turn
from engine import edits
from engine.dataset import prepare
from engine.errors import Refusal, fold
from engine.session import Session
from engine.table import Table

SCENE_CACHE_BYTES = 32 * MB  # for the models, and again for the scenes
SESSION_BYTES = 60_000  # beside its data, with its picture
TYPICAL_PLAY_S = 0.1

Tables = Mapping[int, Table]  # by upload


def _bytes(*sessions: Session) -> int:
    """Even the largest value fits: it then has the cache to itself."""
    return min(
        sum(SESSION_BYTES + dataset_bytes(each.data) for each in sessions), SCENE_CACHE_BYTES
    )


def spoken(text: str, session: Session, **others: Session) -> str:
    """Fill in a lesson's text. It keeps its Markdown, but a mention is only text."""
    try:
        return fill(text, session, None, **others).replace("@", "@\u200b")
    except Unsuited:
        names = names_in(text)
        if len(names) > 1:
            for name in names:
                spoken(f"{{{name}}}", session, **others)
        raise Refusal(_lacking(names[0])) from None


def _lacking(fact: str) -> str:
    return f"The model has no {{{fact}}} here. Does it need /fit first, or other data or terms?"


@dataclass(frozen=True, eq=False)
class Scene:
    step: Step
    start: Session
    after: Session  # after `do` or `solution`
    say: str
    then: str
    choices: tuple[str, ...]
    key: RightNumber | None

    @property
    def figure(self) -> str:
        return self.key.figure if self.key else ""

    @cached_property
    def picture(self) -> Picture:
        return for_a_step(VIEWS[self.step.view].picture(self.start), self.step.view)

    @cached_property
    def outcome_picture(self) -> Picture:
        if not self.step.sequel:
            return self.picture
        last = self.step.action or parse_command(self.step.sequel[-1])
        before = self.start if last.changes and len(self.step.sequel) == 1 else None
        # On a cloud, a fit's lesson is the shape of its boundary and not its odds ratios.
        if last.reports_fit and self.after.data.is_cloud:
            return for_a_step(model_picture(self.after, before), "model")
        return for_a_step(last.picture(before, self.after), last.view_of(self.after))


class Player:
    """Plays scripts, in any thread. Those that start alike share the work.

    `admit` sees each command before it runs, and may refuse it.
    """

    def __init__(self, admit: Callable[[Action, Session], None] = lambda *_: None) -> None:
        self._admit = admit
        self._played: TTLCache[object, Session] = TTLCache(
            SCENE_CACHE_BYTES, IDLE_S, getsizeof=_bytes
        )
        self._guard = threading.Lock()

    def scene(
        self, lesson: Lesson, index: int, variant: int = 0, tables: Tables | None = None
    ) -> Scene:
        step, tables = lesson.steps[index], tables or {}
        after = start = self._start(lesson, step.script, variant if step.varies else 0, tables)
        for line in step.sequel:
            after = self._run(lesson, line, after, tables)
            if step.action and step.varies:  # so that the next step starts from the same rows
                after = _varied(after, variant)
        say, *choices = (spoken(text, start) for text in (step.text.say, *step.choices))
        then = spoken(step.text.then, after, before=start)
        return Scene(step, start, after, say, then, tuple(choices), _key(step, start, after))

    def tidy(self) -> None:
        """Let go of idle models, whose data may have been withdrawn."""
        with self._guard:
            self._played.expire()

    def _start(self, lesson: Lesson, script: Script, variant: int, tables: Tables) -> Session:
        keys = [(*lesson.data.values(), variant, script[:n]) for n in range(len(script) + 1)]
        with self._guard:
            known = [self._played.get(key) for key in keys]
        done = max((n for n, session in enumerate(known) if session), default=0)
        session = known[done] or _varied(Session.new(), variant)
        for line, key in zip(script[done:], keys[done + 1 :], strict=True):
            session = _varied(self._run(lesson, line, session, tables), variant)
            with self._guard:
                self._played[key] = session
        return session

    def _run(self, lesson: Lesson, line: str, session: Session, tables: Tables) -> Session:
        command: Command = parse_command(line)
        named = fold(getattr(command, "name", ""))
        data = {
            name: prepare(tables[recipe.upload], recipe)
            for name, recipe in lesson.data.items()
            if recipe.upload is not None and fold(name) == named
        }
        command = with_course_data(command, data)
        if not isinstance(command, Action):
            return session
        try:
            self._admit(command, session)
            return command.apply(session)
        except Refusal as refusal:
            raise Refusal(f"{line} fails. {refusal}") from None


def _varied(session: Session, variant: int) -> Session:
    recipe = session.data.recipe
    return edits.with_recipe(session, replace(recipe, sample=variant)) if variant else session


def _key(step: Step, start: Session, after: Session) -> RightNumber | None:
    if step.answer is None:
        return None
    if not isinstance(step.answer, str):
        return RightNumber(step.answer, exact(step.answer), step.within)
    fact = step.answer
    if (value := number_of(fact, after)) is None:
        spoken(f"{{{fact}}}", after)
        raise Refusal(f"The answer {{{fact}}} is not a number here.")
    return RightNumber(value, FACTS[fact].text(after), step.within, fact, number_of(fact, start))


async def tables_of(datasets: Datasets, lesson: Lesson) -> Tables:
    uploads = {recipe.upload for recipe in lesson.data.values()}
    return {upload: await datasets.table(upload) for upload in uploads if upload is not None}


def memory_for(tables: Tables) -> float:
    """Guess the most that playing a step on these tables takes."""
    sizes = (Size(table.rows, 1).at_most() for table in tables.values())
    return max((size.to_look().memory for size in sizes), default=0)


class Scenes:
    """A class that reaches one step at once has each of its variants played once."""

    def __init__(self, datasets: Datasets) -> None:
        self._datasets = datasets
        self._player = Player()
        self._ready: TTLCache[object, Scene] = TTLCache(
            SCENE_CACHE_BYTES, IDLE_S, getsizeof=lambda scene: _bytes(scene.start, scene.after)
        )
        self._playing: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    async def get(self, lesson: Lesson, index: int, variant: int) -> Scene:
        step = lesson.steps[index]
        key = (*lesson.data.values(), step, variant if step.varies else 0)
        if scene := self._ready.get(key):
            return scene
        end_turn()  # whoever is playing it may be waiting for a turn
        async with self._playing.setdefault(key, asyncio.Lock()):
            if (scene := self._ready.get(key)) is None:
                tables = await tables_of(self._datasets, lesson)
                cost = Cost(TYPICAL_PLAY_S, memory_for(tables))
                scene = await compute(lambda: self._play(lesson, index, variant, tables), cost)
                self._ready[key] = scene
        return scene

    def _play(self, lesson: Lesson, index: int, variant: int, tables: Tables) -> Scene:
        scene = self._player.scene(lesson, index, variant, tables)
        _ = scene.picture, scene.outcome_picture  # planned here, and not by each student
        return scene

    def tidy(self) -> None:
        self._ready.expire()
        self._player.tidy()
