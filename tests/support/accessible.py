# SPDX-License-Identifier: GPL-3.0-or-later
"""A program's widgets as a screen reader meets them.

This speaks AT-SPI's D-Bus protocol itself: libatspi keeps a cache that only a main loop refreshes,
and serves one bus for the life of the process.
"""

import contextlib
import dataclasses
import functools
import re

from gi.repository import Gio, GLib

TIMEOUT_MS = 60_000
PREFIX = "org.a11y.atspi."
ROOT_PATH = "/org/a11y/atspi/accessible/root"
STATES = {"active": 1, "checked": 4, "expanded": 10, "focusable": 11, "focused": 12,
          "pressed": 20, "selected": 23, "sensitive": 24, "showing": 25}
WINDOW_COORDINATES = 1
LABELLED_BY = 2
MAX_READINGS = 10


class Vanished(Exception):
    """The widget went away while it was being read."""


def rereading(read):
    """For what reads many widgets: it starts over when one of them goes away meanwhile."""
    @functools.wraps(read)
    def reread(*arguments, **options):
        for _ in range(MAX_READINGS - 1):
            with contextlib.suppress(Vanished):
                return read(*arguments, **options)
        return read(*arguments, **options)

    return reread


@dataclasses.dataclass(frozen=True)
class Node:
    bus: Gio.DBusConnection = dataclasses.field(repr=False)
    owner: str
    path: str

    @property
    def name(self):
        return self._get("Accessible", "Name")

    @property
    def description(self):
        return self._get("Accessible", "Description")

    @property
    def toolkit_version(self):
        """Of an application."""
        return self._get("Application", "Version")

    @property
    def role(self):
        return self._call("Accessible", "GetRoleName")

    @property
    def parent(self):
        return Node(self.bus, *self._get("Accessible", "Parent"))

    @property
    def children(self):
        return [Node(self.bus, *child) for child in self._call("Accessible", "GetChildren")]

    @property
    def text(self):
        """None for a widget that has no text interface."""
        if not self.implements("Text"):
            return None
        return self._call("Text", "GetText", "ii", 0, self._get("Text", "CharacterCount"))

    @property
    def extents(self):
        """(x, y, width, height) in its window."""
        return self._call("Component", "GetExtents", "u", WINDOW_COORDINATES)

    @property
    def place(self):
        """Of a row: its number, from 1, and the length of its list. None if GTK does not say."""
        found = self._call("Accessible", "GetAttributes")
        return (int(found["posinset"]), int(found["setsize"])) if "setsize" in found else None

    @property
    def labels(self):
        """The widgets that a screen reader speaks before its name."""
        return [Node(self.bus, *target)
                for kind, targets in self._call("Accessible", "GetRelationSet")
                if kind == LABELLED_BY for target in targets]

    def get_attributes(self, offset):
        """Of its text there."""
        return self._call("Text", "GetAttributeRun", "ib", offset, False)

    def implements(self, interface):
        return PREFIX + interface in self._call("Accessible", "GetInterfaces")

    def has_state(self, state):
        return bool(self._call("Accessible", "GetState")[0] >> STATES[state] & 1)

    def set_text(self, text):
        self._call("EditableText", "SetTextContents", "s", text)

    def activate(self):
        assert self._call("Action", "DoAction", "i", 0), f"“{self.name}” cannot be activated"

    def select_child(self, index):
        self._call("Selection", "SelectChild", "i", index)

    @rereading
    def walk(self, skip=()):
        """This node and all below it in reading order, but not below those with a name to skip."""
        return self._walk(skip, {})

    def _walk(self, skip, names):
        """Notes the names that it had to ask for."""
        children = {}
        level = [self]
        while level:
            answers = _ask_each(level, f"{PREFIX}Accessible", "GetChildren")
            for node, found in zip(level, answers):
                children[node] = [Node(self.bus, *child) for child in found]
            level = [child for node in level for child in children[node]]
            if skip:
                names.update(zip(level, _get_names(level)))
                level = [node for node in level if names[node] not in skip]

        def flatten(node):
            yield node
            for child in children.get(node, ()):
                yield from flatten(child)

        return list(flatten(self))

    @rereading
    def find_all(self, name, skip=()):
        names = {}
        nodes = self._walk(skip, names)
        unnamed = [node for node in nodes if node not in names]
        names.update(zip(unnamed, _get_names(unnamed)))
        return [node for node in nodes if names[node] == name]

    def survey(self):
        """The role, name and children of this node and of all below it."""
        nodes = self.walk()
        roles = _ask_each(nodes, f"{PREFIX}Accessible", "GetRoleName")
        children = [[Node(self.bus, *child) for child in found]
                    for found in _ask_each(nodes, f"{PREFIX}Accessible", "GetChildren")]
        if not {child for found in children for child in found} <= set(nodes):
            raise Vanished("It has changed")
        return dict(zip(nodes, zip(roles, _get_names(nodes), children)))

    @rereading
    def find_roles(self, roles, skip=()):
        nodes = self._walk(skip, {})
        found = _ask_each(nodes, f"{PREFIX}Accessible", "GetRoleName")
        return [node for node, role in zip(nodes, found) if role in roles]

    @rereading
    def read(self, skip=()):
        """All the text in it, a line for each widget."""
        nodes = self._walk(skip, {})
        counts = _ask_each(nodes, *_property("Text", "CharacterCount"), optional=True)
        return "\n".join(_ask_all([(node, f"{PREFIX}Text", "GetText", "ii", 0, count)
                                   for node, count in zip(nodes, counts) if count]))

    def dump(self, depth=0):
        """The tree, for people."""
        line = f"{'  ' * depth}{self.role} {self.name!r}"
        if self.text not in (None, self.name):
            line += f" {self.text!r}"
        return "\n".join([line, *(child.dump(depth + 1) for child in self.children)])

    def _get(self, interface, name):
        return _ask_each([self], *_property(interface, name))[0]

    def _call(self, interface, method, *arguments):
        return _ask_each([self], PREFIX + interface, method, *arguments)[0]


