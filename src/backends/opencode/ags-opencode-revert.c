/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-revert.h"

#include <glib/gi18n.h>

#include "backends/opencode/ags-opencode-ledger.h"
#include "backends/opencode/ags-opencode-sessions.h"
#include "backends/opencode/ags-opencode-tracker.h"
#include "backends/opencode/ags-opencode-walk.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* The server reads the whole session first, and then restores one file after another. */
#define DEADLINE_MS 120000
/* On the backend: which session its latest revert was of, and what that left uncommitted. */
#define WORK_TREE_KEY "ags-reverted-work-tree"

typedef struct
{
  char *session_id;
  char *execution_id;
  gboolean only_plans;
  AgsRevertReach reach;

  JsonObject *session;
  GPtrArray *messages; /* those to take back, the newest first */
  gboolean has_found;
  gboolean is_untracked;

  AgsOpencodeLedger *ledger;
  guint n_judged;
  GHashTable *own; /* paths, as the ledger has them */
  AgsRevertPlan *plan;
  char *filler_id;
  GError *failure;
} Revert;

static void
revert_free (gpointer data)
{
  Revert *self = data;

  g_free (self->session_id);
  g_free (self->execution_id);
  g_clear_pointer (&self->session, json_object_unref);
  g_ptr_array_unref (self->messages);
  g_hash_table_unref (self->own);
  g_clear_pointer (&self->ledger, ags_opencode_ledger_free);
  g_clear_pointer (&self->plan, ags_revert_plan_free);
  g_free (self->filler_id);
  g_clear_error (&self->failure);
  g_free (self);
}

static Revert *
begin (GTask *task, const AgsTopic *topic, const char *execution_id)
{
  Revert *self = g_new0 (Revert, 1);

  self->session_id = g_strdup (topic->id);
  self->execution_id = g_strdup (execution_id);
  self->messages = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  self->own = g_hash_table_new (g_str_hash, g_str_equal);
  self->plan = ags_revert_plan_new ();
  g_task_set_task_data (task, self, revert_free);
  return self;
}

static void
refuse (GTask *task, const char *message)
{
  g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_REFUSED, "%s", message);
}

static void
post (GTask *task, const char *route, JsonObject *body, const char *name, AgsOpencodeStep next)
{
  Revert *self = g_task_get_task_data (task);

  ags_opencode_call (
      task,
      &(AgsOpencodeCall){ .name = name,
                          .method = "POST",
                          .path = ags_http_format_path ("/session/%s/%s", self->session_id, route),
                          .body = body,
                          .deadline_ms = DEADLINE_MS },
      next);
}

/* The server restores the files that the steps list. Returns how many lists it has to be sent. */
static guint
add_file_lists (Revert *self, AgsOpencodeRound *round, gboolean only_own)
{
  guint n_added = 0;

  for (guint i = 0; self->reach == AGS_REVERT_OWN_FILES && i < self->messages->len; i++)
    {
      JsonArray *parts = ags_json_array (self->messages->pdata[i], "parts");

      for (guint j = 0; j < ags_json_length (parts); j++)
        {
          JsonObject *part = ags_json_object_at (parts, j);
          JsonArray *files = ags_json_array (part, "files");
          g_autoptr (JsonObject) pruned = json_object_new ();
          JsonArray *own = ags_json_ensure_array (pruned, "files");

          for (guint k = 0; k < ags_json_length (files); k++)
            if (g_hash_table_contains (self->own, ags_json_string_at (files, k) ?: ""))
              json_array_add_string_element (own, ags_json_string_at (files, k));

          if (!ags_json_is (part, "type", "patch")
              || ags_json_length (own) == ags_json_length (files))
            continue;

          for (const char *const *key =
                   (const char *const[]){ "id", "sessionID", "messageID", "type", "hash", NULL };
               *key != NULL; key++)
            ags_json_set_string (pruned, *key, ags_json_string (part, *key));

          n_added++;
          if (round != NULL)
            ags_opencode_round_add (
                round, &(AgsOpencodeCall){ .method = "PATCH",
                                           .path = ags_http_format_path (
                                               "/session/%s/message/%s/part/%s", self->session_id,
                                               ags_json_string (part, "messageID") ?: "",
                                               ags_json_string (part, "id") ?: ""),
                                           .body = only_own ? pruned : part,
                                           .do_without = only_own ? 0 : G_MAXUINT });
        }
    }

  return n_added;
}

static void
ask_for_work_tree (Revert *self, AgsOpencodeRound *round, guint do_without)
{
  ags_opencode_round_add (
      round, &(AgsOpencodeCall){
                 .name = "work tree",
                 .path = ags_http_format_path ("/vcs/diff?mode=git&directory=%s",
                                               ags_json_string (self->session, "directory")),
                 .is_list = TRUE,
                 .do_without = do_without });
}

