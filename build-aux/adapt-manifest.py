# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints a Flatpak manifest with another runtime, or other places for its sources."""

import argparse
import json
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--runtime", nargs=2, metavar=("ID", "BRANCH"))
    parser.add_argument("--archive", nargs=2, metavar=("MODULE", "PATH"))
    parser.add_argument("--libraries", metavar="FOLDER", type=Path,
                        help="where the archives of the libraries that draw are")
    parser.add_argument("--without", metavar="MODULE", help="one that the runtime has")
    parser.add_argument("--git", metavar="URL", help="where the app itself comes from")
    options = parser.parse_args()

    manifest = json.loads(options.manifest.read_text())
    sources = {module["name"]: module["sources"] for module in manifest["modules"]}
    own = manifest["modules"][-1]["sources"]

    if options.runtime:
        name, branch = options.runtime
        manifest.update({"runtime": name, "sdk": name, "runtime-version": branch})
    if options.archive:
        module, path = options.archive
        del sources[module][0]["url"]
        sources[module][0]["path"] = path
    if options.libraries:
        for source in own[1:]:
            source["path"] = str(options.libraries / source.pop("url").rpartition("/")[2])
    manifest["modules"] = [module for module in manifest["modules"]
                           if module["name"] != options.without]
    if options.git:
        own[0] = {"type": "git", "url": options.git, "branch": "HEAD"}
    else:
        own[0]["path"] = str((options.manifest.parent / own[0]["path"]).resolve())

    json.dump(manifest, sys.stdout, indent=2)


main()
