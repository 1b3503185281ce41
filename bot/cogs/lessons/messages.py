"""A step as a private message: the picture, the words, and what can be done next."""

from bot.cogs.lessons import step_buttons
from bot.cogs.lessons.forms import form_buttons
from bot.cogs.lessons.lesson import Step
from bot.cogs.lessons.listing import lesson_menus
from bot.cogs.lessons.room import open_task
from bot.cogs.lessons.scenes import Scene
from bot.cogs.lessons.step_buttons import LEAVE, about_step, go_to, turning
from bot.cogs.lessons.step_words import heading, question
from bot.cogs.lessons.visit import Visit
from bot.replies.buttons import in_rows, learning_buttons, weight_rows
from bot.replies.menus import data_menus
from bot.replies.reply import Reply
from bot.rooms.revisions import Revision
from bot.views.band import for_a_step
from bot.views.catalogue import VIEWS
from bot.views.picture import Picture
from bot.wording import count, escape, lines
from bot.wording.controls import Button, ControlRow
from engine.session import Session

TURNS_LATE = "-# You finished in time. New work here still counts, but marks the homework late."


def model_as_it_is(scene: Scene, session: Session) -> Picture:
    """Draw a student's own model, in the step's view if that still suits it and is quick."""
    if session is scene.start:
        return scene.picture
    view = VIEWS[scene.step.view]
    name = scene.step.view if view.suits(session) and not view.refits else "model"
    return for_a_step(VIEWS[name].picture(session), name)


def asking(visit: Visit, scene: Scene, revision: Revision, feedback: str = "") -> Reply:
    """The step before it is solved, with the response to a wrong answer if there was one."""
    step, answer = visit.step, visit.answer
    standing = ""
    if answer.solved and not feedback:
        standing = "-# ✓ Solved"
    elif answer.written and not feedback:
        standing = "-# ✓ Answered"
    elif answer.may_be_revealed and not (answer.revealed or step.choices):
        standing = "-# Show answer gives up this task's mark."
    late = TURNS_LATE if visit.would_turn_late else ""
    text = lines(question(scene), feedback, standing, late, _ending(visit), visit.notice)
    is_settled = answer.solved or answer.revealed or answer.written is not None
    is_pending = (step.takes_answers or step.action is not None) and not is_settled
    rows = [*_working_rows(visit, revision), *_rows(visit, is_pending, revision.depth > 0)]
    picture = model_as_it_is(scene, revision.session)
    return Reply(text, picture, rows, heading=heading(visit.lesson, visit.index))


def concluding(visit: Visit, text: str, picture: Picture) -> Reply:
    """The step once its command has run, or its task is solved or revealed."""
    rows = _rows(visit, is_pending=False, has_run=True)
    text = lines(text, _ending(visit), visit.notice)
    return Reply(text, picture, rows, heading=heading(visit.lesson, visit.index))


def held_back(visit: Visit, task: Step, opening: str = "") -> Reply:
    text = (
        f"What comes here would give away the answer to **{escape(task.title)}**, "
        "which you skipped. Try that first: a wrong answer opens this too."
    )
    back = go_to(f"Go to step {task.index + 1}", visit.lesson.name, task.index)
    rows = [[back], [*turning(visit.lesson, visit.index, is_pending=True), LEAVE]]
    text = lines(opening, text, visit.notice)
    return Reply(text, rows=rows, heading=heading(visit.lesson, visit.index))


def _ending(visit: Visit) -> str:
    """Say how the lesson stands, once its last step has been reached."""
    lesson, attempt = visit.lesson, visit.attempt
    if not lesson.ends_at(visit.index):
        return ""
    untried, said = attempt.untried(lesson), []
    unwritten = attempt.unwritten(lesson)
    if any(step.index != visit.index for step in untried):
        said.append(f"Not done: {count(len(untried), 'task')} to try.")
    elif visit.step in unwritten:
        return ""  # "Done" would send them away before they have written
    elif lesson.tasks and not untried:
        solved = sum(attempt.on(step).solved for step in lesson.tasks)
        said.append(f"Done: {solved} of {len(lesson.tasks)} solved.")
    if unwritten and not untried:
        said.append(f"Step {unwritten[0].index + 1} still asks for your words.")
    if visit.is_over:
        said.append("Commands now work outside the lesson.")
    return f"-# {' '.join(said)}" if said else ""


def _rows(
    visit: Visit, is_pending: bool, has_worked: bool = False, has_run: bool = False
) -> list[ControlRow]:
    lesson, step = visit.lesson, visit.step
    answering = step_buttons.answering(lesson, step, visit.answer.may_be_revealed and not has_run)
    if has_run and step.kind == "guess":
        answering = []
    if has_worked and step.kind in ("number", "goal"):
        answering.append(Button("Start over", about_step("step-again", lesson, step)))
    do_it = [] if has_run else step_buttons.do_it(lesson, step)
    moving = turning(lesson, step.index, is_pending, *do_it)
    has_got_through = lesson.ends_at(max(visit.attempt.step, step.index))
    left = [*visit.attempt.untried(lesson), *visit.attempt.unwritten(lesson)]
    skipped = [other for other in left if other.index != step.index]
    if has_got_through and skipped:
        moving.append(go_to(f"Go to step {skipped[0].index + 1}", lesson.name, skipped[0].index))
    if not visit.is_over:
        moving.append(LEAVE)
    menus = lesson_menus(visit.offering)[:1] if lesson.ends_at(step.index) else []
    return [answering, moving, *menus]


def _working_rows(visit: Visit, revision: Revision) -> list[ControlRow]:
    """A sum that is to be done by hand gets no controls."""
    seat, kind, task = visit.seat, visit.seat.kind, open_task(visit.seat.task)
    if not (task and task.about):
        return []
    forms = form_buttons(task.prompts, kind.name)
    return [
        *weight_rows(kind, revision, seat),
        *data_menus(seat, kind, revision),
        *in_rows(forms, learning_buttons(seat, kind, revision)),
    ]
