"""What every command and click passes through: the limits on the way in, errors on the way out."""

import asyncio
import contextlib
import logging
from weakref import WeakSet

import aiohttp
import discord
from discord import app_commands

from bot.chat.exchange import Exchange
from bot.rooms.seats import Seats
from bot.wording.controls import Detour
from bot.workers.deadline import TIME_LIMIT_S
from engine.errors import Refusal

log = logging.getLogger(__name__)

MOST_PER_MEMBER = 5
MOST_WITH_TAPS = 50  # a thumb is quicker than a slow line, and taps share their pictures
MOST_IN_ALL = 2000
DRAIN_LIMIT_S = TIME_LIMIT_S + 15  # time to draw and deliver a command's last-moment result

UNREACHABLE = (discord.HTTPException, aiohttp.ClientError)


class Gate:
    def __init__(self) -> None:
        self._in_flight: set[asyncio.Task[object]] = set()
        self._by_member: dict[int, list[asyncio.Task[object]]] = {}
        self._taps: WeakSet[asyncio.Task[object]] = WeakSet()
        self._closing = False

    def admit(self, member: int, is_tap: bool = False) -> None:
        """Count the current task as the member's until it ends, or refuse it."""
        if self._closing:
            raise Refusal("The bot is stopping, so nothing changed. Try again in a minute.")
        theirs = self._by_member.get(member, [])
        typed = sum(task not in self._taps for task in theirs)
        if len(theirs) >= MOST_WITH_TAPS or (not is_tap and typed >= MOST_PER_MEMBER):
            raise Refusal(
                f"You have {len(theirs)} commands still running, so this one changed nothing. "
                "Wait for their answers, then send it again."
            )
        if len(self._in_flight) >= MOST_IN_ALL:
            raise Refusal(
                f"The bot is busy with {MOST_IN_ALL:,} commands, so this one changed nothing. "
                "Try again in a moment."
            )
        task = asyncio.current_task()
        assert task is not None

        def release(_: object) -> None:
            self._in_flight.discard(task)
            self._by_member[member].remove(task)
            if not self._by_member[member]:
                del self._by_member[member]

        self._in_flight.add(task)
        if is_tap:
            self._taps.add(task)
        self._by_member.setdefault(member, []).append(task)
        task.add_done_callback(release)

    async def earlier_commands(self, member: int) -> None:
        """Wait for what the member sent before the current command."""
        theirs, task = self._by_member[member], asyncio.current_task()
        assert task is not None
        if earlier := theirs[: theirs.index(task)]:
            await asyncio.wait(earlier)

    async def drain(self) -> None:
        """Admit nothing more, and wait for what was admitted."""
        self._closing = True
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=DRAIN_LIMIT_S)
        for task in self._in_flight:
            task.cancel()


async def report(exchange: Exchange, error: BaseException, seats: Seats | None = None) -> None:
    """Tell the member why they got no answer. With `seats`, a task's buttons stay at hand."""
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, Refusal):
        reason = str(error)
    elif isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        reason = "That command has changed. Reload Discord and try again; /help lists them all."
    else:
        if isinstance(error, UNREACHABLE):
            log.error("Could not deliver an answer: %s", _without_address(error))
        else:
            log.error("An interaction failed", exc_info=error)
        reason = "Something went wrong in the bot. /show tells you whether your change was made."
    rows = [error.buttons] if isinstance(error, Detour) else []
    if seats and isinstance(error, Refusal):
        exchange.start_timer()
        with contextlib.suppress(Refusal):  # the database may be what has refused
            seat = await seats.find(exchange.member)
            rows.append(tuple(seat.kind.task_buttons(seat)))
    try:
        await exchange.refuse(reason, rows)
    except UNREACHABLE as failure:
        log.error("Could not deliver a refusal: %s", _without_address(failure))


def _without_address(error: Exception) -> str:
    """A request's address holds the interaction's token, which must stay out of the log."""
    return str(error) if isinstance(error, discord.HTTPException) else type(error).__name__