def _property(interface, name):
    return "org.freedesktop.DBus.Properties", "Get", "ss", PREFIX + interface, name


def _get_names(nodes):
    return _ask_each(nodes, *_property("Accessible", "Name"))


def _ask_each(nodes, *question, optional=False):
    return _ask_all([(node, *question) for node in nodes], optional)


def _ask_all(calls, optional=False):
    """Sends them all before it waits, since on a busy computer each round trip takes a while."""
    results = {}

    def start(index, node, interface, method, signature="", *arguments):
        node.bus.call(node.owner, node.path, interface, method, _pack(signature, arguments), None,
                      Gio.DBusCallFlags.NO_AUTO_START, TIMEOUT_MS, None,
                      lambda bus, result: results.update({index: result}))

    def finish(index, node):
        try:
            return _unpack(node.bus.call_finish(results[index]).get_child_value(0))
        except GLib.Error as error:
            if not Gio.DBusError.is_remote_error(error):
                raise
            if not optional:
                raise Vanished(error.message) from None
        return None

    # In a shared context, another thread could take the last answer and leave this one waiting.
    context = GLib.MainContext()
    context.push_thread_default()
    try:
        for index, call in enumerate(calls):
            start(index, *call)
    finally:
        context.pop_thread_default()
    while len(results) < len(calls):
        context.iteration(True)
    return [finish(index, call[0]) for index, call in enumerate(calls)]


def _unpack(value):
    """As value.unpack(), which would be most of the time that a search takes."""
    kind = value.get_type_string()
    if kind == "v":
        return _unpack(value.get_variant())
    if kind == "s":
        return value.get_string()
    if kind == "a(so)":
        return re.findall(r"\('([^']*)', '([^']*)'\)", value.print_(False))
    return value.unpack()


@functools.lru_cache
def _pack(signature, arguments):
    return GLib.Variant(f"({signature})", arguments)
