"""/quiz: a class question with hidden votes, or private practice."""

import asyncio
import logging
import secrets
from dataclasses import replace

from cachetools import TTLCache
from discord import app_commands

from bot.actions import parse_command
from bot.actions.action import Action
from bot.chat.exchange import Exchange
from bot.chat.gate import UNREACHABLE
from bot.chat.topic import Interaction, Services, Topic, exchange_of, handles
from bot.cogs.quiz import messages, writing
from bot.cogs.quiz.queries import Poll, Questions
from bot.cogs.quiz.question import LETTERS, Practice
from bot.rooms.keys import EVERYONE
from bot.rooms.kinds import CLASS
from bot.wording import count
from bot.workers.costs import Size
from bot.workers.queue import FREE
from bot.workers.threads import compute
from engine.errors import Refusal, pick
from engine.session import Session

log = logging.getLogger(__name__)

RECOUNT_EVERY_S = 1.0
RESULT_KEPT_S = 90  # long enough for a class to take it, and no longer, as it may hold an upload
VOTE_INSTEAD = "Vote with the lettered buttons, or practise with /quiz."


async def _experiment(poll: Poll) -> Session:
    command = parse_command(poll.question.experiment or "/show")
    return await command.applied(poll.session) if isinstance(command, Action) else poll.session


