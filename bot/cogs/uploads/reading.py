"""Reading a file as far as its options allow: to a question, a table or a model.

Nothing is stored here, and what becomes of the result is the caller's business.
"""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace

import discord

from bot.chat.download import download
from bot.cogs.uploads.drafts import DraftOptions, Pending
from bot.rooms.datasets import UNPACKING_GROWTH
from bot.tables.choosing import Choice, choose
from bot.tables.packing import unpack
from bot.tables.questions import Answer, Unclear
from bot.workers.child import WorkerError
from bot.workers.costs import Size
from bot.workers.processes import ProcessPool
from bot.workers.queue import Cost, Queue
from bot.workers.threads import MB, compute, end_turn, take_turn
from engine.errors import Refusal
from engine.recipe import Recipe
from engine.table import Table
from engine.terms import MAX_TERMS, Factor, parse_terms, plain_terms, term_name

FILES_AT_ONCE, FILES_BYTES = 32, 160 * MB
COPIES_OF_A_FILE = 3  # as sent, packed and unpacked
BYTES_PER_S = 5 * MB


@dataclass(frozen=True)
class Reading:
    """A file that has been read."""

    options: DraftOptions
    packed: bytes
    table: Table
    choice: Choice | None = None  # None until there is a target


class Reader:
    """Shares the one reader process fairly between members, small files first."""

    def __init__(self, process: ProcessPool) -> None:
        self._process = process
        self._files = Queue(FILES_AT_ONCE, FILES_BYTES)
        self._reading = Queue(1)

    @contextlib.asynccontextmanager
    async def room_for(self, size: int) -> AsyncIterator[None]:
        """Wait until a file of this size may be fetched, and held until it has been stored."""
        end_turn()  # those ahead may need it
        async with self._files.turn(Cost(size / BYTES_PER_S, size * COPIES_OF_A_FILE)):
            yield

    async def fetch(self, file: discord.Attachment) -> bytes:
        """Download a file. The process rests between uploads, so it starts in the meantime."""
        content, _ = await asyncio.gather(download(file), self._process.wake())
        return content

    async def read(self, content: bytes, options: DraftOptions) -> Reading | Pending:
        """Read a file, or refuse it."""
        options = options.aimed()
        try:
            async with self._reading.turn(Cost(len(content) / BYTES_PER_S)):
                packed = await self._process.call(content, options.filename, options.hints)
        except Unclear as unclear:
            return _pending(unclear, options)
        except WorkerError as error:
            if error.__cause__ is None:  # a bug, which the log should show
                raise
            raise Refusal(
                "That file is damaged, or reading it took too much time or memory. "
                "Save the table alone as CSV, and upload that."
            ) from None
        return await interpret(packed, options)


async def interpret(packed: bytes, options: DraftOptions) -> Reading | Pending:
    """Go on from a table that was read with the same hints."""
    unpacking = Cost(len(packed) / (100 * MB), len(packed) * UNPACKING_GROWTH)
    table, target = await compute(lambda: unpack(packed), unpacking), options.target
    if target is None:
        return Reading(options, packed, table)
    base = options.base or Recipe(options.filename, upload=0, standardize=True)
    await take_turn((await compute(lambda: _size(table, options.features))).to_look())
    try:
        choice = await compute(
            lambda: choose(table, base, target, options.features, options.positive)
        )
    except Unclear as unclear:
        return _pending(unclear, options)
    return Reading(options, packed, table, choice)


def _size(table: Table, features: str | None) -> Size:
    """Guess how large the model will be, before its design matrix is made."""

    def width(factor: Factor) -> int:
        column = table[factor.column]
        if factor.condition:
            return 1
        return len(column.distinct) if factor.categorical else len(column.levels) or 1

    named = features and features.strip()
    terms = parse_terms(named, table.names) if named else plain_terms(*table.names)
    weights = sum(math.prod(map(width, term)) for term in terms)
    return Size(table.rows, 1 + min(weights, MAX_TERMS), 8 * table.rows * len(table.columns))


def _pending(unclear: Unclear, options: DraftOptions) -> Pending:
    if not unclear.question.answers:
        raise unclear
    return Pending(unclear.question, options)


def answered(options: DraftOptions, answer: Answer) -> DraftOptions:
    said, base = answer.hints, options.base
    if base and (said.keep_rows or said.count or said.trials):  # the rows get other numbers
        base = replace(base, exclude=())
    return replace(options, hints=options.hints.merged(said), base=base)


def continued(options: DraftOptions, recipe: Recipe) -> DraftOptions:
    """Carry what the member has since done to the file's model into the next reading."""
    first = options.base
    if first is None or (first.target, first.terms) != (recipe.target, recipe.terms):
        features = ", ".join(map(term_name, recipe.terms))
        options = replace(options, target=recipe.target, features=features)
    return replace(options, positive=recipe.positive, base=recipe)
