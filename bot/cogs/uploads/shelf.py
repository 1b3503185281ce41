"""Uploaded tables: each stored once for its owner, and once more for each class that gets it."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from bot.cogs.uploads.drafts import (
    EXPIRE_DRAFTS,
    Draft,
    DraftOptions,
    Drafts,
    drop_draft,
    save_draft,
    save_original,
)
from bot.cogs.uploads.quota import Quota
from bot.rooms.database import Statement
from bot.rooms.erasure import restart_models_on
from bot.rooms.keys import Member, introduce
from bot.rooms.store import Store
from bot.workers.threads import compute

_INSERT = """INSERT OR IGNORE INTO uploads (owner, digest, shared_in, shared_as, content)
    VALUES (?, ?, ?, ?, ?)"""

# Sharing the very same table again takes nothing back, so students keep their work.
_EARLIER = """SELECT old.id FROM uploads AS old JOIN uploads AS new USING (shared_in, shared_as)
    WHERE new.id = :shared AND old.content != new.content"""


class Shelf:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.drafts = Drafts(store.database)
        self.quota = Quota(store.database, store.datasets)
        self._database = store.database

    async def add(
        self,
        member: Member,
        draft: Draft,
        packed: bytes | None,
        original: bytes | None,
        also: Sequence[Statement],
    ) -> Draft:
        """Store the member's draft in this channel, with its table and its file if they are new."""
        statements, digest = [*introduce(member), *also], None
        if packed is not None:
            digest = await _digest(packed)
            statements.append((_INSERT, (member.id, digest, None, None, packed)))
        statements.append(save_draft(member, draft, digest))
        if original is not None:
            statements.append(save_original(member, original))
        ((upload,),) = await self._database.write(
            *statements, self._database.delete_unused("uploads")
        )
        return replace(draft, upload=upload)

    async def add_shared(self, member: Member, packed: bytes, name: str) -> int:
        """Store a table for this channel's class. The member's draft holds it until then."""
        digest = await _digest(f"{member.channel}/{name}/".encode() + packed)
        ((upload,),) = await self._database.write(
            *introduce(member),
            (_INSERT, (member.id, digest, member.channel, name, packed)),
            drop_draft(member),
            save_draft(member, Draft(DraftOptions(name, target="")), digest),
        )
        return int(upload)

    async def discard(self, member: Member) -> None:
        await self._database.write(drop_draft(member), self._database.delete_unused("uploads"))
        await self.store.datasets.release()

    async def expire_drafts(self) -> None:
        await self._database.write(EXPIRE_DRAFTS, self._database.delete_unused("uploads"))

    async def shared_in(self, member: Member, name: str) -> list[int]:
        """Return the channels of this server where a table of that name is the member's concern."""
        rows = await self._database.read(
            """SELECT DISTINCT shared_in FROM uploads JOIN channels ON channels.id = shared_in
            WHERE shared_as = ? AND guild = ? AND (shared_in = ? OR owner = ?)""",
            *(name, member.guild, member.channel, member.id),
        )
        return [channel for (channel,) in rows]

    async def withdrawal(self, shared: int) -> list[Statement]:
        """Return what deletes the class's earlier tables of the same name, if there are any."""
        if not await self._database.read(_EARLIER.replace(":shared", "?"), shared):
            return []
        values: dict[str, object] = {"shared": shared}
        why = "a fresh start, as the shared file was replaced"
        delete = f"DELETE FROM uploads WHERE id IN ({_EARLIER})"
        return [restart_models_on(_EARLIER, why, values), (delete, values)]


async def _digest(content: bytes) -> bytes:
    return await compute(lambda: hashlib.sha256(content).digest())
