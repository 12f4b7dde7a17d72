# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints how many cases passed, failed and were skipped in a report of Meson's or pytest's.

A line follows for each that failed, with its name.
"""

import collections
import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

COMPLAINT = re.compile(r"^Bail out! .*|^SUMMARY: .*", re.MULTILINE)


def tap_outcomes(output):
    for verdict, rest in re.findall(r"^(ok|not ok)\b(.*)", output, re.MULTILINE):
        if re.search("# (SKIP|TODO)", rest, re.IGNORECASE):
            yield "skipped", rest
        else:
            yield "passed" if verdict == "ok" else "failed", rest


def meson_outcomes(report):
    for line in report.read_text().splitlines():
        program = json.loads(line)
        verdict = {"OK": "passed", "SKIP": "skipped"}.get(program["result"], "failed")
        cases = list(tap_outcomes(program.get("stdout") or ""))
        yield from ((outcome, f"{program['name']}:{case}") for outcome, case in cases)
        # A validator has no cases, and a crash or a leak fails a program outside any of them.
        if not cases or (verdict == "failed" and verdict not in dict(cases)):
            place = f" after{cases[-1][1]}" if cases else ""
            causes = COMPLAINT.findall(f"{program.get('stdout')}\n{program.get('stderr')}")
            yield verdict, " ".join([f"{program['name']}: {program['result']}{place}", *causes])


def pytest_outcomes(report):
    for case in ElementTree.parse(report).iter("testcase"):
        marks = {child.tag for child in case}
        name = f"{case.get('classname')}: {case.get('name')}"
        if marks & {"failure", "error"}:
            yield "failed", name
        else:
            yield "skipped" if "skipped" in marks else "passed", name


def main():
    report = Path(sys.argv[1])
    if not report.exists():
        sys.exit(f"The tests left no report at {report}")
    outcomes = list((pytest_outcomes if report.suffix == ".xml" else meson_outcomes)(report))
    counts = collections.Counter(outcome for outcome, _ in outcomes)
    print(counts["passed"], counts["failed"], counts["skipped"])
    for outcome, name in outcomes:
        if outcome == "failed":
            print(name)


if __name__ == "__main__":
    main()
