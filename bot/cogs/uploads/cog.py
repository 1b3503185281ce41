"""/upload and "Share with the class". All that is private in between is an `OwnFlow`."""

import discord
from discord import app_commands

from bot.actions.action import Action
from bot.chat.exchange import Exchange
from bot.chat.topic import Handler, Interaction, Services, Topic, exchange_of, handles
from bot.cogs.uploads import files, messages, share_messages
from bot.cogs.uploads.doubts import question_first
from bot.cogs.uploads.drafts import DraftOptions
from bot.cogs.uploads.own_flow import OwnFlow
from bot.cogs.uploads.reading import Reader
from bot.cogs.uploads.shelf import Shelf
from bot.rooms.seats import Seat
from bot.tables.questions import Hints, Words
from bot.wording import count
from bot.workers.processes import ProcessPool
from engine.numerals import DecimalMark

SHARED_FILE_WARNING = (
    "Whatever uses a file that you shared goes with it: models start afresh, questions and "
    "challenge entries are deleted, and a running challenge gives way to lecture mode."
)
READING_LIMIT_S = 30


class Uploads(Topic, name="Your own data"):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._process = ProcessPool(
            "bot.tables.reader", "read_packed", 1, READING_LIMIT_S, niceness=5
        )
        self.shelf, self.reader = Shelf(self.store), Reader(self._process)
        self.flow = OwnFlow(self, self.reader, self.shelf)

    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | self.flow.handlers()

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
        hints = Hints(decimal, words, sheet, header, missing, count, trials)
        options = DraftOptions(file.filename, features, positive, share, target, hints)
        await self.flow.take(self.flow.begin, exchange_of(interaction), file, options)

    @handles("share")
    async def confirm_share(self, exchange: Exchange, upload: str, number: str) -> None:
        exchange.expect(private=False)
        async with self.shelf.drafts.lock(exchange.member):  # an untick on its way goes first
            seat = await self.seat(exchange)
            change, withdrew = await files.share(
                self.shelf, self.models, seat, int(upload), int(number)
            )
        note = share_messages.shared_note(change.after.session.data, withdrew)
        await self.announce(exchange, seat, change, note=note)