/* NULL if the server did not say. */
static char *
sum_up_work_tree (Revert *self, AgsOpencodeRound *answers)
{
  JsonArray *files = ags_opencode_round_get_array (answers, "work tree");
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint i = 0; i < ags_json_length (files); i++)
    {
      g_checksum_update (
          sum, (const guchar *) (ags_json_string (ags_json_object_at (files, i), "file") ?: ""),
          -1);
      g_checksum_update (
          sum, (const guchar *) (ags_json_string (ags_json_object_at (files, i), "patch") ?: ""),
          -1);
    }

  return files != NULL ? g_strconcat (self->session_id, g_checksum_get_string (sum), NULL) : NULL;
}

static void
tidied_up (GTask *task, AgsOpencodeRound *answers)
{
  Revert *self = g_task_get_task_data (task);

  g_object_set_data_full (g_task_get_source_object (task), WORK_TREE_KEY,
                          sum_up_work_tree (self, answers), g_free);
  if (self->failure != NULL)
    g_task_return_error (task, g_steal_pointer (&self->failure));
  else
    g_task_return_boolean (task, TRUE);
}

/* So that all is as it was, if the revert has failed or is undone. */
static void
tidy_up_cb (GObject *backend, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Revert *self = g_task_get_task_data (task);
  AgsOpencodeRound *round = ags_opencode_round_new (task);

  g_task_propagate_boolean (G_TASK (result), &self->failure);
  add_file_lists (self, round, FALSE);
  if (self->filler_id != NULL)
    ags_opencode_round_add (
        round, &(AgsOpencodeCall){ .method = "DELETE",
                                   .path = ags_http_format_path ("/session/%s/message/%s",
                                                                 self->session_id, self->filler_id),
                                   .do_without = G_MAXUINT });
  ask_for_work_tree (self, round, G_MAXUINT);
  ags_opencode_round_then (round, tidied_up);
}

static void
restore_files (GTask *task, AgsOpencodeRound *answers)
{
  Revert *self = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();

  ags_json_set_string (body, "messageID", self->execution_id);
  post (task, "revert", body, NULL, ags_opencode_return_true);
}

static void
leave_others_out (GTask *task, AgsOpencodeRound *answers)
{
  Revert *self = g_task_get_task_data (task);
  AgsOpencodeRound *round;

  if (answers != NULL)
    self->filler_id =
        g_strdup (ags_json_string (ags_opencode_round_get_object (answers, "filler"), "info.id"));

  if (add_file_lists (self, NULL, TRUE) == 0)
    {
      restore_files (task, NULL);
      return;
    }

  round = ags_opencode_round_new (task);
  add_file_lists (self, round, TRUE);
  ags_opencode_round_then (round, restore_files);
}

/* While an earlier revert can still be taken back, the server would first put every file back as
 * it was then, and lose all work done since. A prompt makes it final. */
static void
make_earlier_revert_final (GTask *task)
{
  Revert *self = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();

  ags_json_set_boolean (body, "noReply", TRUE);
  ags_json_set_string (body, "agent", ags_json_string (self->session, "agent"));
  ags_json_set_string (body, "model.providerID",
                       ags_json_string (self->session, "model.providerID"));
  ags_json_set_string (body, "model.modelID", ags_json_string (self->session, "model.id"));
  ags_json_set_string (body, "variant", ags_json_string (self->session, "model.variant"));
  ags_json_ensure_array (body, "parts");
  post (task, "message", body, "filler", leave_others_out);
}

static void
carry_out (GTask *task)
{
  Revert *self = g_task_get_task_data (task);
  g_autoptr (GTask) steps =
      g_task_new (g_task_get_source_object (task), NULL, tidy_up_cb, g_object_ref (task));

  g_task_set_task_data (steps, self, NULL);
  if (ags_json_has (self->session, "revert"))
    make_earlier_revert_final (steps);
  else
    leave_others_out (steps, NULL);
}

static const char *
make_relative (const char *path, const char *folder)
{
  return folder != NULL && g_str_has_prefix (path, folder) && path[strlen (folder)] == '/'
             ? path + strlen (folder) + 1
             : path;
}

static void
judge (Revert *self, gboolean is_own)
{
  const char *path = ags_opencode_ledger_get_path (self->ledger, self->n_judged++);

  if (is_own)
    g_hash_table_add (self->own, (char *) path);
  g_ptr_array_add (is_own ? self->plan->own : self->plan->others,
                   g_strdup (make_relative (path, ags_json_string (self->session, "directory"))));
}

static void judge_files (GTask *task);

static void
file_read_cb (GObject *http, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Revert *self = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (http), result, &error);

  if (error != NULL && (error->domain != AGS_ERROR || ags_error_is_transport (error)))
    {
      g_task_return_error (task, g_steal_pointer (&error));
      return;
    }

  /* For a missing file the server answers 500. */
  judge (self, (error == NULL || error->code == AGS_ERROR_SERVER)
                   && ags_opencode_ledger_accounts_for (
                       self->ledger, self->n_judged,
                       response != NULL ? ags_http_response_get_bytes (response) : NULL));
  judge_files (task);
}

