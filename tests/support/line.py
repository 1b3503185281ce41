"""A simulated line between the bot and the loopback Discord."""

import asyncio
import time
from dataclasses import dataclass

SLICE_BYTES = 16_000  # uploads take turns by slices, as connections share a real line
HEADER_BYTES = 500


@dataclass
class Line:
    """By default a school's. All requests share the uplink, and the downlink is never full."""

    round_trip_s: float = 0.15
    uplink_bits_per_s: float = 20e6
    _free_at: float = 0.0

    async def down(self):
        await asyncio.sleep(self.round_trip_s / 2)

    async def up(self, body_bytes):
        for left in range(HEADER_BYTES + body_bytes, 0, -SLICE_BYTES):
            now, seconds = time.monotonic(), 8 * min(left, SLICE_BYTES) / self.uplink_bits_per_s
            self._free_at = max(self._free_at, now) + seconds
            await asyncio.sleep(self._free_at - now)
        await asyncio.sleep(self.round_trip_s / 2)
