"""Uploaded tables, each stored once, and the drafts that wait for a target."""

import hashlib
from dataclasses import dataclass

import msgspec

from bot.store.database import Database, Statement
from bot.store.keys import Member, introduce
from bot.tables.limits import MAX_STORED_BYTES
from bot.workers.threads import compute
from engine.errors import Refusal


@dataclass(frozen=True)
class DraftOptions:
    """What /upload was told, kept until the target is chosen."""

    filename: str
    features: str | None = None
    positive: str | None = None
    share: bool = False


class Uploads:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, member: Member, packed: bytes, options: DraftOptions) -> int:
        """Store a packed table as the member's draft in this channel, and return its id."""
        key = {
            "channel": member.channel,
            "member": member.id,
            "digest": await compute(lambda: hashlib.sha256(packed).digest()),
        }
        ((others,),) = await self._database.read(
            "SELECT total(length(content)) FROM uploads WHERE owner = ? AND digest != ?",
            member.id,
            key["digest"],
        )
        if others + len(packed) > MAX_STORED_BYTES:
            raise Refusal(
                f"That would take your stored uploads over the limit of {MAX_STORED_BYTES >> 20} "
                "MiB. /export what you want to keep, then /forget to clear them."
            )
        ((upload,),) = await self._database.write(
            *introduce(member),
            (
                "INSERT OR IGNORE INTO uploads (owner, digest, content)"
                " VALUES (:member, :digest, :content)",
                key | {"content": packed},
            ),
            (
                "REPLACE INTO drafts (channel, member, upload, options)"
                " SELECT :channel, :member, id, :options FROM uploads"
                " WHERE owner = :member AND digest = :digest RETURNING upload",
                key | {"options": msgspec.json.encode(options).decode()},
            ),
            self._database.delete_unused("uploads"),
        )
        return int(upload)

    async def draft(self, member: Member, upload: int) -> DraftOptions:
        rows = await self._database.read(
            "SELECT options FROM drafts WHERE channel = ? AND member = ? AND upload = ?",
            member.channel,
            member.id,
            upload,
        )
        if not rows:
            raise Refusal(
                "That file is no longer waiting for a target. "
                "Change your model's outcome with /target, or /upload the file again."
            )
        return msgspec.json.decode(rows[0]["options"], type=DraftOptions)


def drop_draft(member: Member) -> Statement:
    return "DELETE FROM drafts WHERE channel = ? AND member = ?", (member.channel, member.id)
