"""`logitbot demo`: the simulated channel as a page in the browser."""

import asyncio
import contextlib
import importlib.util
import os
import signal
import sys
import webbrowser

from bot.config import StartupError

WELCOME = (
    "Type `/train 50` below, or `/lesson tour`. "
    "**Viewing as**, at the top, switches between the teacher and two students. "
    "If a reply is out of sight, press **jump to latest**."
)
EXTRA_MODULES = ("av", "linkify_it", "markdown_it", "regex")


async def demo(open_browser: bool) -> None:
    if not all(map(importlib.util.find_spec, EXTRA_MODULES)):
        raise StartupError(
            'The demo needs its extra. In the project\'s folder, run: pip install ".[demo]"'
        )
    from bot.local.simulation import simulate

    async with simulate() as simulation:
        people, channel = list(simulation.people.values()), simulation.channel
        await people[0].send(channel, WELCOME)
        async with simulation.env.preview(channel, viewers=people, layout="channel") as preview:
            print(f"The demo is at {preview.url}")
            print("Type /train 50 there. Ctrl+C here stops it, and nothing is kept.", flush=True)
            if open_browser and _has_desktop():
                await asyncio.to_thread(webbrowser.open, preview.url)
            closed = asyncio.ensure_future(preview.wait_closed())
            with contextlib.suppress(NotImplementedError):  # on Windows
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, closed.cancel)
            await asyncio.wait([closed])


def _has_desktop() -> bool:
    """Without one, `webbrowser` would take over the terminal with a text browser."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