class Quizzes(Topic, name="Test yourself"):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._questions = Questions(self.store.database, self.store.datasets)
        self._results: TTLCache[int, asyncio.Task[Session]] = TTLCache(4, RESULT_KEPT_S)

    @app_commands.command(name="quiz")
    @app_commands.choices(topic=[app_commands.Choice(name=t, value=t) for t in writing.TOPICS])
    async def ask(
        self,
        interaction: Interaction,
        topic: str | None = None,
        question: str | None = None,
        choices: str | None = None,
        answer: str | None = None,
        experiment: str | None = None,
    ) -> None:
        """Practise a round of five, or as staff put a question to the class.

        Args:
            topic: Any topic if you leave it out
            question: Staff only: a question of your own
            choices: Its two to five choices, with | between them
            answer: The letter of its right choice, if it has one
            experiment: A command to run at its reveal, such as /threshold value:0.8
        """
        exchange = exchange_of(interaction)
        seat = await self.seat(exchange)
        topic = None if topic is None else pick("topic", topic, writing.TOPICS)
        if any([question, choices, answer, experiment]):
            seat.require_staff("write a class question", "/quiz alone gives you one to practise.")
            if not (question and choices):
                raise Refusal(
                    "Your own question needs both question and choices, such as yes | no."
                )
        if not seat.is_staff:
            await self.practise(exchange, topic)
            return
        # Anyone can open the options of a command whose reply is public, and so read the answer.
        exchange.expect(private=bool(question))
        # Never the asker's own copy, which may hold a private upload.
        member, model = seat.member, (await self.models.current(seat, CLASS)).session
        if question and choices:
            written = await compute(
                lambda: writing.own_question(question, choices, answer, experiment, model),
                Size.of(model).to_fit() if experiment else FREE,
            )
            poll = await self._questions.add(member, member.id, written, model, posted=False)
            await exchange.send(await compute(lambda: messages.preview(poll)))
        else:
            made = await compute(lambda: writing.generate(topic, model, secrets.randbits(31)))
            poll = await self._questions.add(member, EVERYONE, *made)
            await exchange.send(await compute(lambda: messages.class_question(poll)))

    async def holdings(self, member: int) -> list[str]:
        ((held,),) = await self.store.database.read(
            "SELECT count(*) FROM votes WHERE member = ?", member
        )
        return [count(held, "vote")]

    async def tidy(self) -> None:
        self._results.expire()

    @handles("post-question")
    async def post(self, exchange: Exchange, number: str) -> None:
        exchange.expect(private=True, in_place=True)
        (await self.seat(exchange)).require_staff("post a class question", VOTE_INSTEAD)
        if not await self._questions.post(exchange.member, int(number)):
            await self._poll(exchange, number)  # it refuses a question that is no longer kept
            raise Refusal("That question is posted already. /quiz writes another.")
        try:
            poll = await self._poll(exchange, number)
            ballot = await compute(lambda: messages.class_question(poll))
            await exchange.follow_up(ballot, private=False)
        except Exception:
            await self._questions.take_back(exchange.member, int(number))
            raise
        await exchange.send(messages.posted(poll))

    @handles("practise")
    async def practise(self, exchange: Exchange, topic: str | None) -> None:
        exchange.expect(private=True)
        await self._ask_in(exchange, Practice(topic or ""))

    @handles("next-question")
    async def next_question(self, exchange: Exchange, number: str, choice: str) -> None:
        exchange.expect(private=True)
        poll = await self._questions.find(exchange.member, exchange.member.id, int(number))
        await self._ask_in(exchange, poll.question.round_after(int(choice)))

    async def _ask_in(self, exchange: Exchange, practice: Practice) -> None:
        seat = await self.seat(exchange)
        # An experiment that trains a model that is to be solved by hand would solve it.
        member, at_hand = seat.member, (await self.models.current(seat)).session
        model = Session.new() if seat.kind.by_hand else at_hand
        question, about = await compute(
            lambda: writing.generate(practice.topic, model, secrets.randbits(31), practice.asked)
        )
        question = replace(question, practice=practice)
        poll = await self._questions.add(member, member.id, question, about)
        task = seat.kind.task_buttons(seat)
        await exchange.send(await compute(lambda: messages.practice_question(poll, practice, task)))

    @handles("answer")
    async def answer_practice(self, exchange: Exchange, number: str, choice: str) -> None:
        exchange.expect(private=True)
        poll = await self._questions.find(exchange.member, exchange.member.id, int(number))
        chosen = await self._questions.first_answer(exchange.member, poll.id, int(choice))
        after = await _experiment(poll)
        await self.send_aside(
            exchange, await compute(lambda: messages.feedback(poll, after, chosen))
        )

    @handles("question-details")
    async def details(self, exchange: Exchange, number: str, whose: str) -> None:
        exchange.expect(private=True, in_place=False)
        owner = exchange.member.id if whose == messages.MINE else EVERYONE
        poll = await self._questions.find(exchange.member, owner, int(number))
        after = await self._result(poll)
        await self.send_aside(exchange, await compute(lambda: messages.details(poll, after)))

    async def _poll(self, exchange: Exchange, number: int | str) -> Poll:
        return await self._questions.find(exchange.member, EVERYONE, int(number))

    @handles("vote")
    async def vote(self, exchange: Exchange, number: str, choice: str) -> None:
        exchange.expect(private=True, in_place=True)
        if not await self._questions.vote(exchange.member, int(number), int(choice)):
            raise Refusal("Voting on that question has closed. /quiz gives you one to practise.")
        receipt = (
            f"You voted **{LETTERS[int(choice)]}**. Nobody else sees it, and you can change it."
        )
        await exchange.follow_up(receipt, private=True)
        await self._recount(exchange, number, rest_s=RECOUNT_EVERY_S)

    @handles("revote")
    async def revote(self, exchange: Exchange, number: str) -> None:
        exchange.expect(private=False, in_place=True)
        (await self.seat(exchange)).require_staff("open a second round", VOTE_INSTEAD)
        if not await self._questions.open_round_two((await self._poll(exchange, number)).id):
            raise Refusal("That question is past its first round. Press Reveal to finish it.")
        await self._recount(exchange, number)

    @handles("reveal")
    async def reveal(self, exchange: Exchange, number: str) -> None:
        exchange.expect(private=False, in_place=True)
        (await self.seat(exchange)).require_staff("reveal the answer", VOTE_INSTEAD)
        poll = await self._poll(exchange, number)
        again = poll.revealed  # the class needs it only once
        if not (again or await self._questions.close(poll.id)):
            raise Refusal("That answer has just been revealed.")
        poll = await self._poll(exchange, number)
        tallies, after = await self._questions.tallies(poll), await self._result(poll)
        reply = await compute(lambda: messages.reveal(poll, after, tallies))
        await exchange.follow_up(reply, private=again)
        await self._recount(exchange, number)

    @handles("try-question")
    async def try_it_myself(self, exchange: Exchange, number: str) -> None:
        exchange.expect(private=True)
        poll = await self._poll(exchange, number)
        await self.take_copy(exchange, "copied the question's model", await self._result(poll))

    async def _result(self, poll: Poll) -> Session:
        """Run a question's experiment once, however many students take its result."""
        if (work := self._results.get(poll.id)) is None:
            work = self._results[poll.id] = asyncio.create_task(_experiment(poll))
        try:
            return await work
        except BaseException:
            self._results.pop(poll.id, None)
            raise

    async def _recount(self, exchange: Exchange, number: str, rest_s: float = 0) -> None:
        """Bring the clicked ballot up to date, with one edit for all the clicks since the last.

        It edits with the click's token. The bot's own is tightly limited once the message is an
        hour old, and cannot reach into a private thread.
        """

        async def update() -> None:
            poll = await self._poll(exchange, number)
            ballot = messages.ballot(poll, await self._questions.tallies(poll))
            await exchange.send(ballot, keep_picture=True)
            await asyncio.sleep(rest_s)

        assert exchange.interaction.message
        try:
            await self.boards.updates.run(exchange.interaction.message.id, update)
        except (*UNREACHABLE, Refusal) as error:
            # The error's own text may hold the address, and so the interaction's token.
            log.warning("Could not update a question's count of votes: %s", type(error).__name__)
