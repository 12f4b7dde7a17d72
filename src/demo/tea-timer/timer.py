# SPDX-License-Identifier: GPL-3.0-or-later
"""Counts down while your tea steeps: python3 timer.py green"""

import sys
import time

STEEP_SECONDS = {"green": 125, "oolong": 210, "black": 240}


def format_time(total):
    minutes, seconds = divmod(total, 60)
    return f"{minutes}:{seconds}"


def steep(tea):
    for left in range(STEEP_SECONDS[tea], 0, -1):
        print(format_time(left), end="\r")
        time.sleep(1)
    print("Your tea is ready.")


if __name__ == "__main__":
    steep(sys.argv[1] if len(sys.argv) > 1 else "green")
