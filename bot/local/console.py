"""`logitbot console`: the simulated channel as lines in a terminal."""

import asyncio
import io
import itertools
import sys
import threading
from pathlib import Path

import simcord

from bot.config import StartupError
from bot.local import controls
from bot.local.simulation import Simulation, simulate
from bot.local.typed import send_line
from engine.errors import Refusal, fold, pick

HELP = """\
/weights w1:2 w2:-1    a slash command, or for short: /weights 2 -1
/upload FILE target:y  attach a file by its path
press LABEL            press a button, on the latest message that has it
choose OPTION          choose from a menu, or tick or untick an option
fill VALUE | VALUE     send the form that a button opened; a blank keeps its value
user NAME              become teacher, student1 or student2
quit                   stop; nothing is kept"""


class Console:
    def __init__(self, simulation: Simulation, out: Path) -> None:
        self._simulation = simulation
        self._out = out
        self._messages: list[tuple[str, simcord.ResponseMessage]] = []
        self._printed: dict[int, str] = {}
        self._saved: set[int] = set()
        self._forms: dict[str, simcord.InteractionResult] = {}
        self.user = "teacher"

    @property
    def _actor(self) -> simcord.MemberActor:
        return self._simulation.people[self.user]

    async def obey(self, line: str) -> None:
        verb, _, rest = line.partition(" ")
        try:
            if line.startswith("/"):
                await self._print(await send_line(self._simulation, self._actor, line))
            elif verb in ("press", "choose"):
                await self._print(await self._operate(verb, rest))
            elif verb == "fill":
                await self._print(await self._fill(rest))
            elif verb == "user":
                self.user = pick("user", rest, self._simulation.people)
            else:
                print(HELP)
        except (Refusal, simcord.SetupError) as error:
            print(f"Not sent: {error}\n")

    async def _operate(self, verb: str, label: str) -> simcord.InteractionResult:
        def matches(part: controls.Component) -> bool:
            return fold(part["label"]).replace("−", "-") == fold(label).replace("−", "-")

        for owner, message in reversed(self._messages):
            if message.ephemeral and owner != self.user:
                continue
            if verb == "press":
                for button in filter(matches, controls.buttons(message)):
                    return await self._actor.click(message, custom_id=button["custom_id"])
                continue
            for menu in controls.menus(message):
                for option in filter(matches, menu["options"]):
                    values = controls.chosen(menu, option)
                    return await self._actor.select(message, values, custom_id=menu["custom_id"])
        raise Refusal(f"No message that {self.user} can see has “{label}” to {verb}.")

    async def _fill(self, line: str) -> simcord.InteractionResult:
        if not ((opened := self._forms.get(self.user)) and opened.modal):
            raise Refusal("No form is open. Press the button that opens one first.")
        result = await self._actor.submit_modal(opened, controls.filled(opened.modal, line))
        del self._forms[self.user]
        return result

    async def _print(self, result: simcord.InteractionResult) -> None:
        if result.modal:
            self._forms[self.user] = result
            print(f"{controls.form_text(result.modal)}\n")
            return
        for message in filter(None, [result.response, *result.followups]):
            text = controls.text_of(message)
            if result.followups and self._printed.get(message.id) == text:
                continue  # the clicked message, which the click left as it was
            self._printed[message.id] = text
            self._messages.append((self.user, message))
            if message.ephemeral:
                print(f"(only {self.user} sees this)")
            print(text)
            fresh = [file for file in message.attachments if file.id not in self._saved]
            self._saved.update(file.id for file in fresh)
            self._save({file.filename: await file.read() for file in fresh})
            if offered := controls.controls_of(message):
                print(offered)
            print()

    def _save(self, files: dict[str, bytes]) -> None:
        """Give each reply's files a new folder, since the scripts look for data.csv by name."""
        folders = (self._out / f"{number:03}" for number in itertools.count(1))
        folder = next(folder for folder in folders if not folder.exists())
        for name, content in files.items():
            try:
                folder.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            except OSError as error:
                raise StartupError(f"Cannot write in {folder} ({error}). Change --out.") from None
            print(f"Saved {folder / name}")


async def _next_line(prompt: str) -> str:
    """Read on a daemon thread, so that Ctrl+C need not wait for a line."""
    loop = asyncio.get_running_loop()
    line: asyncio.Future[str] = loop.create_future()

    def read() -> None:
        try:
            text = input(prompt)
        except EOFError:
            text = "quit"
        loop.call_soon_threadsafe(line.set_result, text)

    threading.Thread(target=read, daemon=True).start()
    return (await line).strip()


async def console(out: Path) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a Windows pipe has no σ otherwise
    typed = sys.stdin.isatty()
    async with simulate() as simulation:
        terminal = Console(simulation, out)
        if typed:
            print(f"{HELP}\n\nTry /train epochs:50, or /lesson name:tour.\n")
        while (line := await _next_line(f"{terminal.user}> " if typed else "")) != "quit":
            if line and not line.startswith("#"):
                if not typed:
                    print(f"{terminal.user}> {line}")
                await terminal.obey(line)
