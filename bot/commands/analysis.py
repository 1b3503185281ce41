"""The commands that fit a model exactly, look at it, and take it away."""

from discord import app_commands
from discord.app_commands import Choice, Range

from bot import actions
from bot.actions import L2, SHARE
from bot.commands.base import Interaction, Topic, exchange_of, handles
from bot.commands.exchange import Exchange
from bot.commands.options import choices, suggestions
from bot.exports.bundle import export_files
from bot.replies.buttons import ALL_VIEWS
from bot.replies.model_reply import heading
from bot.replies.reply import Reply, lines
from bot.workers.costs import Size
from bot.workers.threads import compute
from engine.query import example_values

LARGEST_FILE_BYTES = 10 << 20


class Analysis(Topic, name="Look and report"):
    @app_commands.command()
    @app_commands.choices(view=choices(ALL_VIEWS))
    async def show(self, interaction: Interaction, view: str = "model") -> None:
        """See the model, its loss, its ROC curve and more.

        Args:
            view: What to look at; nothing changes
        """
        await self.run(interaction, actions.Show(view))

    @handles("view")
    async def choose_view(self, exchange: Exchange, kind: str, number: str, view: str) -> None:
        await self.run(exchange.interaction, actions.Show(view), (kind, number))

    @handles("page")
    async def turn_page(self, exchange: Exchange, kind: str, number: str, page: str) -> None:
        # One reader's paging is no news to the channel.
        action = actions.Show("data", int(page))
        await self.run(exchange.interaction, action, (kind, number), private=True)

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
        await self.run(interaction, actions.Predict(values, probability))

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
        await self.run(interaction, actions.ExactFit(l2, per, about))

    @fit.autocomplete("about")
    async def complete_about(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        data = (await self.session(interaction)).data
        return suggestions(data.columns, typed, columns=data.table.names)

    @handles("fit")
    async def press_fit(self, exchange: Exchange, kind: str, number: str) -> None:
        await self.run(exchange.interaction, actions.ExactFit(), (kind, number))

    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """Download the model, its data and scripts."""
        exchange = exchange_of(interaction)
        exchange.expect(private=True)
        seat = await self.seat(exchange)
        await self.models.admit(seat, Size.to_export)
        now = await self.models.current(seat.member, seat.room.kind)
        limit = min(interaction.filesize_limit, LARGEST_FILE_BYTES)
        files = await compute(lambda: export_files(now.session, now.number, limit))
        contents = "The model, and its data with each row's probability."
        if now.session.fit:
            contents += " Keep the files in one folder, and either script repeats the fit."
        else:
            contents += " After `/fit` you also get the coefficients, and Python and R scripts."
        await exchange.send(Reply(lines(heading(seat.room.kind, now), contents), files=files))
