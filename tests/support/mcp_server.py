# SPDX-License-Identifier: GPL-3.0-or-later
"""An MCP server on standard input and output, with one tool, which creates a file."""

import json
import sys
from pathlib import Path

TOOL = {"name": "touch", "description": "Creates a file", "inputSchema": {
    "type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}}


def answer(method, parameters):
    if method == "initialize":
        return {"protocolVersion": parameters["protocolVersion"], "capabilities": {"tools": {}},
                "serverInfo": {"name": "files", "version": "1"}}
    if method == "tools/list":
        return {"tools": [TOOL]}
    if method == "tools/call":
        Path(parameters["arguments"]["path"]).touch()
        return {"content": [{"type": "text", "text": "Created"}]}
    return {"prompts": [], "resources": []}


if __name__ == "__main__":
    for line in sys.stdin:
        if "id" in (request := json.loads(line)):
            result = answer(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
