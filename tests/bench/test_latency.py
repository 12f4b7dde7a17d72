# SPDX-License-Identifier: GPL-3.0-or-later
"""A prompt and typing, over a real sshd behind a link with round trips of 150 ms."""

import time

from bench import stalls
from bench.test_workspace import clock, describe
from support import far

ROUND_TRIP, N_ROUNDS = 0.150, 9
TEXT = 4 * "The quick brown fox jumps over the lazy dog. "


def time_prompt(app, link, model, mark):
    """Until its last byte has crossed the link, and until the agent asks the model."""
    def has_crossed():
        return link.n_bytes["up"] - before[0] > far.BULK_SIZE

    def send():
        before.append(link.n_bytes["up"])
        app.keys("Return")

    before = []
    app.find("Message").set_text(f"{mark} [[say Heard.]] {far.make_bulk()}")
    time.sleep(2)
    crossing = clock(send, has_crossed)
    app.wait(lambda: model.runs(mark), "the model to be asked")
    app.wait_until_idle()
    return crossing


def test_a_prompt(machine, remote_agent, plain_app, model, tag):
    app = plain_app
    far.start(app, machine, remote_agent)
    machine.link.delay(ROUND_TRIP / 2)
    time.sleep(10)
    first, *later = [time_prompt(app, machine.link, model, f"{tag}-{number}.")
                     for number in range(N_ROUNDS + 1)]
    print(f"\n{remote_agent.kind}: a prompt reaches the machine after {describe(later)}, "
          f"the first of a new session after {first:.0f} ms")

    print(stalls.HEADER)
    app.send("[[words 6000 50]]")
    app.wait_for_conversation("w20")
    app.keys("ctrl+d")
    app.click(app.find("Message"))
    stalls.measure("typing beside a reply and Review", app.front(),
                   lambda: app.desktop.xdotool("type", "--delay", 80, TEXT))
    machine.link.stall()
    stalls.measure("typing while the link is stalled", app.front(),
                   lambda: app.desktop.xdotool("type", "--delay", 80, TEXT))
    app.wait(lambda: app.find("Message").text == 2 * TEXT, "all of the text")
    machine.link.resume()
