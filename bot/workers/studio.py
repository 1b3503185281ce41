"""Turns charts into image bytes, fairly between channels and members."""

import asyncio
from collections.abc import Sequence
from weakref import WeakKeyDictionary, WeakValueDictionary

from bot.plots.chart import Animation, Chart
from bot.workers.processes import ProcessPool
from bot.workers.queue import Cost, Queue

STILL_LIMIT_S = 8
ANIMATION_LIMIT_S = 30
DEPTH = 2
FILM = Cost(seconds=0.5)


class Studio:
    def __init__(self, workers: int) -> None:
        self._stills = ProcessPool(
            "bot.plots.render", "render", workers, STILL_LIMIT_S, depth=DEPTH
        )
        # Animations yield the processor to everything else.
        self._films = ProcessPool("bot.plots.render", "render", 1, ANIMATION_LIMIT_S, niceness=15)
        self._share = workers * DEPTH + 1
        self._turns: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()
        self._film_queue = Queue(1)
        self._drawn: WeakKeyDictionary[Chart | Animation, asyncio.Task[bytes]] = WeakKeyDictionary()

    async def start(self, rehearsals: Sequence[Chart | Animation]) -> None:
        await asyncio.gather(
            self._stills.start([chart for chart in rehearsals if isinstance(chart, Chart)]),
            self._films.start([film for film in rehearsals if isinstance(film, Animation)]),
        )

    async def close(self) -> None:
        await asyncio.gather(self._stills.close(), self._films.close())

    def begin(self, chart: Chart | Animation, channel: int) -> asyncio.Task[bytes]:
        """A chart that many are waiting for, such as a lesson's, is drawn once."""
        if chart not in self._drawn:
            self._drawn[chart] = asyncio.create_task(self._render(chart, channel))
        return self._drawn[chart]

    async def draw(self, chart: Chart | Animation, channel: int) -> bytes:
        try:
            return await asyncio.shield(self.begin(chart, channel))
        except Exception:
            self._drawn.pop(chart, None)
            raise

    async def _render(self, chart: Chart | Animation, channel: int) -> bytes:
        if isinstance(chart, Animation):
            async with self._film_queue.turn(FILM):
                return await self._films.call(chart)
        # Only a few of a channel's pictures join the queue at a time, so others get in between.
        async with self._turns.setdefault(channel, asyncio.Semaphore(self._share)):
            return await self._stills.call(chart)
