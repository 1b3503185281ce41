"""What the demo adds to SimCord's page: whole lines run, and the newest picture is in view at once.

SimCord has no hooks for these, so this reaches into it. Its version is pinned.
"""

import io
import json
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import discord
from aiohttp import web
from PIL import Image

from bot.local.simulation import Simulation
from bot.local.typed import MissingFile, send_line
from bot.wording import escape
from engine.errors import Refusal

PICK_A_FILE = "To pick a file, type only the command's name and press Enter."
# At its full width, a picture is taller than a laptop's window.
STYLE = "\n.component-gallery { max-width: min(100%, max(300px, 50vh)); }\n"


def adapt(preview: Any, simulation: Simulation) -> None:
    """Call this before the preview is entered."""
    _run_typed_lines(preview, simulation)
    _serve_pictures_as_they_are(preview)
    _add_script_and_style(preview, simulation)


def _run_typed_lines(preview: Any, simulation: Simulation) -> None:
    prepare = preview._prepare_action

    def prepare_action(page: Any, kind: str, body: Mapping[str, Any]) -> Any:
        as_it_was = prepare(page, kind, body)
        if kind != "send_message" or not (line := body["content"].strip("` \n")).startswith("/"):
            return as_it_was

        async def run(action: Any, cursor: int) -> Any:
            sending = send_line(simulation, page.viewer, line)
            try:
                return await preview._run_interaction_action(
                    page, action, cursor, sending, republish_all=True
                )
            except Refusal as refusal:
                _refuse(simulation, page.viewer.id, refusal)
            result = preview._finish_action(page, action, "settled", cursor)
            preview._publish_message_pages()
            return result

        return run

    preview._prepare_action = prepare_action


def _refuse(simulation: Simulation, member: int, refusal: Refusal) -> None:
    """Answer in private, as the bot, a line that Discord's client would not have sent."""
    text = f"{refusal} {PICK_A_FILE}" if isinstance(refusal, MissingFile) else str(refusal)
    backend = simulation.env.backend
    backend.create_message(
        simulation.channel.id,
        backend.bot_user.id,
        escape(text)[:2000],
        flags=discord.MessageFlags(ephemeral=True).value,
        interaction_metadata={"user": {"id": str(member)}},
        broadcast=False,
    )


def _serve_pictures_as_they_are(preview: Any) -> None:
    """SimCord would start a process to re-encode each: a long wait after a change of viewer."""
    prepare = preview._prepare_asset

    async def prepare_asset(page: str | None, asset: str, **options: Any) -> Any:
        kind, content, name = await prepare(page, asset, download=True)
        if kind != "image/png":
            return await prepare(page, asset, **options)
        record = preview._get_page(page).assets[asset]
        # Without its size, the page would jump whenever it draws the picture again.
        record.width, record.height = Image.open(io.BytesIO(content)).size
        record.validated = True
        return kind, content, name

    preview._prepare_asset = prepare_asset


def _add_script_and_style(preview: Any, simulation: Simulation) -> None:
    complete = [
        f"/{command.qualified_name}"
        for command in simulation.bot.tree.walk_commands()
        if isinstance(command, discord.app_commands.Command)
        and not any(option.required for option in command.parameters)
    ]
    source = files(__package__).joinpath("page.js").read_text(encoding="utf-8")
    script = f"\n{{\nconst COMPLETE_COMMANDS = {json.dumps(complete)};\n{source}}}\n"
    serve = preview._server._static

    async def serve_with_additions(request: web.Request) -> Any:
        response = await serve(request)
        if addition := {"/app.js": script, "/preview.css": STYLE}.get(request.path):
            response.text += addition
        return response

    preview._server._static = serve_with_additions
