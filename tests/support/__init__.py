# SPDX-License-Identifier: GPL-3.0-or-later
"""Real agent servers on the scripted model. Its directives are in src/demo/ags-demo-script.h."""

from .acp import Claude, Codex, Gemini
from .model import ScriptedModel
from .opencode import OpenCode
from .opencode2 import OpenCode2
from .programs import MissingProgram
from .qwen import Qwen
from .service import wait_for
from .stigmer import Stigmer
from .t3 import T3

# Those that the app can start, with a secret of its choosing.
LOCAL_AGENTS = {server.kind: server for server in (OpenCode, OpenCode2, Qwen)}
SERVERS = {**LOCAL_AGENTS, T3.kind: T3}
SERVERS_AND_STAND_INS = {**SERVERS, Stigmer.kind: Stigmer}
PIPED_AGENTS = {agent.kind: agent for agent in (Claude, Codex, Gemini)}
ALL_AGENTS = {**SERVERS_AND_STAND_INS, **PIPED_AGENTS}

__all__ = ["ALL_AGENTS", "LOCAL_AGENTS", "PIPED_AGENTS", "SERVERS", "SERVERS_AND_STAND_INS",
           "Claude", "Codex", "Gemini", "MissingProgram", "OpenCode", "OpenCode2", "Qwen",
           "ScriptedModel", "Stigmer", "T3", "wait_for"]
