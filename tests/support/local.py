# SPDX-License-Identifier: GPL-3.0-or-later
"""Steps for an agent that the app starts itself."""

import contextlib
from pathlib import Path

from . import programs
from .service import wait_for


def install(app, agent):
    """As the user would have installed it, and set it up."""
    app.install(agent.command()[0], agent.protocol)
    if agent.kind == "qwen":
        app.install(programs.node(), "node")
        (app.home / ".qwen").symlink_to(agent.home / ".qwen")
    app.environment.update(
        (name, value) for name, value in agent.environment.items()
        if name not in ("HOME", "PATH") and value != agent.secret)


def start(app, agent):
    app.launch()
    app.press("Agent on This Computer")
    app.fill("Folder", str(agent.folder))
    app.press("Start")
    app.find("Message")


def read_command(pid):
    """Empty for a process that has ended."""
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes().replace(b"\0", b" ").decode()
    return ""


def assert_all_end(processes):
    assert processes
    wait_for(lambda: not any(map(read_command, processes)), "the agent's processes to end")
