/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-revert.h"

#include "backends/opencode/ags-opencode-diffs.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/ags-opencode-ledger.h"
#include "backends/opencode/v1/ags-opencode1-memory.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "backends/opencode/v1/ags-opencode1-tracker.h"
#include "backends/opencode/v1/ags-opencode1-walk.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

/* The server reads the whole session first, and then restores one file after another. */
#define DEADLINE_MS 120000
/* It sums a turn up after it has gone idle. A file that ends as it began is never in the summary.
 */
#define SUMMARY_DUE_MS 5000
#define SUMMARY_INTERVAL_MS 250

typedef struct
{
  AgsBackend *backend;
  const char *session_id;
  const char *execution_id;
  AgsRevertReach reach;

  JsonObject *session;
  GPtrArray *messages; /* those to take back, the newest first */
  AgsOpencodeLedger *ledger;
  char *filler_id;
} Revert;

static void
clear_revert (Revert *self)
{
  g_clear_pointer (&self->session, json_object_unref);
  g_clear_pointer (&self->messages, g_ptr_array_unref);
  g_clear_pointer (&self->ledger, ags_opencode_ledger_free);
  g_clear_pointer (&self->filler_id, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Revert, clear_revert)

static AgsFuture *
post (Revert *self, const char *route, JsonObject *body)
{
  return ags_opencode_start (self->backend, "POST",
                             ags_http_format_path ("/session/%s/%s", self->session_id, route), body,
                             DEADLINE_MS);
}

static gboolean
is_reverted (Revert *self)
{
  return g_strcmp0 (ags_opencode1_session_get_undone (self->session), self->execution_id) == 0;
}

/* Planning */

/* Back to the execution, or all of them if that is not there. */
static gboolean
read_messages (Revert *self, GError **error)
{
  g_auto (AgsOpencode1Walk) walk = { self->backend, self->session_id };
  JsonObject *message;

  clear_revert (self);
  self->messages = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  while ((message = ags_opencode1_walk_next (&walk, error)) != NULL)
    {
      g_ptr_array_add (self->messages, json_object_ref (message));
      if (ags_json_is (message, "info.id", self->execution_id))
        break;
    }

  self->session = g_steal_pointer (&walk.session);
  return *error == NULL;
}

static gboolean
check_messages (Revert *self, GError **error)
{
  GPtrArray *messages = self->messages;

  /* For a message that is undone already, the server would bring earlier ones back. */
  if (messages->len == 0
      || !ags_json_is (messages->pdata[messages->len - 1], "info.id", self->execution_id))
    return ags_opencode_refuse (error, _ ("That message is no longer in the conversation."));

  for (guint i = 0; self->reach != AGS_REVERT_NO_FILES && i < messages->len; i++)
    if (ags_opencode1_message_is_untracked (messages->pdata[i]))
      {
        g_propagate_error (error, ags_opencode_new_untracked_error ());
        return FALSE;
      }

  return ags_opencode1_require_idle (self->backend, self->session, error);
}

static void
enter_message (AgsOpencodeLedger *ledger, JsonObject *message)
{
  JsonArray *parts = ags_json_array (message, "parts");

  if (ags_json_is (message, "info.role", "user"))
    ags_opencode_ledger_begin_turn (ledger, ags_json_array (message, "info.summary.diffs"));

  for (guint i = 0; i < ags_json_length (parts); i++)
    if (ags_json_is (ags_json_object_at (parts, i), "type", "patch"))
      ags_opencode_ledger_add_step (ledger,
                                    ags_json_array (ags_json_object_at (parts, i), "files"));

  for (guint i = 0; i < ags_json_length (parts); i++)
    ags_opencode_ledger_replay (ledger, ags_json_string (ags_json_object_at (parts, i), "tool"),
                                ags_json_object (ags_json_object_at (parts, i), "state"),
                                ags_json_string (message, "info.path.cwd"));
}

static gpointer
make_ledger (gpointer data)
{
  GPtrArray *messages = data;
  const char *root = NULL;
  AgsOpencodeLedger *ledger;

  for (guint i = 0; root == NULL && i < messages->len; i++)
    root = ags_json_string (messages->pdata[i], "info.path.root");

  ledger = ags_opencode_ledger_new (root ?: "/");
  for (guint i = messages->len; i > 0; i--)
    enter_message (ledger, messages->pdata[i - 1]);
  return ledger;
}

static gboolean
has_just_ended (Revert *self)
{
  gint64 now =
      g_get_real_time () / G_TIME_SPAN_MILLISECOND + ags_backend_get_clock_offset (self->backend);

  return ags_json_int (self->messages->pdata[0], "info.time.completed", 0) > now - SUMMARY_DUE_MS;
}

/* Without a turn's summary, the session's own files would count as somebody else's. */
static gboolean
settle_ledger (Revert *self, GError **error)
{
  for (guint waited = 0; check_messages (self, error); waited += SUMMARY_INTERVAL_MS)
    {
      self->ledger = ags_fiber_run_in_thread (make_ledger, self->messages);
      if (self->reach == AGS_REVERT_NO_FILES || !ags_opencode_ledger_lacks_diffs (self->ledger)
          || !has_just_ended (self) || waited >= SUMMARY_DUE_MS)
        return TRUE;
      if (!ags_fiber_sleep (SUMMARY_INTERVAL_MS, error) || !read_messages (self, error))
        break;
    }

  return FALSE;
}

static AgsRevertPlan *
make_plan (Revert *self, GError **error)
{
  if (!settle_ledger (self, error))
    return NULL;

  return ags_opencode_ledger_plan (self->ledger, self->backend,
                                   ags_json_string (self->session, "directory"), self->reach,
                                   error);
}

/* Carrying it out */

/* A step's list of files without those of others; or NULL if there is nothing to leave out. */
static JsonObject *
prune (Revert *self, JsonObject *part)
{
  static const char *const keys[] = { "id", "sessionID", "messageID", "type", "hash" };
  JsonArray *files = ags_json_array (part, "files");
  g_autoptr (JsonObject) pruned = json_object_new ();
  JsonArray *own = ags_opencode_ledger_keep_own (self->ledger, files);

  json_object_set_array_member (pruned, "files", own);

  if (!ags_json_is (part, "type", "patch") || ags_json_length (own) == ags_json_length (files))
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    ags_json_set_string (pruned, keys[i], ags_json_string (part, keys[i]));
  return g_steal_pointer (&pruned);
}

/* The server restores the files that the steps list. Returns the requests that change those. */
static GPtrArray *
send_file_lists (Revert *self, gboolean only_own)
{
  GPtrArray *sent = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_future_unref);

  for (guint i = 0; self->reach != AGS_REVERT_ALL_FILES && i < self->messages->len; i++)
    {
      JsonArray *parts = ags_json_array (self->messages->pdata[i], "parts");

      for (guint j = 0; j < ags_json_length (parts); j++)
        {
          JsonObject *part = ags_json_object_at (parts, j);
          g_autoptr (JsonObject) pruned = prune (self, part);

          if (pruned != NULL)
            g_ptr_array_add (sent,
                             AGS_OPENCODE_SEND (self->backend, "PATCH", only_own ? pruned : part,
                                                "/session/%s/message/%s/part/%s", self->session_id,
                                                ags_json_string (part, "messageID"),
                                                ags_json_string (part, "id")));
        }
    }

  return sent;
}

