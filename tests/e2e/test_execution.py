# SPDX-License-Identifier: GPL-3.0-or-later
"""The timeline and the waterfall of a turn, against what the scripted model did."""

import time

import pytest

from support.details import Details, parse_seconds

# Only lower bounds are asserted, and the turn's own length: a busy computer adds to everything.
SCRIPT = ("[[words 10 100]][[read timer.py]][[run touch {tag}; sleep 1]]"
          "[[agent [[words 10 100]] ]][[words 5 100]]")
ROUNDING = 0.2


def get_kinds(server):
    kinds = ["Model", "Read", "Model", "Run", "Model", "Sub-agent", "Model"]
    return [kind for kind in kinds if kind != "Model" or server.tells_details]


def assert_agrees_with_script(server, details, tag, waited, elapsed):
    details.wait_for("Completed", "Complete")
    bars = details.bars()
    kinds = [bar.name.split(" · ")[0] for bar in bars]
    assert kinds == get_kinds(server), bars
    assert {bar.state for bar in bars} == {"Completed"}, bars

    command, agent, last = bars[kinds.index("Run")], bars[kinds.index("Sub-agent")], bars[-1]
    assert tag in command.name
    if server.tells_details:
        assert bars[0].seconds("Duration") >= 0.9 - ROUNDING, bars
    assert command.seconds("Waiting for you") >= waited - ROUNDING, bars
    assert command.seconds("Duration") - command.seconds("Waiting for you") >= 1 - ROUNDING, bars
    assert agent.seconds("Duration") >= 0.9 - ROUNDING, bars
    assert last.seconds("Duration") >= 0.4 - ROUNDING, bars

    starts = [bar.seconds("Began after") for bar in bars]
    assert starts == sorted(starts), bars
    assert agent.seconds("Began after") >= command.seconds("Began after") + \
        command.seconds("Duration") - ROUNDING, bars
    header = details.header()
    total = parse_seconds(header[header.index("Duration") + 1])
    assert starts[-1] + last.seconds("Duration") - ROUNDING <= total <= elapsed + ROUNDING

    events = [event.split(" · ")[0] for event in details.all_events()]
    assert [event for event in events if event != "Model"] == [
        "Prompt", "Reply", "Read", "Run", "Approval", "Sub-agent",
        *["Approval"] * server.asks_before_sub_agent, "Reply"]
    return [(bar.name, bar.facts) for bar in bars]


def test_a_turn_shows_where_its_time_went_live_and_after_a_relaunch(app, server, tag):
    session = server.create_session()
    details = Details(app)
    app.open(server, session)
    start = time.monotonic()
    app.send(SCRIPT.format(tag=tag))
    app.wait_for_conversation("w0")
    app.press("Execution Details")

    details.wait_for("Needs you", "Live")
    asked = time.monotonic()
    assert details.bars()[-1].state == "Waiting for you"
    time.sleep(1.5)
    waited = time.monotonic() - asked
    app.press_in("Timeline", "Allow Once")
    if server.asks_before_sub_agent:
        app.wait(lambda: details.bars()[-1].name.startswith("Sub-agent"), "the sub-agent")
        server.approve(session, server.wait_for_ask(session))
    app.wait(lambda: len(details.bars()) == len(get_kinds(server)), "all the bars")
    details.wait_for("Completed")
    elapsed = time.monotonic() - start
    assert_agrees_with_script(server, details, tag, waited, elapsed)
    assert "Live" not in details.header()

    app.quit()
    app.open(server, session)
    app.press_in("Conversation", "Execution Details")
    assert_agrees_with_script(server, details, tag, waited, elapsed)


@pytest.fixture
def details(app, opencode):
    """Of a finished turn with a tool and a sub-agent."""
    session = opencode.create_session()
    opencode.converse(session, "[[read timer.py]][[agent [[say Inner words]] ]][[words 2]]")
    app.open(opencode, session)
    app.wait_for_conversation("w1")
    app.keys("ctrl+i")
    details = Details(app)
    details.wait_for("Completed")
    return details


def test_a_bar_shows_its_event_and_a_sub_agent_can_be_opened(app, details):
    index = next(i for i, bar in enumerate(details.bars()) if bar.name.startswith("Read"))
    app.find("Waterfall").select_child(index)
    row = app.wait(lambda: next((row for row in app.find("Timeline").children
                                 if row.has_state("selected")), None), "a chosen event")
    assert row.name == "Read · timer.py"
    app.wait(lambda: "Agent’s time" in row.read(), "its details")

    details.press_in_event("Sub-agent", "Open Sub-Agent")
    app.wait(lambda: "w1" not in app.conversation(), "another session")
    app.wait_for_conversation("Inner words")


def test_the_details_are_filtered_and_closed_by_keys(app, details):
    app.click(app.find("Filter Events"))
    app.wait(lambda: app.look_for("Tools", ["label"]), "the filters")
    app.keys("Down", "Down", "Down", "Return")
    details.wait_for_events(["Read · timer.py"])
    app.keys("Escape")
    app.wait_until_gone("Execution")


def test_a_session_is_renamed_on_the_server(app, server, tag):
    session = server.create_session()
    server.converse(session, "[[words 2]]")
    app.open(server, session)
    app.wait_for_conversation("w1")
    app.keys("F2")
    app.fill("Name", f"<b>{tag}</b>")
    app.press("Rename")
    app.wait_until_gone("Rename")
    app.quit()

    for path in app.data.glob("store.db*"):
        path.unlink()
    app.open(server, session)
    app.wait(lambda: f"<b>{tag}</b>" in dict(app.sessions()), "the title")
