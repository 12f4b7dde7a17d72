# SPDX-License-Identifier: GPL-3.0-or-later
"""Where Qwen Code's daemon needs help to keep the promises of test_features.py."""

import base64
import subprocess

import pytest

from support.drive import BackendError, Drive
from support.matrix import full_only
from support.server import picture


@pytest.fixture
def drive(qwen):
    with Drive.on(qwen) as client:
        yield client


def unload(server, view):
    view.close()
    server.unload(view.session)


def values(view):
    return {key: option.value for key, option in view.options().items()}


def test_choices_outlast_an_unload_and_a_fork_asks_again(qwen, drive, tag):
    settings = (qwen.home / ".qwen/settings.json").read_text()
    chosen = {"model": "other(openai)", "asking": "yolo"}
    view = drive.new_session()
    view.play(view.new_prompt("[[say One]]", chosen))
    fork = view.call("fork", execution=view.play("[[say Two]]").id)
    assert "compress" in view.commands() and "clear" not in view.commands()
    with pytest.raises(BackendError, match="^refused.*chosen model"):
        view.send(view.new_prompt("Hi", {"model": "missing"}))
    unload(qwen, view)

    with Drive.on(qwen) as relaunched:
        view = relaunched.view(view.session)
        assert values(view) == chosen
        assert not view.follow().play(f"[[run touch {tag}]]").of("approval")
        assert values(relaunched.view(fork))["asking"] == "default"

        # What another client chooses counts too.
        qwen.request("POST", f"/session/{view.session}/approval-mode", {"mode": "plan"})
        assert values(view)["asking"] == "plan"
        view.play("[[say Three]]")
        unload(qwen, view)
        assert values(view)["asking"] == "plan"
    assert (qwen.home / ".qwen/settings.json").read_text() == settings


@full_only
def test_attachments_with_awkward_names_come_back_from_the_disk(qwen, drive, tag):
    texts = ["con", 'a/b:c?".', "film.mp4", "fake.PNG", "茶" * 90, "same.md", "same.md"]
    files = [(name, "text/plain", f"<{tag} {i}>".encode()) for i, name in enumerate(texts)]
    files += [("empty", "text/plain", b""), ("photo.jpg", "image/png", picture())]
    view = drive.new_session()
    view.play(view.new_prompt(f"{tag} [[say Seen]]", attachments=files))
    live = view.wait_for_turn(lambda turn: turn.of("file")[-1].input, "the image")
    unload(qwen, view)

    with Drive.on(qwen) as relaunched:
        stored = relaunched.view(view.session).fetch().executions[0]
    assert [part.id for part in stored.parts] == [part.id for part in live.parts]
    assert [(part.title, part.name) for part in stored.of("file")] == [file[:2] for file in files]
    assert base64.b64decode(stored.of("file")[-1].input) == picture()
    given, images = qwen.model.given(tag)
    assert [f"<{tag} {i}>" in "".join(given) for i in range(len(texts))] == [True] * len(texts)
    assert images == [picture()]


@full_only
def test_image_that_a_tool_read_is_shown_while_it_is_the_same(qwen, drive, tag):
    image = picture() + bytes(300_000)
    (qwen.folder / f"{tag}.png").write_bytes(image)
    view = drive.new_session()
    prompt = view.start(f"[[read {tag}.png]]")
    [live] = view.wait_for_turn(lambda turn: any(part.input for part in turn.of("file")),
                                "the image").of("file")
    assert (live.title, live.name) == (f"{tag}.png", "image/png")
    assert base64.b64decode(live.input) == image
    view.stop(prompt.receipt)
    view.wait_until_over()

    def read_back():
        with Drive.on(qwen) as relaunched:
            [part] = relaunched.view(view.session).fetch().executions[0].of("file")
            return part.id, part.input or None

    assert read_back() == (live.id, live.input)
    (qwen.folder / f"{tag}.png").write_bytes(picture())
    assert read_back() == (live.id, None)


def test_archived_session_can_be_read_and_is_woken_by_a_prompt(qwen, drive, tag):
    view = drive.new_session()
    view.play(f"[[think Hm]][[write {tag} | x]][[say One]]")
    view.play("[[say Two]]")
    view.call("archive", archived=True)
    view.wait(lambda state: state.ended, "the stream to rest")

    assert [turn.reply for turn in view.executions] == ["One", "Two"]
    assert [(part.tool, part.title) for part in view.executions[0].of("tool")] == [("edit", tag)]
    assert f"+++ b/{tag}\n" in view.call("list_changes")
    with pytest.raises(BackendError, match="^refused.*archived"):
        view.call("fork", execution=view.executions[1].id)

    view.send("[[say Three]]")
    assert not qwen.is_archived(view.session)
    view.follow().wait_for_reply("Three")
    assert [turn.reply for turn in view.executions] == ["One", "Two", "Three"]