/* Waits for all of them, so that none can overtake what follows. Gives the first error. */
static gboolean
await_all (GPtrArray *sent, GError **error)
{
  gboolean succeeded = TRUE;

  for (guint i = 0; i < sent->len; i++)
    succeeded &= ags_future_await (sent->pdata[i], NULL, succeeded ? error : NULL);

  return succeeded;
}

/* NULL if the server did not say. */
static char *
sum_up_work_tree (Revert *self, GError **error)
{
  g_autoptr (JsonArray) files =
      ags_opencode_finish_array (AGS_OPENCODE_GET (self->backend, "/vcs/diff?mode=git&directory=%s",
                                                   ags_json_string (self->session, "directory")),
                                 error);

  return files != NULL ? ags_opencode_sum_up_changes (self->session_id, files) : NULL;
}

/* While an earlier revert can still be taken back, the server would first put every file back as
 * it was then, and lose all work done since. A prompt makes it final. */
static gboolean
make_earlier_revert_final (Revert *self, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) filler = NULL;

  ags_json_set_boolean (body, "noReply", TRUE);
  ags_json_set_string (body, "agent", ags_json_string (self->session, "agent"));
  ags_json_set_string (body, "model.providerID",
                       ags_json_string (self->session, "model.providerID"));
  ags_json_set_string (body, "model.modelID", ags_json_string (self->session, "model.id"));
  ags_json_set_string (body, "variant", ags_json_string (self->session, "model.variant"));
  ags_json_ensure_array (body, "parts");
  filler = ags_opencode_finish_object (post (self, "message", body), error);
  self->filler_id = g_strdup (ags_json_string (filler, "info.id"));
  return filler != NULL;
}

