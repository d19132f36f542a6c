"""Whose sentence is made next, when conversations share the processor."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

_URGENT_SECONDS = 2.0
"""A sentence that must play within this time is made at once."""
_LONGEST_WAIT_SECONDS = 2.0


class Turns:
    """Sentences for later are made one at a time, in turn, and not while a listener is waiting for one."""

    def __init__(self) -> None:
        self._spare_time = asyncio.Lock()
        self._urgent = 0
        self._calm = asyncio.Event()
        self._calm.set()

    @asynccontextmanager
    async def turn(self, needed_at: float) -> AsyncIterator[None]:
        """`needed_at` is by `time.monotonic`."""
        async with AsyncExitStack() as held:
            if (patience := min(needed_at - time.monotonic() - _URGENT_SECONDS, _LONGEST_WAIT_SECONDS)) > 0:
                with suppress(TimeoutError):
                    async with asyncio.timeout(patience):
                        await held.enter_async_context(self._spare_time)
                        await self._calm.wait()
            else:
                self._count(+1)
                held.callback(self._count, -1)
            yield

    def _count(self, change: int) -> None:
        self._urgent += change
        (self._calm.clear if self._urgent else self._calm.set)()
