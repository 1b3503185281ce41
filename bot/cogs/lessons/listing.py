"""The list of lessons, with what is due and the member's own marks."""

from collections.abc import Sequence

from bot.cogs.lessons.attempts import is_late
from bot.cogs.lessons.syllabus import STAFF_SEE, Offer, Offering
from bot.replies.reply import Reply
from bot.rooms.database import Record
from bot.rooms.seats import Seat
from bot.wording import escape, lines, shorten
from bot.wording.controls import MAX_OPTIONS, Button, ControlRow, Menu, Option, control

MOST_MENUS, MOST_LISTED = 3, 20


def lesson_menus(offering: Offering) -> list[Menu]:
    options = [Option(offer.title, offer.name, offer.about) for offer in offering.offers.values()]
    pages = [options[at : at + MAX_OPTIONS] for at in range(0, len(options), MAX_OPTIONS)]
    return [
        Menu("More lessons" if page else "Choose a lesson", control("lessons", page), listed)
        for page, listed in enumerate(pages[:MOST_MENUS])
    ]


def lesson_list(seat: Seat, offering: Offering, attempts: Sequence[Record]) -> Reply:
    """`attempts` has the latest first. For each lesson, the one that opening it continues."""
    offers, current = offering.offers, dict[str, Record]()
    for row in attempts:
        if offer := offers.get(row["lesson"]):
            home = None if seat.is_staff else offer.assigned_in
            if (row["channel"], row["recorded"]) == (home or seat.member.channel, home is not None):
                current[offer.name] = row
    # What was done stays done, also once its assignment is made or closed.
    shown = {row["lesson"]: row for row in attempts if row["done"]} | current
    homework = [_entry(o, current.get(o.name)) for o in offers.values() if o.assigned_in]
    others = [_entry(o, shown.get(o.name)) for o in offers.values() if not o.assigned_in]
    room = max(MOST_LISTED - len(homework), 0)
    more = f"-# … and {len(others) - room} more, in the menus." if len(others) > room else ""
    text = lines("### Lessons", *others[:room], more)
    if homework:
        text = lines("### Homework", *homework, f"-# {STAFF_SEE}", text)
    rows: list[ControlRow] = [*lesson_menus(offering)]
    unfinished = [name for name, row in current.items() if not row["done"] or name == seat.lesson]
    if unfinished:
        latest = offers[unfinished[0]]
        text = lines(text, f"\nYou were last in **{escape(latest.title)}**.")
        rows.insert(0, [Button("Resume", control("own-step", latest.name), "success")])
    return Reply(text, rows=rows)


def _entry(offer: Offer, attempt: Record | None) -> str:
    facts = [f"- **{escape(shorten(offer.title, 45))}** `{offer.name}`"]
    if offer.due is not None:
        facts.append(f"due <t:{int(offer.due)}:f>")
    if attempt is None:
        return " · ".join([*facts, "not started"] if offer.assigned_in else facts)
    done = "✓ done, late" if is_late(attempt["finished"], offer.due) else "✓ done"
    facts.append(done if attempt["done"] else f"at step {attempt['step'] + 1}")
    if tasks := max(attempt["tasks"], attempt["solved"]):
        facts.append(f"{attempt['solved']} of {tasks} solved")
    if attempt["solved"]:
        facts.append(f"{attempt['first_try']} at the first try")
    return " · ".join(facts)
