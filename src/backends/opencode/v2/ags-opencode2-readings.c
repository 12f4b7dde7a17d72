/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-readings.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v2/ags-opencode2-memory.h"
#include "backends/opencode/v2/ags-opencode2-order.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

/* As long as a prompt waits for its checkpoint. */
#define FRESH_MS 5000
#define STEP_MS 250
/* The server closes a folder an hour after its last event, unless this setting says otherwise. */
#define OPEN_SPAN (50 * G_TIME_SPAN_MINUTE)
#define IDLE_SETTING "info.experimental.location_idle_timeout"

typedef struct
{
  AgsBackend *backend;
  const AgsTopic *topic;
  const AgsPromptRecord *prompt;
} Request;

static void
free_readings (gpointer readings)
{
  ags_opencode2_readings_clear (readings);
  g_free (readings);
}

static void
read_ahead (gpointer data)
{
  const Request *request = data;
  g_autoptr (AgsBackend) backend = g_object_ref (request->backend);
  GHashTable *all = ags_opencode2_get_memory (backend)->readings;
  g_autofree char *id = g_strdup (request->prompt->id);
  g_autoptr (AgsFuture) loaded =
      ags_future_new (NULL, (GDestroyNotify) ags_opencode2_settings_free);
  AgsTopic topic = ags_topic_copy (request->topic);
  AgsOpencode2Readings *readings = g_new (AgsOpencode2Readings, 1);
  AgsOpencode2Settings *settings;
  GError *error = NULL;

  *readings = (AgsOpencode2Readings){ ags_opencode2_get_inbox (backend, topic.id),
                                      ags_opencode2_get_message (backend, topic.id, id),
                                      ags_future_ref (loaded) };
  g_hash_table_insert (all, g_strdup (id), readings);
  settings = ags_opencode2_settings_load (backend, &topic,
                                          ags_opencode2_order_list_needs (request->prompt), &error);
  ags_topic_clear (&topic);
  ags_future_settle (loaded, settings, error);

  /* Not for all that while once they are taken, since this holds on to the backend. */
  for (guint age = 0; age < FRESH_MS && g_hash_table_contains (all, id); age += STEP_MS)
    ags_fiber_sleep (STEP_MS, NULL);
  readings = g_hash_table_lookup (all, id);
  if (readings != NULL && readings->settings == loaded && g_hash_table_remove (all, id))
    free_readings (readings);
}

/* A server that we start again has another endpoint, and need not be pinged. */
static char *
name_folder (AgsBackend *backend, const char *folder)
{
  const AgsEndpoint *endpoint = ags_backend_get_endpoint (backend);
  g_autofree char *all =
      g_strjoin ("\n", endpoint->address ?: "", endpoint->access.secret ?: "", folder, NULL);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, all, -1);
}

static gboolean
is_open (AgsBackend *backend, const char *folder)
{
  g_autofree char *key = name_folder (backend, folder);
  const gint64 *prompted_at =
      g_hash_table_lookup (ags_opencode2_get_memory (backend)->open_folders, key);

  return prompted_at != NULL && ABS (g_get_real_time () - *prompted_at) < OPEN_SPAN;
}

static void
note_if_kept_open (gpointer data)
{
  const Request *request = data;
  g_autoptr (AgsBackend) backend = g_object_ref (request->backend);
  AgsOpencode2Memory *memory = ags_opencode2_get_memory (backend);
  const char *folder = request->topic->folder;
  g_autofree char *key = name_folder (backend, folder);
  gint64 pid = memory->pid;
  gint64 now = g_get_real_time ();
  g_autoptr (JsonArray) sources =
      ags_opencode_finish_array (ags_opencode2_ask_folder (backend, "/api/config", folder), NULL);
  gboolean is_kept = sources != NULL && pid == memory->pid;

  for (guint i = 0; i < ags_json_length (sources); i++)
    is_kept &= !ags_json_has (ags_json_object_at (sources, i), IDLE_SETTING);

  if (is_kept)
    g_hash_table_insert (memory->open_folders, g_steal_pointer (&key),
                         g_memdup2 (&now, sizeof now));
  else
    g_hash_table_remove (memory->open_folders, key);
}

void
ags_opencode2_look_ahead (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                          gboolean is_admitted)
{
  g_auto (AgsOpencode2Readings) stale = { 0 };

  /* An earlier try may have left some. */
  if (!is_admitted)
    ags_opencode2_readings_take (&stale, backend, prompt->id);

  /* A command is not safe to repeat, so it is looked for step by step. */
  if (topic->id != NULL && topic->folder != NULL && prompt->text[0] != '/'
      && (is_admitted || is_open (backend, topic->folder))
      && !g_hash_table_contains (ags_opencode2_get_memory (backend)->readings, prompt->id))
    ags_fiber_start (NULL, read_ahead, &(Request){ backend, topic, prompt });
}

void
ags_opencode2_readings_take (AgsOpencode2Readings *readings, AgsBackend *backend,
                             const char *prompt_id)
{
  GHashTable *all = ags_opencode2_get_memory (backend)->readings;
  g_autofree AgsOpencode2Readings *found = g_hash_table_lookup (all, prompt_id);

  if (g_hash_table_remove (all, prompt_id))
    *readings = *found;
}

void
ags_opencode2_readings_clear (AgsOpencode2Readings *readings)
{
  g_clear_pointer (&readings->inbox, ags_future_unref);
  g_clear_pointer (&readings->message, ags_future_unref);
  g_clear_pointer (&readings->settings, ags_future_unref);
}

void
ags_opencode2_note_prompt (AgsBackend *backend, const char *folder)
{
  AgsHost *host = ags_backend_get_endpoint (backend)->host;

  /* On this computer the check takes no time worth saving. */
  if (host != NULL && ags_host_get_name (host) != NULL)
    ags_fiber_start (NULL, note_if_kept_open, &(Request){ backend, &(AgsTopic){ NULL, folder } });
}

void
ags_opencode2_note_server (AgsBackend *backend, JsonObject *info)
{
  AgsOpencode2Memory *memory = ags_opencode2_get_memory (backend);
  gint64 pid = ags_json_int (info, "pid", -1);

  if (pid < 0 || pid != memory->pid)
    g_hash_table_remove_all (memory->open_folders);
  memory->pid = pid;
}
