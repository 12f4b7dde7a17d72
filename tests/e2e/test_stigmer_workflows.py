# SPDX-License-Identifier: GPL-3.0-or-later
"""Workflow executions, on the stand-in for Stigmer."""

import time

import pytest

from support import wait_for
from support.details import Details, parse_seconds

LONGER_THAN_ANY_RETRY = 7


@pytest.fixture
def details(app):
    return Details(app)


@pytest.fixture
def workflow(stigmer):
    return stigmer.create_workflow("Nightly")


def show(app, server, workflow, url=None):
    app.launch("--server", url or server.url, "--session", workflow, secret=server.secret)
    app.find("Execution")


def start_tasks(stigmer, workflow, first, last):
    stigmer.emit(workflow, [{"taskName": f"t{n}", "taskStarted": {}}
                            for n in range(first, last + 1)])


def started(count):
    return [f"t{n} · Started" for n in range(1, count + 1)]


def wait_for_subscriptions(stigmer, count):
    wait_for(lambda: len(stigmer.calls("subscribeEvents")) >= count, "a subscription")


def test_a_stream_that_drops_after_event_5_resumes_after_5(app, stigmer, workflow, details):
    show(app, stigmer, workflow)
    details.wait_for("No events yet", "Live")
    assert "Workflows" in dict(app.sessions())
    wait_for_subscriptions(stigmer, 1)
    start_tasks(stigmer, workflow, 1, 5)
    details.wait_for_events(started(5))

    wait_for(stigmer.drop_event_streams, "a stream")
    wait_for_subscriptions(stigmer, 2)
    start_tasks(stigmer, workflow, 6, 8)
    details.wait_for_events(started(8))
    assert [call.get("afterSequence") for call in stigmer.calls("subscribeEvents")] == [None, "5"]
    details.wait_for("Running", "Live", "Updates as it runs")
    assert not app.front().find_roles(("alert", "notification"))


def test_a_clean_end_makes_one_subscription_and_the_log_is_whole(app, stigmer, workflow, details):
    show(app, stigmer, workflow)
    wait_for_subscriptions(stigmer, 1)
    # More than the stream still sends once the workflow is over.
    stigmer.emit(workflow, [*({"taskName": f"t{n}", "taskSkipped": {}} for n in range(700)),
                            {"executionCompleted": {"totalCostMicros": 1_500_000}}])
    details.wait_for("Completed", "Complete", "$1.50")
    app.wait(lambda: details.events()[-1:] == ["Workflow completed"], "the end to be followed")
    time.sleep(LONGER_THAN_ANY_RETRY)
    assert len(stigmer.calls("subscribeEvents")) == 1


def test_a_clean_end_is_final_even_in_mid_run(app, stigmer, workflow, details):
    show(app, stigmer, workflow)
    wait_for(lambda: stigmer.end_streams("subscribeEvents"), "a stream")
    start_tasks(stigmer, workflow, 1, 2)
    details.wait_for_events(started(2))
    time.sleep(LONGER_THAN_ANY_RETRY)
    assert len(stigmer.calls("subscribeEvents")) == 1


def test_unimplemented_makes_one_subscription_and_falls_back(app, stigmer, workflow, details):
    stigmer.set_unimplemented("subscribeEvents")
    start_tasks(stigmer, workflow, 1, 2)
    show(app, stigmer, workflow)
    details.wait_for("Fetched, as this server sends no live events")
    start_tasks(stigmer, workflow, 3, 4)
    details.wait_for_events(started(4))
    stigmer.set_phase(workflow, "completed")
    details.wait_for("Completed")
    assert len(stigmer.calls("subscribeEvents")) == 1


def test_a_silenced_stream_is_replaced_and_a_silent_end_is_seen(app, stigmer, workflow, details,
                                                                proxy_to):
    proxy = proxy_to(stigmer)
    show(app, stigmer, workflow, proxy.url)
    wait_for_subscriptions(stigmer, 1)
    start_tasks(stigmer, workflow, 1, 1)
    wait_for(proxy.silence_streams, "a stream")
    start_tasks(stigmer, workflow, 2, 3)
    details.wait_for_events(started(3))
    wait_for_subscriptions(stigmer, 2)

    stigmer.set_phase(workflow, "terminated")
    details.wait_for("Interrupted")
    wait_for(lambda: stigmer.n_streams("subscribeEvents") == 0, "the stream to be closed")


