"""The questions that lead from a file to a model of it, whatever the file was sent for."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

import discord

from bot.chat.exchange import Exchange
from bot.chat.topic import Handler, Topic
from bot.cogs.uploads import messages
from bot.cogs.uploads.drafts import Draft, DraftOptions, DraftStore, Pending, fingerprint
from bot.cogs.uploads.reading import Reader, Reading, answered, interpret
from bot.replies.reply import Reply
from bot.rooms.keys import Member
from bot.rooms.seats import Seat
from bot.tables.limits import check_file_size
from bot.workers.threads import compute, end_turn
from engine.errors import Refusal

Step = Callable[..., Awaitable[Reply]]


class Flow(ABC):
    """A subclass says who may send a file, where it is kept, and what becomes of it."""

    prefix = ""  # of its controls' names
    outdated: str  # what a question or a menu says once its file has moved on

    def __init__(self, topic: Topic, reader: Reader, drafts: DraftStore) -> None:
        self.topic, self._reader, self._drafts = topic, reader, drafts

    @abstractmethod
    async def admit(self, seat: Seat, options: DraftOptions) -> DraftOptions:
        """Refuse a new file before it is fetched, or return the options that it starts with."""

    @abstractmethod
    def checked(self, seat: Seat, options: DraftOptions) -> DraftOptions:
        """Refuse a reading, or return the options for it."""

    @abstractmethod
    async def conclude(
        self, seat: Seat, result: Reading | Pending, earlier: Draft | None, original: bytes | None
    ) -> Reply:
        """Store how far a new `original` or an `earlier` file has got, and answer."""

    @abstractmethod
    async def cancel(self, seat: Seat, key: str) -> Reply: ...

    async def seat(self, exchange: Exchange) -> Seat:
        return await self.topic.seat(exchange)

    async def options_now(self, seat: Seat, draft: Draft) -> DraftOptions:
        """Return the options that an offer adds to."""
        return draft.options

    def steps(self) -> dict[str, Step]:
        """Each is called with the seat, its control's arguments, and any value chosen."""
        return {
            "columns": self._turn_page,
            "target": self._choose_target,
            "clarify": self._answer,
            "offer": self._take_offer,
            "cancel": self.cancel,
        }

    def handlers(self) -> dict[str, Handler]:
        return {self.prefix + name: partial(self.take, step) for name, step in self.steps().items()}

    async def take(self, step: Step, exchange: Exchange, *arguments: object) -> None:
        exchange.expect(private=True)
        reply = await self.in_turn(step, exchange, *arguments)
        end_turn()
        await exchange.send(reply)

    async def in_turn(self, step: Step, exchange: Exchange, *arguments: object) -> Reply:
        """Take a member's steps in order, so that an untick on its way goes before "Share"."""
        async with self._drafts.lock(exchange.member):
            return await step(await self.seat(exchange), *arguments)

    async def begin(self, seat: Seat, file: discord.Attachment, options: DraftOptions) -> Reply:
        check_file_size(file.size)
        options = await self.admit(seat, self.checked(seat, options))
        async with self._reader.room_for(file.size):
            content = await self._reader.fetch(file)
            result = await self._reader.read(content, options)
            return await self.conclude(seat, result, None, content)

    async def read_again(self, seat: Seat, draft: Draft, options: DraftOptions) -> Reply:
        member, options = seat.member, self.checked(seat, options).aimed()
        async with self._reader.room_for(await self._drafts.original_size(member)):
            if draft.pending or options.hints != draft.options.hints:
                result = await self._reader.read(await self._drafts.original(member), options)
            else:  # the table would come out the same
                result = await interpret(await self._drafts.packed(member), options)
            return await self.conclude(seat, result, draft, None)

    async def as_read(self, member: Member, draft: Draft) -> Reading:
        """Go on from the stored table, about which nothing is left to ask."""
        async with self._reader.room_for(await self._drafts.original_size(member)):
            result = await interpret(await self._drafts.packed(member), draft.options)
        assert isinstance(result, Reading)
        return result

    async def ask(self, draft: Draft, result: Reading | Pending, page: int = 0) -> Reply:
        """Put the draft's question, or else the menu of targets."""
        if isinstance(result, Pending):
            return messages.question_reply(draft, self.prefix)
        return await compute(lambda: messages.target_menu(result.table, draft, page, self.prefix))

    async def asking(self, seat: Seat, key: str) -> Draft:
        draft = await self._drafts.find(seat.member)
        if draft is None or draft.key != key:
            raise Refusal(self.outdated)
        return draft

    async def _untargeted(self, seat: Seat, upload: str) -> Draft:
        draft = await self._drafts.find(seat.member)
        if draft is None or draft.upload != int(upload) or not draft.needs_target:
            raise Refusal(self.outdated)
        return draft

    async def _turn_page(self, seat: Seat, upload: str, page: str) -> Reply:
        draft = await self._untargeted(seat, upload)
        return await self.ask(draft, await self.as_read(seat.member, draft), int(page))

    async def _choose_target(self, seat: Seat, upload: str, column: str) -> Reply:
        draft = await self._untargeted(seat, upload)
        target = (await self.as_read(seat.member, draft)).table.names[int(column)]
        return await self.read_again(seat, draft, replace(draft.options, target=target))

    async def _answer(self, seat: Seat, key: str, index: str) -> Reply:
        draft = await self.asking(seat, key)
        assert draft.pending
        answer = draft.pending.question.answers[int(index)]
        return await self.read_again(seat, draft, answered(draft.pending.options, answer))

    async def _take_offer(self, seat: Seat, upload: str, key: str) -> Reply:
        draft = await self._drafts.find(seat.member)
        offers = draft.offers if draft and draft.upload == int(upload) else ()
        offer = next((offer for offer in offers if fingerprint(offer) == key), None)
        if draft is None or offer is None:
            raise Refusal(self._drafts.gone)
        options = await self.options_now(seat, draft)
        return await self.read_again(seat, draft, answered(options, offer))
