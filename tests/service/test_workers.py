import asyncio
import threading

import pytest

from labelsieve_service.errors import BusyError
from labelsieve_service.workers import Workers


def test_work_leaves_the_event_loop_free_and_a_full_queue_refuses():
    async def scenario():
        workers, release = Workers(threads=1, max_queue=1), threading.Event()
        running = [asyncio.create_task(workers.run(lambda: release.wait(30))) for _ in range(2)]
        await asyncio.sleep(0)
        with pytest.raises(BusyError):
            await workers.run(lambda: None)
        release.set()  # only a free event loop gets here while the work waits
        assert await asyncio.gather(*running) == [True, True]
        assert await workers.run(lambda: "again") == "again"

    asyncio.run(scenario())
