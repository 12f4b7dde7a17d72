# SPDX-License-Identifier: GPL-3.0-or-later
"""The disk is full, or the database is locked, damaged or another process's."""

import pytest

from support import SERVERS
from support.app import App
from support.desktop import Desktop
from support.disk import SmallDisk, ask, find_on_disk, holding, read_stored_turns
from support.faults import PROMPT
from support.matrix import full_only

# For what the app does with its own files, whatever the server.
on_one_server = pytest.mark.parametrize("server", ["opencode"], indirect=True)
on_real_servers = pytest.mark.parametrize("server", SERVERS, indirect=True)


@pytest.fixture
def disk(app, start_service):
    return start_service(lambda: SmallDisk(app))


def overwrite_page(path, number):
    with path.open("r+b") as file:
        file.seek((number - 1) * 4096)
        file.write(b"\xff" * 4096)


def leave_history_a_prompt_and_a_draft(scene):
    scene.send("[[bulk prose 30000]][[words 3]]")
    scene.wait_for_words(3)
    scene.assert_settles()
    scene.proxy.go_down()
    scene.wait_for_banner("Reconnecting")
    scene.send("[[say Unsent]]")
    scene.composer.set_text("Half a thought")
    scene.app.quit()
    return scene.app.data / "store.db"


def assert_unsent_text_is_back(scene):
    scene.open()
    scene.app.wait_for_text("was damaged")
    scene.wait(lambda: scene.composer.text == "Half a thought", "the draft")
    scene.wait_for_conversation("[[say Unsent]]")


def queue_on_a_full_disk(disk, unopened_scene):
    scene = unopened_scene.open_and_settle()
    scene.proxy.go_down()
    scene.wait_for_banner("Reconnecting")
    scene.send("[[words 2]]")
    disk.fill()
    scene.proxy.come_up()
    scene.wait_for_conversation("Queued")
    return scene


def test_a_full_disk_is_named_and_the_typed_text_stays(disk, unopened_scene):
    scene = unopened_scene.open_and_settle()
    disk.fill()
    text = f"{scene.tag} [[words 2]]"
    scene.composer.set_text(text)
    scene.app.press("Send")
    scene.app.wait_for_text("The disk is full")
    # That may be about another write, which came before the prompt's.
    scene.let_pass(3)
    assert scene.composer.text == text
    assert scene.model.runs(scene.tag) == 0

    disk.make_room()
    scene.app.press("Send")
    scene.wait_for_words(2)
    scene.assert_settles()


@pytest.mark.parametrize("server", ["qwen"], indirect=True)
def test_a_prompt_that_is_edited_on_a_full_disk_runs_once(disk, unopened_scene):
    scene = queue_on_a_full_disk(disk, unopened_scene)
    scene.app.press_in("Conversation", "Edit")
    scene.wait(lambda: scene.tag in scene.composer.text, "the text, in the composer")

    disk.make_room()
    scene.app.press("Send")
    scene.wait_for_words(2)
    scene.assert_settles()
    scene.app.quit()
    scene.open_and_settle().let_pass(3)
    scene.assert_settles()


@on_one_server
def test_a_waiting_prompt_goes_once_the_disk_has_room(disk, unopened_scene):
    scene = queue_on_a_full_disk(disk, unopened_scene)
    scene.app.wait_for_text("The disk is full")
    assert scene.model.runs(scene.tag) == 0

    disk.make_room()
    scene.wait_for_words(2)
    scene.assert_settles()


@on_one_server
def test_quit_asks_while_changes_are_unsaved(disk, unopened_scene):
    scene = unopened_scene.open_and_settle()
    disk.fill()
    scene.composer.set_text("Half a thought")
    scene.app.wait_for_text("The disk is full")
    scene.app.keys("ctrl+q")
    scene.app.wait_for_text("Quit Without Saving?")
    scene.app.press("Cancel")

    disk.make_room()
    scene.wait(lambda: "Half a thought" in (text := scene.app.text_outside_lists())
               and "The disk is full" not in text, "it to be saved")
    scene.app.kill()
    scene.open()
    scene.wait(lambda: scene.composer.text == "Half a thought", "the draft")


@on_one_server
def test_a_disk_that_is_full_at_launch_is_read_and_written_once_it_has_room(disk, unopened_scene):
    scene = unopened_scene.open_and_settle()
    scene.send("[[words 3]]")
    scene.wait_for_words(3)
    scene.assert_settles()
    scene.app.quit()

    disk.fill()
    scene.proxy.go_down()
    scene.open().app.wait_for_text("The disk is full")
    scene.wait_for_words(3)
    disk.make_room()
    scene.send("[[say Offline]]")
    scene.composer.set_text("Half a thought")
    scene.app.quit()

    scene.proxy.come_up()
    scene.open()
    scene.wait(lambda: scene.composer.text == "Half a thought", "the draft")
    scene.wait(lambda: scene.text().count("Offline") == 2, "the reply")
    scene.assert_settles(prompts=2)


