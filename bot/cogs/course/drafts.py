"""A data file that staff have sent and not yet shared. It is apart from their own uploads."""

from dataclasses import dataclass

import msgspec

from bot.cogs.uploads.drafts import THEIRS, WAITING_HOURS, Draft, DraftStore, fingerprint
from bot.cogs.uploads.ticks import without_columns
from bot.rooms.database import Statement
from bot.rooms.keys import Member, introduce
from engine.dataset import Dataset

NOT_WAITING = (
    "That file has been shared, cancelled, replaced by a newer one, or left for too long. "
    "Use the newest message about it, or send it again with /course add."
)
EXPIRE_DRAFTS: Statement = (
    "DELETE FROM course_drafts WHERE touched < datetime('now', ?)",
    (f"-{WAITING_HOURS} hours",),
)


@dataclass(frozen=True)
class CourseDraft:
    """It is stored as JSON: add fields with defaults."""

    file: Draft  # its `upload` only tells it from the member's earlier files
    unticked: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Changes with what would be shared, so that an old button cannot share anything else."""
        return fingerprint(self)

    def ticked(self, data: Dataset) -> Dataset:
        return without_columns(data, self.unticked) if self.unticked else data


class CourseDrafts(DraftStore):
    files, gone = "course_drafts", NOT_WAITING

    async def whole(self, member: Member) -> CourseDraft:
        return msgspec.json.decode(await self._read(member, "draft"), type=CourseDraft)

    async def find(self, member: Member) -> Draft:
        return (await self.whole(member)).file

    async def save(
        self,
        member: Member,
        draft: CourseDraft,
        packed: bytes | None = None,
        original: bytes | None = None,
    ) -> None:
        """A new `original` takes the place of whatever the member had waiting, in any channel."""
        values = (member.channel, member.id, msgspec.json.encode(draft).decode(), packed)
        if original is None:
            update = """UPDATE course_drafts SET draft = ?3, packed = ifnull(?4, packed),
                touched = CURRENT_TIMESTAMP WHERE channel = ?1 AND member = ?2"""
            await self._database.write((update, values))
        else:
            start = """REPLACE INTO course_drafts (channel, member, draft, packed, content)
                VALUES (?, ?, ?, ?, ?)"""
            await self._database.write(*introduce(member), (start, (*values, original)))


def drop_draft(member: Member) -> Statement:
    return f"DELETE FROM course_drafts WHERE {THEIRS}", (member.channel, member.id)
