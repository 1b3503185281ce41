"""The commands that choose what a model learns from."""

from discord import app_commands
from discord.app_commands import Choice, Range

from bot.actions.action import HOLDOUT, SEED, SHARE
from bot.actions.data import CURRENT_DATA, Features, LoadDataset, Noise, Seed, Target
from bot.chat.exchange import Exchange
from bot.chat.options import described, suggestions
from bot.chat.topic import Interaction, Topic, handles
from engine.catalogue import CATALOGUE
from engine.dataset import MAX_CLASSES
from engine.errors import Refusal
from engine.table import Column
from engine.terms import term_name

DATASETS = {name: entry.about for name, entry in CATALOGUE.items()} | {
    CURRENT_DATA: "keep the data, such as your upload, and choose its rows or test rows"
}


class Data(Topic, name="Choose the data"):
    @app_commands.command()
    async def dataset(
        self,
        interaction: Interaction,
        name: str,
        holdout: Range[float, HOLDOUT.low, HOLDOUT.high] | None = None,
        exclude: str | None = None,
        where: str | None = None,
        test: str | None = None,
    ) -> None:
        """Load point clouds or real data.

        Args:
            name: The data to learn from
            holdout: The share of rows to keep back as a test set; 0 for none
            exclude: All the rows to leave out, counted from 1, such as 3, 7-9; or none
            where: Use only the rows that meet all of these, such as age>=30, ward!=east; or none
            test: The rows to test on, in place of a holdout, such as year>=2005; or none
        """
        await self.run(interaction, LoadDataset(name, holdout, exclude, where, test))

    @dataset.autocomplete("name")
    async def complete_dataset(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        own = await self.store.library.data_sets(interaction.guild_id)
        return described(dict.fromkeys(own, "the course's own data") | DATASETS, typed)

    @app_commands.command()
    async def noise(
        self, interaction: Interaction, value: Range[float, SHARE.low, SHARE.high]
    ) -> None:
        """Set how widely the point clouds scatter.

        Args:
            value: The clouds' standard deviation
        """
        await self.run(interaction, Noise(value))

    @app_commands.command()
    async def seed(self, interaction: Interaction, value: Range[int, SEED.low, SEED.high]) -> None:
        """Redraw the point clouds and the holdout.

        Args:
            value: The same seed always gives the same points
        """
        await self.run(interaction, Seed(value))

    @app_commands.command()
    async def features(
        self,
        interaction: Interaction,
        terms: str | None = None,
        reference: str | None = None,
        scale: bool | None = None,
    ) -> None:
        """Choose the terms: columns, products, powers, logs, conditions.

        Args:
            terms: With commas between, such as a*b, a^2, C(a), log(a), a>0, poly(a, b, 3)
            reference: The level that the others are compared with, such as rank=4 or species=Gentoo
            scale: Whether to train on standardised terms
        """
        await self.run(interaction, Features(terms, reference, scale))

    @features.autocomplete("terms")
    async def complete_terms(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        data = (await self.session(interaction)).data
        columns = [
            column
            for column in data.table.columns
            if column.name != data.read_columns[0] and not column.is_identifier
        ]
        names = [column.name for column in columns]
        cut = max(typed.rfind(sign) for sign in ",*:·×") + 1
        done, last = typed[:cut], typed[cut:]
        if done.endswith(","):
            done += " "
        if not done.endswith(("*", ":", "·", "×")):
            numeric = [column.name for column in columns if not column.is_text]
            if not typed:
                names.insert(0, ", ".join(map(term_name, data.recipe.terms)))
            if len(numeric) > 1:
                names.append("*".join(numeric[:2]))
            names += [f"{name}^2" for name in numeric]
            names += [] if data.is_cloud else [f"C({name})" for name in numeric]
            names += [f"log({c.name})" for c in columns if c.name in numeric and _is_positive(c)]
            if len(numeric) > 1:
                names.append(f"poly({numeric[0]}, {numeric[1]}, 2)")
        return suggestions(dict.fromkeys(names), last, done, data.table.names)

    @app_commands.command()
    async def target(
        self, interaction: Interaction, column: str | None = None, positive: str | None = None
    ) -> None:
        """Change which outcome is modelled.

        Args:
            column: The column to predict, or a condition such as stay>4; kept if you leave it out
            positive: The outcome to model against all the others
        """
        await self.run(interaction, Target(column, positive))

    @handles("swap")
    async def swap_outcome(self, exchange: Exchange, kind: str, number: str, place: str) -> None:
        seat = await self.seat(exchange, kind)
        self.expect_model(exchange, seat)
        data = (await self.models.current(seat)).session.data
        if data.other_outcome is None:
            raise Refusal(
                "The model has changed since that message, and has no two outcomes to swap. "
                "/show brings it up, and /target chooses its outcome."
            )
        action = Target(positive=data.outcomes[int(place)])
        await self.run(exchange.interaction, action, (kind, number))

    @target.autocomplete("column")
    async def complete_column(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        names = (await self.session(interaction)).data.table.names
        return suggestions(names, typed, columns=names)

    @target.autocomplete("positive")
    async def complete_outcome(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        data = (await self.session(interaction)).data
        column = interaction.namespace.column
        other = column in data.table.names and column != data.recipe.target
        outcomes = data.table[column].levels[:MAX_CLASSES] if other else data.outcomes
        return suggestions(outcomes, typed)


def _is_positive(column: Column) -> bool:
    return bool(column.filled and column.distinct[0] > 0)
