"""Where the answer to a tap on a model's message goes."""

import asyncio
from collections.abc import Awaitable, Callable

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
    tapped, channel = exchange.interaction.message, exchange.member.channel
    assert tapped is not None

    async def update_own() -> None:
        await exchange.send(await word(False))
        await asyncio.sleep(PRIVATE_REST_S)

    async def update_class() -> None:
        if boards.is_open(channel, tapped.id) and not (tapped.flags.ephemeral or stays(tapped)):
            await exchange.send(reply := await word(False))
        elif send := boards.stand_in(channel, tapped.id):
            exchange.acknowledge()
            await send(reply := await word(False))
        else:
            await exchange.send_new(reply := await word(True))
            boards.answered(channel, tapped.id, exchange.send)
        if reply.stays:  # taps on its earlier controls may still be on their way
            boards.close(channel)
        await asyncio.sleep(PUBLIC_REST_S)

    if exchange.is_private:
        await boards.updates.run(tapped.id, update_own)
    else:
        await boards.updates.run(channel, update_class)
    await exchange.acknowledge()
