"""A lesson's file: its keys, their limits, and which keys go together. The file is untrusted."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from bot.cogs.quiz.question import LETTERS
from bot.wording import shorten
from engine.errors import Refusal, pick

MOST_BYTES, MOST_STEPS, MOST_VARIANTS, MOST_COMMANDS = 64_000, 40, 30, 10
LONGEST_TEXT, LONGEST_LINE = 1000, 5000

Title = Annotated[str, Meta(min_length=1, max_length=60)]
Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
Line = Annotated[str, Meta(max_length=300)]
Lines = Annotated[tuple[Line, ...], Meta(max_length=MOST_COMMANDS)]
Choice = Annotated[str, Meta(min_length=1, max_length=100)]
Kind = Literal["plain", "guess", "choices", "number", "goal", "written"]
TASKS = ("choices", "number", "goal")

# Besides title, say, setup, view, vary and then: what each kind of step needs, and may have.
_KEYS: dict[Kind, tuple[set[str], set[str]]] = {
    "plain": (set(), {"do"}),
    "guess": ({"guess", "do"}, {"answer"}),
    "choices": ({"choices", "answer"}, {"do"}),
    "number": ({"answer"}, {"within", "solution", "allow"}),
    "goal": ({"goal", "solution"}, {"allow"}),
    "written": ({"written"}, set()),
}
_SPECIAL = {key for needed, optional in _KEYS.values() for key in needed | optional}
_TYPES = {"str": "text", "int": "a whole number", "float": "a number", "bool": "true or false"}
_TYPES |= {"array": "a list in [ ]", "object": "a table"}

Shape = TypeVar("Shape", bound=msgspec.Struct)


class StepText(msgspec.Struct, frozen=True):
    """A [[step]] as its file gives it."""

    title: Title
    say: Text
    setup: Lines = ()
    view: Line = "model"
    vary: bool = False
    do: Line = ""
    then: Text = ""
    guess: tuple[Choice, ...] = ()
    choices: tuple[Choice, ...] = ()
    answer: Line | float | None = None
    within: Annotated[float, Meta(ge=0, le=0.5)] | None = None
    solution: Lines = ()
    goal: Line = ""
    allow: tuple[Line, ...] = ()
    written: bool = False

    @property
    def kind(self) -> Kind:
        marked: tuple[Kind, ...] = ("guess", "choices", "goal", "written")
        otherwise: Kind = "plain" if self.answer is None else "number"
        return next((key for key in marked if getattr(self, key)), otherwise)


class LessonText(msgspec.Struct, frozen=True):
    title: Title
    about: Annotated[str, Meta(max_length=79)]
    step: Annotated[tuple[dict[str, Any], ...], Meta(min_length=1, max_length=MOST_STEPS)]
    variants: Annotated[int, Meta(ge=1, le=MOST_VARIANTS)] = 1


@contextmanager
def blaming(index: int, title: object, variant: int = 0) -> Iterator[None]:
    """Put the step's name before any refusal."""
    try:
        yield
    except Refusal as refusal:
        which = f", variant {variant}" if variant else ""
        raise Refusal(f"{step_name(index, title)}{which}: {refusal}") from None


def step_name(index: int, title: object) -> str:
    name = f" (“{shorten(title, 60)}”)" if title and isinstance(title, str) else ""
    return f"Step {index + 1}{name}"


def read_file(content: bytes) -> tuple[LessonText, list[StepText]]:
    lesson, steps = _converted(_tables(content), LessonText), []
    for index, table in enumerate(lesson.step):
        with blaming(index, table.get("title")):
            steps.append(_converted(table, StepText))
            _check_keys(steps[-1])
    return lesson, steps


