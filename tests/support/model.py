# SPDX-License-Identifier: GPL-3.0-or-later
"""The scripted model."""

import base64
import uuid

from . import programs
from .service import Service, wait_for


class Gate:
    """Holds a reply until it is opened. In a string, it is the directive that does so."""

    def __init__(self, model):
        self._model = model
        self._name = uuid.uuid4().hex[:12]

    def __str__(self):
        return f"[[gate {self._name}]]"

    def wait(self):
        """Waits until the model has sent all that comes before the gate."""
        wait_for(lambda: self._request("GET")["arrivals"], "a reply to reach its gate")

    def open(self):
        self._request("POST")

    def _request(self, method):
        return self._model.request(method, f"/gates/{self._name}")


class ScriptedModel(Service):
    def __init__(self):
        super().__init__()
        self._program = programs.demo()

    def command(self):
        return [self._program, "model", "--port", str(self.port)]

    def gate(self):
        return Gate(self)

    def requests(self):
        return self.request("GET", "/requests")

    def _latest_with(self, text):
        return next(entry for entry in reversed(self.request("GET", "/given"))
                    if text in "".join(entry["texts"]))

    def tools_offered(self, text):
        return self._latest_with(text)["tools"]

    def given(self, text):
        """The texts, and the bytes of the images, that lately came with this text."""
        entry = self._latest_with(text)
        return entry["texts"], [base64.b64decode(url.split(",")[-1]) for url in entry["images"]]

    def runs(self, text):
        """How many times the model has begun to answer a prompt that contains this text."""
        return sum(text in entry["prompt"] for entry in self.requests()
                   if not entry["side"] and entry["results"] == 0 and entry["status"] == 200)