@on_one_server
def test_a_turn_that_goes_while_the_database_is_locked_leaves_the_disk_too(scene):
    path = scene.app.data / "store.db"
    for count in (1, 2):
        scene.send(f"[[say Reply{count}]]")
        scene.wait(lambda: scene.text().count(f"Reply{count}") == 2, "the reply")
        scene.assert_settles(prompts=count)
    turns = scene.wait(lambda: len(found := read_stored_turns(scene.app, scene.session)) == 2
                       and found, "both turns to be saved")

    with holding(path, "BEGIN IMMEDIATE"):
        scene.server.request("POST", f"/session/{scene.session}/revert", {"messageID": turns[1]})
        scene.wait(lambda: "Reply2" not in scene.text(), "the turn to go")
        scene.let_pass(3.5)
    scene.wait(lambda: read_stored_turns(scene.app, scene.session) == turns[:1],
               "it to leave the disk")


@on_one_server
def test_a_database_that_lost_its_end_is_salvaged(scene):
    path = leave_history_a_prompt_and_a_draft(scene)
    path.write_bytes(path.read_bytes()[:-4096])
    assert_unsent_text_is_back(scene)
    assert len(read_stored_turns(scene.app, scene.session)) == 1


@full_only
@on_one_server
def test_history_on_a_lost_page_is_named_and_fetched_again(scene):
    path = leave_history_a_prompt_and_a_draft(scene)
    overwrite_page(path, ask(path, "SELECT rootpage FROM sqlite_master WHERE name = 'parts'")[0][0])
    assert_unsent_text_is_back(scene)
    scene.app.wait_for_text("could not be recovered: saved messages")
    scene.proxy.come_up()
    scene.wait_for_words(3)


@full_only
@on_one_server
def test_a_database_that_cannot_be_read_at_all_is_set_aside(scene):
    leave_history_a_prompt_and_a_draft(scene).write_bytes(b"rubbish" * 1000)
    scene.proxy.come_up()
    scene.open().app.wait_for_text("was damaged")
    scene.wait_for_words(3)
    [aside] = scene.app.data.glob("store.db.damaged-*[0-9]")
    assert aside.read_bytes() == b"rubbish" * 1000

    scene.send("[[words 2]]")
    scene.wait(lambda: scene.words() == [0, 1, 2, 0, 1], "both replies")


@pytest.mark.parametrize("server", ["qwen"], indirect=True)
def test_a_second_process_sends_nothing_and_takes_over_later(scene, start_service, tmp_path):
    scene.proxy.go_down()
    scene.wait_for_banner("Reconnecting")
    scene.send("[[words 2]]")

    (tmp_path / "desktop").mkdir()
    other_login = start_service(lambda: Desktop(tmp_path / "desktop"))
    second = start_service(lambda: App(other_login, scene.app.home))
    second.launch("--server", scene.proxy.url, secret=scene.server.secret)
    second.wait_for_text("already running")
    scene.proxy.come_up()
    scene.wait_for_words(2)
    scene.assert_settles()

    scene.app.quit()
    second.wait(lambda: second.look_for("Conversation"), "its turn")
    second.wait_for_conversation("w0 w1")
    assert len(scene.proxy.matching(PROMPT)) == scene.model.runs(scene.tag) == 1


@on_real_servers
def test_a_secret_that_a_command_prints_is_not_stored(scene):
    # As `env` would, on a server that hands it on.
    (scene.server.folder / f"{scene.tag}.env").write_text(f"KEY={scene.server.secret}\n")
    scene.send(f"[[run cat {scene.tag}.env | tee {scene.tag}.copy]][[say Found {{result}}]]")
    scene.app.press_in("Conversation", "Allow Once")
    scene.wait_for_conversation("KEY=")
    scene.server.wait_until_idle(scene.session)
    scene.wait_until_idle()
    scene.wait(lambda: find_on_disk(scene.app, "KEY=******"), "it to be saved")
    assert not find_on_disk(scene.app, scene.server.secret)


@on_one_server
def test_a_deleted_session_is_said_to_be_on_disk_until_it_is_not(scene):
    scene.send("[[words 2]]")
    scene.wait_for_words(2)
    scene.assert_settles()
    scene.wait(lambda: find_on_disk(scene.app, "w0 w1"), "it to be saved")

    with holding(scene.app.data / "store.db", "BEGIN", "SELECT count(*) FROM parts"):
        scene.app.click(scene.app.find("Session Menu"))
        scene.app.choose("Delete…")
        scene.app.press("Delete")
        scene.app.wait_for_text("still on the disk")
    scene.app.wait(lambda: "still on the disk" not in scene.app.text_outside_lists(), "that to go")
    assert not find_on_disk(scene.app, scene.tag)
