# SPDX-License-Identifier: GPL-3.0-or-later
"""From a task in a worktree to its merge, with real agents and the real Git."""

import shutil

import pytest

from support import OpenCode
from support.local import install
from support.matrix import full_only
from support.project import (AS_IF_ELSEWHERE, STEPS, add_remote, commit_steps, find_line,
                             find_worktree, git, has_focus, move_to, peek, run_in_turn,
                             wait_for_draft, wait_for_files)
from support.steps import from_last_message

pytestmark = pytest.mark.parametrize("piped", ["claude"], indirect=True)

TWO_HUNKS = "sed -i 's/ 3$/ three/; s/ 25$/ late/' steps"


@pytest.fixture
def project(piped, app):
    commit_steps(piped.folder)
    app.environment.update(piped.environment)
    return piped.folder


def start(app, project, *options):
    app.launch("--agent", "claude", "--folder", str(project), *options)
    app.find("Message")
    app.resize(1270, 780)


def start_task(app, project, command):
    start(app, project, "--worktree")
    run_in_turn(app, command)
    app.keys("ctrl+d")
    return find_worktree(project, "task-1")


def commit(app, message):
    app.fill("Commit Message", message)
    app.press("Commit")


def add_program(app, piped, name, script):
    program = piped.home / ".local/bin" / name
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    app.environment["PATH"] = f"{program.parent}:{app.environment['PATH']}"


def ask_and_allow(app, command):
    app.wait(lambda: has_focus(app.find("Message")), "the composer")
    app.enter(f"[[run {command}]]")
    move_to(app, app.find("Allow Once", within=app.find("Conversation")), "shift+Tab")
    # A card takes no key in its first moments.
    app.wait(lambda: has_focus(app.find("Message")) or app.keys("Return"), "the answer")
    app.wait_until_idle()


def activate(app, name):
    move_to(app, app.find(name))
    app.keys("space")


def test_two_agents_work_apart_and_one_change_is_merged_by_keyboard(
        piped, project, app, model, require, tmp_path):
    other = require(lambda: OpenCode(model, tmp_path / "other"))
    install(app, other)
    (piped.home / ".local").symlink_to(app.home / ".local")
    remote = add_remote(project)
    app.launch("--agent", "opencode", "--folder", str(project), "--worktree")
    app.resize(1270, 780)
    ask_and_allow(app, "echo other >notes")

    assert app.run("--agent", "claude", "--folder", str(project), "--worktree").returncode == 0
    app.wait_for_text("task-2")
    ask_and_allow(app, TWO_HUNKS)
    first, second = (find_worktree(project, f"task-{number}") for number in (1, 2))
    assert [git(tree, "status", "-s") for tree in (project, first, second)] == [
        "", "?? notes", "M steps"]

    app.keys("ctrl+d")
    wait_for_files(app, ["steps +2 −2"])
    move_to(app, find_line(app, "Added line 3: step three"), "Down")
    app.keys("c")
    app.enter("[[say Noted]]")
    move_to(app, find_line(app, "Added line 25: step late"), "Down")
    app.keys("Delete")
    wait_for_files(app, ["steps +1 −1"])
    assert (second / "steps").read_text() == STEPS.replace(" 3\n", " three\n")

    activate(app, "Send Comments")
    app.wait(lambda: app.conversation().count("Noted") == 2, "the reply")
    assert "steps:3" in app.conversation() and "```" not in app.conversation()
    app.wait_until_idle()

    move_to(app, app.find("Commit Message"))
    app.wait_for_text("Nothing is staged, so this commits all")
    app.type("Spell out three")
    app.keys("ctrl+Return")
    activate(app, "Push")
    app.wait_for_text("Pushed")
    assert git(remote, "log", "-1", "--format=%s", "task-2") == "Spell out three"

    activate(app, "Merge…")
    app.wait_for_text("Merge Branch?")
    app.keys("alt+m")
    app.wait_for_text("Merged into “main”")
    assert (project / "steps").read_text() == (second / "steps").read_text() != STEPS
    assert git(project, "status", "-s") == "" and (first / "notes").read_text() == "other\n"


