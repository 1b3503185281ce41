import asyncio
import random

import pytest

from bot.chat.updates import Updates


async def test_waiting_updates_give_way_to_the_newest_and_other_messages_do_not_wait():
    updates, shown, slow = Updates(), [], asyncio.Event()

    async def show(number):
        if number == 0:
            await slow.wait()
        shown.append(number)

    tasks = [asyncio.create_task(updates.run(1, lambda n=n: show(n))) for n in range(60)]
    assert not any(await asyncio.gather(*tasks[1:-1]))
    assert await updates.run(2, lambda: show("other"))
    slow.set()
    assert await tasks[0] and await tasks[-1]
    assert shown == ["other", 0, 59]


@pytest.mark.parametrize("seed", range(20))
async def test_updates_land_in_order_and_end_on_the_last_whatever_the_delays(seed):
    updates, shown, tasks, chance = Updates(), [], [], random.Random(seed)

    async def dawdle(most):
        for _ in range(chance.randrange(most)):
            await asyncio.sleep(0)

    async def show(number):
        await dawdle(12)
        shown.append(number)

    for number in range(50):
        tasks.append(asyncio.create_task(updates.run(1, lambda n=number: show(n))))
        await dawdle(5)
    ran = await asyncio.gather(*tasks)
    assert shown == [number for number in range(50) if ran[number]] and shown[-1] == 49


async def test_a_failed_or_cancelled_update_lets_the_next_one_run():
    updates = Updates()

    async def fail():
        raise OSError

    stuck = asyncio.create_task(updates.run(1, asyncio.Event().wait))
    failing = asyncio.create_task(updates.run(1, fail))
    await asyncio.sleep(0)
    stuck.cancel()
    with pytest.raises(OSError):
        await failing
    assert await updates.run(1, lambda: asyncio.sleep(0))
