"""The baseline: the playground as most people would write it, with pyplot and savefig.

Like logitbot, it commits each change to SQLite and draws 800 by 800 pixels in two processes.
"""

import asyncio
import io
import json
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import aiosqlite
import discord
import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

from engine.model import sigmoid
from engine.session import STARTING_WEIGHTS, Session
from engine.training import descend

FRAMES = 24
DATA = Session.new().data.train
State = tuple[list[float], bool]  # the weights, and whether the surface is on

plt.switch_backend("Agg")


def plot(axes: plt.Axes, weights: list[float], surface: bool) -> None:
    across, up = np.meshgrid(*[np.linspace(-2, 2, 50)] * 2)
    heights = sigmoid(weights[0] + weights[1] * across + weights[2] * up)
    if surface:
        axes.plot_surface(across, up, heights, cmap="coolwarm", alpha=0.6)
    else:
        axes.contourf(across, up, heights, levels=20, cmap="coolwarm", alpha=0.5)
    axes.contour(across, up, heights, levels=[0.5], colors="gold")
    points = DATA.design[:, 1:]
    for label, name, marker in [(0, "blue", "o"), (1, "pink", "^")]:
        axes.scatter(*points[DATA.labels == label].T, marker=marker, label=name)
    errors = points[(DATA.design @ weights >= 0) != DATA.labels]
    axes.plot(*errors.T, "o", markersize=12, fillstyle="none", color="red", label="wrong")
    axes.set(title="Logistic regression", xlabel="x", ylabel="y")
    axes.legend(loc="upper left")


def draw(path: list[list[float]], surface: bool) -> bytes:
    figure, axes = plt.subplots(figsize=(8, 8), subplot_kw={"projection": "3d"} if surface else {})
    file, frames = io.BytesIO(), []
    if len(path) == 1:
        plot(axes, path[0], surface)
        figure.savefig(file, format="png", dpi=100)
    else:
        for weights in path:
            axes.clear()
            plot(axes, weights, surface)
            figure.canvas.draw()
            frames.append(Image.fromarray(np.array(figure.canvas.buffer_rgba())).convert("RGB"))
        frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], loop=0)
    plt.close(figure)
    return file.getvalue()


class Baseline(discord.Client):
    def __init__(self) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self.tree = discord.app_commands.CommandTree(self)
        self.painters = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
        self.lock = asyncio.Lock()

    async def setup_hook(self) -> None:
        self.database = await aiosqlite.connect(os.environ["LOGITBOT_DB"], isolation_level=None)
        await self.database.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE models (channel PRIMARY KEY, state)"
        )
        await self.tree.sync()

    async def change(
        self, interaction: discord.Interaction, edit: Callable[[State], State], epochs: int = 0
    ) -> None:
        await interaction.response.defer()
        channel = interaction.channel_id
        async with self.lock:
            query = "SELECT state FROM models WHERE channel = ?"
            found = list(await self.database.execute_fetchall(query, [channel]))
            weights, surface = edit(json.loads(found[0][0]) if found else (STARTING_WEIGHTS, False))
            path = descend(DATA.design, DATA.labels, np.array(weights), 0.5, epochs)
            state = json.dumps([path[-1].tolist(), surface])
            await self.database.execute("REPLACE INTO models VALUES (?, ?)", [channel, state])
        shown = path[np.linspace(0, epochs, FRAMES if epochs else 1, dtype=int)].tolist()
        image = await self.loop.run_in_executor(self.painters, draw, shown, surface)
        file = discord.File(io.BytesIO(image), "plot.gif" if epochs else "plot.png")
        await interaction.edit_original_response(content=state, attachments=[file])


def main() -> None:
    bot = Baseline()

    @bot.tree.command()
    async def weights(interaction: discord.Interaction, w1: float, w2: float) -> None:
        await bot.change(interaction, lambda old: ([old[0][0], w1, w2], old[1]))

    @bot.tree.command()
    async def surface(interaction: discord.Interaction) -> None:
        await bot.change(interaction, lambda old: (old[0], not old[1]))

    @bot.tree.command()
    async def train(interaction: discord.Interaction, epochs: int, animate: bool) -> None:
        await bot.change(interaction, lambda old: old, epochs)

    bot.run(os.environ["DISCORD_TOKEN"])
