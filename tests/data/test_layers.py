# SPDX-License-Identifier: GPL-3.0-or-later
"""The check of the layers finds each kind of fault."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[2] / "build-aux/check-layers.py"
SOUND = {"ui/a.h": "", "ui/a.c": '#include "model/b.h"', "model/b.h": ""}


@pytest.mark.parametrize("files, complaint", [
    pytest.param({}, "", id="sound"),
    pytest.param({"net/c.c": '#include "ui/a.h"'}, "net/c.c includes ui/a.h", id="up"),
    pytest.param({"net/c.c": '#include "../ui/a.h"'}, "net/c.c includes ui/a.h", id="relative"),
    pytest.param({"ui/x/c.h": '#include "ui/a.h"', "ui/d.c": '#include "ui/x/c.h"'},
                 "Folders include each other", id="folders"),
    pytest.param({"backends/c.h": "", "backends/c.c": '#include "backends/d.h"',
                  "backends/d.h": '#include "backends/c.h"'},
                 "Modules include each other", id="modules"),
    pytest.param({"sync/c.c": "ags_http_new (NULL);"}, "uses ags_http_new", id="transport"),
])
def test_a_fault_is_named(tmp_path, files, complaint):
    for name, text in {**SOUND, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    run = subprocess.run([sys.executable, CHECK, tmp_path], stderr=subprocess.PIPE, text=True)
    assert run.returncode == bool(complaint)
    assert complaint in run.stderr
