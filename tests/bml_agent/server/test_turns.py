import asyncio
import time

from bml_agent.server.turns import Turns


def test_sentences_for_later_give_way_to_one_that_is_needed_now_and_then_go_in_turn():
    order, turns = [], Turns()

    async def make(name, needed_in):
        async with turns.turn(time.monotonic() + needed_in):
            order.append(f"{name} begins")
            for _ in range(5):
                await asyncio.sleep(0)
            order.append(f"{name} ends")

    async def all_four():
        await asyncio.gather(make("a", 0), make("later", 60), make("last", 60), make("b", 0))

    asyncio.run(all_four())
    assert order == [
        *("a begins", "b begins", "a ends", "b ends"),
        *("later begins", "later ends", "last begins", "last ends"),
    ]
