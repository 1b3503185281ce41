import asyncio

from bot.chat import uplink
from bot.chat.uplink import FIRST_RESPONSE_BYTES, SMALL_BYTES, Uplink

PICTURE = 30_000


class Line:
    def __init__(self):
        self.uplink, self.going, self.tasks = Uplink(), [], []

    async def send(self, *sizes):
        async def upload(size):
            async with self.uplink.carrying(size):
                self.going.append(arrival := asyncio.Event())
                await arrival.wait()

        self.tasks += [asyncio.create_task(upload(size)) for size in sizes]
        await self.settle()

    async def arrive(self):
        """Let all that is on the line arrive. Returns how many uploads that was."""
        going, self.going = self.going, []
        for arrival in going:
            arrival.set()
        await self.settle()
        return len(going)

    async def settle(self):
        for _ in range(5):
            await asyncio.sleep(0)


async def test_a_brisk_line_carries_more_and_more_at_once():
    line = Line()
    await line.send(*[PICTURE] * 28)
    assert [await line.arrive() for _ in range(4)] == [4, 8, 16, 0]


async def test_a_sluggish_line_carries_few_and_no_first_response(monkeypatch):
    monkeypatch.setattr(uplink, "SLUGGISH_S", -1)
    line = Line()
    await line.send(*[PICTURE] * 10)
    assert [await line.arrive() for _ in range(3)] == [4, 3, 3]
    assert not line.uplink.is_free_for(PICTURE) and line.uplink.is_free_for(0)


async def test_only_a_small_upload_on_a_clear_line_may_be_a_first_response():
    line = Line()
    assert line.uplink.is_free_for(SMALL_BYTES) and not line.uplink.is_free_for(SMALL_BYTES + 1)
    await line.send(*[PICTURE] * (FIRST_RESPONSE_BYTES // PICTURE))
    assert not line.uplink.is_free_for(PICTURE)
    await line.arrive()
    assert line.uplink.is_free_for(PICTURE)


async def test_a_large_file_and_a_cancelled_upload_leave_room_for_pictures():
    line = Line()
    await line.send(10 << 20, *[PICTURE] * 4)
    line.tasks[-1].cancel()
    line.tasks[1].cancel()
    await line.settle()
    assert len(line.going) == 4
    await line.arrive()
    assert line.uplink.is_free_for(SMALL_BYTES)
