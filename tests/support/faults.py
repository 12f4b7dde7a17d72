# SPDX-License-Identifier: GPL-3.0-or-later
"""A proxy in front of a server that misbehaves as it is told to.

A pattern is a regular expression for the start of a request, such as "POST /session ".
"""

import contextlib
import dataclasses
import socket
import threading
import time

from .connection import LOOPBACK, UPGRADE, Connection, spawn
from .request import Request
from .service import wait_for

ANY = ""
COMMAND = r"WS orchestration\.dispatchCommand "
CHANGE = f"(POST|PATCH|PUT) |{COMMAND}"
# What starts a turn, on any server.
PROMPT = (r"POST ((/api)?/session/[^/]+/(prompt|prompt_async|message)[ ?]"
          rf"|\S*AgentExecutionCommandController/create )|{COMMAND}thread\.turn\.start ")
APPROVAL = rf"POST \S*(/permission/|/submitApproval )|{COMMAND}thread\.approval\.respond "
SESSION_STREAM = (r"GET /(event|api/event|session/[^/]+/events)[ ?]|POST \S*/subscribe "
                  r"|WS \S*subscribeThread ")


def make_page(status, content_type, body, *headers):
    lines = [f"HTTP/1.1 {status}", f"Content-Type: {content_type}", f"Content-Length: {len(body)}",
             "Connection: close", *headers, "", body]
    return "\r\n".join(lines).encode()


REFUSAL = make_page("400 Bad Request", "application/json", "{}")
UNAUTHORIZED = make_page("401 Unauthorized", "application/json", '{"error":"Expired"}')
GATEWAY_PAGE = make_page("502 Bad Gateway", "text/html", "<html><h1>502 Bad Gateway</h1></html>")
SIGN_IN_PAGE = make_page("200 OK", "text/html", "<html><form>Guest Wi-Fi</form></html>")
REDIRECT = make_page("302 Found", "text/html", "<html>Moved</html>", "Location: /portal")


@dataclasses.dataclass
class Trap:
    """Lies in wait for one request."""

    what: str
    pattern: str
    skip: int
    loses: bool
    resets: bool = True
    request: Request = None
    is_sprung: bool = False
    released: threading.Event = dataclasses.field(default_factory=threading.Event)

    def wait(self):
        """Waits until it has caught its request or, if it is for the answer, the answer."""
        wait_for(lambda: self.is_sprung, f"a request like “{self.pattern}”")

    def release(self):
        self.released.set()