def test_long_archived_session_comes_in_pages(qwen, drive):
    view = drive.view(qwen.seed_session(120))
    view.call("archive", archived=True)
    view.fetch()
    while view.state.older:
        view.fetch(view.state.older)
    assert [turn.reply for turn in view.executions] == [f"Answer {n}" for n in range(60)]


@full_only
def test_revert_again_and_again(qwen, drive, tag):
    view = drive.new_session()

    def play(name):
        return view.follow().play(f"[[write {tag}{name} | x]][[say {name}]]")

    def revert(turn, left):
        view.call("revert", execution=turn.id)
        assert sorted(path.name[-1] for path in qwen.folder.glob(f"{tag}?")) == list(left)
        assert [each.reply for each in view.follow().executions] == list(left)

    first, second, _ = play("a"), play("b"), play("c")
    revert(second, "a")
    play("d")
    revert(play("e"), "ad")
    revert(view.follow().play("[[fail 400]]"), "ad")
    revert(first, "")
    play("f")
    assert [turn.reply for turn in drive.view(view.session).fetch().executions] == ["f"]


@full_only
def test_going_back_past_a_command_or_a_stopped_turn(qwen, drive):
    view, gate = drive.new_session(), qwen.model.gate()
    first = view.play("[[say One]]")
    view.play("/tasks")
    stopped = view.start(f"{gate}")
    gate.wait()
    with pytest.raises(BackendError, match="^refused.*still working"):
        view.call("revert", execution=first.id)
    with pytest.raises(BackendError, match="^refused.*still working"):
        view.call("fork", execution=stopped.receipt)
    view.stop(stopped.receipt)
    view.wait_until_over()
    last = view.play("[[say Two]]")

    for turn, before in ((last, ["One"]), (first, [])):
        fork = drive.view(view.call("fork", execution=turn.id)).fetch()
        assert [each.reply for each in fork.executions] == before

    # The daemon would cut off one turn too many.
    with pytest.raises(BackendError, match="^refused.*cannot go back"):
        view.call("revert", execution=last.id)
    assert len(drive.view(view.session).fetch().executions) == 4


@full_only
def test_changes_to_a_file_of_which_the_disk_keeps_only_patches(qwen, drive, tag, tmp_path):
    for folder in (qwen.folder, tmp_path):
        (folder / tag).write_text("".join(f"line {n} of a long file.\n" for n in range(1500)))
    view = drive.new_session()
    view.play(view.new_prompt(rf"[[read {tag}]][[edit {tag} | line 9 of | nine\nmore of]]"
                              f"[[edit {tag} | line 1400 of | late]]", {"asking": "auto-edit"}))
    view.play(f"[[edit {tag} | nine | NINE]][[edit {tag} | late | line 1400 of]]"
              f"[[edit {tag} | line 700 of | middle]]")
    unload(qwen, view)

    diff = view.call("list_changes")
    assert diff.count("\n@@") == 2 and "nine" not in diff
    subprocess.run(["git", "apply"], input=diff.encode(), cwd=tmp_path, check=True)
    assert (tmp_path / tag).read_text() == (qwen.folder / tag).read_text()

    # Of this one it keeps nothing, so it is known only while the session stays loaded.
    view.follow().play(f"[[write {tag}-big | {'word ' * 12000}]]")
    assert "word " * 11999 in view.call("list_changes")
    unload(qwen, view)
    assert view.call("list_changes").endswith(f"+++ b/{tag}-big\n")


def test_steering_is_found_after_an_unload(qwen, drive):
    view, gate = drive.new_session(), qwen.model.gate()
    view.start(f"{gate}[[read timer.py]]")
    gate.wait()
    files = [("dot.png", "image/png", picture())]
    steer = view.send(view.new_prompt("[[say Steered]]", attachments=files, steers=True))
    gate.open()
    view.wait_for_reply("Steered")
    live = view.wait_until_over()
    unload(qwen, view)

    stored = drive.view(view.session).fetch().executions[-1]
    assert [part.kind for part in stored.parts] == [part.kind for part in live.parts] == [
        "prompt", "tool", "prompt", "file", "text"]
    assert view.find_prompt(steer) == "yes"
    assert view.find_prompt({**steer, "receipt": None}) == "unknown"
