# SPDX-License-Identifier: GPL-3.0-or-later
"""Connection Details for an agent on another machine, behind a real sshd."""

import pytest

from support.matrix import default_on, full_only

STEPS = ["Name Lookup", "SSH Port", "Host Key", "Sign-In", "Relay", "Agent", "Live Updates"]
PASSWORD = "grün: 2 Tassen"


def start(app, machine, agent, destination=None):
    app.launch("--host", destination or machine.name, "--agent", agent, "--folder", machine.folder)
    app.wait_for_text("Copy the Relay to")
    app.press("Copy")
    app.send("[[words 2]]")
    app.wait_for_conversation("w0 w1")
    app.wait_until_idle()
    app.keys("F10", "e")


def check(app, outcome):
    """The first letter of each step's verdict."""
    app.press("Check Connection")
    app.wait_for_text(outcome)
    rows = app.find("Steps").children
    assert [row.name for row in rows] == STEPS
    return "".join(row.description[0] for row in rows)


def copy_report(app):
    app.press("Copy Report")
    app.close_dialog()
    composer = app.find("Message")
    app.click(composer)
    app.keys("ctrl+shift+v")
    return app.wait(lambda: composer.text, "the report to be pasted")


@default_on("opencode2")
@pytest.mark.parametrize("remote_agent", ["opencode2", "claude"], indirect=True)
def test_the_check_names_the_broken_step_and_the_report_names_no_user(machine, remote_agent, app):
    machine.admit(app)
    start(app, machine, "claude" if remote_agent.uses_pipes else "opencode",
          destination=machine.address)
    assert check(app, "Everything works") == "PPPPPPP"

    machine.link.go_down()
    assert check(app, "Failed at “SSH Port”") == "PFNNNNN"
    machine.link.heal()
    # The link is back a round trip before the way to the agent is.
    machine.link.delay(0.1)
    assert check(app, "Everything works") == "PPPPPPP"

    machine.configure(ForceCommand="echo Closed for the night >&2")
    assert check(app, "Failed at “Relay”") == "PPPPFNN"
    app.wait_for_text("Closed for the night")

    machine.set_password(PASSWORD)
    machine.link.cut()
    assert check(app, "Failed at “Sign-In”") == "PPPFNNN"
    assert "Password" not in app.text()

    machine.change_host_key()
    assert check(app, "Failed at “Host Key”") == "PPFNNNN"
    app.wait_for_text("known_hosts")

    report = copy_report(app)
    assert f"ssh://127.0.0.1:{machine.link.port}" in report and "Host Key: Failed" in report
    for private in (machine.user, str(app.home), "known_hosts", machine.folder):
        assert private not in report


@full_only
def test_a_link_that_is_up_passes_though_a_new_one_would_ask(machine, require, app):
    require(lambda: machine.install("claude"))
    machine.admit(app)
    start(app, machine, "claude")
    machine.set_password(PASSWORD)
    assert check(app, "Everything works") == "PPPPPPP"
    app.wait_for_text("A new connection would ask you again")


@full_only
def test_a_jump_host_that_fails_leaves_the_steps_before_it_untested(machine, require, app):
    require(lambda: machine.install("claude"))
    machine.admit(app)
    start(app, machine, "claude")

    # It is its own jump host, under a name whose key is not known.
    with (app.home / ".ssh/config").open("a") as config:
        config.write(f"  ProxyJump gate\nHost gate\n  HostName 127.0.0.1\n  Port {machine.port}\n")
    assert check(app, "Failed at “Host Key”") == "NNFNNNN"
    app.wait_for_text("until the jump host lets you through")


@full_only
def test_an_agent_that_has_gone_is_named(machine, require, app):
    agent = require(lambda: machine.install("claude"))
    machine.admit(app)
    start(app, machine, "claude")
    machine.here(f"/srv/bin/{agent.name}").unlink()
    machine.reboot()
    assert check(app, "Failed at “Agent”") == "PPPPPFN"
    app.wait_for_text("installed on that machine")
