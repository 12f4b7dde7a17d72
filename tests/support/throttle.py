# SPDX-License-Identifier: GPL-3.0-or-later
"""A narrow link in front of a server, which all connections share."""

import contextlib
import socket
import threading
import time

from .connection import LOOPBACK, spawn

PACKET = 2048


class Lane:
    """One direction."""

    def __init__(self, rate):
        self.n_bytes = 0
        self._rate = rate
        self._free_at = 0
        self._lock = threading.Lock()

    def carry(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(PACKET):
                with self._lock:
                    self.n_bytes += len(data)
                    self._free_at = max(self._free_at, time.monotonic()) + len(data) / self._rate
                    wait = self._free_at - time.monotonic()
                time.sleep(max(wait, 0))
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


class Throttle:
    def __init__(self, target, bytes_per_second):
        self.up, self.down = Lane(bytes_per_second), Lane(bytes_per_second)
        self._target = target
        self._listener = socket.create_server((LOOPBACK, 0))
        self.url = f"http://{LOOPBACK}:{self._listener.getsockname()[1]}"

    def __enter__(self):
        spawn(self._accept)
        return self

    def __exit__(self, *exception):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                spawn(self._serve, self._listener.accept()[0])

    def _serve(self, client):
        with client, socket.create_connection((LOOPBACK, self._target.port)) as server:
            upward = spawn(self.up.carry, client, server)
            self.down.carry(server, client)
            upward.join()
