"""Reading a call's metadata and message, and ending its connection."""

import asyncio
import socket
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import grpc
import psutil

Context = Any  # grpc.aio.ServicerContext

_under_way: set[asyncio.Task[object]] = set()


def metadata_of(context: Context) -> dict[str, str]:
    return dict(context.invocation_metadata() or ())


async def uninterrupted(operation: Coroutine[Any, Any, object]) -> object:
    """gRPC never frees the message of a read or a write that is cancelled, so it goes on until its call ends."""
    _under_way.add(task := asyncio.create_task(operation))
    task.add_done_callback(_forget)
    return await asyncio.shield(task)


async def message_of(context: Context) -> bytes | None:
    with suppress(grpc.aio.BaseError):
        if isinstance(content := await uninterrupted(context.read()), bytes):
            return content
    return None


def hang_up_on(peer: str) -> None:
    """gRPC keeps an unread answer until its connection ends, and has no way for a server to end one."""
    host, _, port = unquote(peer).partition(":")[2].rpartition(":")
    for connection in psutil.Process().net_connections("tcp"):
        if connection.raddr and _plain(*connection.raddr) == _plain(host, int(port)):
            with suppress(OSError), socket.fromfd(connection.fd, connection.family, connection.type) as link:
                if link.getpeername()[:2] == connection.raddr:  # the descriptor may be another's by now
                    link.shutdown(socket.SHUT_RDWR)


def _forget(task: asyncio.Task[object]) -> None:
    _under_way.discard(task)
    if not task.cancelled():
        task.exception()  # or asyncio would log a failure that nobody waits for any more


def _plain(host: str, port: int) -> tuple[str, int]:
    return host.strip("[]").removeprefix("::ffff:"), port
