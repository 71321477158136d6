"""Running slow work on another thread, so that a server keeps answering."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

ResultT = TypeVar("ResultT")


async def in_slow_lane(work: Callable[[], ResultT]) -> ResultT:
    """Run `work` on another thread, so it must touch no store. If the caller is cancelled, its result is dropped."""
    return await asyncio.to_thread(work)