static gboolean
restore_files (Revert *self, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (GPtrArray) lists = NULL;

  if (ags_json_has (self->session, "revert") && !make_earlier_revert_final (self, error))
    return FALSE;

  lists = send_file_lists (self, TRUE);
  ags_json_set_string (body, "messageID", self->execution_id);
  return await_all (lists, error) && ags_opencode_finish (post (self, "revert", body), error);
}

/* So that all is as it was, if the revert has failed or is undone. */
static void
tidy_up (Revert *self)
{
  AgsOpencode1Memory *memory = ags_opencode1_get_memory (self->backend);
  g_autoptr (GPtrArray) sent = send_file_lists (self, FALSE);
  char *work_tree;

  if (self->filler_id != NULL)
    g_ptr_array_add (sent,
                     AGS_OPENCODE_SEND (self->backend, "DELETE", NULL, "/session/%s/message/%s",
                                        self->session_id, self->filler_id));
  work_tree = sum_up_work_tree (self, NULL);
  await_all (sent, NULL);

  g_free (memory->reverted_work_tree);
  memory->reverted_work_tree = work_tree;
}

static gboolean
carry_out (gpointer self, GError **error)
{
  gboolean succeeded = restore_files (self, error);

  tidy_up (self);
  return succeeded;
}

AgsRevertPlan *
ags_opencode1_plan_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                           GError **error)
{
  g_auto (Revert) self = { backend, topic->id, execution_id, AGS_REVERT_OWN_FILES };

  return read_messages (&self, error) ? make_plan (&self, error) : NULL;
}

gboolean
ags_opencode1_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                      AgsRevertReach reach, GError **error)
{
  g_auto (Revert) self = { backend, topic->id, execution_id, reach };
  g_autoptr (AgsRevertPlan) plan = NULL;

  if (!read_messages (&self, error))
    return FALSE;
  if (is_reverted (&self))
    return TRUE;

  plan = make_plan (&self, error);
  return plan != NULL && ags_fiber_run_to_end (carry_out, &self, error);
}

gboolean
ags_opencode1_undo_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                           GError **error)
{
  g_auto (Revert) self = { backend, topic->id, execution_id };
  g_autofree char *work_tree = NULL;

  self.session = ags_opencode_finish_object (ags_opencode1_get_session (backend, topic->id), error);
  if (self.session == NULL)
    return FALSE;
  if (!is_reverted (&self))
    return ags_opencode_refuse_undo (error);

  /* Undoing puts every file of the folder back as it was at the revert. */
  work_tree = sum_up_work_tree (&self, error);
  return ags_opencode_check_undo (work_tree, ags_opencode1_get_memory (backend)->reverted_work_tree,
                                  error)
         && ags_opencode_finish (post (&self, "unrevert", NULL), error);
}
