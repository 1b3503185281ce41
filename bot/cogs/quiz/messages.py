"""A question, its votes and its answer, as messages."""

from collections import Counter
from dataclasses import replace

from bot.actions import parse_command
from bot.cogs.quiz.queries import Poll
from bot.cogs.quiz.question import LETTERS, Question
from bot.replies.model_reply import describe
from bot.replies.reply import Reply
from bot.views.model import model_picture
from bot.wording import count, escape, lines
from bot.wording.controls import Button, ControlRow, control
from bot.wording.equations import equation
from engine.session import Session


def _asked(question: Question, title: str) -> str:
    choices = (f"**{LETTERS[i]}** · {choice.text}" for i, choice in enumerate(question.choices))
    return lines(f"### {title}", question.text, *choices)


def _letters(poll: Poll, handler: str) -> list[Button]:
    letters = LETTERS[: len(poll.question.choices)]
    return [Button(text, control(handler, poll.id, i), "primary") for i, text in enumerate(letters)]


def _split(poll: Poll, label: str, tally: Counter[int]) -> str:
    votes = (f"{LETTERS[i]} **{tally[i]}**" for i in range(len(poll.question.choices)))
    return f"{label}: {' · '.join(votes)}"


def ballot(poll: Poll, tallies: list[Counter[int]]) -> Reply:
    """The class question as it stands. The round in progress shows only how many have voted."""
    text = _asked(poll.question, "Class question")
    voters = f"{count(tallies[-1].total(), 'vote')}"
    if poll.revealed:
        return Reply(lines(text, f"-# Voting closed with {voters}. The answer is below."))
    staff = [Button("Reveal", control("reveal", poll.id), "success")]
    if poll.round == 1:
        staff.insert(0, Button("Revote", control("revote", poll.id)))
    else:
        first = _split(poll, "Round one", tallies[0])
        text = lines(text, first, "**Round two is open.** Argue it out, then vote again.")
    footer = f"-# {voters} so far · votes are hidden, and you can change yours"
    return Reply(lines(text, footer), rows=[_letters(poll, "vote"), staff])


def class_question(poll: Poll) -> Reply:
    return replace(ballot(poll, [Counter()]), picture=model_picture(poll.session))


def preview(poll: Poll) -> Reply:
    """A teacher's own question, as the class will read it."""
    question = poll.question
    text = lines(
        _asked(question, f"Preview, with {count(len(question.choices), 'choice')}"),
        "\n" + (_answer(question) or "It has no answer, so it is a poll."),
        question.experiment and f"Reveal will run {escape(question.experiment)}",
        "-# Post shows the class the question, not the answer. To change it, send `/quiz` again.",
    )
    post = Button("Post", control("post-question", poll.id), "success")
    return Reply(text, model_picture(poll.session), [[post]])


def posted(poll: Poll) -> Reply:
    return Reply(lines("Your question is posted.", _answer(poll.question)))


def _answer(question: Question) -> str:
    if question.answer is None:
        return ""
    right = question.choices[question.answer].text
    return f"The answer is **{LETTERS[question.answer]}** · {right}"


def practice_question(poll: Poll) -> Reply:
    text = _asked(poll.question, "Practice question")
    return Reply(text, model_picture(poll.session), [_letters(poll, "answer")])


def _answered(poll: Poll, after: Session, lead: str, rows: list[ControlRow]) -> Reply:
    question = poll.question
    text = lines(lead, _answer(question), question.explanation)
    if not question.experiment:
        return Reply(lines(text, equation(poll.session)), model_picture(poll.session), rows)
    action = parse_command(question.experiment)
    ran = f"\n**The experiment:** {escape(str(action))}"
    result = describe(action, poll.session, after, ran)
    return replace(result, text=lines(text, result.text), rows=rows)


def reveal(poll: Poll, after: Session, tallies: list[Counter[int]]) -> Reply:
    labels = ["Round one", "Round two"] if len(tallies) > 1 else ["Votes"]
    splits = (_split(poll, label, tally) for label, tally in zip(labels, tallies, strict=True))
    lead = lines("### The reveal", poll.question.text, *splits)
    take = Button("Try it myself", control("try-question", poll.id), "success")
    return _answered(poll, after, lead, [[take]])


def feedback(poll: Poll, after: Session, chosen: int) -> Reply:
    question, choice = poll.question, poll.question.choices[chosen]
    lead = lines("### Right", question.text, choice.feedback)
    if chosen != question.answer:
        yours = f"You chose **{LETTERS[chosen]}** · {choice.text}"
        lead = lines("### Not quite", question.text, yours, choice.feedback)
    another = Button("Another question", control("practise", question.topic), "primary")
    return _answered(poll, after, lead, [[another]])
