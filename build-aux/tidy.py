# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs clang-tidy once on each C file, with the flags of a build and libraries.h precompiled."""

import argparse
import concurrent.futures
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]


def read_flags(build):
    """For each file. Of one that is compiled several times, any."""
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        first = next(index for index, word in enumerate(words) if word.startswith("-"))
        flags[(build / entry["file"]).resolve()] = [
            *words[first:words.index("-MD")], "-Wno-unknown-warning-option"]
    return flags


def get_library_flags(flags):
    return tuple(flag for flag in flags if not re.match("-I[^/]", flag))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("files", type=Path, nargs="*", help="default: all")
    parser.add_argument("--nodes", type=int, help="the analyzer’s budget for one function")
    options = parser.parse_intermixed_args()
    build = options.build.resolve()
    files = [path.resolve() for path in options.files] or sorted(
        path for folder in ("src", "tests") for path in (SOURCE / folder).rglob("*.c"))
    flags = read_flags(build)
    if unbuilt := [str(path) for path in files if path not in flags]:
        sys.exit(f"Not in the build: {' '.join(unbuilt)}")
    budget = ["-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={options.nodes}"]

    def precompile(library_flags):
        run = subprocess.run(
            ["clang", *library_flags, "-Xclang", "-setup-static-analyzer", "-x", "c-header",
             SOURCE / "build-aux/libraries.h", "-o", headers[library_flags]],
            cwd=build, stderr=subprocess.PIPE, text=True)
        if run.returncode != 0:
            sys.exit(run.stderr)

    def tidy(path):
        # A file that undoes one of the flags has to read the headers itself.
        header = [] if "\n#undef" in path.read_text() else [
            "-include-pch", headers[get_library_flags(flags[path])]]
        run = subprocess.run(
            ["clang-tidy", "--quiet", path, "--", *flags[path], *budget * bool(options.nodes),
             *header], cwd=build, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        print(re.sub(r"(?m)^\d+ warnings? generated\.\n", "", run.stdout), end="", flush=True)
        return run.returncode == 0

    with (tempfile.TemporaryDirectory() as scratch,
          concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool):
        variants = {get_library_flags(flags[path]) for path in files}
        headers = {variant: f"{scratch}/{number}.pch" for number, variant in enumerate(variants)}
        list(pool.map(precompile, variants))
        sys.exit(not all(list(pool.map(tidy, files))))


if __name__ == "__main__":
    main()