def test_review_tells_who_wrote_what_and_revert_keeps_the_rest(project, app):
    start(app, project)
    run_in_turn(app, TWO_HUNKS)
    steps = project / "steps"
    app.keys("ctrl+d")
    app.press("Uncommitted Changes")
    wait_for_files(app, ["steps +2 −2"])
    steps.write_text(steps.read_text().replace("step 14", "by hand"))
    for line, author in (("14: by hand", "You"), ("3: step three", "This session")):
        app.click(app.wait(lambda: [row for row in app.find("Changed Lines").children
                                    if f"Added line {line}" in row.name], "the line")[0])
        app.wait_for_text(f"1 line selected · {author}")

    from_last_message(app, "Revert to Here…")
    app.press("Revert")
    app.wait(lambda: peek(steps) == STEPS.replace("step 14", "by hand"), "the revert")
    app.press("Undo")
    app.wait(lambda: "three" in peek(steps), "the undoing")
    assert "by hand" in steps.read_text()

    assert git(project, "for-each-ref", "refs/agent-shell")
    app.click(app.find("Session Menu"))
    app.choose("Delete…")
    app.press("Delete")
    app.wait(lambda: not git(project, "for-each-ref", "refs/agent-shell"), "the pruning")


def test_a_path_leads_to_its_line_and_the_terminal_to_the_composer(project, app):
    (project / "a b.txt").write_text(STEPS * 20)
    start(app, project)
    app.send("[[say [There](a%20b.txt#L455) ]]")
    app.wait(lambda: app.conversation().count("There") == 2, "the reply")
    app.click(app.find("There", ["label"], within=app.find("Conversation")), x=12)
    app.wait(lambda: [row for row in app.find("Lines").children
                      if "455: step 5" in row.name and row.has_state("selected")], "the line")
    app.press("Close File")
    app.wait_until_gone("Lines")

    app.keys("ctrl+shift+t")
    shell = app.find("Shell")
    app.enter("clear; pwd >here; yes word | head -n 99")
    app.wait(lambda: (project / "here").exists(), "the command to run")
    app.point_at(shell, x=20)
    app.wait(lambda: app.desktop.xdotool("click", "--repeat", 2, "--delay", 30, 1)
             or app.keys("ctrl+shift+Return") or app.find("Message").text, "a quote")
    wait_for_draft(app, "```\nword\n```")
    assert (project / "here").read_text() == f"{project}\n"


@full_only
def test_a_file_is_handed_to_the_editor(piped, project, app):
    add_program(app, piped, "note-editing", 'echo "$1" >"$HOME/edited"')
    piped.write(".local/share/applications/editor.desktop",
                "[Desktop Entry]\nType=Application\nName=Editor\nExec=note-editing %f\n")
    piped.write(".config/mimeapps.list", "[Default Applications]\ntext/plain=editor.desktop\n")
    tree = start_task(app, project, TWO_HUNKS)
    app.press_in("Changed Lines", "Open File")
    app.press("Open in Editor")
    app.wait(lambda: (piped.home / "edited").exists(), "the editor")
    assert (piped.home / "edited").read_text() == f"{tree / 'steps'}\n"

    app.press("Close File")
    app.press("Last Turn")
    wait_for_files(app, ["steps +2 −2"])


@full_only
def test_comments_and_the_message_outlast_the_app(project, app):
    start_task(app, project, TWO_HUNKS)
    app.click(find_line(app, "Added line 3: step three"))
    app.keys("c")
    app.enter("Why <this>?")
    app.fill("Commit Message", "Half a thought")
    app.wait_for_text("1 comment is not sent yet")
    app.quit()

    app.launch()
    app.resize(1270, 780)
    app.find("Message")
    app.keys("ctrl+d")
    find_line(app, "Comment: Why <this>?")
    app.wait_for_text("Half a thought")
    assert "task-1" in str(app.sessions())


@full_only
def test_another_session_in_the_checkout_is_named_and_its_turn_opened(piped, project, app):
    start(app, project)
    run_in_turn(app, TWO_HUNKS)
    app.keys("ctrl+n")
    app.wait(lambda: "Start Working" in app.text(), "a session")
    run_in_turn(app, "echo more >notes")
    app.wait_for_text("This checkout is shared with")

    app.keys("ctrl+d")
    wait_for_files(app, ["notes New +1"])
    app.press("Uncommitted Changes")
    app.click(app.wait(lambda: [row for row in app.find("Changed Lines").children
                                if "step three" in row.name], "the line")[0])
    app.wait_for_text("1 line selected · Session “")
    app.keys("t")
    app.wait_for_conversation("sed -i")


