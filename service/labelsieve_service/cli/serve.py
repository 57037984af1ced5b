"""`labelsieve serve`."""

import inspect
import os
from typing import Any, get_type_hints

from labelsieve_service.settings import Settings


def serve(**options: Any) -> None:
    """Serve gRPC and REST."""
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # gRPC's own lines are not JSON; it reads this on import
    from labelsieve_service import server

    server.run(Settings(**options))


# Typer reads the options from these.
serve.__signature__ = inspect.signature(Settings)  # type: ignore[attr-defined]
serve.__annotations__ = get_type_hints(Settings, include_extras=True)
