# SPDX-License-Identifier: GPL-3.0-or-later
"""nginx in front of a server, set up the ways that people set it up by mistake."""

import contextlib
import socket
from pathlib import Path

from . import programs
from .service import Service

# Over HTTP/1.1 it would pass each chunk on as soon as that is whole.
BUFFERING = "proxy_http_version 1.0; proxy_buffer_size 256k; proxy_buffers 8 256k;"
UPGRADING = "proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;"
COMPRESSING = "gzip on; gzip_types *; gzip_proxied any; gzip_min_length 0;"

# The outer server only says which encodings the client is taken to accept.
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  proxy_http_version 1.1;
  proxy_ignore_headers X-Accel-Buffering;
  server {{
    listen 127.0.0.1:{port};
    location / {{
      proxy_pass http://unix:nginx.socket;
      proxy_buffering off;
      proxy_set_header Accept-Encoding {encodings};
      {upgrading}
    }}
  }}
  server {{
    listen unix:nginx.socket;
    location / {{
      proxy_pass {target};
      proxy_set_header Accept-Encoding "";
      {upgrading}
      {directives}
    }}
  }}
}}
"""


class Nginx(Service):
    def __init__(self, target, folder, directives, encodings="$http_accept_encoding",
                 upgrades=False):
        super().__init__()
        self._program = programs.tool("nginx", "/usr/sbin")
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.port = unused.getsockname()[1]
        self.folder = Path(folder)
        self.folder.mkdir()
        (self.folder / "nginx.conf").write_text(CONFIGURATION.format(
            port=self.port, target=target.url, directives=directives, encodings=encodings,
            upgrading=UPGRADING if upgrades else ""))

    def command(self):
        return [self._program, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]

    def find_port(self):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return self.port
