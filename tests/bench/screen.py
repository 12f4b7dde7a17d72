# SPDX-License-Identifier: GPL-3.0-or-later
"""The pixels of Xvfb, which tell the same truth about every client."""

import mmap
import time
import zlib

from support.service import TIMEOUT

# A text that ends in this is on the screen once its colour is, in Noto Color Emoji.
MARK = "🟪"
MARK_PIXELS = bytes([0xbc, 0x47, 0xab])
MARK_AS_SCRIPT = "[[say " + "".join(f"\\{byte:03o}" for byte in MARK.encode()) + "]]"
ROW_BYTES = 1400 * 4
LOOK_INTERVAL = 0.004


class Screen:
    def __init__(self, desktop):
        with desktop.pixels.open("rb") as file:
            self._pixels = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)

    def shows_mark(self):
        return any(MARK_PIXELS in row for row in self._rows(6))

    def wait_for_mark(self, is_shown=True):
        deadline = time.monotonic() + TIMEOUT
        while self.shows_mark() != is_shown:
            assert time.monotonic() < deadline, f"The mark never {'came' if is_shown else 'went'}"
            time.sleep(LOOK_INTERVAL)

    def count_changes(self, seconds):
        """One that several looks in a row see under way counts once."""
        end, n_changes, last, was_changing = time.monotonic() + seconds, 0, None, True
        while time.monotonic() < end:
            is_changing = last != (last := [zlib.adler32(row) for row in self._rows(6)])
            n_changes += is_changing and not was_changing
            was_changing = is_changing
            time.sleep(LOOK_INTERVAL)
        return n_changes

    def _rows(self, step):
        for start in range(len(self._pixels) - ROW_BYTES, 0, -step * ROW_BYTES):
            yield self._pixels[start:start + ROW_BYTES]
