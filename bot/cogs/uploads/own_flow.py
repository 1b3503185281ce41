"""A file that was sent with /upload: it becomes the member's own copy."""

from bot.chat.exchange import Exchange
from bot.chat.topic import Topic
from bot.cogs.uploads import files, messages, share_messages
from bot.cogs.uploads.drafts import Draft, DraftOptions, Pending, save_draft
from bot.cogs.uploads.flow import Flow, Step
from bot.cogs.uploads.reading import Reader, Reading, continued
from bot.cogs.uploads.shelf import Shelf
from bot.replies.reply import Reply
from bot.rooms.kinds import SANDBOX
from bot.rooms.seats import Seat
from bot.tables.choosing import Choice
from bot.workers.threads import compute
from engine.errors import Refusal


class OwnFlow(Flow):
    outdated = (
        "That question is no longer waiting: it has been answered, replaced by a newer one, or "
        "left for too long. /target and /features change your model, and /upload reads a file."
    )

    def __init__(self, topic: Topic, reader: Reader, shelf: Shelf) -> None:
        super().__init__(topic, reader, shelf.drafts)
        self._shelf = shelf

    def steps(self) -> dict[str, Step]:
        return super().steps() | {"question": self._ask_again, "tick": self._tick_columns}

    async def in_turn(self, step: Step, exchange: Exchange, *arguments: object) -> Reply:
        with self.topic.store.seats.uploading(exchange.member):
            return await super().in_turn(step, exchange, *arguments)

    async def admit(self, seat: Seat, options: DraftOptions) -> DraftOptions:
        await self._shelf.quota.require_room(seat.member)
        return options

    def checked(self, seat: Seat, options: DraftOptions) -> DraftOptions:
        seat.kind.require_freedom("/upload")
        if options.share:
            files.require_sharer(seat)
        return options

    async def options_now(self, seat: Seat, draft: Draft) -> DraftOptions:
        recipe = (await self.topic.models.current(seat, SANDBOX)).session.data.recipe
        return continued(draft.options, recipe) if recipe.upload == draft.upload else draft.options

    async def conclude(
        self, seat: Seat, result: Reading | Pending, earlier: Draft | None, original: bytes | None
    ) -> Reply:
        draft = await files.keep(self._shelf, seat, result, earlier, original)
        if isinstance(result, Pending) or (choice := result.choice) is None:
            reply = await self.ask(draft, result)
        else:
            change = await files.adopt(self.topic.models, seat, draft, choice.data)
            own, offers = change.after, messages.offer_buttons(draft)
            if draft.options.share:
                reply = await share_messages.confirmation(
                    self._shelf, seat, choice, own, own, offers
                )
            else:
                reply = await compute(lambda: messages.loaded(seat, change, choice, offers))
        await self._shelf.quota.make_way(seat.member)
        return reply

    async def cancel(self, seat: Seat, key: str) -> Reply:
        draft = await self.asking(seat, key)
        if draft.is_model:
            await self.topic.store.database.write(save_draft(seat.member, draft.unasked()))
            return Reply("Cancelled. Your model is as it was.")
        await self._shelf.discard(seat.member)
        return messages.discarded(seat, draft)

    async def _ask_again(self, seat: Seat) -> Reply:
        """A private message is gone once Discord reloads, and the question with it."""
        draft = await self._shelf.drafts.find(seat.member)
        if draft is None or not (draft.pending or draft.needs_target):
            raise Refusal("No question is waiting now. /show brings up your model.")
        return await self.ask(draft, draft.pending or await self.as_read(seat.member, draft))

    async def _tick_columns(
        self, seat: Seat, upload: str, first: str, start: str, *ticked: str
    ) -> Reply:
        shelf, models = self._shelf, self.topic.models
        own, whole = await files.tick(shelf, models, seat, int(upload), int(first), start, ticked)
        choice = Choice(own.session.data, left_out=())
        return await share_messages.confirmation(shelf, seat, choice, own, whole)
