"""A message's text, buttons, menus and forms, as a terminal shows and works them."""

import re
import time
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import simcord
from discord import ComponentType

from bot.local.typed import read_file, read_value
from bot.wording import count, lines, plain
from engine.errors import Refusal, pick

Component = dict[str, Any]


def parts(tree: list[Component]) -> Iterator[Component]:
    """Yield every component in reading order, however deeply it is nested."""
    for part in tree:
        yield part
        held = [part[key] for key in ("accessory", "component") if key in part]
        yield from parts([*part.get("components", []), *held])


def _text(tree: list[Component]) -> list[str]:
    return [p["content"] for p in parts(tree) if p["type"] == ComponentType.text_display.value]


def _usable(message: simcord.ResponseMessage) -> list[Component]:
    return [p for p in parts(message.components) if "custom_id" in p and not p.get("disabled")]


def buttons(message: simcord.ResponseMessage) -> list[Component]:
    return [part for part in _usable(message) if "label" in part]


def menus(message: simcord.ResponseMessage) -> list[Component]:
    return [part for part in _usable(message) if "options" in part]


def text_of(message: simcord.ResponseMessage) -> str:
    return plain(_with_dates(lines(message.content, *_text(message.components))))


def controls_of(message: simcord.ResponseMessage) -> str:
    labels = " ".join(f"[{button['label']}]" for button in buttons(message))
    return lines(labels and f"press: {labels}", *(f"choose: {_offer(m)}" for m in menus(message)))


def _offer(menu: Component) -> str:
    return ", ".join(f"✓ {o['label']}" if o.get("default") else o["label"] for o in menu["options"])


def chosen(menu: Component, option: Component) -> list[str]:
    """Return the menu's values after a tap on an option. In a menu of several, it toggles."""
    if menu.get("max_values", 1) == 1:
        return [option["value"]]
    return [o["value"] for o in menu["options"] if bool(o.get("default")) != (o is option)]


def _fields(form: Component) -> list[tuple[str, Component]]:
    labelled = (part for part in parts(form["components"]) if part.get("label"))
    return [(part["label"], part.get("component", part)) for part in labelled]


def form_text(form: Component) -> str:
    fields = []
    for label, field in _fields(form):
        now = _offer(field) if "options" in field else field.get("value")
        fields.append(f"{label} ({now})" if now else label)
    return lines(
        form["title"], *map(plain, _text(form["components"])), f"fill: {' | '.join(fields)}"
    )


def filled(form: Component, line: str) -> dict[str, Any]:
    """Read a form's values, with | between them. A blank one leaves its field as it is."""
    fields = _fields(form)
    typed = [text.strip() for text in line.split("|", len(fields) - 1)]
    typed += [""] * (len(fields) - len(typed))
    values = {
        field["custom_id"]: _entry(label, field, text)
        for (label, field), text in zip(fields, typed, strict=True)
    }
    return {key: value for key, value in values.items() if value is not None}


def _entry(label: str, field: Component, text: str) -> object:
    kind = ComponentType(field["type"])
    if kind is ComponentType.file_upload:
        return read_file(text) if text else None
    if kind is ComponentType.checkbox:
        return read_value(label, text, bool, "true or false") if text else field.get("default")
    if kind is ComponentType.text_input:
        return text or field.get("value")
    offered = {option["label"]: option["value"] for option in field["options"]}
    values = [option["value"] for option in field["options"] if option.get("default")]
    if text:
        names = [text] if text in offered else text.split(",")
        values = [offered[pick(label, name.strip(), offered)] for name in names]
    if kind is not ComponentType.radio_group:
        return values
    if len(values) > 1:
        raise Refusal(f"{label} takes one choice.")
    return values[0] if values else None


def _with_dates(text: str) -> str:
    """Discord's client shows a timestamp in the reader's time zone, or as the time until then."""

    def shown(stamp: re.Match[str]) -> str:
        moment = datetime.fromtimestamp(int(stamp[1])).astimezone()
        if stamp[2] != "R":
            return f"{moment:%Y-%m-%d %H:%M %Z}"
        hours = round((moment.timestamp() - time.time()) / 3600)
        span = count(abs(hours), "hour") if abs(hours) < 48 else count(abs(hours) // 24, "day")
        return f"in {span}" if hours >= 0 else f"{span} ago"

    return re.sub(r"(?<!\\)<t:(\d{1,11}):(\w)>", shown, text)
