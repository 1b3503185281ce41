"""Fetching a file that a member attached."""

import asyncio
import time

import aiohttp
import discord

from bot.workers.deadline import deadline
from engine.errors import Refusal

DOWNLOAD_LIMIT_S = 30


async def download(file: discord.Attachment) -> bytes:
    limit_s = min(DOWNLOAD_LIMIT_S, deadline() - time.monotonic())
    try:
        content = await asyncio.wait_for(file.read(), limit_s)
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError):
        raise Refusal("The download from Discord failed. Attach the file again.") from None
    if len(content) < file.size:
        raise Refusal("The download from Discord was cut short. Attach the file again.")
    return content
