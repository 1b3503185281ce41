"""A message's text, buttons, menus and forms, as a terminal shows and works them."""

import re
import time
from datetime import datetime
from typing import Any

import simcord

from bot.wording import count, lines, plain

Component = dict[str, Any]


def _controls(message: simcord.ResponseMessage) -> list[Component]:
    return [part for row in message.components for part in row.get("components", [])]


def buttons(message: simcord.ResponseMessage) -> list[Component]:
    return [part for part in _controls(message) if "label" in part]


def menus(message: simcord.ResponseMessage) -> list[Component]:
    return [part for part in _controls(message) if "options" in part]


def text_of(message: simcord.ResponseMessage) -> str:
    texts = (part.get("content") for part in message.components)
    return plain(_with_dates(lines(message.content, *texts)))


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
    return [(part["label"], part["component"]) for part in form["components"]]


def form_text(form: Component) -> str:
    fields = (
        f"{label} ({box['value']})" if box.get("value") else label for label, box in _fields(form)
    )
    return lines(form["title"], f"fill: {' | '.join(fields)}")


def filled(form: Component, line: str) -> dict[str, str]:
    """Read a form's values, with | between them. A blank one leaves its field as it is."""
    boxes = [box for _, box in _fields(form)]
    values = {box["custom_id"]: box["value"] for box in boxes if box.get("value")}
    typed = zip(boxes, line.split("|", len(boxes) - 1), strict=False)
    return values | {box["custom_id"]: text.strip() for box, text in typed if text.strip()}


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
