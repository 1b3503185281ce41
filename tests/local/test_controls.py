"""The console against a small bot that has each kind of control that ours sends."""

import contextlib
import io

import discord
import simcord
from discord import app_commands, ui
from discord.ext import commands

from bot.local.console import Console
from bot.local.simulation import Simulation


def options(*ticked):
    return [discord.SelectOption(label=n.title(), value=n, default=n in ticked) for n in "abc"]


class Form(ui.Modal, title="Exact values"):
    w1 = ui.Label(text="w1", component=ui.TextInput(default="1.5"))
    why = ui.Label(text="Why", component=ui.TextInput(required=False))

    async def on_submit(self, interaction):
        said = [self.w1.component.value, self.why.component.value]
        await interaction.response.send_message(f"got {said}")


def panel(text, *ticked):
    button = ui.Button(label="w1 −", custom_id="form")
    menu = ui.Select(options=options(*ticked), min_values=0, max_values=3, custom_id="menu")
    button.callback = lambda click: click.response.send_modal(Form())
    menu.callback = lambda click: click.response.edit_message(
        view=panel(f"using {menu.values}", *menu.values)
    )
    gallery = ui.MediaGallery(discord.MediaGalleryItem("attachment://picture.png"))
    view = ui.LayoutView().add_item(gallery).add_item(ui.TextDisplay(f"**{text}**"))
    return view.add_item(ui.ActionRow(button)).add_item(ui.ActionRow(menu))


class Course(app_commands.Group):
    @app_commands.command()
    async def add(self, interaction: discord.Interaction, name: str, weight: float = 0.0):
        picture = discord.File(io.BytesIO(b"pixels"), "picture.png")
        await interaction.response.send_message(view=panel(f"{name} {weight}", "a"), file=picture)


@contextlib.asynccontextmanager
async def terminal(tmp_path, capsys):
    bot = commands.Bot(commands.when_mentioned, intents=discord.Intents(guilds=True))
    bot.tree.add_command(Course())
    bot.setup_hook = bot.tree.sync
    async with simcord.run(bot) as env:
        server = env.create_guild("class")
        people = {"teacher": server.add_member(env.create_user("teacher"))}
        simulation = Simulation(bot, env, server.create_text_channel("room"), people)
        await env.settle()
        console = Console(simulation, tmp_path)

        async def say(line):
            await console.obey(line)
            return capsys.readouterr().out

        yield say


async def test_a_subcommand_prints_its_text_and_controls(tmp_path, capsys):
    async with terminal(tmp_path, capsys) as say:
        assert (await say("/course add week3 weight:−2")).splitlines()[:4] == [
            "week3 -2.0",
            f"Saved {tmp_path / '001' / 'picture.png'}",
            "press: [w1 −]",
            "choose: ✓ A, B, C",
        ]
        assert "/course needs add" in await say("/course")
        assert "/course add needs name" in await say("/course add")
        assert "Did you mean “add”?" in await say("/course addd x")


async def test_choosing_in_a_menu_of_several_ticks_and_unticks(tmp_path, capsys):
    async with terminal(tmp_path, capsys) as say:
        await say("/course add week3")
        assert "choose: ✓ A, B, ✓ C" in await say("choose c")
        assert "using ['c']" in await say("choose a")


async def test_a_form_is_filled_in_order_and_a_blank_keeps_its_value(tmp_path, capsys):
    async with terminal(tmp_path, capsys) as say:
        await say("/course add week3")
        assert "No form is open" in await say("fill 1")
        assert "fill: w1 (1.5) | Why" in await say("press w1 -")
        assert "got ['1.5', 'P(y|x)']" in await say("fill | P(y|x)")
        await say("press w1 −")
        assert "got ['2', '']" in await say("fill 2")
