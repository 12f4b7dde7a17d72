# SPDX-License-Identifier: GPL-3.0-or-later
"""nginx as a gateway in front of a server: it may speak TLS, and may demand a header."""

import hashlib
import ssl

from . import programs
from .nginx import Nginx

HEADER = "X-Gateway-Key"
CERTIFICATES = programs.SOURCE / "tests/net/certificates"

CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
  log_format keys '$http_x_gateway_key $request';
  access_log requests.log keys;
  ssl_protocols TLSv1.3;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  server {{
    {listen}
    location / {{
      {guard}
      proxy_pass {target};
      proxy_http_version 1.1;
      proxy_buffering off;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $http_connection;
    }}
  }}
}}
"""


def get_fingerprint(certificate):
    der = ssl.PEM_cert_to_DER_cert((CERTIFICATES / f"{certificate}.pem").read_text())
    return hashlib.sha256(der).digest().hex(":").upper()


class Gateway(Nginx):
    def __init__(self, target, folder, key=None, certificate=None):
        super().__init__(target, folder, "")
        self._target = target
        self.key = key
        self.certificate = certificate

    def start(self):
        """With the key and the certificate that it has now."""
        listen = f"listen 127.0.0.1:{self.port};"
        if self.certificate:
            listen = (f'{listen[:-1]} ssl; ssl_certificate_key "{CERTIFICATES}/key.pem";'
                      f'ssl_certificate "{CERTIFICATES}/{self.certificate}.pem";')
        guard = f'if ($http_x_gateway_key != "{self.key}") {{ return 403; }}' if self.key else ""
        (self.folder / "nginx.conf").write_text(
            CONFIGURATION.format(listen=listen, guard=guard, target=self._target.url))
        super().start()
        if self.certificate:
            self.url = self.url.replace("http:", "https:")

    @property
    def keys(self):
        """The header of each request that has ended, or "-"."""
        return [line.split()[0] for line in (self.folder / "requests.log").read_text().splitlines()]
