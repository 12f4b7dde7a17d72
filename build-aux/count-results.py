# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints how many cases passed, failed and were skipped in a report of Meson's or pytest's."""

import collections
import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree


def tap_outcomes(output):
    for verdict, rest in re.findall(r"^(ok|not ok)\b(.*)", output, re.MULTILINE):
        if re.search("# (SKIP|TODO)", rest, re.IGNORECASE):
            yield "skipped"
        else:
            yield "passed" if verdict == "ok" else "failed"


def meson_outcomes(report):
    for line in report.read_text().splitlines():
        program = json.loads(line)
        verdict = {"OK": "passed", "SKIP": "skipped"}.get(program["result"], "failed")
        cases = list(tap_outcomes(program.get("stdout") or ""))
        yield from cases
        # A validator has no cases, and a crash or a leak fails a program outside any of them.
        if not cases or (verdict == "failed" and verdict not in cases):
            yield verdict


def pytest_outcomes(report):
    for case in ElementTree.parse(report).iter("testcase"):
        marks = {child.tag for child in case}
        if marks & {"failure", "error"}:
            yield "failed"
        else:
            yield "skipped" if "skipped" in marks else "passed"


def main():
    report = Path(sys.argv[1])
    if not report.exists():
        sys.exit(f"The tests left no report at {report}")
    read = pytest_outcomes if report.suffix == ".xml" else meson_outcomes
    counts = collections.Counter(read(report))
    print(counts["passed"], counts["failed"], counts["skipped"])


if __name__ == "__main__":
    main()
