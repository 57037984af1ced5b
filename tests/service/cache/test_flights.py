import asyncio

import numpy as np

from labelsieve.store import NoCache
from labelsieve_service.cache.flights import Flights


def test_when_the_leader_leaves_one_follower_takes_over_for_the_rest():
    async def scenario():
        flights = Flights(NoCache())
        assert await flights.read("leader", ["a"]) == [None]
        reads = {asyncio.create_task(flights.read(name, ["a"])): name for name in ("second", "third")}
        assert await flights.read("stranger", ["b"]) == [None]
        assert not any(read.done() for read in reads)

        flights.leave("leader")
        [heir], [waiting] = await asyncio.wait(reads, return_when=asyncio.FIRST_COMPLETED)
        assert heir.result() == [None]
        await flights.write(reads[heir], {"a": np.ones(1)})
        assert await waiting == [1]

    asyncio.run(scenario())