def test_a_bar_grows_through_an_outage(app, stigmer, workflow, details, proxy_to):
    def get_duration():
        header = details.header()
        return parse_seconds(header[header.index("Duration") + 1])

    proxy = proxy_to(stigmer)
    start_tasks(stigmer, workflow, 1, 1)
    show(app, stigmer, workflow, proxy.url)
    details.wait_for_events(started(1))
    proxy.go_down()
    app.wait_for_text("Reconnecting")
    before = get_duration()
    app.wait(lambda: get_duration() > before + 1, "the time to go on")
    details.wait_for("Live")
    assert details.bars()[0].state == "Running"


def test_a_log_that_cannot_be_loaded_says_why(app, stigmer, workflow, details):
    app.open(stigmer)
    app.wait(lambda: "Nightly" in dict(app.sessions()), "the workflow")
    stigmer.fail_next("getEventLog", "permission_denied")
    app.find("Sessions").select_child([name for name, _ in app.sessions()].index("Nightly"))
    details.wait_for("Not up to date")
    assert any("a planned failure" in line for line in details.header())
    app.press("Retry")
    details.wait_for("Running")


def test_a_whole_run_with_a_retry_an_agent_and_a_decision(app, stigmer, details):
    workflow = stigmer.play_workflow("Release")
    show(app, stigmer, workflow)
    details.wait_for("Needs you")
    app.quit()

    show(app, stigmer, workflow)
    app.press_in("Timeline", "Publish")
    details.wait_for("Completed", "Cost", "Budget Left")
    [answer] = stigmer.calls("submitWorkflowTaskApproval")
    assert (answer["taskName"], answer["outcome"]) == ("sign_off", "approve")

    bars = {bar.name: bar for bar in details.bars()}
    assert list(bars) == ["fetch_changes", "run_tests", "classify_changes", "upload_build",
                          "write_notes", "sign_off", "roll_back", "announce"]
    assert [name for name, bar in bars.items() if bar.state != "Completed"] == ["roll_back"]
    assert bars["upload_build"].facts["Attempts"] == "2"
    assert bars["upload_build"].seconds("Backoff") >= 0.5
    assert bars["classify_changes"].facts["Cost"] == "$0.0125"
    assert bars["write_notes"].seconds("Agent") > 0
    assert bars["sign_off"].seconds("Waiting for you") > 0

    details.press_in_event("write_notes · Agent", "Open Sub-Agent")
    app.wait_for_conversation("ready for its next release")


def test_recover_begins_a_fresh_log(app, stigmer, details):
    workflow = stigmer.play_workflow("Release", fails=True)
    show(app, stigmer, workflow)
    details.wait_for("Failed")
    app.wait(lambda: details.events()[-1].startswith("Workflow failed"), "the failure")
    app.press("Recover")
    app.press_in("Timeline", "Publish")
    details.wait_for("Completed")

    for _ in ("live", "stored"):
        app.wait(lambda: details.events()[-1:] == ["Workflow completed"], "the end")
        logged = stigmer.call("workflowexecution.getEventLog", executionId=workflow)["events"]
        assert len(details.all_events()) == len(logged)
        assert details.bars()[0].state == "Skipped"
        app.quit()
        show(app, stigmer, workflow)


def test_a_workflow_is_paused_resumed_and_cancelled(app, stigmer, workflow, details):
    start_tasks(stigmer, workflow, 1, 1)
    show(app, stigmer, workflow)
    for command, phase in [("Pause", "Paused"), ("Resume", "Running"), ("Cancel", "Stopped")]:
        app.press(command)
        details.wait_for(phase)
    assert stigmer.workflow(workflow)["status"]["phase"] == "EXECUTION_CANCELLED"
    assert not app.look_for("Recover")
    assert details.bars()[0].facts["Duration"] == "not known"
