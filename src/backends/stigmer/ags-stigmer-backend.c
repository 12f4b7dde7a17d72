/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-backend.h"

#include <glib/gi18n.h>

#include "backends/stigmer/ags-stigmer-catalog.h"
#include "backends/stigmer/ags-stigmer-controls.h"
#include "backends/stigmer/ags-stigmer-log-stream.h"
#include "backends/stigmer/ags-stigmer-log.h"
#include "backends/stigmer/ags-stigmer-probe.h"
#include "backends/stigmer/ags-stigmer-prompts.h"
#include "backends/stigmer/ags-stigmer-session-stream.h"
#include "backends/stigmer/ags-stigmer-session.h"
#include "backends/stigmer/ags-stigmer-setup.h"

/* Nothing can void a request to create an execution, so a lost one gets this long to turn up. */
#define PATIENCE_MS 10000

struct _AgsStigmerBackend
{
  AgsStigmerClient parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsStigmerBackend, ags_stigmer_backend, AGS_TYPE_STIGMER_CLIENT)

static gboolean
is_workflow (const AgsTopic *topic)
{
  return topic->is_log || g_str_has_prefix (topic->id, "wex_");
}

static AgsStream *
open_stream (AgsBackend *backend, const AgsTopic *topic, const char *cursor)
{
  return is_workflow (topic) ? ags_stigmer_log_stream_new (backend, topic->id, cursor)
                             : ags_stigmer_session_stream_new (backend, topic->id);
}

static AgsBatch *
fetch (AgsBackend *backend, const AgsTopic *topic, const char *older, GError **error)
{
  if (topic == NULL)
    return ags_stigmer_fetch_catalog (backend, error);

  return is_workflow (topic) ? ags_stigmer_fetch_log (backend, topic, error)
                             : ags_stigmer_fetch_session (backend, topic->id, older, error);
}

const AgsProtocol ags_stigmer_protocol = {
  .kind = "stigmer",
  .name = "Stigmer",
  .caveat = N_ ("Stigmer support is experimental: it follows Stigmer’s published "
                "schemas, but has never met a real server."),
  .usual_port = 7234,
};

static const AgsTraits traits = {
  .capabilities = AGS_CAN_PAUSE | AGS_CAN_RECOVER,
  .patience = PATIENCE_MS,
  .plan_only = "INTERACTION_MODE_PLAN",
};

static void
ags_stigmer_backend_class_init (AgsStigmerBackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  backend_class->new_session_id = ags_stigmer_new_name;
  backend_class->new_prompt_id = ags_stigmer_new_name;
  backend_class->ping = ags_stigmer_ping;
  backend_class->open_stream = open_stream;
  backend_class->fetch = fetch;
  backend_class->list_folders = ags_stigmer_list_organizations;
  backend_class->check_folder = ags_stigmer_check_organization;
  backend_class->describe = ags_stigmer_describe;
  backend_class->create_session = ags_stigmer_create_session;
  backend_class->send = ags_stigmer_send;
  backend_class->find_prompt = ags_stigmer_find_prompt;
  backend_class->stop = ags_stigmer_stop;
  backend_class->answer = ags_stigmer_answer;
  backend_class->command = ags_stigmer_command;
  backend_class->rename = ags_stigmer_rename;
}

static void
ags_stigmer_backend_init (AgsStigmerBackend *self)
{
  ags_backend_set_traits (AGS_BACKEND (self), &traits);
}
