"""A line on the terminal that shows how far slow work has come."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

_QUIET_SECONDS = 2.0
_REDRAW_SECONDS = 0.2
_WIDTH = 40


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Give a function that sets the line's words. The line appears after two seconds, and is wiped at the end."""
    words, finished = "Checking", Event()

    def set_words(new: str) -> None:
        nonlocal words
        words = new

    def draw() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        while not finished.is_set():
            _overwrite(words)
            finished.wait(_REDRAW_SECONDS)
        _overwrite("")

    drawing = Thread(target=draw, daemon=True)
    if sys.stderr.isatty():
        drawing.start()
    try:
        yield set_words
    finally:
        finished.set()
        if drawing.is_alive():
            drawing.join()


def _overwrite(words: str) -> None:
    # Python's own stream has a lock, which a worker that is forked meanwhile would inherit as taken.
    os.write(sys.stderr.fileno(), f"\r{words:{_WIDTH}}\r".encode())
