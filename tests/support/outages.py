# SPDX-License-Identifier: GPL-3.0-or-later
"""Outages of a scene’s link, each of which begins before its block and ends after it."""

import contextlib
import time

OUTAGE = 4


@contextlib.contextmanager
def link_down(scene):
    start = time.monotonic()
    scene.proxy.go_down()
    yield
    scene.wait_for_banner("Reconnecting")
    scene.let_pass(OUTAGE, since=start)
    scene.proxy.come_up()


@contextlib.contextmanager
def black_hole(scene):
    start = time.monotonic()
    scene.proxy.black_hole()
    yield
    scene.let_pass(OUTAGE, since=start)
    scene.proxy.come_up()
