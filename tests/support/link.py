# SPDX-License-Identifier: GPL-3.0-or-later
"""The fault proxy for a protocol that it cannot read. Only the faults of a whole link apply."""

import contextlib
import queue
import socket
import struct
import threading
import time

from .connection import LOOPBACK, spawn
from .faults import FaultProxy

PACKET = 16384
# Beyond this many packets on their way, the sender has to wait.
WINDOW = 64


class OpaqueConnection:
    request = None

    def __init__(self, link, client):
        self.is_silent = False
        self._link = link
        self._client = client
        self._server = socket.socket()
        self._is_reset = False
        self._lost = set()
        self._flowing = threading.Event()
        self._flowing.set()
        for end in (client, self._server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        link.n_accepted += 1

    def reset(self):
        self._is_reset = True
        self.release()
        for end in (self._client, self._server):
            with contextlib.suppress(OSError):
                end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                end.shutdown(socket.SHUT_RDWR)

    def silence(self):
        self.is_silent = True

    def hold(self):
        """Stalls it alone."""
        self._flowing.clear()

    def release(self):
        self._flowing.set()

    def forget(self):
        self.is_silent = True
        with contextlib.suppress(OSError):
            self._server.shutdown(socket.SHUT_RDWR)

    def serve(self):
        with contextlib.suppress(OSError), self._client, self._server:
            if self.is_silent:
                while self._client.recv(PACKET):
                    pass
            elif page := self._link.impostor[0]:
                self._client.recv(PACKET)
                self._client.sendall(page)
            else:
                self._server.connect((LOOPBACK, self._link.target.port))
                upward = spawn(self._carry, self._client, self._server, "up")
                self._carry(self._server, self._client, "down")
                upward.join()
        self._link.connections.discard(self)

    def _carry(self, source, sink, direction):
        link, packets = self._link, queue.Queue(WINDOW)
        spawn(self._receive, source, packets)
        while True:
            arrival, data = packets.get()
            link.wait_to_pass(arrival)
            self._flowing.wait()
            if link.rate and not self._is_reset:
                time.sleep(len(data) / link.rate)
            if direction == link.lost_direction:
                self._lost.add(direction)
            if not self.is_silent and not self._is_reset and direction not in self._lost:
                link.n_bytes[direction] += len(data)
                with contextlib.suppress(OSError):
                    sink.sendall(data) if data else sink.shutdown(socket.SHUT_RDWR)
            if not data:
                return

    def _receive(self, source, packets):
        with contextlib.suppress(OSError):
            while data := source.recv(PACKET // 8 if self._link.rate else PACKET):
                packets.put((time.monotonic(), data))
        packets.put((time.monotonic(), b""))


class Link(FaultProxy):
    """Has go_down, come_up, cut, reset_every, black_hole, stall, resume, delay, answer_with
    and heal.

    A delay is for each direction. Neither end is told of a black hole, nor of the other's close.
    """

    connection_type = OpaqueConnection

    def __init__(self, target):
        super().__init__(target)
        self.n_accepted = 0
        self.n_bytes = {"up": 0, "down": 0}

    def heal(self):
        self.throttle(None)
        self.lose_direction(None)
        super().heal()

    def throttle(self, bytes_per_second):
        self.rate = bytes_per_second

    def lose_direction(self, direction):
        """What goes "up" or "down" is lost, and then for good on that connection."""
        self.lost_direction = direction

    def silence(self):
        """The open connections carry nothing any more, and new ones work."""
        for connection in list(self.connections):
            connection.silence()

    def forget(self):
        """Likewise, but for the server they end."""
        for connection in list(self.connections):
            connection.forget()
