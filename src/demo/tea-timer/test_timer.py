# SPDX-License-Identifier: GPL-3.0-or-later

import unittest

from timer import format_time


class FormatTime(unittest.TestCase):
    def test_green(self):
        self.assertEqual(format_time(125), "2:05")

    def test_oolong(self):
        self.assertEqual(format_time(210), "3:30")

    def test_black(self):
        self.assertEqual(format_time(240), "4:00")