@full_only
def test_refusals_are_shown_whole_and_lose_nothing(project, app):
    remote = add_remote(project)
    hook = project / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\necho 'line 1: <too> long'; echo 'Fix it' >&2; exit 1")
    hook.chmod(0o755)
    tree = start_task(app, project, TWO_HUNKS)
    commit(app, "Two steps")
    app.wait_for_text("Could Not Commit")
    assert "<too> long" in app.text() and "Fix it" in app.text()
    app.close_dialog()
    assert git(tree, "status", "-s") == "M steps" and git(tree, "diff", "--cached") == ""

    hook.unlink()
    (project / "steps").write_text(STEPS.replace("step 3\n", "step III\n"))
    git(project, "commit", "-qam", "Roman")
    git(project, "push", "-q", remote, "main:task-1")
    app.press("Commit")
    app.press("Push")
    app.wait_for_text("[rejected]")
    app.close_dialog()

    app.press("Merge…")
    app.press("Merge")
    app.wait_for_text("Merge Has Conflicts")
    app.press("Ask the Agent")
    app.wait_for_conversation("resolve the conflicts")
    assert git(project, "status", "-s") == git(tree, "status", "-s") == ""
    assert git(tree, "log", "-1", "--format=%s") == "Two steps"


@full_only
def test_the_agent_drafts_a_message_and_gh_opens_a_request(piped, project, app):
    remote = add_remote(project)
    add_program(app, piped, "gh",
                '[ $2 = create ] && echo "$@" >"$HOME/asked" && echo https://example.org/pull/1')
    # The scripted model reads its script in the list of files.
    tree = start_task(app, project, "true")
    (tree / "[[say Drafted]]").touch()
    app.press("Uncommitted Changes")
    app.press("Have the Agent Draft It")
    app.press("Commit")
    app.press("Open Pull Request…")
    app.press("Open")
    app.wait_for_text("The pull request is open")
    assert git(remote, "log", "-1", "--format=%s", "task-1") == "Drafted"
    assert (piped.home / "asked").read_text().startswith("pr create")


@full_only
def test_new_session_sets_a_worktree_up_and_archiving_names_its_work(project, app):
    (project / ".git/info/exclude").write_text(".env\n")
    (project / ".env").write_text("KEY=made-up")
    start(app, project)
    app.keys("ctrl+shift+n")
    app.find("In a New Worktree")
    app.keys("alt+w")
    app.fill("Files to Copy, Such as .env", ".env")
    app.fill("Set-Up Command", "cp .env unsaved")
    app.press("Create")
    app.wait_for_text("task-1")
    tree = find_worktree(project, "task-1")
    assert (tree / "unsaved").read_text() == "KEY=made-up"

    run_in_turn(app, "true")
    app.keys("ctrl+shift+n")
    app.wait_for_text("cp .env unsaved")
    assert "task-1" not in app.text()
    app.close_dialog()

    app.click(app.find("Session Menu"))
    app.choose("Archive")
    app.wait_for_text("Remove the Worktree and Lose Its Work?")
    assert "unsaved" in app.text() and ".env" in app.text() and tree.exists()
    app.press("Remove")
    app.wait(lambda: not tree.exists() and not git(project, "branch", "--list", "task-1"),
             "the worktree to go")
    assert (project / ".env").exists()


@full_only
def test_a_folder_that_git_cannot_serve_says_why(project, app):
    tree = start_task(app, project, TWO_HUNKS)
    wait_for_files(app, ["steps +2 −2"])
    git(tree, "checkout", "-q", "--detach")
    app.wait_for_text("HEAD is detached")
    shutil.rmtree(tree)
    app.wait_for_text("does not exist")
    app.quit()

    shutil.rmtree(project / ".git")
    app.launch("--agent", "claude", "--folder", str(project), "--worktree")
    app.wait_for_text("is not in a Git repository")


@full_only
def test_a_server_elsewhere_lends_its_own_worktrees_diffs_and_shell(piped, app, opencode2, tag):
    folder = opencode2.folder.with_name(tag)
    folder.mkdir()
    commit_steps(folder)
    app.environment.update(AS_IF_ELSEWHERE)
    app.open(opencode2, opencode2.create_session())
    app.resize(1270, 780)
    app.keys("ctrl+shift+n")
    app.fill("Path of Another Folder", str(folder))
    app.wait(lambda: app.find("In a New Worktree").has_state("sensitive"), "the offer")
    app.keys("alt+w")
    app.press("Create")
    app.wait(lambda: len(git(folder, "worktree", "list").splitlines()) == 2, "the worktree")
    app.wait_until_gone("Create")

    app.press("Terminal")
    app.find("Shell")
    app.enter("echo typed >notes")
    tree = git(folder, "worktree", "list").splitlines()[1].split()[0]
    app.wait(lambda: git(tree, "status", "-s") == "?? notes", "the command to run")
    app.press("Review Changes")
    app.press("Uncommitted Changes")
    wait_for_files(app, ["notes New +1"])
    assert not app.look_for("Commit") and git(folder, "status", "-s") == ""
