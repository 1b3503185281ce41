"""The line to Discord. Pictures take turns on it, so that acknowledgements always get through."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import AsyncIterator

SMALL_BYTES = 64_000  # a larger upload counts as this much, or it would stop every picture
FIRST_RESPONSE_BYTES = 100_000  # under a second, even at 1 Mbit/s
WIDEST_BYTES = 1_000_000
BRISK_S, SLUGGISH_S = 0.7, 1.2
SMALL_LIMIT_S = 30


class Uplink:
    """Bounds the bytes in flight. The bound grows on a brisk line and shrinks on a slow one."""

    def __init__(self) -> None:
        self.window = 2 * SMALL_BYTES
        self._in_flight = 0
        self._is_sluggish = False
        self._waiting: deque[tuple[int, asyncio.Future[None]]] = deque()

    def is_free_for(self, size: int) -> bool:
        """Whether an upload would arrive soon enough to serve as the acknowledgement."""
        is_clear = not (self._waiting or self._is_sluggish)
        fits = size <= SMALL_BYTES and self._in_flight + size <= FIRST_RESPONSE_BYTES
        return not size or (is_clear and fits)

    @contextlib.asynccontextmanager
    async def carrying(self, size: int) -> AsyncIterator[None]:
        if not size:
            yield
            return
        share, turn = min(size, SMALL_BYTES), asyncio.get_running_loop().create_future()
        self._waiting.append((share, turn))
        self._admit()
        try:
            await turn
            start = time.monotonic()
            async with asyncio.timeout(SMALL_LIMIT_S if size == share else None):
                yield
            if size == share:
                self._learn(size, time.monotonic() - start)
        finally:
            if not turn.cancelled():
                self._in_flight -= share
            self._admit()

    def _learn(self, size: int, seconds: float) -> None:
        self._is_sluggish = seconds > SLUGGISH_S
        if self._is_sluggish:
            self.window = max(self.window - size, FIRST_RESPONSE_BYTES)
        elif seconds < BRISK_S and self._waiting:
            self.window = min(self.window + size, WIDEST_BYTES)

    def _admit(self) -> None:
        while self._waiting and self._in_flight + self._waiting[0][0] <= self.window:
            share, turn = self._waiting.popleft()
            if not turn.cancelled():
                self._in_flight += share
                turn.set_result(None)
