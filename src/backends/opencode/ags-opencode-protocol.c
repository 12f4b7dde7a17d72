/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-protocol.h"

#include "backends/opencode/ags-opencode-backend.h"
#include "backends/opencode/ags-opencode-link.h"
#include "backends/opencode/ags-opencode-service.h"

static const char *const command[] = {
  "opencode", "serve", "--hostname", "127.0.0.1", "--port", "0", NULL,
};

const AgsProtocol ags_opencode_protocol = {
  .kind = "opencode",
  .name = "OpenCode",
  .any_folder = TRUE,
  .hooks = AGS_HOOKS_OF_OPENCODE,
  .local_command = command,
  .usual_port = 4096,
  .secret_variable = "OPENCODE_SERVER_PASSWORD",
  .newer_secret_variable = "OPENCODE_PASSWORD",
  .find_service = ags_opencode_find_service,
  .await_service = ags_opencode_await_service,
  .user_variable = "OPENCODE_SERVER_USERNAME",
  .usual_user = AGS_OPENCODE_USUAL_USER,
  .install_command = "npm install -g @opencode/cli",
  .sign_in_command = "opencode auth login",
  .parse_link = ags_opencode_parse_link,
  .read_pairing_code = ags_opencode_read_pairing_code,
};
