"""Ctrl+C and SIGTERM as an event, so that the program can stop in good order."""

import asyncio
import signal


def stop_signals() -> asyncio.Event:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    def stop(*_: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(stopping.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)  # the loop's own add_signal_handler is missing on Windows
    return stopping
