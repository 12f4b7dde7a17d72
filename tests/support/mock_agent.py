# SPDX-License-Identifier: GPL-3.0-or-later
"""An agent of ACP version 1 that keeps no sessions, and misbehaves as real ones will not.

A prompt's first word names the fault, and any other is echoed. With --signed-out, it wants the file
~/signed-in, which its method “browser” creates. With --noting, it has two modes, adds each message
that it gets to ~/heard, and waits at each “|” of a prompt for a file ~/go, which it then removes.
With --mute-v2, it claims version 2 and never accepts a prompt.
"""

import json
import os
import sys
import time
import uuid
from pathlib import Path

COMMAND = f"{sys.executable} {__file__}"
MEBIBYTE = 1 << 20


def write(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def read():
    line = sys.stdin.readline() or sys.exit()
    if "--noting" in sys.argv:
        with (Path.home() / "heard").open("a") as heard:
            heard.write(line)
    return json.loads(line)


def ask(session):
    """Always under the same ids."""
    write(id=0, method="session/request_permission", params={
        "sessionId": session, "toolCall": {"toolCallId": "1", "title": "Brew"}, "options": [
            {"optionId": "yes", "name": "Yes", "kind": "allow_once"},
            {"optionId": "no", "name": "No", "kind": "reject_once"}]})
    while "method" in (message := read()):
        if "id" in message:
            write(id=message["id"], **answer(message["method"], message["params"]))
    return message["result"]["outcome"].get("optionId", "cancelled")


def wait_for_go():
    while not (Path.home() / "go").exists():
        time.sleep(0.02)
    (Path.home() / "go").unlink()


def play(session, text):
    def update(**members):
        write(method="session/update", params={"sessionId": session, "update": members})

    def say(words):
        update(sessionUpdate="agent_message_chunk", content={"type": "text", "text": words})

    if "--noting" in sys.argv:
        for word in text.split():
            if word == "|":
                wait_for_go()
            elif word == "ask":
                say(ask(session) + " ")
            elif word == "read":
                write(id="read", method="fs/read_text_file", params={})
                while "method" in (message := read()):
                    pass
                say(f"{message['error']['code']} ")
            elif word == "picture":
                say(os.urandom(MEBIBYTE // 2).hex())
            elif ".." in word:
                for number in range(*map(int, word.split(".."))):
                    say(f"{number} ")
            else:
                say(word + " ")
        return {"stopReason": "end_turn"}

    say("Half, ")
    fault = text.split()[0]
    if fault == "junk":
        os.write(1, b"Update available! \xff\n[1, 2]\n{\"cut\n\r\n")
    elif fault == "long":
        say("x" * 40 * MEBIBYTE)
    elif fault == "flood":
        for _ in range(200):
            os.write(2, b"debug: nothing to see\n" * (MEBIBYTE // 22))
    elif fault == "die":
        sys.exit("fatal: <b>out of tea</b>")
    elif fault == "chunks":
        update(sessionUpdate="tool_call", toolCallId="1", title="Count", status="in_progress")
        for number in range(3):
            update(sessionUpdate="tool_call_content_chunk", toolCallId="1", content={
                "type": "content", "content": {"type": "text", "text": str(number)}})
    elif fault == "where":
        text = os.getcwd()
    elif fault == "deaf":
        time.sleep(600)
    say(text.upper())
    return {"stopReason": "end_turn"}


def answer(method, parameters):
    credentials = Path.home() / "signed-in"
    if method == "initialize" and "--mute-v2" in sys.argv:
        return {"result": {"protocolVersion": 2}}
    if method == "session/prompt" and "--mute-v2" in sys.argv:
        time.sleep(600)
    if method == "initialize":
        return {"result": {"protocolVersion": 1, "authMethods": [
            {"id": "browser", "name": "With a Browser"},
            {"id": "login", "name": "With a Code", "type": "terminal", "args": ["--login"]}]}}
    if method == "authenticate":
        credentials.touch()
        return {"result": {}}
    if "--signed-out" in sys.argv and not credentials.exists():
        return {"error": {"code": -32000, "message": "Authentication required"}}
    if method == "session/new" and "--noting" in sys.argv:
        return {"result": {"sessionId": uuid.uuid4().hex, "modes": {
            "currentModeId": "careful",
            "availableModes": [{"id": "careful", "name": "Careful"}, {"id": "bold"}]}}}
    if method == "session/set_mode":
        return {"result": {}}
    if method == "session/new":
        return {"result": {"sessionId": uuid.uuid4().hex}}
    if method == "session/prompt":
        text = " ".join(block["text"] for block in parameters["prompt"] if "text" in block)
        return {"result": play(parameters["sessionId"], text)}
    return {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    if "--login" in sys.argv:
        (Path.home() / "signed-in").write_text(input("Code: "))
        sys.exit()
    while True:
        if "id" in (request := read()) and "method" in request:
            write(id=request["id"], **answer(request["method"], request.get("params")))
