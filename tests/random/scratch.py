# SPDX-License-Identifier: GPL-3.0-or-later
"""The folder of a random run, which is kept if that fails."""

import contextlib
import shutil
import signal
import sys
import tempfile
import traceback
from pathlib import Path

from support import MissingProgram


@contextlib.contextmanager
def scratch_folder(kind, seed):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    scratch = Path(tempfile.mkdtemp(prefix=f"agent-shell-random-{kind}-"))
    print(f"{kind}, seed {seed}, steps in {scratch}/steps.log", flush=True)
    try:
        yield scratch
    except MissingProgram as error:
        shutil.rmtree(scratch)
        sys.exit(str(error))
    except BaseException:
        traceback.print_exc()
        sys.exit(f"Failed with seed {seed}. The logs and folders are in {scratch}")
    shutil.rmtree(scratch)