static void
judge_files (GTask *task)
{
  Revert *self = g_task_get_task_data (task);
  const char *root = ags_opencode_ledger_get_root (self->ledger);
  guint n_files = ags_opencode_ledger_get_size (self->ledger);

  while (self->n_judged < n_files
         && (self->reach == AGS_REVERT_ALL_FILES
             || !ags_opencode_ledger_is_known (self->ledger, self->n_judged)))
    judge (self, FALSE);

  if (self->n_judged < n_files)
    {
      g_autofree char *path = ags_http_format_path (
          "/api/fs/read/%s?%s=%s",
          make_relative (ags_opencode_ledger_get_path (self->ledger, self->n_judged), root),
          "location[directory]", root);

      ags_http_send_async (ags_backend_get_http (g_task_get_source_object (task)),
                           &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_RAW_ANSWER },
                           g_task_get_cancellable (task), file_read_cb, g_object_ref (task));
    }
  else if (self->only_plans)
    g_task_return_pointer (task, g_steal_pointer (&self->plan),
                           (GDestroyNotify) ags_revert_plan_free);
  else
    carry_out (task);
}

static void
ledger_made_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Revert *self = g_task_get_task_data (task);

  self->ledger = g_task_propagate_pointer (G_TASK (result), NULL);
  judge_files (task);
}

static void
make_ledger (GTask *worker, gpointer source, gpointer messages, GCancellable *cancellable)
{
  g_task_return_pointer (worker, ags_opencode_ledger_new (messages),
                         (GDestroyNotify) ags_opencode_ledger_free);
}

static void
go_on_if_idle (GTask *task, AgsOpencodeRound *answers)
{
  Revert *self = g_task_get_task_data (task);
  g_autoptr (GTask) worker = NULL;

  if (ags_opencode_refuse_if_busy (task, answers, self->session_id))
    return;

  worker = g_task_new (NULL, NULL, ledger_made_cb, g_object_ref (task));
  g_task_set_task_data (worker, self->messages, NULL);
  g_task_run_in_thread (worker, make_ledger);
}

static gboolean
visit (GTask *task, JsonObject *message)
{
  Revert *self = g_task_get_task_data (task);

  g_ptr_array_add (self->messages, json_object_ref (message));
  self->is_untracked |= ags_opencode_message_is_untracked (message);
  self->has_found = ags_json_is (message, "info.id", self->execution_id);
  return !self->has_found;
}

static void
visited (GTask *task, JsonObject *session)
{
  Revert *self = g_task_get_task_data (task);

  self->session = json_object_ref (session);
  if (!self->only_plans
      && g_strcmp0 (ags_opencode_session_get_undone (session), self->execution_id) == 0)
    g_task_return_boolean (task, TRUE);
  /* For a message that is undone already, the server would bring earlier ones back. */
  else if (!self->has_found)
    refuse (task, _ ("That message is no longer in the conversation."));
  else if (self->is_untracked)
    g_task_return_error (task, ags_opencode_new_untracked_error ());
  else
    ags_opencode_call (task, AGS_OPENCODE_GET_STATUSES (ags_json_string (session, "directory")),
                       go_on_if_idle);
}

/* Undoing puts every file of the folder back as it was at the revert. */
static void
undo_if_untouched (GTask *task, AgsOpencodeRound *answers)
{
  g_autofree char *now = sum_up_work_tree (g_task_get_task_data (task), answers);

  if (g_strcmp0 (now, g_object_get_data (g_task_get_source_object (task), WORK_TREE_KEY)) == 0)
    post (task, "unrevert", NULL, NULL, ags_opencode_return_true);
  else
    refuse (task, _ ("Files have changed since the revert, and undoing it would erase that."));
}

static void
undo_if_reverted (GTask *task, AgsOpencodeRound *answers)
{
  Revert *self = g_task_get_task_data (task);
  AgsOpencodeRound *round;

  self->session = json_object_ref (ags_opencode_round_get_object (answers, "session"));
  if (g_strcmp0 (ags_opencode_session_get_undone (self->session), self->execution_id) != 0)
    {
      refuse (task, _ ("The session has gone on since, so the revert is final."));
      return;
    }

  round = ags_opencode_round_new (task);
  ask_for_work_tree (self, round, 0);
  ags_opencode_round_then (round, undo_if_untouched);
}

void
ags_opencode_plan_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                          GTask *task)
{
  begin (task, topic, execution_id)->only_plans = TRUE;
  ags_opencode_walk (task, topic->id, visit, visited);
  g_object_unref (task);
}

void
ags_opencode_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                     AgsRevertReach reach, GTask *task)
{
  begin (task, topic, execution_id)->reach = reach;
  ags_opencode_walk (task, topic->id, visit, visited);
  g_object_unref (task);
}

void
ags_opencode_undo_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                          GTask *task)
{
  begin (task, topic, execution_id);
  ags_opencode_call (task, AGS_OPENCODE_GET_SESSION (topic->id), undo_if_reverted);
  g_object_unref (task);
}
