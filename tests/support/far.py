# SPDX-License-Identifier: GPL-3.0-or-later
"""What tests of work on another machine share."""

import secrets

# More than all else that follows a checkpoint over the link, and less than a link that has been
# idle takes at once. So the crossing of a prompt with this much shows.
BULK_SIZE = 6_000


def make_bulk():
    return " ".join(secrets.token_hex(25) for _ in range(BULK_SIZE // 50))


def start(app, machine, agent, folder=None, *options):
    """Launches the window on a new session there."""
    machine.admit(app)
    app.launch("--host", machine.name, "--agent", agent.protocol,
               "--folder", folder or machine.folder, *options)
    app.wait_for_text("Copy the Relay to")
    app.press("Copy")
    app.find("Message")
    app.resize(1270, 780)
