"""Importing the large libraries, which is most of what a small job takes."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.abc import MetaPathFinder


class _NoPandas(MetaPathFinder):
    """Arrow and LightGBM each look for it once, and load it if it is there. A command never meets a data frame."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


@contextmanager
def loading() -> Iterator[None]:
    """Modules last until the end, so the collector need not look through them: neither now, nor later, nor on exit."""
    gc.disable()
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        import pyarrow as pa

        pa.array([])  # this is when it looks
        yield
    finally:
        sys.meta_path.remove(finder)
        gc.freeze()
        gc.enable()
