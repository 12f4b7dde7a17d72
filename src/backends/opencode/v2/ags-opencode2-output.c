/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-output.h"

#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-step.h"
#include "net/ags-http.h"
#include "net/ags-json.h"

#define FIRST_WAIT_MS 150
#define LONGEST_WAIT_MS 1200
/* Only the end is shown. The command's result takes its place. */
#define TAIL_BYTES 32768

typedef struct
{
  AgsStream *stream;
  AgsBackend *backend;
  AgsOpencode2Tracker *tracker;
  const char *shell_id;
} Reader;

static const char *
get_running_shell (JsonObject *step, guint index)
{
  JsonObject *item = ags_opencode2_step_get_item (step, index);

  return ags_opencode2_item_is_open (item) ? ags_json_string (item, "state.metadata.shellID")
                                           : NULL;
}

/* Returns whether the command still runs. @text may be NULL. */
static gboolean
show (Reader *self, const char *text)
{
  AgsOpencode2Turn *turn = ags_opencode2_tracker_get_running (self->tracker);
  JsonObject *step = turn != NULL ? ags_opencode2_turn_get_step (turn) : NULL;

  for (guint i = 0; i < ags_opencode2_step_get_size (step); i++)
    if (g_strcmp0 (get_running_shell (step, i), self->shell_id) == 0)
      {
        g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
        g_autofree char *id = ags_opencode2_step_dup_item_id (step, i);

        ags_batch_put_part (
            batch, &(AgsPartRecord){ .id = id,
                                     .execution_id =
                                         ags_opencode2_turn_get_place (turn, batch).execution_id,
                                     .text = text });
        if (text != NULL)
          ags_stream_emit_batch (self->stream, batch);
        return TRUE;
      }

  return FALSE;
}

/* NULL if it cannot be had now. Whether the server is there at all is the stream's to find out. */
static JsonObject *
fetch_from (Reader *self, guint offset)
{
  g_autofree char *route =
      ags_http_format_path ("/api/shell/%s/output?cursor=%u", self->shell_id, offset);

  return ags_opencode2_finish_object (
      ags_opencode2_ask_folder (self->backend, route,
                                ags_opencode2_tracker_get_folder (self->tracker)),
      NULL);
}

static guint
get_size (JsonObject *piece)
{
  gint64 size = ags_json_int (piece, "size", 0);

  return CLAMP (size, 0, G_MAXINT32);
}

/* The tail is read whole, since a piece may end within a character. */
static void
read_output (gpointer data)
{
  Reader self = *(Reader *) data;
  G_GNUC_UNUSED g_autoptr (AgsStream) held = g_object_ref (self.stream);
  guint wait = FIRST_WAIT_MS, size = 0;

  while (ags_fiber_sleep (wait, NULL) && show (&self, NULL))
    {
      g_autoptr (JsonObject) news = fetch_from (&self, size);
      g_autoptr (JsonObject) tail = NULL;

      wait = MIN (wait * 2, LONGEST_WAIT_MS);
      if (get_size (news) <= size)
        continue;

      tail = fetch_from (&self, MAX (get_size (news), TAIL_BYTES) - TAIL_BYTES);
      if (tail != NULL && show (&self, ags_json_string (tail, "output")))
        {
          size = get_size (tail);
          wait = 2 * FIRST_WAIT_MS;
        }
    }
}

void
ags_opencode2_follow_output (AgsStream *stream, AgsBackend *backend, AgsOpencode2Tracker *tracker,
                             GHashTable *read)
{
  AgsOpencode2Turn *turn = ags_opencode2_tracker_get_running (tracker);
  JsonObject *step = turn != NULL ? ags_opencode2_turn_get_step (turn) : NULL;

  for (guint i = 0; i < ags_opencode2_step_get_size (step); i++)
    if (get_running_shell (step, i) != NULL
        && !g_hash_table_contains (read, get_running_shell (step, i)))
      {
        char *shell_id = g_strdup (get_running_shell (step, i));

        g_hash_table_add (read, shell_id);
        ags_fiber_start (ags_stream_get_cancellable (stream), read_output,
                         &(Reader){ stream, backend, tracker, shell_id });
      }
}
