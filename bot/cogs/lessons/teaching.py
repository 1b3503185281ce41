"""What happens at a step: it is opened, its command is run, or its question is answered."""

from bot.cogs.lessons import in_public, messages, step_words
from bot.cogs.lessons.marking import Marked
from bot.cogs.lessons.scenes import Scene, spoken
from bot.cogs.lessons.visit import Visit
from bot.cogs.quiz.messages import class_question
from bot.cogs.quiz.queries import Questions
from bot.cogs.quiz.question import LETTERS
from bot.replies.reply import Reply
from bot.rooms.keys import EVERYONE
from bot.wording import lines, shorten
from bot.workers.threads import compute
from engine.errors import Refusal
from engine.session import Session

RIGHT = "✓ **Right.**"
NO_MARK = "-# You had seen the answer, so this earns no mark."
OTHER_ROWS = "Your model is no longer on this task's rows. Start over brings them back."
SET_UP_AGAIN = "\nThe model is set up for this task again, so that did not count as a try."


async def open_step(visit: Visit, feedback: str = "", keep_work: bool = True) -> Reply:
    scene = await visit.scene()
    if visit.is_public:
        return await _before_the_class(visit, scene)
    if skipped := await visit.spoiled_by(step_words.question(scene), scene.start):
        await visit.store.database.write(*visit.logbook.reached(visit.index))
        return messages.held_back(visit, skipped)
    revision = await visit.settle(scene.start, keep_work)
    return await compute(lambda: messages.asking(visit, scene, revision, feedback))


async def _before_the_class(visit: Visit, scene: Scene, is_concluded: bool = False) -> Reply:
    revision = await visit.settle(_model_after(scene) if is_concluded else scene.start)
    if not scene.choices:
        return await compute(lambda: in_public.step_message(visit, scene, revision, is_concluded))
    questions = Questions(visit.store.database, visit.store.datasets)
    vote = in_public.vote(visit, scene)
    poll = await questions.add(visit.seat.member, EVERYONE, vote, scene.start)
    return await compute(lambda: class_question(poll))


def _model_after(scene: Scene) -> Session:
    """A step's `do` changes the model. Its `solution` never does."""
    action = scene.step.action
    return scene.after if action and action.changes else scene.start


async def _conclude(visit: Visit, opening: str = "", own: Session | None = None) -> Reply:
    """Show `then`. It speaks of the student's `own` model, if that is what met the goal."""
    scene = await visit.scene()
    then = await compute(lambda: _then(scene, own)) if own else scene.then
    if skipped := await visit.spoiled_by(then, own or scene.after):
        return messages.held_back(visit, skipped, opening)
    await visit.settle(_model_after(scene), keep_work=scene.step.action is None)
    picture = await compute(
        lambda: messages.model_as_it_is(scene, own) if own else scene.outcome_picture
    )
    return messages.concluding(visit, lines(opening, then), picture)


def _then(scene: Scene, own: Session) -> str:
    try:
        return spoken(scene.step.text.then, own, before=scene.start)
    except Refusal:  # the goal was met in a way that has no such figure
        return scene.then


async def do_it(visit: Visit) -> Reply:
    """An older message may have "Do it" where the step now asks a question first."""
    if not visit.step.is_demonstration:
        return await open_step(visit)
    if visit.is_public:
        return await _before_the_class(visit, await visit.scene(), is_concluded=True)
    return await _conclude(visit)


async def choose(visit: Visit, place: int) -> Reply:
    if visit.step.kind == "guess":
        return await _conclude(visit, step_words.guessed(await visit.scene(), place))
    is_right = place == visit.step.right_choice
    return await _mark(visit, Marked(is_right, "" if is_right else LETTERS[place]), LETTERS[place])


async def answer(visit: Visit, typed: str) -> Reply:
    scene = await visit.scene()
    if scene.key:
        verdict = scene.key.judge(typed)
        if not verdict.is_right and visit.has_shifted:
            return await open_step(visit, SET_UP_AGAIN)
        if not verdict.is_right and await _has_strayed(visit, scene):
            verdict = verdict._replace(hint=OTHER_ROWS)
        return await _mark(visit, verdict, shorten(typed, 30))
    if not typed.strip():
        raise Refusal("That answer is empty. Press Answer, and write a sentence or two.")
    await visit.logbook.note_writing(visit.step, typed.strip())
    await visit.refresh()
    return await _conclude(visit, "✓ **Saved.** Press Answer to change it.")


async def _has_strayed(visit: Visit, scene: Scene) -> bool:
    """Loading other data loses a student's own rows, and with them the way to their answer."""
    if (work := await visit.own_work()) is None:
        return False
    recipes = (each.data.recipe for each in (work.session, scene.start, scene.after))
    own, *expected = ((recipe.source, recipe.sample) for recipe in recipes)
    return own not in expected


async def check(visit: Visit) -> Reply:
    scene, work = await visit.scene(), await visit.own_work()
    goal = visit.step.goal
    assert goal is not None
    if work is None or not _keeps_the_rules(scene, work.session):
        return await open_step(visit, SET_UP_AGAIN, keep_work=False)
    verdict = await compute(lambda: goal.judge(work.session))
    return await _mark(visit, verdict, own=work.session)


def _keeps_the_rules(scene: Scene, model: Session) -> bool:
    """A command that was sent just as the step opened has not been through its `allow`."""
    allow, start = set(scene.step.allow), scene.start
    may_change_data = allow & {"dataset", "noise", "seed", "features", "target", "reset"}
    return (
        (model.data.recipe == start.data.recipe or bool(may_change_data))
        and (model.fit is None or start.fit is not None or "fit" in allow)
        and (model.epoch <= start.epoch or "train" in allow)
    )


async def _mark(
    visit: Visit, verdict: Marked, given: str = "", own: Session | None = None
) -> Reply:
    await visit.logbook.note_try(visit.step, verdict)
    await visit.refresh()
    if not verdict.is_right:
        return await open_step(visit, step_words.missed(verdict, given))
    practice = "" if visit.answer.solved else NO_MARK
    return await _conclude(visit, lines(f"{RIGHT} {verdict.hint}".strip(), practice), own)


async def reveal(visit: Visit) -> Reply:
    scene = await visit.scene()
    if visit.is_public:
        return await _before_the_class(visit, scene, is_concluded=True)
    if not (visit.answer.may_be_revealed or visit.answer.solved):
        return await open_step(visit)
    await visit.logbook.note_reveal(visit.step)
    await visit.refresh()
    return await _conclude(visit, step_words.solution(scene))
