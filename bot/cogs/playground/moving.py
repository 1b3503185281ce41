"""The commands that move a model by hand or by training."""

from discord import app_commands
from discord.app_commands import Range

from bot.actions.action import BATCH, COORDINATE, EPOCHS, LEARNING_RATE, SHARE, WEIGHT
from bot.actions.dials import Bias, Probability, Reset, Threshold, ToggleSurface, Weights
from bot.actions.training import LearningRate, Train
from bot.chat.topic import Interaction, Topic


class Playground(Topic, name="Move the model"):
    @app_commands.command()
    async def weights(
        self,
        interaction: Interaction,
        w1: Range[float, WEIGHT.low, WEIGHT.high],
        w2: Range[float, WEIGHT.low, WEIGHT.high] | None = None,
    ) -> None:
        """Set the weights, which turn the boundary.

        Args:
            w1: The weight of x, or of the first term
            w2: The weight of y, or of the second term; kept if you leave it out
        """
        await self.run(interaction, Weights(w1, w2))

    @app_commands.command()
    async def bias(
        self, interaction: Interaction, value: Range[float, WEIGHT.low, WEIGHT.high]
    ) -> None:
        """Set the bias, which slides the boundary.

        Args:
            value: The number b that is added to every z
        """
        await self.run(interaction, Bias(value))

    @app_commands.command()
    async def threshold(
        self, interaction: Interaction, value: Range[float, SHARE.low, SHARE.high]
    ) -> None:
        """Set how sure the model must be to predict pink.

        Args:
            value: Pink (class 1) is predicted when p is at least this
        """
        await self.run(interaction, Threshold(value))

    @app_commands.command()
    async def train(
        self,
        interaction: Interaction,
        epochs: Range[int, EPOCHS.low, EPOCHS.high],
        batch: Range[int, BATCH.low, BATCH.high] | None = None,
        animate: bool = False,
    ) -> None:
        """Let gradient descent improve the weights.

        Args:
            epochs: How many passes over the data; 1 also shows the arithmetic
            batch: Rows per step, with 1 for stochastic descent; all rows if you leave it out
            animate: Show the training as a looping GIF
        """
        await self.run(interaction, Train(epochs, batch, animate))

    @app_commands.command()
    async def lr(
        self, interaction: Interaction, value: Range[float, LEARNING_RATE.low, LEARNING_RATE.high]
    ) -> None:
        """Set the learning rate: the size of a step.

        Args:
            value: Each step moves the weights by this times the gradient
        """
        await self.run(interaction, LearningRate(value))

    @app_commands.command()
    async def probability(
        self,
        interaction: Interaction,
        x: Range[float, COORDINATE.low, COORDINATE.high],
        y: Range[float, COORDINATE.low, COORDINATE.high],
    ) -> None:
        """Drop a point and see its z, odds and p.

        Args:
            x: Left to right
            y: Bottom to top
        """
        await self.run(interaction, Probability(x, y))

    @app_commands.command()
    async def surface(self, interaction: Interaction, visible: bool | None = None) -> None:
        """Show or hide the 3-D probability surface.

        Args:
            visible: Switches over if you leave it out
        """
        await self.run(interaction, ToggleSurface(visible))

    @app_commands.command()
    async def reset(self, interaction: Interaction) -> None:
        """Start again (on the class model, staff only)."""
        await self.run(interaction, Reset())
