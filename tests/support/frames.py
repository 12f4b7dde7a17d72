# SPDX-License-Identifier: GPL-3.0-or-later
"""T3 Code's calls and subscriptions on one WebSocket, as requests that the fault proxy can strike.

Such a request begins "WS", its method, and a command's type or a subscription's thread.
"""

import json
import threading
import time

from wsproto.frame_protocol import FrameProtocol, Opcode

from .request import Request

REFUSED = {"_tag": "OrchestrationDispatchCommandError", "message": "Refused"}
TRANSPORT_ERROR = {"_tag": "RpcClientError", "message": "SocketCloseError: 1006"}


class _Side:
    """Our end of the socket to the client, or of that to the server."""

    def __init__(self, is_client, send):
        self._protocol = FrameProtocol(is_client, [])
        self._send = send
        self._text = ""
        self._lock = threading.Lock()

    def read(self, data):
        """Yields each whole message."""
        self._protocol.receive_bytes(data)
        for frame in self._protocol.received_frames():
            if frame.opcode == Opcode.CLOSE:
                raise ConnectionResetError
            if frame.opcode == Opcode.TEXT:
                self._text += frame.payload
                if frame.message_finished:
                    message, self._text = json.loads(self._text), ""
                    yield message

    def write(self, message):
        with self._lock:
            self._send(self._protocol.send_data(json.dumps(message, ensure_ascii=False)))


class Frames:
    def __init__(self, proxy, spring, send_to_client, send_to_server):
        # What the server has sent, oldest first.
        self.messages = []
        self._proxy = proxy
        self._spring = spring
        self._client = _Side(False, send_to_client)
        self._server = _Side(True, send_to_server)
        self._open = {}
        self._traps = {}
        self._silent = set()

    @property
    def subscriptions(self):
        return [request for request in list(self._open.values()) if request.is_stream]

    def silence(self, request):
        """It ends for the server, and the client is never told."""
        self._silent.add(request.id)
        self._open.pop(request.id, None)
        self._server.write({"_tag": "Interrupt", "requestId": request.id})

    def fail(self, request, error=TRANSPORT_ERROR):
        self._client.write({"_tag": "Exit", "requestId": request.id, "exit": {
            "_tag": "Failure", "cause": [{"_tag": "Fail", "error": error}]}})

    def from_client(self, data):
        for message in self._client.read(data):
            if message["_tag"] == "Interrupt":
                self._open.pop(message["requestId"], None)
            if message["_tag"] != "Request" or self._admit(message):
                self._server.write(message)

    def from_server(self, data):
        for message in self._server.read(data):
            number = message.get("requestId")
            if number in self._silent or not self._spring("answer", self._traps.pop(number, None)):
                continue
            if message["_tag"] == "Exit":
                self._open.pop(number, None)
            elif request := self._open.get(number):
                request.is_stream = True
            self.messages.append(message)
            self._client.write(message)

    def _admit(self, message):
        payload = message["payload"]
        line = f"WS {message['tag']} {payload.get('type') or payload.get('threadId', '')} "
        request = Request((line + json.dumps(payload)).encode(), line, time.monotonic(),
                          id=message["id"])
        self._proxy.requests.append(request)

        # What stands in front of a server has no say on a socket that is open already.
        page, pattern = self._proxy.impostor
        if page and pattern and request.matches(pattern):
            self.fail(request, REFUSED)
            return False

        trap = self._traps[request.id] = self._proxy.find_trap(request)
        self._open[request.id] = request
        request.is_forwarded = self._spring("request", trap)
        return request.is_forwarded
