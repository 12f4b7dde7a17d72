# SPDX-License-Identifier: GPL-3.0-or-later
"""Where the programs under test are. build-aux/check sets each variable and fills the cache."""

import os
import shutil
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("AGS_BUILD") or SOURCE / "_build")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "agent-shell"


class MissingProgram(Exception):
    pass


def _find(name, variable, *defaults):
    given = os.environ.get(variable)
    for candidate in [given] if given else defaults:
        if found := shutil.which(candidate):
            return Path(found).absolute()
    raise MissingProgram(f"{name} is not installed: run build-aux/check, or set {variable}")


def demo():
    prefix = os.environ.get("AGS_PREFIX")
    folder = Path(prefix) / "libexec/agent-shell" if prefix else BUILD / "src/demo"
    return _find("agent-shell-demo", "AGS_DEMO", folder / "agent-shell-demo")


def drive():
    return _find("The tests’ drive program", "AGS_DRIVE", BUILD / "tests/drive")


def engine():
    return _find("The tests’ engine program", "AGS_ENGINE", BUILD / "tests/faults/engine")


def empty_window():
    return _find("The empty window", "AGS_EMPTY_WINDOW", BUILD / "tests/bench/empty-window")


def opencode():
    return _find("OpenCode 1", "AGS_OPENCODE", CACHE / "tests/opencode")


def opencode2():
    return _find("OpenCode 2", "AGS_OPENCODE2", CACHE / "bin/opencode")


def qwen():
    return _find("Qwen Code", "AGS_QWEN", CACHE / "tests/qwen/node_modules/.bin/qwen")


def adapter(kind, name):
    """The program by which an agent speaks the Agent Client Protocol."""
    return _find(name, f"AGS_{kind.upper()}", CACHE / f"tests/{kind}/node_modules/.bin" / name)


def t3():
    return _find("T3 Code", "AGS_T3", CACHE / "tests/t3/t3")


def stigmer():
    """The node_modules folder with the libraries of the stand-in for Stigmer."""
    folder = Path(os.environ.get("AGS_STIGMER") or CACHE / "tests/stigmer") / "node_modules"
    if not (folder / "@connectrpc/connect-node").is_dir():
        raise MissingProgram("The libraries of the stand-in for Stigmer are not installed:"
                             " run build-aux/check, or set AGS_STIGMER")
    return folder.absolute()


def node():
    return _find("Node 22, which most agents need,", "AGS_NODE", CACHE / "tests/node/bin/node")


def app():
    prefix = os.environ.get("AGS_PREFIX")
    folder = Path(prefix) / "bin" if prefix else BUILD / "src"
    return _find("agent-shell", "AGS_APP", folder / "agent-shell")


def tool(name, *folders):
    """A program of the system, which may be in one of these folders rather than on PATH."""
    variable = "AGS_" + name.upper().replace("-", "_")
    return _find(name, variable, name, *(Path(folder) / name for folder in folders))
