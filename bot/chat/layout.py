"""A reply as Components V2, and a form as a modal."""

from typing import Any, NamedTuple

import discord
from discord import ComponentType, ui

from bot.replies.reply import Reply
from bot.wording import shorten
from bot.wording.controls import MAX_OPTION_TEXT, Button, Field, Form, Menu, Option

Json = dict[str, Any]

STAYS = 900  # the id of the text of a message that no tap replaces


class Media(NamedTuple):
    url: str
    alt_text: str | None


class Layout(ui.LayoutView):
    """Written as Discord reads it: discord.py's items would cost a tenth of the bot's work."""

    def __init__(self, reply: Reply, picture: Media | None) -> None:
        super().__init__(timeout=None)
        self.stop()  # so that discord.py keeps nothing in memory for it
        self._parts: list[Json] = []
        if reply.heading:
            self._parts.append(_part(ComponentType.text_display, content=reply.heading))
        if picture:
            item: Json = {"media": {"url": picture.url}}
            item |= {"description": picture.alt_text} if picture.alt_text else {}
            self._parts.append(_part(ComponentType.media_gallery, items=[item]))
        if reply.text:
            mark = {"id": STAYS} if reply.stays else {}
            self._parts.append(_part(ComponentType.text_display, content=reply.text, **mark))
        for name, _ in reply.files:
            self._parts.append(_part(ComponentType.file, file={"url": f"attachment://{name}"}))
        for row in filter(None, reply.rows):
            controls = [_menu(row)] if isinstance(row, Menu) else [*map(_button, row)]
            self._parts.append(_part(ComponentType.action_row, components=controls))

    def to_components(self) -> list[Json]:
        return self._parts

    def has_components_v2(self) -> bool:
        return True


def _part(kind: ComponentType, **fields: object) -> Json:
    return {"type": kind.value, **fields}


def _button(button: Button) -> Json:
    style = discord.ButtonStyle[button.style].value
    return _part(ComponentType.button, style=style, label=button.label, custom_id=button.control)


def _menu(menu: Menu) -> Json:
    return _part(
        ComponentType.select,
        custom_id=menu.control,
        placeholder=menu.placeholder,
        options=[*map(_option, menu.options)],
        min_values=menu.fewest,
        max_values=menu.most,
    )


def _option(option: Option) -> Json:
    fields: Json = {"label": option.label, "value": option.value}
    if option.about:
        fields["description"] = shorten(option.about, MAX_OPTION_TEXT)
    if option.ticked:
        fields["default"] = True
    return fields


def modal(form: Form) -> ui.Modal:
    window = ui.Modal(title=form.title, custom_id=form.control)
    for place, field in enumerate(form.fields):
        is_long = field.longest > Field.longest
        box: ui.TextInput[ui.Modal] = ui.TextInput(
            custom_id=str(place),
            style=discord.TextStyle.paragraph if is_long else discord.TextStyle.short,
            default=field.value or None,
            placeholder=field.hint or None,
            required=field.is_required,
            max_length=field.longest,
        )
        window.add_item(ui.Label(text=field.label, component=box))
    window.stop()
    return window
