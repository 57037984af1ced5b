"""Starting workers in milliseconds, as forks of a process that has the libraries loaded and no threads.

The standard library's fork server would do, but it needs a writable folder and dies of a SIGTERM to the process group.
"""

import gc
import os
import signal
import socket
from collections.abc import Callable
from typing import NoReturn


class Spawner:
    """Make it before the event loop and gRPC, which do not survive a fork."""

    def __init__(self, serve: Callable[[socket.socket], None]) -> None:
        self.control, theirs = socket.socketpair()
        gc.freeze()  # or each worker's collector would copy every page that they share
        if not os.fork():
            self.control.close()
            _fork_on_demand(theirs, serve)
        theirs.close()

    def spawn(self) -> socket.socket:
        """A socket to a new process that runs `serve`."""
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.control, [b"+"], [theirs.fileno()])
        return ours


def _fork_on_demand(control: socket.socket, serve: Callable[[socket.socket], None]) -> NoReturn:
    os.setpgid(0, 0)
    try:
        # The service alone decides when work ends. Ignoring SIGCHLD leaves no zombies.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGCHLD):
            signal.signal(number, signal.SIG_IGN)
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            with socket.socket(fileno=descriptors[0]) as link:
                if not os.fork():
                    try:
                        control.close()
                        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                        serve(link)
                    finally:
                        os._exit(0)
    finally:
        os.killpg(0, signal.SIGKILL)  # the service has gone, however it went, and takes its workers along
        os._exit(0)
