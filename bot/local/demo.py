"""`logitbot demo`: the simulated channel as a page in the browser."""

import asyncio
import importlib.util
import os
import sys
import webbrowser

from bot.app import stop_signals
from bot.config import StartupError

WELCOME = (
    "Type `/train epochs:50` below, or `/lesson name:tour`. "
    "**Viewing as**, at the top, switches between the teacher and two students. "
    "To see a command's options, type its name and press Tab."
)
EXTRA_MODULES = ("av", "linkify_it", "markdown_it", "regex")


async def demo(open_browser: bool) -> None:
    if not all(map(importlib.util.find_spec, EXTRA_MODULES)):
        raise StartupError(
            'The demo needs its extra. In the project\'s folder, run: pip install ".[demo]"'
        )
    from bot.local.page import adapt
    from bot.local.simulation import simulate

    async with simulate() as simulation:
        people, channel = list(simulation.people.values()), simulation.channel
        await people[0].send(channel, WELCOME)
        preview = simulation.env.preview(channel, viewers=people, layout="channel")
        adapt(preview, simulation)
        async with preview:
            print(f"The demo is at {preview.url}")
            print(
                "Type /train epochs:50 there. Ctrl+C here stops it, and nothing is kept.",
                flush=True,
            )
            if open_browser and _has_desktop():
                await asyncio.to_thread(webbrowser.open, preview.url)
            endings = map(asyncio.create_task, [preview.wait_closed(), stop_signals().wait()])
            await asyncio.wait(list(endings), return_when=asyncio.FIRST_COMPLETED)


def _has_desktop() -> bool:
    """Without one, `webbrowser` would take over the terminal with a text browser."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
