#!/usr/bin/python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Fails on an include that points up the layers, and on folders or modules that include each other.

A module is a source file with its headers; only those of backends/ are checked.
The argument, if any, stands in for src/.
"""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path, PurePath

# From the top down. A program of its own may use any layer, and nothing may use it.
PROGRAMS = [".", "demo", "guard", "relay", "renderer", "stand-in"]
LAYERS = ["ui", "sync", "workspace", "backends", "host", "export", "store", "net", "diff",
          "markdown", "model", "base", "wire"]
TABLE_OF_PROTOCOLS = PurePath("backends/ags-protocols.c")
# Above backends/, nothing knows what carries a protocol.
TRANSPORT = re.compile(r"\b(ags_(http|sse|web_socket)_\w+|AGS_BACKEND_GET_CLASS)")


def layer_of(path: PurePath) -> str:
    return path.parts[0] if len(path.parts) > 1 else "."


def module_of(path: PurePath) -> str:
    return str(path.with_suffix("")).removesuffix("-private")


def points_up(source: PurePath, header: PurePath) -> bool:
    upper, lower = layer_of(source), layer_of(header)
    if upper == lower:
        return False
    return lower not in LAYERS or (upper in LAYERS and LAYERS.index(lower) < LAYERS.index(upper))


def find_cycle(graph: dict[str, set[str]]) -> list[str]:
    try:
        graphlib.TopologicalSorter({key: ends - {key} for key, ends in graph.items()}).prepare()
    except graphlib.CycleError as error:
        return [" → ".join(reversed(error.args[1]))]
    return []


def find_faults(root: Path) -> list[str]:
    faults: list[str] = []
    folders: dict[str, set[str]] = defaultdict(set)
    modules: dict[str, set[str]] = defaultdict(set)

    for file in sorted(root.rglob("*.[ch]")):
        source, text = file.relative_to(root), file.read_text()
        if layer_of(source) not in PROGRAMS + LAYERS:
            faults.append(f"{source} is in no known layer")
        if layer_of(source) in ("ui", "sync"):
            faults += [f"{source} uses {use[0]}" for use in TRANSPORT.finditer(text)]

        for name in re.findall(r'^#\s*include "(.+)"', text, re.MULTILINE):
            found = [path for path in (root / name, file.parent / name) if path.exists()]
            if not found:
                continue  # the build makes it
            header = found[0].resolve().relative_to(root)
            if points_up(source, header):
                faults.append(f"{source} includes {header}, which is not below it")
            if source != TABLE_OF_PROTOCOLS:
                folders[str(source.parent)].add(str(header.parent))
            if source.parent == header.parent and layer_of(source) == "backends":
                modules[module_of(source)].add(module_of(header))

    return (faults + [f"Folders include each other: {cycle}" for cycle in find_cycle(folders)]
            + [f"Modules include each other: {cycle}" for cycle in find_cycle(modules)])


if __name__ == "__main__":
    default = Path(__file__).parents[1] / "src"
    all_faults = find_faults(Path(sys.argv[1] if len(sys.argv) > 1 else default).resolve())
    sys.exit("\n".join(all_faults) or None)
