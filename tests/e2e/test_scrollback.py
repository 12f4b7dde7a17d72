# SPDX-License-Identifier: GPL-3.0-or-later
"""Scrolling further back than the app keeps in memory."""

from support.details import Details
from support.matrix import full_only

N_TURNS = 400


def page_to(app, key, turn):
    def find_new_turns():
        app.desktop.xdotool("key", "--delay", 40, "--repeat", 40, key)
        return set(app.seeded_turns()) - seen

    seen = set(app.seeded_turns())
    while turn not in seen:
        seen |= app.wait(find_new_turns, "further turns")


@full_only
def test_the_first_turn_is_reached_and_the_last_again(app, server):
    app.open(server, server.seed_session(2 * N_TURNS))
    app.wait_for_conversation(f"Answer {N_TURNS - 1}")

    page_to(app, "Prior", 0)
    turns = app.seeded_turns()
    assert turns == list(range(len(turns)))

    page_to(app, "Next", N_TURNS - 1)
    turns = app.seeded_turns()
    assert turns == list(range(turns[0], N_TURNS))


@full_only
def test_a_turn_far_back_has_details_and_a_prompt_returns_to_the_end(app, opencode):
    app.open(opencode, opencode.seed_session(2 * N_TURNS))
    app.wait_for_conversation(f"Answer {N_TURNS - 1}")
    page_to(app, "Prior", 0)

    app.press_in("Conversation", "Execution Details")
    app.wait(lambda: "Question 0" in Details(app).header(), "the first turn’s events")

    app.send("[[words 2]]")
    assert f"Answer {N_TURNS - 1}" in app.wait_for_conversation("w0 w1")
    assert "Question 0" in Details(app).header()
