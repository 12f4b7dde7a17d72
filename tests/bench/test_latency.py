# SPDX-License-Identifier: GPL-3.0-or-later
"""A prompt and typing, over a real sshd behind a link with round trips of 150 ms."""

import concurrent.futures
import time

import pytest

from bench import stalls
from bench.test_workspace import describe
from support import far
from support.service import TIMEOUT

ROUND_TRIP, N_ROUNDS = 0.150, 9
TEXT = 4 * "The quick brown fox jumps over the lazy dog. "


def time_prompt(app, link, model, mark):
    """Milliseconds until its last byte has crossed the link, and until the model is asked."""
    app.find("Message").set_text(f"{mark} [[say Heard.]] {far.make_bulk()}")
    await_time(lambda: is_quiet(link))
    before = link.n_bytes["down"]
    with concurrent.futures.ThreadPoolExecutor() as pool:
        start = time.perf_counter()
        pool.submit(app.keys, "Return")
        # What crosses before the first answer is not the prompt.
        await_time(lambda: link.n_bytes["down"] > before)
        before = link.n_bytes["up"]
        crossed = await_time(lambda: link.n_bytes["up"] - before > far.BULK_SIZE)
        asked = await_time(lambda: model.runs(mark), 0.01)
    app.wait_until_idle()
    return (crossed - start) * 1000, (asked - start) * 1000


def is_quiet(link):
    before = dict(link.n_bytes)
    time.sleep(2)
    return link.n_bytes == before


def await_time(probe, interval=0.001):
    deadline = time.perf_counter() + TIMEOUT
    while not probe():
        assert time.perf_counter() < deadline
        time.sleep(interval)
    return time.perf_counter()


@pytest.mark.parametrize("round_trip", [0.002, ROUND_TRIP])
def test_a_prompt(machine, remote_agent, plain_app, model, tag, round_trip):
    far.start(plain_app, machine, remote_agent)
    machine.link.delay(round_trip / 2)
    time.sleep(10)
    first, *later = [time_prompt(plain_app, machine.link, model, f"{tag}-{number}.")
                     for number in range(N_ROUNDS + 1)]
    crossed, asked = zip(*later)
    print(f"\n{remote_agent.kind}, round trips of {round_trip * 1000:.0f} ms: "
          + f"the prompt is there after {describe(crossed)}, " * (round_trip == ROUND_TRIP)
          + f"the model is asked after {describe(asked)}, in a new session {first[1]:.0f} ms")


@pytest.mark.parametrize("remote_agent", ["claude"], indirect=True)
def test_typing(machine, remote_agent, plain_app):
    app = plain_app
    far.start(app, machine, remote_agent)
    machine.link.delay(ROUND_TRIP / 2)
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
