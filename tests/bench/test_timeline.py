# SPDX-License-Identifier: GPL-3.0-or-later
"""How long the main loop stalls while a workflow of 100,000 events loads and scrolls."""

import time

from support.details import Details

from bench.stalls import HEADER, measure

N_EVENTS = 100_000
N_TASKS = 2_000


def test_a_long_workflow(app, stigmer):
    def wait_for_last_page():
        while int(stigmer.calls("getEventLog")[-1].get("afterSequence", 0)) < N_EVENTS - 500:
            time.sleep(1)
        time.sleep(2)

    def turn_wheel(button):
        return lambda: app.desktop.xdotool("click", "--repeat", 500, "--delay", 16, button)

    def press(*keys):
        return lambda: app.desktop.xdotool("key", "--delay", 100, *keys)

    workflow = stigmer.seed_workflow(N_EVENTS, N_TASKS)
    app.launch("--server", stigmer.url, "--session", workflow, secret=stigmer.secret)
    timeline, waterfall = app.find("Timeline"), app.find("Waterfall")
    window, details = app.front(), Details(app)

    print(HEADER)
    measure("loading", window, wait_for_last_page)
    app.wait(lambda: details.events()[-1] == "Workflow completed", "the last event")

    for name, view, button, key in [("timeline", timeline, 4, "Prior"),
                                    ("waterfall", waterfall, 5, "Next")]:
        before = view.children[0].name
        app.point_at(view.parent)
        measure(f"the wheel turns in the {name}", window, turn_wheel(button))
        app.click(view.parent)
        measure(f"paging through the {name}", window, press(*50 * [key]))
        assert view.children[0].name != before
        measure(f"jumping from end to end of the {name}", window, press(*10 * ["Home", "End"]))