class FaultProxy:
    challenge = make_page("407 Proxy Authentication Required", "text/plain", "",
                          'Proxy-Authenticate: Basic realm="proxy"')
    # "user:password", as bytes, for one that is to ask for it.
    password = None
    connection_type = Connection

    def __init__(self, target):
        self.target = target
        self.requests = []
        self.received = bytearray()
        self.n_stalled = 0
        self.connections = set()
        self._traps = []
        self._lock = threading.Lock()
        self._listener = None
        self._flowing = threading.Event()
        self._calm = threading.Event()
        # Keeps the port from others while nothing listens on it.
        self._reservation = _bind(0)
        self.port = self._reservation.getsockname()[1]
        self.url = f"http://{LOOPBACK}:{self.port}"

    def __enter__(self):
        self.heal()
        return self

    def __exit__(self, *exception):
        self.heal()
        self.go_down()
        self._reservation.close()

    def matching(self, pattern):
        return [request for request in self.requests if request.matches(pattern)]

    def streams(self, pattern=ANY):
        """(connection, request) for each event stream or subscription that works."""
        return [(connection, request) for connection in list(self.connections)
                for request in connection.streams if request.matches(pattern)]

    def wait_for_streams(self, count=1, pattern=ANY):
        wait_for(lambda: len(self.streams(pattern)) >= count, "an event stream")

    @property
    def n_sockets(self):
        """How many WebSockets have been asked for."""
        return len(self.matching(UPGRADE))

    def heal(self):
        """Ends every fault. What was silenced stays so."""
        self._calm.set()
        self._calm = threading.Event()
        with self._lock:
            for trap in self._traps:
                trap.release()
            self._traps = []
        self.delay(0)
        self.split(None)
        self.buffer_streams(False)
        self.answer_with(None)
        self.resume()
        self.come_up()

    # The link

    def go_down(self):
        """Resets every connection, and refuses new ones."""
        if listener := self._listener:
            self._listener = None
            listener.shutdown(socket.SHUT_RDWR)
            self._acceptor.join()
            listener.close()
        return self.cut()

    def black_hole(self):
        """Silences every connection for good, and new ones too until the link comes up."""
        self._is_black_hole = True
        for connection in list(self.connections):
            connection.silence()

    def come_up(self):
        self._is_black_hole = False
        if not self._listener:
            self._listener = _bind(self.port)
            self._listener.listen(128)
            self._acceptor = spawn(self._accept, self._listener)

    def cut(self):
        """Like the other faults that strike open connections, it returns how many there were."""
        return _strike(list(self.connections), self.connection_type.reset)

    def cut_streams(self):
        return _strike(self._streams(), Connection.reset)

    def silence_streams(self):
        """The open event streams end for the server, and the client is never told."""
        return _strike([c for c in self._streams() if not c.is_silent], Connection.silence)

    def silence_subscriptions(self, pattern=ANY):
        """Likewise, but a WebSocket that carries them stays healthy."""
        return _strike(self.streams(pattern), lambda found: found[0].silence_stream(found[1]))

    def fail_subscriptions(self, pattern=ANY):
        """They end with a transport error, on a WebSocket that stays healthy."""
        def fail(found):
            connection, request = found
            # The client may drop the socket at the first of them.
            with contextlib.suppress(OSError):
                connection.frames.silence(request)
                connection.frames.fail(request)

        return _strike(self.streams(pattern), fail)

    def reset_every(self, seconds):
        def repeat(calm):
            while not calm.wait(seconds):
                self.cut()

        spawn(repeat, self._calm)

    # Its speed

    def delay(self, seconds):
        """Makes each request and each piece of an answer that much late."""
        self._delay = seconds

    def stall(self):
        """Holds everything back, and loses nothing."""
        self._flowing.clear()

    def resume(self):
        self._flowing.set()

    def split(self, piece):
        """Passes event streams on in the pieces that this expression matches, unless it is None."""
        self.splitting = piece

    def buffer_streams(self, is_on=True):
        """Passes nothing on of the event streams that begin meanwhile."""
        self.is_buffering = is_on

    # Single requests

    def lose(self, what, pattern, skip=0):
        """Loses the next "request" that matches, or its "answer", and resets its connection."""
        return self._set_trap(Trap(what, pattern, skip, loses=True))

    def hold(self, what, pattern, skip=0):
        """Likewise, but only holds it back until the trap is released."""
        return self._set_trap(Trap(what, pattern, skip, loses=False))

    def swallow(self, pattern):
        """Loses the next request that matches, and leaves its connection as it is."""
        return self._set_trap(Trap("request", pattern, 0, loses=True, resets=False))

    def answer_with(self, page, pattern=ANY):
        """Answers in place of the server, until this is called with None.

        The page is bytes, or a function that yields them.
        """
        self.impostor = (page, pattern)

    def _set_trap(self, trap):
        with self._lock:
            self._traps.append(trap)
        return trap

    def find_trap(self, request):
        with self._lock:
            for trap in self._traps:
                if not trap.request and request.matches(trap.pattern):
                    trap.skip -= 1
                    if trap.skip < 0:
                        trap.request = request
                        return trap
        return None

    def _streams(self):
        return [c for c in list(self.connections) if c.request and c.request.is_stream]

    def wait_to_pass(self, arrival):
        if (wait := arrival + self._delay - time.monotonic()) > 0:
            time.sleep(wait)
        self.n_stalled += not self._flowing.is_set()
        self._flowing.wait()

    def _accept(self, listener):
        with contextlib.suppress(OSError):
            while True:
                connection = self.connection_type(self, listener.accept()[0])
                self.connections.add(connection)
                connection.is_silent |= self._is_black_hole
                spawn(connection.serve)


def _strike(connections, fault):
    for connection in connections:
        fault(connection)
    return len(connections)


def _bind(port):
    bound = socket.socket()
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    bound.bind((LOOPBACK, port))
    return bound
