"""The commands that fit a model exactly, look at it, and take it away."""

import asyncio

from discord import app_commands
from discord.app_commands import Choice, Range

from bot.actions.action import L2, SHARE, Show
from bot.actions.fitting import ExactFit, Predict
from bot.chat.exchange import Exchange
from bot.chat.options import choices, suggestions
from bot.chat.topic import Interaction, Topic, exchange_of, handles, with_progress
from bot.exports.bundle import File, export_files
from bot.exports.report import draft_report
from bot.replies.model_reply import heading
from bot.replies.reply import Reply
from bot.views.catalogue import VIEWS
from bot.wording import lines
from bot.workers.costs import Size
from bot.workers.queue import Cost
from bot.workers.threads import MB, compute, end_turn
from engine.query import example_values
from engine.session import Session

LARGEST_FILE_BYTES = 10 << 20
WRITING = Cost(seconds=0.05, memory=10 * MB)  # even a short report is too slow to go without a turn
EXPORTED_MODEL = (
    "The model, and its data with each row's probability. "
    "After `/fit` you also get a report for Word, and Python and R scripts."
)
EXPORTED_FIT = (
    "**report.docx** is the write-up, to edit and hand in. "
    "To carry on in R or Python, keep the files in one folder and run either script."
)


class Analysis(Topic, name="Look and report"):
    @app_commands.command()
    @app_commands.choices(view=choices({name: view.about for name, view in VIEWS.items()}))
    async def show(self, interaction: Interaction, view: str = "model") -> None:
        """See the model, its loss, its ROC curve and more.

        Args:
            view: What to look at; nothing changes
        """
        await self.look(interaction, Show(view))

    @handles("page")
    async def turn_page(self, exchange: Exchange, kind: str, number: str, page: str) -> None:
        # One reader's paging is no news to the channel.
        await self.look(exchange.interaction, Show("data", int(page)), (kind, number), private=True)

    @app_commands.command()
    async def predict(
        self,
        interaction: Interaction,
        values: str | None = None,
        probability: Range[float, SHARE.low, SHARE.high] | None = None,
    ) -> None:
        """Get p for new values, or the value for a p.

        Args:
            values: A value for each column, such as hours=3, program=B
            probability: On one numeric term, find where p reaches this
        """
        await self.run(interaction, Predict(values, probability))

    @predict.autocomplete("values")
    async def complete_values(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        data = (await self.session(interaction)).data
        return suggestions([typed.strip() or example_values(data, len(data.columns))], "")

    @app_commands.command()
    async def fit(
        self,
        interaction: Interaction,
        l2: Range[float, L2.low, L2.high] | None = None,
        per: str | None = None,
        about: str | None = None,
    ) -> None:
        """Find the best weights, with odds ratios.

        Args:
            l2: A penalty that shrinks the weights; none if you leave it out
            per: The step that an odds ratio is for, such as gre=100
            about: The column that the report is about; the one in per, or else the first
        """
        await self.run(interaction, ExactFit(l2, per, about))

    @fit.autocomplete("about")
    async def complete_about(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        data = (await self.session(interaction)).data
        return suggestions(data.columns, typed, columns=data.table.names)

    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """Download a report, the data and scripts."""
        exchange = exchange_of(interaction)
        exchange.expect(private=True)
        seat = await self.seat(exchange)
        await self.models.admit(seat, Size.to_export)
        now = await self.models.current(seat)
        limit = min(interaction.filesize_limit, LARGEST_FILE_BYTES)
        files = await with_progress(exchange, _export(exchange, now.session, now.number, limit))
        end_turn()
        contents = EXPORTED_FIT if now.session.fit else EXPORTED_MODEL
        text = lines(heading(seat.kind, now), contents)
        await self.send_aside(exchange, Reply(text, files=files))


async def _export(exchange: Exchange, session: Session, revision: int, limit: int) -> list[File]:
    if session.fit is None:
        return await compute(lambda: export_files(session, revision, limit))
    exchange.acknowledge()  # a report is too large for a first response, so let this travel now
    report = await compute(lambda: draft_report(session))
    images = await asyncio.gather(*map(exchange.draw, report.pictures))
    return await compute(lambda: export_files(session, revision, limit, report, images), WRITING)
