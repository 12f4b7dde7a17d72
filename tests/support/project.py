# SPDX-License-Identifier: GPL-3.0-or-later
"""A Git repository for agents to work in, and what a user does in Review."""

import subprocess
from pathlib import Path

STEPS = "".join(f"step {number}\n" for number in range(1, 31))
# Git then trusts no folder, so the app cannot take a server's for one that it has.
AS_IF_ELSEWHERE = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
MAX_TABS = 40


def git(folder, *words):
    return subprocess.run(["git", *map(str, words)], cwd=folder, env={"PATH": "/usr/bin:/bin"},
                          check=True, capture_output=True, text=True).stdout.strip()


def commit_steps(folder):
    """Makes the first commit, on “main”, with a file “steps”."""
    (folder / "steps").write_text(STEPS)
    for words in ("init -q", "config user.name Tester", "config user.email tester@example.org",
                  "checkout -qB main", "add -A", "commit -qm First"):
        git(folder, *words.split())


def add_remote(folder):
    remote = folder.with_suffix(".git")
    git(folder, "init", "--bare", remote)
    git(folder, "remote", "add", "origin", remote)
    return remote


def find_worktree(folder, branch):
    return Path(git(folder, "branch", "--list", branch, "--format=%(worktreepath)"))


def peek(file):
    """Its text, or none in the moment between Git's removing it and writing it anew."""
    try:
        return file.read_text()
    except FileNotFoundError:
        return ""


def run_in_turn(app, command):
    app.send(f"[[run {command}]]")
    app.press_in("Conversation", "Allow Once")
    app.wait_until_idle()


def wait_for_files(app, names):
    """Returns their rows, by name."""
    def read():
        rows = {row.name: row for row in app.find("Changed Files").children}
        return sorted(rows) == sorted(names) and rows

    return app.wait(read, f"the files {names}")


def find_line(app, name):
    return app.find(name, within=app.find("Changed Lines"))


def wait_for_draft(app, part):
    app.wait(lambda: part in app.find("Message").text, f"“{part}” in the composer")


def has_focus(node):
    return any(part.has_state("focused") for part in node.walk())


def move_to(app, node, key="Tab"):
    for _ in range(MAX_TABS):
        if has_focus(node):
            return
        app.keys(key)
    raise AssertionError(f"{key} does not lead to “{node.name}”")
