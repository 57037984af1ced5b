"""A listening socket, or one clear sentence on why there is none."""

import socket

from labelsieve_service.errors import StartError
from labelsieve_service.intake import STALL_SECONDS

_BACKLOG = 2048


def listen(host: str, port: int, option: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise StartError(f"Cannot listen on {host} port {port} ({cause}); choose another {option}.") from None
    # Connections inherit this. Without it a small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # lets go of an answer that its caller has stopped reading
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * STALL_SECONDS)
    return listener
