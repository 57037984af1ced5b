import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve_service.errors import BusyError, StoppingError
from labelsieve_service.work.queue import SMALL_BYTES, WorkQueue

MIB = 2**20


class Callers:
    """Requests that hold their place until they are told to leave."""

    def __init__(self, queue):
        self.queue, self.tasks, self.started = queue, [], []

    async def arrive(self, size):
        async def request(number):
            self.queue.admit(size)
            with self.queue.ticket(size) as ticket:
                await ticket.started.wait()
                self.started.append(number)
                await asyncio.Event().wait()

        self.tasks.append(task := asyncio.create_task(request(len(self.tasks))))
        await asyncio.sleep(0)
        return task.exception() if task.done() else None

    async def leave(self, number):
        self.tasks[number].cancel()
        for _ in range(3):
            await asyncio.sleep(0)


def test_a_full_queue_refuses_large_requests_and_still_starts_a_small_one():
    async def scenario():
        callers = Callers(WorkQueue(cpus=1, max_waiting=1, memory_bytes=4096 * MIB))
        refusals = [await callers.arrive(size) for size in (MIB, MIB, MIB, 100)]
        assert [type(refusal) for refusal in refusals] == [type(None), type(None), BusyError, type(None)]
        assert callers.started == [0, 3]
        await callers.leave(0)
        assert callers.started == [0, 3, 1]

    asyncio.run(scenario())


def test_requests_that_would_not_fit_in_memory_together_take_turns_or_are_refused():
    async def scenario():
        callers = Callers(WorkQueue(cpus=4, max_waiting=10, memory_bytes=1000 * MIB))
        refusals = [await callers.arrive(100 * MIB) for _ in range(3)]
        assert callers.started == [0] and isinstance(refusals[2], BusyError)
        await callers.leave(0)
        assert callers.started == [0, 1]

    asyncio.run(scenario())


def test_a_closed_queue_refuses_and_waits_for_what_it_has():
    async def scenario():
        callers = Callers(WorkQueue(cpus=1, max_waiting=1, memory_bytes=1000 * MIB))
        await callers.arrive(MIB)
        closing = asyncio.create_task(callers.queue.close())
        assert isinstance(await callers.arrive(1), StoppingError) and not closing.done()
        await callers.leave(0)
        await asyncio.wait_for(closing, 30)

    asyncio.run(scenario())


@pytest.mark.parametrize("max_waiting", [0, 3])
@given(st.lists(st.tuples(st.sampled_from([0, 900, SMALL_BYTES, MIB, 90 * MIB]), st.none() | st.integers(0, 30))))
def test_the_bounds_hold_and_nothing_is_left_behind(max_waiting, events):
    async def scenario():
        callers = Callers(queue := WorkQueue(cpus=2, max_waiting=max_waiting, memory_bytes=1000 * MIB))
        for size, leaver in events:
            await callers.arrive(size)
            if leaver is not None:
                await callers.leave(leaver % len(callers.tasks))
            assert queue.running <= 3 and queue.held_bytes <= 300 * MIB
            assert sum(not ticket.is_small for ticket in queue.waiting) <= max_waiting
            assert queue.running or not queue.waiting
        for number in range(len(callers.tasks)):
            await callers.leave(number)
        assert (queue.running, queue.waiting, queue.held_bytes) == (0, [], 0)

    asyncio.run(scenario())
