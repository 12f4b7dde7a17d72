# SPDX-License-Identifier: GPL-3.0-or-later
"""The details of an execution, as a screen reader meets them."""

import re

SECONDS = {"ms": 0.001, "s": 1, "min": 60}
WHEEL_STEPS = 2


def parse_seconds(text):
    """None for a time that is not known."""
    amounts = re.findall(r"([\d.]+)\s(ms|s|min)\b", text)
    return sum(float(number) * SECONDS[unit] for number, unit in amounts) if amounts else None


class Bar:
    def __init__(self, row):
        self.name = row.name
        self.state, *facts = row.description.splitlines()
        self.facts = dict(fact.split(": ", 1) for fact in facts)

    def __repr__(self):
        return f"{self.name}: {self.state} {self.facts}"

    def seconds(self, fact):
        return parse_seconds(self.facts.get(fact, ""))


class Details:
    def __init__(self, app):
        self.app = app

    def events(self):
        """Those in the view or near it."""
        return self.app.wait(
            lambda: [[row.name for row in self.app.find("Timeline").children]], "events")[0]

    def all_events(self):
        return self._read_all("Timeline", lambda row: row.name)

    def bars(self):
        return self._read_all("Waterfall", Bar)

    def press_in_event(self, event, button):
        """Scrolls to the first event whose name begins so."""
        def attempt():
            rows = timeline.children
            if row := next((row for row in rows if row.name.startswith(event)), None):
                return row
            self._scroll_towards(timeline, rows, number)

        number = [name.startswith(event) for name in self.all_events()].index(True) + 1
        timeline = self.app.find("Timeline")
        self.app.press(button, within=self.app.wait(attempt, f"the event “{event}”"))

    def header(self):
        """The lines of all that is not in a list."""
        return self.app.wait(
            lambda: self.app.find("Execution").read(("Timeline", "Waterfall")), "a header"
        ).splitlines()

    def wait_for(self, *lines):
        self.app.wait(lambda: set(lines) <= set(self.header()), f"{lines} in the details")

    def wait_for_events(self, events):
        try:
            self.app.wait(lambda: self.all_events() == events, "the events")
        except AssertionError:
            assert self.all_events() == events

    def _read_all(self, name, read):
        """GTK 4.8 lists all the rows of a short list, and 4.22 only those in view."""
        def attempt():
            view = self.app.find(name)
            rows = view.children
            places = [row.place for row in rows]
            values = [read(row) for row in rows]
            if not any(places):
                return [values]
            # A widget may have been given to another row meanwhile.
            if places != [row.place for row in rows] or not all(places):
                return None

            seen.update(zip(places, values))
            size = places[0][1]
            wanted = [(number, size) for number in range(1, size + 1)]
            if missing := [place for place in wanted if place not in seen]:
                return self._scroll_towards(view, rows, missing[0][0])
            return [[seen[place] for place in wanted]]

        seen = {}
        return self.app.wait(attempt, f"all the rows of “{name}”")[0]

    def _scroll_towards(self, view, rows, number):
        self.app.scroll(view, -WHEEL_STEPS if number < rows[0].place[0] else WHEEL_STEPS)
