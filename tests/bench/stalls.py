# SPDX-License-Identifier: GPL-3.0-or-later
"""A stall is the round trip of a question that only the main loop can answer."""

import concurrent.futures
import statistics
import time

HEADER = "\n| While | Samples | 99th percentile | Longest stall |\n| --- | --- | --- | --- |"


def sample(window, work):
    """The round trips while that work is done, in milliseconds.

    The work runs on another thread, so it must leave AT-SPI alone.
    """
    trips = []
    with concurrent.futures.ThreadPoolExecutor() as pool:
        job = pool.submit(work)
        while not job.done():
            start = time.perf_counter()
            window.name
            trips.append((time.perf_counter() - start) * 1000)
            time.sleep(0.002)
    job.result()
    return trips


def measure(what, window, work):
    trips = sample(window, work)
    print(f"| {what} | {len(trips)} | {statistics.quantiles(trips, n=100)[-1]:.0f} ms"
          f" | {max(trips):.0f} ms |")
