# SPDX-License-Identifier: GPL-3.0-or-later
"""What the fault proxy knows of one request, over HTTP or on a WebSocket."""

import dataclasses
import re


@dataclasses.dataclass
class Request:
    data: bytes = dataclasses.field(repr=False)
    line: str
    time: float
    is_forwarded: bool = False
    is_stream: bool = False
    id: int = None

    def matches(self, pattern):
        return re.match(pattern.encode(), self.data) is not None
