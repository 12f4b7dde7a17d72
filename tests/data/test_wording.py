# SPDX-License-Identifier: GPL-3.0-or-later
"""What is said of an agent that may be on this computer does not call it a server."""

import re
import subprocess

from support import programs

SHARED_CODE = ("src/backends/acp", "src/backends/opencode", "src/backends/qwen",
               "src/sync/conversation", "src/sync/link", "src/sync/sessions", "src/workspace",
               "src/ui/chat", "src/ui/composer", "src/ui/execution", "src/ui/inbox",
               "src/ui/review")
# These come up only for a server that the user has given by its address.
REMOTE_ONLY = re.compile("address|password|pairing|proxy|not a Qwen Code server|MCP server"
                         "|To sign in to one|no live events|Server’s time")


def test_only_a_remote_agent_is_called_a_server():
    files = [path for folder in SHARED_CODE for path in (programs.SOURCE / folder).rglob("*")
             if path.suffix in (".c", ".ui")]
    template = subprocess.run(
        ["xgettext", "--from-code=UTF-8", "--no-wrap", "-k_", "-kN_", "-kC_:2", "-kNC_:2", "-o-",
         *files], check=True, stdout=subprocess.PIPE, text=True).stdout
    messages = re.findall(r'^(?:msgid\w* )?"(.+)"$', template, re.M)

    assert len(messages) > 100
    assert [message for message in messages
            if "server" in message.lower() and not REMOTE_ONLY.search(message)] == []
