# SPDX-License-Identifier: GPL-3.0-or-later
"""What is installed beside the program. Meson's own tests validate the rest of data/."""

import gettext
import io
import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import programs
from support.app import APP_ID

PO = programs.SOURCE / "po"


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("po")
    run(programs.SOURCE / "build-aux/extract-strings", folder / "template.pot")
    return folder / "template.pot"


@pytest.mark.parametrize("language", (PO / "LINGUAS").read_text().split())
def test_a_catalogue_is_valid_and_complete(language, template):
    catalogue = PO / f"{language}.po"
    run("msgfmt", "--check", "--output-file=/dev/null", catalogue)
    run("msgcmp", catalogue, template)
    assert "model-translated" in catalogue.read_text().partition("msgid")[0].lower()


def read_menus():
    """The labels of each menu, of which the session's has a part that is made in code."""
    window = ElementTree.parse(programs.SOURCE / "src/ui/ags-window.ui")
    labels = {menu.get("id"): [label.text for label in menu.iterfind(".//*[@name='label']")]
              for menu in window.iter("menu")}
    code = (programs.SOURCE / "src/ui/sidebar/ags-session-menu.c").read_text()
    made = re.findall(r'_ \("(.*?)"\)', code)
    undoing = [label for label in made if "Un" in label]
    doing = [label for label in made if "Un" not in label]
    return [labels["main_menu"], labels["session_menu"] + doing, labels["session_menu"] + undoing]


@pytest.mark.parametrize("language", ["en", *(PO / "LINGUAS").read_text().split()])
def test_no_menu_has_a_mnemonic_twice(language):
    catalogue = gettext.NullTranslations() if language == "en" else gettext.GNUTranslations(
        io.BytesIO(subprocess.check_output(["msgfmt", "-o-", PO / f"{language}.po"])))
    for menu in read_menus():
        labels = [catalogue.gettext(label) for label in menu]
        keys = [label.partition("_")[2][0].lower() for label in labels]
        assert [label for label, key in zip(labels, keys) if keys.count(key) > 1] == []


def test_the_manifest_is_pinned_and_asks_for_little(require):
    path = programs.SOURCE / f"{APP_ID}.json"
    builder = require(lambda: programs.tool("flatpak-builder"))
    shown = subprocess.run([builder, "--show-manifest", path], check=True, capture_output=True)
    assert shown.stderr == b""

    manifest = json.loads(shown.stdout)
    assert (manifest["id"], manifest["runtime"]) == (APP_ID, "org.gnome.Platform")
    assert sorted(manifest["finish-args"]) == [
        "--device=dri", "--share=ipc", "--share=network", "--socket=fallback-x11",
        "--socket=wayland"]
    for module in manifest["modules"]:
        for source in module["sources"][module["name"] == "agent-shell":]:
            assert source["url"].startswith("https://")
            assert re.fullmatch("[0-9a-f]{64}", source["sha256"])


def test_the_libraries_that_draw_come_with_their_licences():
    manifest = json.loads((programs.SOURCE / f"{APP_ID}.json").read_text())
    folder = Path(programs.app()).parents[1] / "share/licenses/agent-shell"
    licences = {path.parent.name: path.read_text() for path in folder.glob("*/LICENSE*")}

    assert set(licences) == {Path(source["dest"]).name
                             for source in manifest["modules"][-1]["sources"][1:]}
    # Before 0.12 it was under the Eclipse Public License alone, which the GPL cannot take.
    assert "GNU General Public License v3.0 or later" in licences["elkjs"]


def test_the_metainfo_has_this_release_and_real_screenshots():
    metainfo = ElementTree.parse(programs.SOURCE / f"data/{APP_ID}.metainfo.xml.in")
    assert metainfo.find("releases/release").get("version") == run(programs.app(),
                                                                   "--version").split()[1]
    named = {image.text.rpartition("/")[2] for image in metainfo.iter("image")}
    assert named == {path.name for path in (programs.SOURCE / "data/screenshots").iterdir()}


def test_the_manual_page_has_every_option():
    page = (programs.SOURCE / "data/agent-shell.1").read_text().replace("\\-", "-")
    options = re.findall(r"--\w+", run(programs.app(), "--help", env={"LANG": "C.UTF-8"}))
    assert set(options) == set(re.findall(r"--\w+", page))
