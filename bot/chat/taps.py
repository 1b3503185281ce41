"""Where the answer to a tap on a model's message goes."""

import asyncio
from collections.abc import Awaitable, Callable

import discord

from bot.chat.exchange import Exchange
from bot.chat.incoming import stays
from bot.chat.updates import Boards
from bot.replies.reply import Reply

# Between two updates of a message, so that a crowd's taps share pictures.
PRIVATE_REST_S, PUBLIC_REST_S = 0.05, 0.25


async def update_model(
    boards: Boards,
    exchange: Exchange,
    word: Callable[[bool], Awaitable[Reply]],
) -> None:
    """Show a tap's result in its turn, unless a later tap has overtaken it.

    `word` is told whether its reply goes into a new message.
    """
    tapped = exchange.interaction.message
    assert tapped is not None
    place = tapped.id if exchange.is_private else exchange.member.channel

    async def update() -> None:
        if _may_replace(boards, exchange, tapped):
            await exchange.send(reply := await word(False))
        elif send := boards.stand_in(place, tapped.id):
            exchange.acknowledge()
            await send(reply := await word(False))
        else:
            await exchange.send_new(reply := await word(True))
            boards.answered(place, tapped.id, exchange.send)
        if reply.stays:  # taps on its earlier controls may still be on their way
            boards.close(place)
        await asyncio.sleep(PRIVATE_REST_S if exchange.is_private else PUBLIC_REST_S)

    await boards.updates.run(place, update)
    await exchange.acknowledge()


def _may_replace(boards: Boards, exchange: Exchange, tapped: discord.Message) -> bool:
    if stays(tapped):
        return False
    if exchange.is_private:
        return True
    return not tapped.flags.ephemeral and boards.is_open(exchange.member.channel, tapped.id)
