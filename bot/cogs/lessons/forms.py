"""Forms for the commands that a task needs and that no button can run, as they take a value."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.actions.action import COMMANDS, Action, Command
from bot.cogs.lessons.marking import readings
from bot.wording import shorten
from bot.wording.controls import Button, Field, Form, control
from engine.errors import Refusal


class Prompt(NamedTuple):
    command: str
    label: str
    fields: Mapping[str, tuple[str, str]]  # each option's label and hint


PROMPTS = {
    "threshold": Prompt("threshold", "Threshold", {"value": ("Threshold", "From 0 to 1")}),
    "lr": Prompt("lr", "Learning rate", {"value": ("Learning rate", "From 0.01 to 3")}),
    "l2": Prompt("fit", "Penalty", {"l2": ("l2: the penalty's strength", "0 or more")}),
    "point": Prompt("probability", "Point", {n: (n, "From −2 to 2") for n in ("x", "y")}),
    "predict": Prompt(
        "predict",
        "Predict",
        {"values": ("Values", "column=value for each, or one number for one column")},
    ),
    "solve": Prompt("predict", "Solve", {"probability": ("Probability to reach", "From 0 to 1")}),
}
TEXT_OPTION = "values"


def prompts_for(solution: Sequence[Command], allow: Iterable[str]) -> tuple[str, ...]:
    """Name the forms for the options that a solution sets, and for the dials that are allowed."""
    dials = {name for name in allow if COMMANDS[name].is_dial}

    def is_set_by(command: Command, prompt: Prompt) -> bool:
        return command.command == prompt.command and all(
            f" {option}:" in str(command) for option in prompt.fields
        )

    return tuple(
        key
        for key, prompt in PROMPTS.items()
        if prompt.command in dials or any(is_set_by(command, prompt) for command in solution)
    )


def form_buttons(prompts: Iterable[str], kind: str) -> list[Button]:
    return [
        Button(f"{PROMPTS[key].label}…", control("task-form", kind, key), "primary")
        for key in prompts
    ]


def form(kind: str, key: str) -> Form:
    prompt = PROMPTS[key]
    fields = [Field(label, hint=hint) for label, hint in prompt.fields.values()]
    return Form(prompt.label, control("task-run", kind, key), fields)


def action_from(key: str, typed: Sequence[str]) -> Action:
    prompt = PROMPTS[key]
    options = {
        option: text if option == TEXT_OPTION else _number(text, prompt)
        for option, text in zip(prompt.fields, typed, strict=True)
    }
    action = COMMANDS[prompt.command](**options)
    assert isinstance(action, Action)
    return action


def _number(text: str, prompt: Prompt) -> float:
    if not (values := readings(text)):
        raise Refusal(
            f"“{shorten(text, 30)}” is not one number, so nothing changed. "
            f"Press {prompt.label}… again."
        )
    return values[0]
