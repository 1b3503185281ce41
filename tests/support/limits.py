"""Discord's documented limits, as checks that return what a payload breaks."""

import re

FILE_BYTES, REQUEST_BYTES = 10 << 20, 25 << 20
SUBCOMMAND = 1
ROW, TEXT, GALLERY, FILE = 1, 10, 12, 13
COMPONENTS_V2 = 1 << 15


def broken_by_message(body, files):
    parts = body.get("components") or []
    rows = [part["components"] for part in parts if part["type"] == ROW]
    texts = [part["content"] for part in parts if part["type"] == TEXT]
    pictures = [item for part in parts if part["type"] == GALLERY for item in part["items"]]
    shown = [item["media"] for item in pictures] + [p["file"] for p in parts if p["type"] == FILE]
    is_v2 = body.get("flags", 0) & COMPONENTS_V2
    items = [item for row in rows for item in row]
    menus = [item for item in items if "options" in item]
    options = [option for menu in menus for option in menu["options"]]
    ids = [item["custom_id"] for item in items]
    alt_texts = [picture.get("description") or "" for picture in pictures]
    rules = {
        "content only without Components V2": bool(is_v2) != bool(body.get("content")),
        "content of at most 2,000 characters": len(body.get("content") or "") <= 2000,
        "texts of 1 to 4,000 characters in all": all(texts) and sum(map(len, texts)) <= 4000,
        "at most 40 components": len(parts) + len(items) <= 40,
        "each file is shown under Components V2": not is_v2
        or sorted(media["url"] for media in shown)
        == sorted(f"attachment://{name}" for name in files),
        "placeholders of at most 150 characters": all(len(m["placeholder"]) <= 150 for m in menus),
        "nobody can be pinged": body.get("allowed_mentions") == {"parse": []},
        "at most 10 files": len(files) <= 10,
        "files of 1 byte to 10 MiB": all(0 < len(file) <= FILE_BYTES for file in files.values()),
        "alt text of at most 1,024 characters": all(len(text) <= 1024 for text in alt_texts),
        "rows of 1 to 5 controls": all(0 < len(r) <= 5 for r in rows),
        "distinct custom ids": len(set(ids)) == len(ids),
        "custom ids of at most 100 characters": all(len(text) <= 100 for text in ids),
        "labels of 1 to 80 characters": all(
            0 < len(i["label"]) <= 80 for i in items if i not in menus
        ),
        "at most 25 MiB in a request": sum(map(len, files.values())) <= REQUEST_BYTES,
        "menus of 1 to 25 options": all(0 < len(menu["options"]) <= 25 for menu in menus),
        "a menu alone in its row": all(len(r) == 1 for r in rows if any(i in menus for i in r)),
        "options with distinct values": all(
            len({option["value"] for option in menu["options"]}) == len(menu["options"])
            for menu in menus
        ),
        "as many ticks as a menu allows": all(map(_has_possible_ticks, menus)),
        "options of at most 100 characters": all(
            0 < len(option[key]) <= 100
            for option in options
            for key in ("label", "value", "description")
            if key in option
        ),
    }
    return [rule for rule, kept in rules.items() if not kept]


def _has_possible_ticks(menu):
    fewest, most = menu.get("min_values", 1), menu.get("max_values", 1)
    ticked = sum(bool(option.get("default")) for option in menu["options"])
    return fewest <= most <= len(menu["options"]) and (not ticked or fewest <= ticked <= most)


def broken_by_form(form):
    labels = [form["title"], *(part["label"] for part in form["components"])]
    fields = [part["component"] for part in form["components"]]
    rules = {
        "a title and labels of at most 45 characters": all(0 < len(text) <= 45 for text in labels),
        "1 to 5 fields": 0 < len(fields) <= 5,
        "custom ids of at most 100 characters": all(
            len(part["custom_id"]) <= 100 for part in [form, *fields]
        ),
        "distinct custom ids": len({field["custom_id"] for field in fields}) == len(fields),
        "placeholders of at most 100 characters": all(
            len(field.get("placeholder") or "") <= 100 for field in fields
        ),
        "values that fit": all(
            len(field.get("value") or "") <= field["max_length"] <= 4000 for field in fields
        ),
    }
    return [rule for rule, kept in rules.items() if not kept]


def broken_by_choices(choices):
    fits = all(0 < len(c["name"]) <= 100 and len(str(c["value"])) <= 100 for c in choices)
    return [] if fits and len(choices) <= 25 else ["at most 25 choices of 100 characters"]


def broken_by_command(command):
    options, parts = command.get("options", []), _with_all_options(command)
    choices = [choice for part in parts for choice in part.get("choices", [])]
    required = [bool(option.get("required")) for option in options]
    size = sum(len(p["name"]) + len(p["description"]) for p in parts)
    size += sum(len(c["name"]) + len(str(c["value"])) for c in choices)
    rules = {
        "lower-case names": all(re.fullmatch(r"[-_a-z0-9]{1,32}", p["name"]) for p in parts),
        # discord.py puts "…" for a missing description, and at the end of one that it cut.
        "whole descriptions": all(
            0 < len(p["description"]) <= 100 and "…" not in p["description"] for p in parts
        ),
        "at most 25 options": len(options) <= 25,
        "required options first": required == sorted(required, reverse=True),
        "choices or autocomplete": not any(
            o.get("choices") and o.get("autocomplete") for o in options
        ),
        "at most 8,000 characters": size <= 8000,
    }
    broken = [rule for rule, kept in rules.items() if not kept]
    for option in options:
        broken += broken_by_choices(option.get("choices", []))
        if option["type"] == SUBCOMMAND:
            broken += broken_by_command(option)
    return broken


def _with_all_options(command):
    nested = (part for option in command.get("options", []) for part in _with_all_options(option))
    return [command, *nested]
