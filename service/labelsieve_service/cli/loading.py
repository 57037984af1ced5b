"""Importing the large libraries, which is most of what a small job takes."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Modules last until the end, so the collector need not look through them: neither now, nor later, nor on exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
