"""A conversation's speech, made on a thread of its own.

The voice takes most of a sentence's time. So it starts while the sentence is still being planned, and an interruption
never waits for it.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from bml_support.errors import InputError
from realizer.speech.utterance import Utterance
from schemas import Plan, Speech


class Speeches:
    def __init__(self, speak: Callable[[str], Utterance]) -> None:
        self._speak, self._thread = speak, ThreadPoolExecutor(1)
        self._begun: dict[str, Future[Utterance]] = {}

    def expect(self, *texts: str) -> None:
        """Begin these, and drop any others. A wrong guess only costs time."""
        for text in self._begun.keys() - set(texts):
            self._begun.pop(text).cancel()
        for text in texts:
            if text not in self._begun:
                self._begun[text] = self._thread.submit(self._speak, text)

    async def of(self, plan: Plan) -> dict[str, Utterance]:
        """By text. One that cannot be said is left out, since the realizer reports that with its line."""
        self.expect(*(one.text for one in plan.behaviors if isinstance(one, Speech)))
        spoken = {}
        try:
            for text, future in list(self._begun.items()):
                with suppress(InputError):
                    spoken[text] = await asyncio.wrap_future(future)
        finally:
            self.expect()
        return spoken

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
