"""Quiz questions and their votes."""

from collections import Counter
from dataclasses import dataclass

import msgspec

from bot.cogs.quiz.question import Question
from bot.rooms import snapshots
from bot.rooms.database import Database, Statement
from bot.rooms.datasets import Datasets
from bot.rooms.keys import EVERYONE, Member, introduce
from engine.errors import Refusal
from engine.session import Session

KEPT_FOR_CLASS, KEPT_FOR_PRACTICE, KEPT_PREVIEWS = 200, 5, 50


@dataclass(frozen=True)
class Poll:
    """A question as it stands."""

    id: int
    question: Question
    session: Session
    round: int = 1
    revealed: bool = False


def _prune(channel: int, owner: int, posted: bool) -> Statement:
    kept = KEPT_FOR_CLASS if owner == EVERYONE else KEPT_FOR_PRACTICE if posted else KEPT_PREVIEWS
    return (
        "DELETE FROM questions WHERE id IN (SELECT id FROM questions"
        " WHERE channel = ? AND owner = ? AND posted = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (channel, owner, posted, kept),
    )


class Questions:
    def __init__(self, database: Database, datasets: Datasets) -> None:
        self._database = database
        self._datasets = datasets

    async def add(
        self, member: Member, owner: int, question: Question, session: Session, posted: bool = True
    ) -> Poll:
        text, upload = msgspec.json.encode(question).decode(), session.data.recipe.upload
        ((number,),) = await self._database.write(
            *introduce(member),
            (
                "INSERT INTO questions (channel, owner, posted, question, upload, snapshot)"
                " VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
                (member.channel, owner, posted, text, upload, snapshots.encode(session)),
            ),
            _prune(member.channel, owner, posted),
        )
        return Poll(number, question, session)

    async def post(self, member: Member, number: int) -> bool:
        """Hand the member's preview to the class. Returns False if it is theirs no longer."""
        statement = (
            "UPDATE questions SET owner = ?, posted = 1"
            " WHERE id = ? AND channel = ? AND owner = ? AND NOT posted RETURNING 1"
        )
        values = (EVERYONE, number, member.channel, member.id)
        prune = _prune(member.channel, EVERYONE, posted=True)
        return bool(await self._database.write(prune, (statement, values)))

    async def take_back(self, member: Member, number: int) -> None:
        """Undo `post`, for a question that never reached the class."""
        statement = "UPDATE questions SET owner = ?, posted = 0 WHERE id = ?"
        await self._database.write((statement, (member.id, number)))

    async def find(self, member: Member, owner: int, number: int) -> Poll:
        rows = await self._database.read(
            "SELECT * FROM questions WHERE id = ? AND channel = ? AND owner = ?",
            number,
            member.channel,
            owner,
        )
        if not rows:
            raise Refusal("That question is no longer kept. /quiz makes a new one.")
        row = rows[0]
        question = msgspec.json.decode(row["question"], type=Question)
        session = await self._datasets.session(row["snapshot"])
        return Poll(number, question, session, row["round"], bool(row["revealed"]))

    async def vote(self, member: Member, number: int, choice: int) -> bool:
        """Record or change a vote in the current round. Returns False once voting has closed."""
        statement = (
            "REPLACE INTO votes (question, round, member, choice)"
            " SELECT id, round, ?, ? FROM questions WHERE id = ? AND NOT revealed RETURNING 1"
        )
        values = (member.id, choice, number)
        return bool(await self._database.write(*introduce(member), (statement, values)))

    async def first_answer(self, member: Member, number: int, choice: int) -> int:
        """Record an answer in practice, unless there is one. Return the one that counts."""
        statement = (
            "INSERT INTO votes (question, round, member, choice) SELECT id, 1, ?, ?"
            " FROM questions WHERE id = ?"
            " ON CONFLICT DO UPDATE SET choice = choice RETURNING choice"
        )
        rows = await self._database.write((statement, (member.id, choice, number)))
        return rows[0]["choice"] if rows else choice

    async def open_round_two(self, number: int) -> bool:
        statement = (
            "UPDATE questions SET round = 2 WHERE id = ? AND round = 1 AND NOT revealed RETURNING 1"
        )
        return bool(await self._database.write((statement, (number,))))

    async def close(self, number: int) -> bool:
        statement = "UPDATE questions SET revealed = 1 WHERE id = ? AND NOT revealed RETURNING 1"
        return bool(await self._database.write((statement, (number,))))

    async def tallies(self, poll: Poll) -> list[Counter[int]]:
        """Return each round's votes by choice."""
        tallies: list[Counter[int]] = [Counter(), Counter()]
        for round_, choice, votes in await self._database.read(
            "SELECT round, choice, count(*) FROM votes WHERE question = ? GROUP BY 1, 2", poll.id
        ):
            tallies[round_ - 1][choice] = votes
        return tallies[: poll.round]
