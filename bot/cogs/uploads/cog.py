"""/upload, and the menus and buttons that follow it."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace

import discord
from discord import app_commands

from bot.actions.action import Action
from bot.chat.exchange import Exchange
from bot.chat.topic import Interaction, Topic, exchange_of, handles
from bot.cogs.uploads import files, messages, reading, share_messages
from bot.cogs.uploads.doubts import question_first
from bot.cogs.uploads.drafts import (
    NO_ORIGINAL,
    Draft,
    DraftOptions,
    Pending,
    fingerprint,
    save_draft,
)
from bot.cogs.uploads.reading import Reader, Reading
from bot.cogs.uploads.shelf import Shelf
from bot.replies.reply import Reply
from bot.rooms.kinds import SANDBOX
from bot.rooms.models import Change
from bot.rooms.seats import Seat
from bot.tables.choosing import Choice
from bot.tables.limits import check_file_size
from bot.tables.questions import Hints, Words
from bot.wording import count
from bot.wording.controls import MAX_OPTIONS, Button, ControlRow
from bot.workers.processes import ProcessPool
from bot.workers.threads import compute, end_turn
from engine.errors import Refusal
from engine.numerals import DecimalMark

SHARED_FILE_WARNING = (
    "Whatever uses a file that you shared goes with it: models start afresh, questions and "
    "challenge entries are deleted, and a running challenge gives way to lecture mode."
)
READING_LIMIT_S = 30
SHARING, KEEP_PRIVATE = "share a file with the class", "Leave out share to use it on your own copy."
NOT_ASKING = (
    "That question has been answered, replaced by a newer one, or left for too long. "
    "/target and /features change your model, and /upload reads a file again."
)


class Uploads(Topic, name="Your own data"):
    async def cog_load(self) -> None:
        self.shelf = Shelf(self.store)
        self._process = ProcessPool("bot.tables.reader", "read_packed", 1, READING_LIMIT_S, 5)
        self.reader = Reader(self._process)

    async def cog_unload(self) -> None:
        await self._process.close()

    async def tidy(self) -> None:
        await self._process.rest()
        await self.shelf.expire_drafts()

    async def screen(self, exchange: Exchange, seat: Seat, action: Action | None) -> bool:
        if draft := await question_first(self.shelf, self.models, seat, action):
            # A new message leaves a tapped report in place.
            send = exchange.send_new if exchange.is_update else exchange.send
            await send(messages.question_reply(draft))
        return draft is not None

    async def holdings(self, member: int) -> list[str]:
        ((held, shared),) = await self.store.database.read(
            "SELECT count(*), count(shared_in) FROM uploads WHERE owner = ?", member
        )
        including = f", including {shared} shared with a class. {SHARED_FILE_WARNING}"
        return [count(held, "upload") + (including if shared else "")]

    @app_commands.command()
    async def upload(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        target: str | None = None,
        features: str | None = None,
        positive: str | None = None,
        share: bool = False,
        decimal: DecimalMark | None = None,
        words: Words | None = None,
        sheet: str | None = None,
        header: bool | None = None,
        missing: str | None = None,
        count: str | None = None,
        trials: str | None = None,
    ) -> None:
        """Load your CSV, Excel, SPSS, Stata or ARFF file, in private.

        Args:
            file: CSV, Excel, SPSS, Stata or ARFF, up to 10 MiB
            target: The column to predict; you get a menu if you leave it out
            features: The terms to predict it from; every sensible column if you leave it out
            positive: The outcome to model; the bot chooses, and says which, if you leave it out
            share: Staff only: make it the class model, after you confirm the columns
            decimal: The mark before a number's decimals; the bot asks if it cannot tell
            words: Whether words among numbers are gaps; categories also keeps labels as written
            sheet: The workbook's sheet to read
            header: Whether the table has a row of column names; the bot asks if it cannot tell
            missing: More values that mean missing, such as 99 or -77, -88; for one column, trust=99
            count: The column that says how many cases a row stands for
            trials: The column of trials, when the target counts events
        """
        exchange = exchange_of(interaction)
        async with self._turn(exchange) as seat:
            check_file_size(file.size)
            hints = Hints(decimal, words, sheet, header, missing, count, trials)
            options = DraftOptions(file.filename, features, positive, share, target, hints)
            _require_allowed(seat, options)
            await self.shelf.quota.require_room(seat.member)
            reply = await self._read(seat, file, options)
        await exchange.send(reply)

    @contextlib.asynccontextmanager
    async def _turn(self, exchange: Exchange) -> AsyncIterator[Seat]:
        """Take a member's steps in order, and keep their other commands off the class meanwhile."""
        exchange.expect(private=True)
        with self.store.seats.uploading(exchange.member):
            async with self.shelf.drafts.lock(exchange.member):
                yield await self.seat(exchange)
        end_turn()

    async def _read(self, seat: Seat, file: discord.Attachment, options: DraftOptions) -> Reply:
        async with self.reader.room_for(file.size):
            content = await self.reader.fetch(file)
            result = await self.reader.read(content, options)
            return await self._conclude(seat, result, original=content)

    async def _read_again(self, seat: Seat, draft: Draft, options: DraftOptions) -> Reply:
        _require_allowed(seat, options)
        async with self.reader.room_for(await self.shelf.drafts.original_size(seat.member)):
            content = await self.shelf.drafts.original(seat.member)
            return await self._conclude(seat, await self.reader.read(content, options), draft)

    async def _go_on(self, seat: Seat, draft: Draft, options: DraftOptions) -> Reply:
        """Use the table as it was read."""
        assert draft.upload is not None
        _require_allowed(seat, options)
        async with self.reader.room_for(await self.shelf.drafts.original_size(seat.member)):
            packed = await self.shelf.packed(draft.upload)
            return await self._conclude(seat, await reading.interpret(packed, options), draft)

    async def _conclude(
        self,
        seat: Seat,
        result: Reading | Pending,
        earlier: Draft | None = None,
        original: bytes | None = None,
    ) -> Reply:
        """Store what has been read, and ask what is still open or make it the member's model."""
        draft = await files.keep(self.shelf, seat, result, earlier, original)
        if isinstance(result, Pending):
            reply = messages.question_reply(draft)
        elif (choice := result.choice) is None:
            reply = await compute(lambda: messages.target_menu(result.table, draft, 0))
        else:
            change = await files.adopt(self.models, seat, draft, choice.data)
            reply = await self._loaded(seat, draft, change, choice)
        await self.shelf.quota.make_way(seat.member)
        return reply

    async def _loaded(self, seat: Seat, draft: Draft, change: Change, choice: Choice) -> Reply:
        after, offers = change.after, messages.offer_buttons(draft)
        if not draft.options.share:
            return await compute(lambda: messages.loaded(seat, change, choice, offers))
        ticks = share_messages.tick_menus(after, choice.data.columns, after.number)
        return await self._confirmation(seat, change, choice, ticks, offers)

    async def _confirmation(
        self,
        seat: Seat,
        change: Change,
        choice: Choice,
        ticks: list[ControlRow],
        offers: list[Button],
    ) -> Reply:
        shared_in = await self.shelf.shared_in(seat.member, choice.data.recipe.source)
        reply = await compute(lambda: share_messages.confirmation(seat, choice, shared_in))
        return replace(reply, rows=[*ticks, [share_messages.share_button(change.after), *offers]])

    async def _asking(self, seat: Seat, key: str) -> Draft:
        draft = await self.shelf.drafts.find(seat.member)
        if draft is None or draft.key != key:
            raise Refusal(NOT_ASKING)
        return draft

    async def _untargeted(self, seat: Seat, upload: str) -> Draft:
        draft = await self.shelf.drafts.find(seat.member)
        if draft is None or draft.upload != int(upload) or not draft.needs_target:
            raise Refusal(
                "That file is no longer waiting for a target. "
                "Change your model's outcome with /target, or /upload the file again."
            )
        return draft

    async def _menu(self, draft: Draft, page: int) -> Reply:
        assert draft.upload is not None
        table = await self.store.datasets.table(draft.upload)
        return await compute(lambda: messages.target_menu(table, draft, page))

    @handles("question")
    async def ask_again(self, exchange: Exchange) -> None:
        """A private message is gone once Discord reloads, and the question with it."""
        exchange.expect(private=True)
        async with self.shelf.drafts.lock(exchange.member):
            draft = await self.shelf.drafts.find(exchange.member)
        if draft is None or not (draft.pending or draft.needs_target):
            raise Refusal("No question is waiting now. /show brings up your model.")
        reply = messages.question_reply(draft) if draft.pending else await self._menu(draft, 0)
        await exchange.send(reply)

    @handles("columns")
    async def turn_page(self, exchange: Exchange, upload: str, page: str) -> None:
        exchange.expect(private=True)
        draft = await self._untargeted(await self.seat(exchange), upload)
        await exchange.send(await self._menu(draft, int(page)))

    @handles("target")
    async def choose_target(self, exchange: Exchange, upload: str, column: str) -> None:
        async with self._turn(exchange) as seat:
            draft = await self._untargeted(seat, upload)
            target = (await self.store.datasets.table(int(upload))).names[int(column)]
            options = replace(draft.options, target=target)
            if options.hints.for_target(target) != options.hints:
                reply = await self._read_again(seat, draft, options)
            else:
                reply = await self._go_on(seat, draft, options)
        await exchange.send(reply)

    @handles("clarify")
    async def answer(self, exchange: Exchange, key: str, index: str) -> None:
        async with self._turn(exchange) as seat:
            draft = await self._asking(seat, key)
            assert draft.pending
            answer = draft.pending.question.answers[int(index)]
            options = reading.answered(draft.pending.options, answer)
            reply = await self._read_again(seat, draft, options)
        await exchange.send(reply)

    @handles("offer")
    async def take_offer(self, exchange: Exchange, upload: str, key: str) -> None:
        async with self._turn(exchange) as seat:
            draft = await self.shelf.drafts.find(seat.member)
            offers = draft.offers if draft and draft.upload == int(upload) else ()
            offer = next((offer for offer in offers if fingerprint(offer) == key), None)
            if draft is None or offer is None:
                raise Refusal(NO_ORIGINAL)
            options = draft.options
            recipe = (await self.models.current(seat, SANDBOX)).session.data.recipe
            if recipe.upload == draft.upload:
                options = reading.continued(options, recipe)
            reply = await self._read_again(seat, draft, reading.answered(options, offer))
        await exchange.send(reply)

    @handles("cancel")
    async def cancel(self, exchange: Exchange, key: str) -> None:
        async with self._turn(exchange) as seat:
            draft = await self._asking(seat, key)
            if draft.is_model:
                await self.store.database.write(save_draft(seat.member, draft.unasked()))
                reply = Reply("Cancelled. Your model is as it was.")
            else:
                await self.shelf.discard(seat.member)
                reply = messages.discarded(seat, draft)
        await exchange.send(reply)

    @handles("tick")
    async def tick_columns(
        self, exchange: Exchange, upload: str, first: str, start: str, *ticked: str
    ) -> None:
        async with self._turn(exchange) as seat:
            seat.require_staff(SHARING, KEEP_PRIVATE)
            menu, places = range(int(start), int(start) + MAX_OPTIONS), set(map(int, ticked))
            change, offered = await files.tick(
                self.shelf, self.models, seat, int(upload), int(first), menu, places
            )
            choice = Choice(change.after.session.data, left_out=())
            ticks = share_messages.tick_menus(change.after, offered, int(first))
            reply = await self._confirmation(seat, change, choice, ticks, offers=[])
        await exchange.send(reply)

    @handles("share")
    async def confirm_share(self, exchange: Exchange, upload: str, number: str) -> None:
        exchange.expect(private=False)
        async with self.shelf.drafts.lock(exchange.member):  # an untick on its way goes first
            seat = await self.seat(exchange)
            seat.require_staff(SHARING, KEEP_PRIVATE)
            change, withdrew = await files.share(
                self.shelf, self.models, seat, int(upload), int(number)
            )
        note = share_messages.shared_note(change.after.session.data, withdrew)
        await self.announce(exchange, seat, change, note=note)


def _require_allowed(seat: Seat, options: DraftOptions) -> None:
    seat.kind.require_freedom("/upload")
    if options.share:
        seat.require_staff(SHARING, KEEP_PRIVATE)