def _tables(content: bytes) -> dict[str, Any]:
    if len(content) > MOST_BYTES:
        raise Refusal(f"A lesson file may have {MOST_BYTES // 1000} kB at most. Split it in two.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("That file is not UTF-8 text. Save it as plain text, in UTF-8.") from None
    # Copying from a page or a chat brings no-break spaces and a code fence along.
    text = re.sub(r"[^\S\t\r\n]", " ", text)
    if text.lstrip().startswith("```"):
        text = re.sub(r"```\w*", "", text, count=1).rstrip().removesuffix("```")
    rows = text.split("\n")
    # A key of thousands of dotted parts would keep the parser busy for seconds.
    for number, row in enumerate(rows, start=1):
        if len(row) > LONGEST_LINE or re.match(r"[\s\[]*(?:[\w-]+\.){9}", row):
            raise Refusal(f"Line {number} is too long, or nested too deeply, for a lesson.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Refusal("That file has lists inside lists, which no lesson needs.") from None
    except ValueError as error:
        raise Refusal(_syntax_fault(str(error), rows)) from None


def _syntax_fault(error: str, rows: list[str]) -> str:
    fault = f"The file is not valid TOML: {shorten(error, 200)}."
    if not (place := re.search(r"at line (\d+)", error)):
        return f"{fault} Is a closing quote or bracket missing?"
    *above, row = rows[: int(place[1])]
    if steps := sum(line.strip().startswith("[[step]]") for line in above):
        fault = f"Step {steps}: {fault}"
    cure = "Check its quotes and brackets."
    if re.search("[“”‘’„]", row):
        cure = 'A text must start and end with a straight quote ("), not a curly one.'
    elif "overwrite" in error:
        cure = "The step has this key already. Is a [[step]] line missing above it?"
    elif "\\" in error:
        cure = "Inside quotes, write a backslash twice."
    return f"{fault} The line is: {shorten(row.strip(), 80)} — {cure}"


def _converted(table: dict[str, Any], shape: type[Shape]) -> Shape:
    for key in table:
        if (known := pick("key", key, shape.__struct_fields__)) != key:
            raise Refusal(f"Write the key “{shorten(key, 60)}” as “{known}”.")
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        raise Refusal(_in_plain_words(str(error))) from None


def _in_plain_words(error: str) -> str:
    """Turn "Expected `str` of length <= 60 - at `$.title`" into a sentence for a teacher."""
    if missing := re.search(r"missing required field `(\w+)`", error):
        return f"The key “{missing[1]}” is missing."
    fault, _, path = error.partition(" - at `$.")
    key = re.split(r"\W", path)[0]
    if size := re.fullmatch(r"Expected `(\w+)` of length (<=|>=) (\d+)", fault):
        if size[2] == ">=":
            return f"“{key}” is empty."
        unit = "characters" if size[1] == "str" else "entries"
        return f"“{key}” is over its limit of {int(size[3]):,} {unit}."
    fault = re.sub(r"`(\w+)[^`]*`", lambda name: _TYPES.get(name[1], name[1]), fault)
    fault = fault.replace("<=", "of at most").replace(">=", "of at least")
    return f"“{key}”: {fault.replace(', got', ', but found')}."


def _check_keys(step: StepText) -> None:
    given = {key for key in _SPECIAL if getattr(step, key)}
    given |= {key for key in ("answer", "within") if getattr(step, key) is not None}
    needed, optional = _KEYS[step.kind]
    for key in ("title", "say"):
        if not getattr(step, key).strip():
            raise Refusal(f"“{key}” is empty.")
    for key in sorted(given - needed - optional):
        if step.kind == "plain":
            raise Refusal(f"“{key}” belongs to a task, so the step needs “answer” or “goal”.")
        what = "a number as the answer" if step.kind == "number" else f"“{step.kind}”"
        instead = " Put the command in “solution”." if key == "do" and "allow" in optional else ""
        raise Refusal(f"“{key}” does not go with {what}.{instead}")
    for key in sorted(needed - given):
        raise Refusal(f"A step with “{step.kind}” also needs “{key}”.")
    if step.kind in ("plain", "guess") and bool(step.do) != bool(step.then):
        raise Refusal("“do” and “then” go together.")
    if options := step.guess or step.choices:
        if not 2 <= len(options) <= len(LETTERS):
            raise Refusal(f"“{step.kind}” takes 2 to {len(LETTERS)} entries, not {len(options)}.")
        letters = LETTERS[: len(options)]
        if step.answer is not None and str(step.answer).strip().upper() not in list(letters):
            raise Refusal(
                f"The answer is “{step.answer}”, but it must be a letter from A to {letters[-1]}."
            )
