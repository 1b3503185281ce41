import asyncio

import pytest

from bot.chat.gate import MOST_IN_ALL, Gate
from engine.errors import Refusal


async def test_the_gate_refuses_past_its_total_and_admits_again_afterwards():
    gate, finish = Gate(), asyncio.Event()

    async def command(member):
        gate.admit(member)
        await finish.wait()

    running = [asyncio.create_task(command(member)) for member in range(MOST_IN_ALL)]
    with pytest.raises(Refusal, match="busy with 2,000"):
        await asyncio.create_task(command(-1))
    finish.set()
    await asyncio.gather(*running)
    await asyncio.create_task(command(-1))
    await gate.drain()
    with pytest.raises(Refusal, match="stopping"):
        gate.admit(1)
