# SPDX-License-Identifier: GPL-3.0-or-later
"""`agent-shell-demo serve`, which the app runs for its demo."""

import base64
import json
import os
from pathlib import Path
from urllib.error import HTTPError

import pytest

from support import programs, wait_for
from support.matrix import full_only
from support.service import Service, descendants


class Demo(Service):
    """The demo of a user who has OpenCode settings and a key of their own."""

    def __init__(self, root):
        super().__init__()
        self._command = [programs.demo(), "serve", "--opencode", programs.opencode2(),
                         "--folder", root / "demo"]
        self.project = root / "demo/tea-timer"
        self.headers = {"Authorization": "Basic " + base64.b64encode(b"opencode:secret").decode()}
        self.environment = {
            "PATH": os.defpath, "HOME": str(root), "XDG_CONFIG_HOME": str(root / "config"),
            "OPENCODE_SERVER_PASSWORD": "secret", "USERS_KEY": "private"}
        (root / "config/opencode").mkdir(parents=True)
        for folder in (root, root / "config/opencode"):
            (folder / "opencode.json").write_text(json.dumps({"username": "private"}))

    def command(self):
        return self._command


@pytest.fixture
def demo(start_service, tmp_path):
    return start_service(lambda: Demo(tmp_path))


@full_only
def test_tour_fixes_the_project(demo):
    session = "/api/session/" + demo.request("POST", "/api/session", {})["data"]["id"]
    demo.request("POST", f"{session}/prompt", {"text": "Hello"})
    for action in ("edit", "shell"):
        ask, = wait_for(lambda: demo.request("GET", f"{session}/permission")["data"])
        assert ask["action"] == action
        demo.request("POST", f"{session}/permission/{ask['id']}/reply", {"decision": "once"})
    wait_for(lambda: not demo.request("GET", "/api/session/active")["data"])
    assert "All three tests pass" in json.dumps(demo.request("GET", f"{session}/message"))

    demo.restart()
    assert "{seconds:02}" in (demo.project / "timer.py").read_text()
    assert demo.request("GET", session)["data"]["title"] == "Fix the tea timer’s display"


def test_keeps_to_itself(demo):
    models = demo.request("GET", "/api/model")["data"]
    assert {model["id"] for model in models} == {"scripted", "priced"}
    assert "private" not in json.dumps(demo.request("GET", "/api/config"))
    agent = Path(f"/proc/{descendants(demo.process.pid)[0]}")
    assert b"private" not in (agent / "environ").read_bytes()

    demo.headers = {}
    with pytest.raises(HTTPError, match="401"):
        demo.request("GET", "/api/session")

    demo.process.terminate()
    demo.process.wait()
    assert not agent.exists()
