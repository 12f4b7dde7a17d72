# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a real server on the scripted model until interrupted: python3 -m support.serve KIND"""

import argparse
import contextlib
import signal
import tempfile

from . import SERVERS, MissingProgram, ScriptedModel


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=SERVERS)
    parser.add_argument("--seed", type=int, metavar="N", help="add a session of N messages")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    try:
        with (tempfile.TemporaryDirectory(prefix="agent-shell-") as root,
              ScriptedModel() as model,
              SERVERS[options.kind](model, root) as server):
            if options.seed:
                print(f"session={server.seed_session(options.seed)}")
            print(f"url={server.url}\nsecret={server.secret}\nfolder={server.folder}\n"
                  f"model={model.url}", flush=True)
            signal.pause()
    except MissingProgram as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()
