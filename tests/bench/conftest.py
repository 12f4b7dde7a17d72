# SPDX-License-Identifier: GPL-3.0-or-later
import pytest

from support import OpenCode

from bench.screen import Screen


@pytest.fixture
def plain_app(app):
    """With the animations, the blinking and the loading of GL that the tests turn off."""
    (app.home / ".config/gtk-4.0/settings.ini").write_text("[Settings]\ngtk-font-name=Cantarell 11")
    del app.environment["GDK_DEBUG"], app.environment["GDK_DISABLE"]
    return app


@pytest.fixture
def screen(desktop):
    return Screen(desktop)


@pytest.fixture
def open_server(start_service, model, tmp_path):
    """OpenCode with no password, so that no client has to sign in."""
    def make():
        server = OpenCode(model, tmp_path / "server")
        del server.environment["OPENCODE_SERVER_PASSWORD"]
        return server

    return start_service(make)
