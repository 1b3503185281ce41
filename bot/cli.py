"""The `logitbot` command. Each mode imports what it needs, so that --help is instant."""

import argparse
import os
import sys
from pathlib import Path


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="logitbot", description="A Discord bot that teaches logistic regression to a class."
    )
    modes = parser.add_subparsers(dest="mode", required=True)
    modes.add_parser("run", help="connect to Discord, with DISCORD_TOKEN")
    demo = modes.add_parser("demo", help="try the bot in a browser, with no token")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    console = modes.add_parser("console", help="try the bot in this terminal, with no token")
    console.add_argument(
        "--out",
        type=Path,
        default=Path("logitbot-out"),
        metavar="DIR",
        help="where pictures and files are saved (default: %(default)s)",
    )
    backup = modes.add_parser("backup", help="copy the database, even while the bot runs")
    backup.add_argument("file", type=Path, metavar="FILE", help="a new file for the copy")
    return parser


def main() -> int:
    arguments = _parser().parse_args()
    from bot.config import StartupError

    try:
        _start(arguments)
    except StartupError as error:
        print(f"logitbot: {error}", file=sys.stderr)
        return os.EX_CONFIG if sys.platform != "win32" else 1
    except KeyboardInterrupt:
        pass
    return 0


def _start(arguments: argparse.Namespace) -> None:
    import asyncio

    from bot.config import Settings

    # Many small jobs run side by side, and BLAS's own threads would only get in their way.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")

    match arguments.mode:
        case "run":
            from bot.service import serve

            asyncio.run(serve(Settings.load()))
        case "demo":
            from bot.local.demo import demo

            asyncio.run(demo(open_browser=not arguments.no_browser))
        case "console":
            from bot.local.console import console

            asyncio.run(console(arguments.out))
        case "backup":
            from bot.rooms.backup import back_up

            back_up(Settings.load().database, arguments.file)
            print(f"Saved a copy of the database as {arguments.file}")
