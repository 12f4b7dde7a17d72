# SPDX-License-Identifier: GPL-3.0-or-later
"""What OpenCode 2 makes of the sessions that version 1 left, read by our backends."""

from support import OpenCode, OpenCode2
from support.drive import Drive
from support.matrix import full_only
from support.server import picture, seeded_turns


def outline(view):
    return [(turn.id, turn.phase, turn.prompt, turn.reply,
             [(part.kind, part.tool, part.title, part.state) for part in turn.parts
              if part.kind in ("tool", "file", "plan")]) for turn in view.executions]


@full_only
def test_history_changes_and_positions_survive(model, start_service, tmp_path):
    old = start_service(lambda: OpenCode(model, tmp_path))
    with Drive.on(old) as drive:
        view = drive.new_session()
        view.play(view.new_prompt("[[think Hmm]][[plan x Look | Act]][[say Hi]]",
                                  attachments=[("dot.png", "image/png", picture())]))
        view.play("[[fail 400]]")
        view.start("[[run touch never]]")
        view.choose(view.wait_for_request(), "reject")
        view.wait_until_over()
        edit = view.play("[[write notes | one]][[run true]][[agent [[say Hi]] ]]")
        old.wait_for_checkpoint(view.session)
        stopped = view.start(f"[[say Half]]{model.gate()}")
        view.wait_for_reply("Half")
        view.stop(stopped.receipt)
        view.wait_until_over()
        session, before, diff = view.session, outline(view.fetch()), view.call("list_changes")

        long = drive.view(old.seed_session(300)).fetch()
        position = long.fetch(long.state.older).state.older
        held = [turn.prompt for turn in long.executions]
    old.stop()

    new = start_service(lambda: OpenCode2(model, tmp_path))
    with Drive.on(new) as drive:
        drive.call("ping")
        view = drive.view(session).follow()
        assert outline(view) == before
        assert view.call("list_changes") == diff
        assert view.call("plan_revert", execution=edit.id)["own"] == ["notes"]
        view.call("revert", execution=edit.id)
        assert not (new.folder / "notes").exists()
        view.call("undo_revert", execution=edit.id)
        assert (new.folder / "notes").read_text() == "one"

        paging = drive.view(long.session).fetch()
        while position:
            position = paging.fetch(position).state.older
        assert {*held, *(turn.prompt for turn in paging.executions)} == {
            question for question, _ in seeded_turns(300)}
