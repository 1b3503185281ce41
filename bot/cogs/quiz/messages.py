"""A question, its votes and its answer, as messages."""

from collections import Counter
from dataclasses import replace

from bot.actions import parse_command
from bot.cogs.quiz.queries import Poll
from bot.cogs.quiz.question import LETTERS, ROUND_LENGTH, Practice, Question, lettered
from bot.replies.details import details as model_details
from bot.replies.model_reply import describe
from bot.replies.reply import Reply
from bot.views.band import for_a_step
from bot.views.catalogue import VIEWS
from bot.views.picture import Picture
from bot.wording import count, escape, lines
from bot.wording.controls import Button, control
from engine.session import Session

MINE, CLASS_WIDE = "mine", "class"  # whose question a Details button is about


def _asked(question: Question) -> str:
    choices = (lettered(i, choice.text) for i, choice in enumerate(question.choices))
    return lines(question.text, *choices)


def _picture(poll: Poll) -> Picture:
    question = poll.question
    picture = VIEWS[question.view].picture(poll.session)
    return for_a_step(picture, question.view) if question.heading else picture


def _letters(poll: Poll, handler: str) -> list[Button]:
    letters = LETTERS[: len(poll.question.choices)]
    return [Button(text, control(handler, poll.id, i), "primary") for i, text in enumerate(letters)]


def _split(poll: Poll, label: str, tally: Counter[int]) -> str:
    votes = (f"{LETTERS[i]} **{tally[i]}**" for i in range(len(poll.question.choices)))
    return f"{label}: {' · '.join(votes)}"


def ballot(poll: Poll, tallies: list[Counter[int]]) -> Reply:
    """The class question as it stands. The round in progress shows only how many have voted."""
    text, voters = _asked(poll.question), count(tallies[-1].total(), "vote")
    heading, onward = poll.question.heading or "### Class question", poll.question.onward
    sheet = Reply("", rows=[onward], heading=heading, stays=True)
    if poll.revealed:
        closed = f"-# Voting closed with {voters}. The answer is below."
        return replace(sheet, text=lines(text, closed))
    staff = [Button("Reveal", control("reveal", poll.id), "success")]
    if poll.round == 1:
        staff.insert(0, Button("Revote", control("revote", poll.id)))
    else:
        first = _split(poll, "Round one", tallies[0])
        text = lines(text, first, "**Round two is open.** Argue it out, then vote again.")
    footer = f"-# {voters} so far, hidden"
    return replace(sheet, text=lines(text, footer), rows=[_letters(poll, "vote"), staff, onward])


def class_question(poll: Poll) -> Reply:
    return replace(ballot(poll, [Counter()]), picture=_picture(poll))


def preview(poll: Poll) -> Reply:
    """A teacher's own question, as the class will read it."""
    question = poll.question
    text = lines(
        _asked(question),
        "\n" + (_answer(question) or "It has no answer, so it is a poll."),
        question.experiment and f"Reveal will run {_command(question.experiment)}",
        "-# Post shows the class the question, not the answer. To change it, send `/quiz` again.",
    )
    post = Button("Post", control("post-question", poll.id), "success")
    heading = f"### Preview, with {count(len(question.choices), 'choice')}"
    return Reply(text, _picture(poll), [[post]], heading=heading)


def posted(poll: Poll) -> Reply:
    return Reply(lines("Your question is posted.", _answer(poll.question)))


def _answer(question: Question) -> str:
    if question.answer is None:
        return ""
    right = question.choices[question.answer].text
    return f"The answer is {lettered(question.answer, right)}"


def _command(line: str) -> str:
    return escape(str(parse_command(line)))


def _outcome(poll: Poll, after: Session) -> Reply:
    """Picture what the experiment did, and say it in a few numbers."""
    if not poll.question.experiment:
        return Reply("", _picture(poll))
    action = parse_command(poll.question.experiment)
    outcome = describe(action, poll.session if action.changes else None, after, in_lesson=True)
    if poll.question.heading and outcome.picture:
        return replace(outcome, picture=for_a_step(outcome.picture, action.view_of(after)))
    return outcome


def _details_button(poll: Poll, whose: str) -> Button:
    return Button("Details", control("question-details", poll.id, whose))


def details(poll: Poll, after: Session) -> Reply:
    """What an answer leaves out: the question, the commands behind it, and the numbers."""
    question = poll.question
    setup = ", ".join(map(_command, question.setup))
    asked = lines(
        _asked(question),
        _answer(question),
        setup and f"**Its model was set up with** {setup}",
        question.experiment and f"**The experiment was** {_command(question.experiment)}",
    )
    model = model_details(after, "model", in_lesson=True)
    return replace(model, text=f"{asked}\n\n{model.text}")


def reveal(poll: Poll, after: Session, tallies: list[Counter[int]]) -> Reply:
    question, outcome = poll.question, _outcome(poll, after)
    labels = ["Round one", "Round two"] if len(tallies) > 1 else ["Votes"]
    splits = (_split(poll, label, tally) for label, tally in zip(labels, tallies, strict=True))
    text = lines(*splits, _answer(question), question.explanation)
    if not (question.explanation or question.heading):
        ran = question.experiment and lines(f"**{_command(question.experiment)}**", outcome.text)
        text = lines(question.text, text, ran)
    take = Button("Try it myself", control("try-question", poll.id), "success")
    rows = [[*question.onward, take, _details_button(poll, CLASS_WIDE)]]
    heading = question.heading or "### The reveal"
    return Reply(text, outcome.picture, rows, heading=heading, stays=True)


def practice_question(poll: Poll, practice: Practice, task: list[Button]) -> Reply:
    """`task` has the buttons of a lesson's open task, whose "Answer" could be taken for ours."""
    heading = f"### Question {len(practice.asked) + 1} of {ROUND_LENGTH}"
    aside = "-# Tap a letter. The other buttons are for your lesson's task." if task else ""
    rows = [_letters(poll, "answer"), task]
    return Reply(lines(_asked(poll.question), aside), _picture(poll), rows, heading=heading)


def feedback(poll: Poll, after: Session, chosen: int) -> Reply:
    question, choice = poll.question, poll.question.choices[chosen]
    practice = question.round_after(chosen)
    verdict, text = "Right", lines(_answer(question), choice.feedback, question.explanation)
    if chosen != question.answer:
        yours = f"You chose {lettered(chosen, choice.text)}"
        verdict = "Not quite"
        text = lines(yours, choice.feedback, "\n" + _answer(question), question.explanation)
    score = f"{practice.score} of {len(practice.asked)}"
    if practice.is_over:
        heading = f"### {verdict} · you scored {score}"
        onward = Button("Another round", control("practise", practice.topic), "primary")
    else:
        heading = f"### {verdict} · {score} so far"
        onward = Button("Next question", control("next-question", poll.id, chosen), "primary")
    rows = [[onward, _details_button(poll, MINE)]]
    return Reply(text, _outcome(poll, after).picture, rows, heading=heading)
