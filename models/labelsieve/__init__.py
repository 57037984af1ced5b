"""Find the wrong labels in training data. `__init__.pyi` lists the public names."""

import os

import lazy_loader

# These libraries report usage to their vendors unless this is set first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# Each name loads on first use, so that a command can read the options without waiting for the models.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
