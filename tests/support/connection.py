# SPDX-License-Identifier: GPL-3.0-or-later
"""One connection through the fault proxy, which is told what to do by that."""

import base64
import contextlib
import queue
import re
import socket
import struct
import threading
import time

from .frames import Frames
from .request import Request

LOOPBACK = "127.0.0.1"
STREAM_HEAD = rb"(?i)HTTP/(.+\n)+content-type: (text/event-stream|application/connect\+json)"
UPGRADE = r"(?i)GET (.+\n)+upgrade: websocket"
UPGRADED_HEAD = b"HTTP/1.1 101"


class Connection:
    def __init__(self, proxy, client):
        self.request = None
        self.is_silent = False
        self.frames = None
        self._proxy = proxy
        self._client = client
        self._server = None
        self._trap = None
        self._is_reset = False
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    @property
    def streams(self):
        """The requests whose events still reach the client."""
        if self.is_silent or not self.request or not self.request.is_stream:
            return []
        return self.frames.subscriptions if self.frames else [self.request]

    def reset(self):
        self._is_reset = True
        with contextlib.suppress(OSError):
            # Wakes serve(), whose close then sends a reset.
            self._client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self._client.shutdown(socket.SHUT_RD)

    def silence(self):
        self.is_silent = True
        self._leave_server()

    def silence_stream(self, request):
        if self.frames:
            self.frames.silence(request)
        else:
            self.silence()

    def serve(self):
        with contextlib.suppress(OSError), self._client, self._client.makefile("rb") as reader:
            while (data := _read_request(reader)) and not self._is_reset:
                self._handle(data)
                if self.frames:
                    self._pass_frames(reader)
        self._proxy.connections.discard(self)
        self._leave_server()

    def _leave_server(self):
        if self._server:
            with contextlib.suppress(OSError):
                self._server.shutdown(socket.SHUT_RDWR)

    def _spring(self, what, trap):
        """Returns whether the request or answer may go on."""
        if not trap or trap.what != what or trap.is_sprung:
            return True
        trap.is_sprung = True
        if trap.loses:
            if trap.resets:
                self.reset()
            return False
        return trap.released.wait() and not trap.loses

    def _handle(self, data):
        proxy = self._proxy
        # A request for a proxy names a server, and Qwen Code serves only its own address.
        data = re.sub(rb"^([A-Z]+ )http://[^/]*", rb"\1", data)
        host = f"Host: {LOOPBACK}:{proxy.target.port}".encode()
        data = re.sub(rb"(?m)^Host: [^\r]*", host, data, count=1)
        # Frames are read on the way, so they stay uncompressed.
        data = re.sub(rb"(?im)^Sec-WebSocket-Extensions:.*\n", b"", data)
        self.request = Request(data, data.partition(b"\r")[0].decode(), time.monotonic())
        proxy.requests.append(self.request)
        proxy.wait_to_pass(self.request.time)
        if self.is_silent or self._is_reset:
            return

        page, pattern = proxy.impostor
        if proxy.password and not re.search(
                rb"(?im)^Proxy-Authorization: Basic " + base64.b64encode(proxy.password), data):
            page, pattern = proxy.challenge, ""
        if page and self.request.matches(pattern):
            for piece in page() if callable(page) else [page]:
                self._client.sendall(piece)
            return

        self._trap = proxy.find_trap(self.request)
        if self._spring("request", self._trap):
            if self.request.matches(UPGRADE):
                self.frames = Frames(proxy, self._spring, self._send, self._send_to_server)
            if not self._server:
                self._server = socket.create_connection((LOOPBACK, proxy.target.port))
                pieces = queue.SimpleQueue()
                self._server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                spawn(_read_pieces, self._server.recv, pieces, self._server)
                spawn(self._pass_answers, pieces)
            self.request.is_forwarded = True
            self._server.sendall(data)

    def _pass_frames(self, reader):
        pieces = queue.SimpleQueue()
        reading = spawn(_read_pieces, reader.read1, pieces)
        try:
            for arrival, data in iter(pieces.get, None):
                self._proxy.wait_to_pass(arrival)
                if not self.is_silent and not self._is_reset:
                    self.frames.from_client(data)
        finally:
            self.reset()
            reading.join()

    def _pass_answers(self, pieces):
        proxy = self._proxy
        with contextlib.suppress(OSError):
            for arrival, data in iter(pieces.get, None):
                is_frames = self.frames and self.request.is_stream
                if data.startswith(UPGRADED_HEAD) or re.match(STREAM_HEAD, data):
                    self.request.is_stream = True
                    self.is_silent |= proxy.is_buffering
                proxy.wait_to_pass(arrival)
                if not self._spring("answer", self._trap) or self.is_silent or self._is_reset:
                    return
                proxy.received += data
                if is_frames:
                    self.frames.from_server(data)
                elif data.startswith(UPGRADED_HEAD):
                    head, end, rest = data.partition(b"\r\n\r\n")
                    self._send(head + end)
                    self.frames.from_server(rest)
                else:
                    self._send(data)
            if not self.is_silent and not self._is_reset:
                self._client.shutdown(socket.SHUT_RDWR)

    def _send_to_server(self, data):
        if not self._is_reset:
            self._server.sendall(data)

    def _send(self, data):
        if self._is_reset:
            return
        if self._proxy.splitting and self.request.is_stream:
            for piece in re.findall(self._proxy.splitting, data, re.DOTALL):
                self._client.sendall(piece)
                # Or the client would read many bytes at once.
                time.sleep(0.0001)
        else:
            self._client.sendall(data)


def _read_pieces(read, pieces, source=contextlib.nullcontext()):
    """Notes when each came, so that a delay does not add up."""
    with contextlib.suppress(OSError), source:
        while data := read(65536):
            pieces.put((time.monotonic(), data))
    pieces.put(None)


def _read_request(reader):
    """None if the connection ends first."""
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        if not (line := reader.readline()):
            return None
        head += line
    declared = re.search(rb"(?im)^Content-Length: *(\d+)", head)
    length = int(declared[1]) if declared else 0
    body = reader.read(length)
    return head + body if len(body) == length else None


def spawn(function, *arguments):
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread
