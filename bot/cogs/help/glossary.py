"""The glossary: each term defined, then worked with a model's own numbers."""

import re
from contextlib import suppress

import msgspec

from bot.actions import parse_command
from bot.actions.facts import fill
from bot.actions.facts.fact import Unsuited
from bot.actions.scripts import read_folder, staged
from engine.errors import fold, pick
from engine.session import Session


class GlossaryEntry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    term: str
    definition: str
    examples: tuple[str, ...]  # the first whose numbers the model has is used
    aliases: tuple[str, ...] = ()
    otherwise: tuple[str, ...] = ("/dataset name:hours", "/fit")  # a model that has them

    def explain(self, session: Session) -> str:
        """Return the whole message: the term, its definition and a worked example."""
        return f"### {self.term}\n{self.definition}\n\n{self._worked(session)}"

    def _worked(self, session: Session) -> str:
        for example in self.examples:
            with suppress(Unsuited):
                return f"**In this model:** {fill(example, session)}"
        commands = ", ".join(f"`{parse_command(line)}`" for line in self.otherwise)
        worked = fill(self.examples[0], staged(*self.otherwise))
        return f"**An example,** after {commands}: {worked}"


class _Page(msgspec.Struct, forbid_unknown_fields=True):
    entry: list[GlossaryEntry]


def _spelling(text: str) -> str:
    return re.sub(r"[\s_-]+", " ", fold(text)).replace("’", "'").removesuffix("s")


GLOSSARY = {
    entry.term: entry
    for page in read_folder("bot.cogs.help", "terms", _Page).values()
    for entry in page.entry
}
_NAMES = {name: entry for entry in GLOSSARY.values() for name in entry.aliases} | GLOSSARY
_SPELLINGS = {_spelling(name): entry for name, entry in _NAMES.items()}


def look_up(text: str) -> GlossaryEntry:
    """Find a term or an alias, whatever its case, hyphens or plural."""
    return _SPELLINGS.get(_spelling(text)) or _NAMES[pick("term", text, [*GLOSSARY, *_NAMES])]
