"""Discord's documented limits, as checks that return what a payload breaks."""

import re

FILE_BYTES = 10 << 20


def broken_by_message(body, files):
    rows = [row["components"] for row in body.get("components") or []]
    items = [item for row in rows for item in row]
    menus = [item for item in items if "options" in item]
    options = [option for menu in menus for option in menu["options"]]
    ids = [item["custom_id"] for item in items]
    alt_texts = [file.get("description") or "" for file in body.get("attachments") or []]
    rules = {
        "content of 1 to 2,000 characters": 0 < len(body.get("content") or "") <= 2000,
        "nobody can be pinged": body.get("allowed_mentions") == {"parse": []},
        "at most 10 files": len(files) <= 10,
        "files of 1 byte to 10 MiB": all(0 < len(file) <= FILE_BYTES for file in files.values()),
        "alt text of at most 1,024 characters": all(len(text) <= 1024 for text in alt_texts),
        "at most 5 rows of 1 to 5 controls": len(rows) <= 5 and all(0 < len(r) <= 5 for r in rows),
        "distinct custom ids": len(set(ids)) == len(ids),
        "custom ids of at most 100 characters": all(len(text) <= 100 for text in ids),
        "labels of at most 80 characters": all(len(i.get("label", "")) <= 80 for i in items),
        "menus of 1 to 25 options": all(0 < len(menu["options"]) <= 25 for menu in menus),
        "options of at most 100 characters": all(
            0 < len(option[key]) <= 100
            for option in options
            for key in ("label", "value", "description")
            if key in option
        ),
    }
    return [rule for rule, kept in rules.items() if not kept]


def broken_by_choices(choices):
    fits = all(0 < len(c["name"]) <= 100 and len(str(c["value"])) <= 100 for c in choices)
    return [] if fits and len(choices) <= 25 else ["at most 25 choices of 100 characters"]


def broken_by_command(command):
    options = command.get("options", [])
    parts = [command, *options]
    choices = [choice for option in options for choice in option.get("choices", [])]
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
    return broken + [rule for o in options for rule in broken_by_choices(o.get("choices", []))]
