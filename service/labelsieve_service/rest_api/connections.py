"""Accepting HTTP connections. uvicorn would wait for ever for a request's head, and knows no limit on open files."""

import asyncio
import socket
from collections import OrderedDict
from contextlib import suppress
from typing import NoReturn

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from labelsieve_service.intake import STALL_SECONDS

_SECONDS_AFTER_A_FAILED_ACCEPT = 0.01


class _Connection(H11Protocol):
    def __init__(self, link: socket.socket, server: uvicorn.Server, by_silence: "OrderedDict[_Connection, None]"):
        super().__init__(server.config, server.server_state, {"hang_up": self.hang_up})
        self._link, self._by_silence = link, by_silence
        self._head_timer: asyncio.TimerHandle | None = self.loop.call_later(STALL_SECONDS, self.hang_up)
        by_silence[self] = None

    @property
    def has_request(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    @property
    def is_being_served(self) -> bool:
        return self.has_request and not self.cycle.more_body

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self in self._by_silence:
            self._by_silence.move_to_end(self)
        if self.has_request:
            self._stop_head_timer()
        elif self._head_timer is None:
            self._head_timer = self.loop.call_later(STALL_SECONDS, self.hang_up)

    def connection_lost(self, exc: Exception | None) -> None:
        self._forget()
        super().connection_lost(exc)

    def hang_up(self) -> None:
        """At the socket, which also ends a TLS handshake and a write that nobody reads."""
        self._forget()
        with suppress(OSError):
            self._link.shutdown(socket.SHUT_RDWR)

    async def start(self) -> None:
        try:
            await self.loop.connect_accepted_socket(lambda: self, self._link, ssl=self.config.ssl)
        except OSError:  # a handshake that failed
            self._forget()

    def _forget(self) -> None:
        self._stop_head_timer()
        self._by_silence.pop(self, None)

    def _stop_head_timer(self) -> None:
        if self._head_timer:
            self._head_timer.cancel()
        self._head_timer = None


async def accept_connections(listener: socket.socket, server: uvicorn.Server, most: int) -> NoReturn:
    """Past `most`, a new connection replaces the quietest of those for which the service is waiting."""
    loop, by_silence = asyncio.get_running_loop(), OrderedDict[_Connection, None]()
    starting: set[asyncio.Task[None]] = set()
    listener.setblocking(False)
    while True:
        try:
            link, _ = await loop.sock_accept(listener)
        except OSError:
            await asyncio.sleep(_SECONDS_AFTER_A_FAILED_ACCEPT)
            continue
        starting.add(task := asyncio.create_task(_Connection(link, server, by_silence).start()))
        task.add_done_callback(starting.discard)
        if len(by_silence) > most:
            next(one for one in by_silence if not one.is_being_served).hang_up()
        await asyncio.sleep(0)  # accepting does not yield while callers queue up
