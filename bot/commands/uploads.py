"""/upload, and the menu and buttons that follow it."""

import asyncio
from dataclasses import replace
from weakref import WeakValueDictionary

import aiohttp
import discord
from discord import app_commands
from discord.ext import tasks

from bot.classroom import files
from bot.classroom.rules import forbid_in_challenge, require_staff
from bot.commands.base import Interaction, Topic, exchange_of, handles
from bot.commands.exchange import Exchange
from bot.replies.model_reply import model_reply
from bot.replies.reply import Button, control, lines
from bot.replies.upload_messages import share_question, target_menu
from bot.replies.upload_summary import upload_summary
from bot.store.keys import Kind
from bot.store.seats import Seat
from bot.store.uploads import DraftOptions
from bot.tables.choosing import Choice
from bot.tables.hints import DecimalMark, Hints, Words
from bot.tables.limits import check_file_size
from bot.tables.packing import unpack
from bot.wording import escape
from bot.workers.child import WorkerError
from bot.workers.threads import compute
from engine.errors import Refusal, listed

DOWNLOAD_LIMIT_S = 30
FILES_AT_ONCE = 4  # each waits in memory for the one reader
SHARE, KEEP_PRIVATE = "share a file with the class", "Leave out share to use it on your own copy."


class Uploads(Topic, name="Your own data"):
    async def cog_load(self) -> None:
        self._downloads = asyncio.Semaphore(FILES_AT_ONCE)
        self._storing: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._rest_reader.start()

    async def cog_unload(self) -> None:
        self._rest_reader.cancel()

    @tasks.loop(minutes=10)
    async def _rest_reader(self) -> None:
        await self.reader.rest()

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
    ) -> None:
        """Load your CSV or Excel file, in private.

        Args:
            file: CSV, TSV, text columns or xlsx, up to 10 MiB
            target: The column to predict; you get a menu if you leave it out
            features: The terms to predict it from; every sensible column if you leave it out
            positive: The outcome to model; the last in sort order if you leave it out
            share: Staff only: make it the class model, after you confirm the columns
            decimal: Only if the bot asks: the mark before a number's decimals
            words: Only if the bot asks: what the words in a column of numbers are
            sheet: The workbook's sheet to read
            header: Only if the bot asks: whether the table has a row of column names
        """
        exchange = exchange_of(interaction)
        seat = await self._admit(exchange, share)
        check_file_size(file.size)
        packed = await self._read(file, Hints(decimal, words, sheet, header))
        table = await compute(lambda: unpack(packed))
        options = DraftOptions(file.filename, features, positive, share)
        # One at a time, or a member's second file could slip past the quota or displace the first.
        async with self._storing.setdefault(seat.member.id, asyncio.Lock()):
            if target is None:
                upload = await self.store.uploads.add(seat.member, packed, options)
                await exchange.send(
                    await compute(lambda: target_menu(table, file.filename, upload, 0))
                )
                return
            choice = await files.choose_model(self.models, seat.member, table, target, options)
            upload = await self.store.uploads.add(seat.member, packed, options)
            await self._adopt(exchange, seat, upload, choice, share)

    async def _admit(self, exchange: Exchange, share: bool) -> Seat:
        exchange.expect(private=True)
        seat = await self.seat(exchange)
        forbid_in_challenge(seat, "/upload")
        if share:
            require_staff(seat, SHARE, KEEP_PRIVATE)
        return seat

    async def _read(self, file: discord.Attachment, hints: Hints) -> bytes:
        async with self._downloads:
            try:
                content = await asyncio.wait_for(file.read(), DOWNLOAD_LIMIT_S)
            except (discord.HTTPException, aiohttp.ClientError, TimeoutError):
                raise Refusal("The download from Discord failed. Attach the file again.") from None
            try:
                return await self.reader.call(content, file.filename, hints)
            except WorkerError as error:
                if error.__cause__ is None:  # a bug, which the log should show
                    raise
                raise Refusal(
                    "Reading that file took too much time or memory. "
                    "Save the table alone as CSV, and upload that."
                ) from None

    @handles("columns")
    async def turn_page(self, exchange: Exchange, upload: str, page: str) -> None:
        exchange.expect(private=True)
        name = (await self.store.uploads.draft(exchange.member, int(upload))).filename
        table = await self.store.datasets.table(int(upload))
        await exchange.send(await compute(lambda: target_menu(table, name, int(upload), int(page))))

    @handles("target")
    async def choose_target(self, exchange: Exchange, upload: str, column: str) -> None:
        options = await self.store.uploads.draft(exchange.member, int(upload))
        seat = await self._admit(exchange, options.share)
        table = await self.store.datasets.table(int(upload))
        target = table.names[int(column)]
        choice = await files.choose_model(self.models, seat.member, table, target, options)
        await self._adopt(exchange, seat, int(upload), choice, options.share)

    async def _adopt(
        self, exchange: Exchange, seat: Seat, upload: int, choice: Choice, share: bool
    ) -> None:
        change = await files.adopt(self.models, seat, upload, choice)
        before, after = change.before, change.after
        question = share_question(files.shared_columns(choice.data)) if share else ""
        note = lines(question, await compute(lambda: upload_summary(choice)))
        reply = await compute(lambda: model_reply(seat, Kind.OWN, before, after, note=note))
        fit = Button("Fit", control("fit", Kind.OWN, after.number), "success")
        confirm = Button("Share with the class", control("share", upload, after.number), "danger")
        # Any other button would replace the message, and the question with it.
        await exchange.send(replace(reply, rows=[[confirm]] if share else [[fit], *reply.rows]))

    @handles("share")
    async def confirm_share(self, exchange: Exchange, upload: str, number: str) -> None:
        seat = await self.seat(exchange)
        require_staff(seat, SHARE, KEEP_PRIVATE)
        exchange.expect(private=False)
        change = await files.share(self.store, self.models, seat, int(upload), int(number))
        columns = escape(listed(files.shared_columns(change.after.session.data)))
        note = f"The class now works on this file, with the columns {columns}."
        await self.announce(exchange, seat, change, note=note)
