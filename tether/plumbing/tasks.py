"""Running work in the background, past its caller's cancellation, or past a failure."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

T = TypeVar("T")


@asynccontextmanager
async def in_background(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Runs the work until the block ends."""
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


class Detached:
    """Runs work to its end even if whoever awaits it is cancelled."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return await asyncio.shield(task)

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks, return_exceptions=True)


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[object]]) -> None:
    """Works on every item in turn, and only then raises the first failure."""
    failures = []
    for item in items:
        try:
            await work(item)
        except Exception as failure:
            failures.append(failure)
    if failures:
        raise failures[0]
