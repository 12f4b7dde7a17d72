/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-revert.h"

#include "backends/opencode/ags-opencode-diffs.h"
#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/ags-opencode-ledger.h"
#include "backends/opencode/v2/ags-opencode2-changes.h"
#include "backends/opencode/v2/ags-opencode2-memory.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-snapshots.h"
#include "backends/opencode/v2/ags-opencode2-step.h"
#include "backends/opencode/v2/ags-opencode2-waking.h"
#include "backends/opencode/v2/ags-opencode2-walk.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

typedef struct
{
  GPtrArray *messages;
  JsonArray *diffs;
} Turn;

typedef struct
{
  AgsBackend *backend;
  const char *session_id;
  const char *execution_id;
  AgsRevertReach reach;

  JsonObject *session;
  JsonArray *inbox;
  GArray *turns; /* those to take back, the oldest first */
  AgsOpencodeLedger *ledger;
  AgsRevertPlan *plan;
} Revert;

static void
clear_turn (gpointer data)
{
  Turn *turn = data;

  g_ptr_array_unref (turn->messages);
  g_clear_pointer (&turn->diffs, json_array_unref);
}

static void
clear_revert (Revert *self)
{
  g_clear_pointer (&self->plan, ags_revert_plan_free);
  g_clear_pointer (&self->ledger, ags_opencode_ledger_free);
  g_clear_pointer (&self->turns, g_array_unref);
  g_clear_pointer (&self->inbox, json_array_unref);
  g_clear_pointer (&self->session, json_object_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Revert, clear_revert)

static gboolean
tell (Revert *self, const char *method, const char *route, JsonObject *body, GError **error)
{
  return ags_opencode2_finish (
      ags_opencode2_tell_session (self->backend, method, self->session_id, route, body), error);
}

static gboolean
read_session (Revert *self, GError **error)
{
  g_autoptr (AgsFuture) inbox = ags_opencode2_get_inbox (self->backend, self->session_id);

  self->session = ags_opencode2_finish_object (
      ags_opencode2_get_session (self->backend, self->session_id), error);
  self->inbox =
      self->session != NULL ? ags_opencode2_finish_array (g_steal_pointer (&inbox), error) : NULL;
  return self->inbox != NULL;
}

static const char *
get_folder (Revert *self)
{
  return ags_opencode_read_session (self->session).folder ?: "/";
}

static gboolean
is_reverted (Revert *self)
{
  return g_strcmp0 (ags_opencode2_session_get_undone (self->session), self->execution_id) == 0;
}

static gboolean
is_parked (Revert *self)
{
  return ags_json_find (self->inbox, "id", self->execution_id) != NULL;
}

/* Planning */

static gboolean
read_turns (Revert *self, GError **error)
{
  g_auto (AgsOpencode2Walk) walk = { self->backend, self->session };
  GPtrArray *messages;

  self->turns = g_array_new (FALSE, FALSE, sizeof (Turn));
  g_array_set_clear_func (self->turns, clear_turn);
  while (*error == NULL && (messages = ags_opencode2_walk_next (&walk, error)) != NULL)
    {
      Turn turn = { g_ptr_array_ref (messages),
                    self->reach != AGS_REVERT_NO_FILES
                        ? ags_opencode2_diff_turn (&walk, messages, error)
                        : NULL };

      g_array_prepend_val (self->turns, turn);
      if (ags_json_is (messages->pdata[0], "id", self->execution_id))
        return *error == NULL;
    }

  return *error == NULL
         && ags_opencode_refuse (error, _ ("That message is no longer in the conversation."));
}

/* The top of the folder's repository. */
static char *
find_root (Revert *self)
{
  const char *folder = get_folder (self),
             *subpath = ags_json_string (self->session, "subpath") ?: "";

  return g_strndup (folder,
                    strlen (folder) - (g_str_has_suffix (folder, subpath) ? strlen (subpath) : 0));
}

static gpointer
make_ledger (gpointer data)
{
  Revert *self = data;
  const char *folder = get_folder (self);
  g_autofree char *root = find_root (self);
  AgsOpencodeLedger *ledger = ags_opencode_ledger_new (root);

  for (guint i = 0; i < self->turns->len; i++)
    {
      const Turn *turn = &g_array_index (self->turns, Turn, i);

      ags_opencode_ledger_begin_turn (ledger, turn->diffs);
      for (guint j = 0; j < turn->messages->len; j++)
        {
          JsonObject *step = turn->messages->pdata[j];

          ags_opencode_ledger_add_step (ledger, ags_json_array (step, "snapshot.files"));
          for (guint k = 0; k < ags_opencode2_step_get_size (step); k++)
            ags_opencode_ledger_replay (
                ledger, ags_json_string (ags_opencode2_step_get_item (step, k), "name"),
                ags_json_object (ags_opencode2_step_get_item (step, k), "state"), folder);
        }
    }

  return ledger;
}

/* Undoing a revert wakes the session, so none is made while that could start anything. */
static gboolean
make_plan (Revert *self, GError **error)
{
  if (!ags_opencode2_require_rest (self->backend, self->session_id, error)
      || !read_turns (self, error))
    return FALSE;

  self->ledger = ags_fiber_run_in_thread (make_ledger, self);
  self->plan =
      ags_opencode_ledger_plan (self->ledger, self->backend, get_folder (self), self->reach, error);
  return self->plan != NULL;
}

/* Carrying it out */

/* Steps from version 1 name their files in full, and the server would restore none of those. */
static JsonArray *
list_files (Revert *self, JsonObject *step, gboolean *has_renamed)
{
  JsonArray *changed = ags_json_array (step, "snapshot.files"), *files = json_array_new ();
  g_autoptr (JsonArray) own = ags_opencode_ledger_keep_own (self->ledger, changed);
  JsonArray *chosen = self->reach == AGS_REVERT_ALL_FILES ? changed : own;
  g_autofree char *root = find_root (self);

  for (guint i = 0; i < ags_json_length (chosen); i++)
    {
      const char *path = ags_json_string_at (chosen, i) ?: "";

      if (g_str_has_prefix (path, root))
        {
          path += strlen (root) + (path[strlen (root)] == '/');
          *has_renamed = TRUE;
        }
      json_array_add_string_element (files, path);
    }

  return files;
}

/* NULL if the server's own revert restores just what is wanted. */
static JsonArray *
list_snapshots (Revert *self)
{
  g_autoptr (JsonArray) snapshots = json_array_new ();
  gboolean differs =
      self->reach == AGS_REVERT_NO_FILES
      || (self->reach == AGS_REVERT_OWN_FILES && ags_revert_plan_has_others (self->plan));

  for (guint i = 0; i < self->turns->len; i++)
    for (guint j = 0; j < g_array_index (self->turns, Turn, i).messages->len; j++)
      {
        JsonObject *step = g_array_index (self->turns, Turn, i).messages->pdata[j];
        g_autoptr (JsonObject) snapshot = json_object_new ();

        ags_json_set_string (snapshot, "start", ags_json_string (step, "snapshot.start"));
        json_object_set_array_member (snapshot, "files", list_files (self, step, &differs));
        if (ags_json_length (ags_json_array (snapshot, "files")) > 0)
          json_array_add_object_element (snapshots, g_steal_pointer (&snapshot));
      }

  return differs ? g_steal_pointer (&snapshots) : NULL;
}

/* NULL if the server did not say. */
static char *
sum_up_work_tree (Revert *self, GError **error)
{
  g_autoptr (JsonArray) files = ags_opencode2_finish_array (
      ags_opencode2_ask_folder (self->backend, "/api/vcs/diff?mode=working", get_folder (self)),
      error);

  return files != NULL ? ags_opencode_sum_up_changes (self->session_id, files) : NULL;
}

static void
note_work_tree (Revert *self)
{
  g_autofree char *work_tree = sum_up_work_tree (self, NULL);

  ags_set_string (&ags_opencode2_get_memory (self->backend)->reverted_work_tree, work_tree);
}

static gboolean
restore (Revert *self, JsonArray *snapshots, JsonArray **undoing, GError **error)
{
  *undoing = ags_json_length (snapshots) > 0
                 ? ags_opencode2_snapshots_restore (self->backend, self->session, snapshots, error)
                 : NULL;
  return *error == NULL;
}

static gboolean
carry_out (gpointer data, GError **error)
{
  Revert *self = data;
  AgsOpencode2Memory *memory = ags_opencode2_get_memory (self->backend);
  g_autoptr (JsonArray) snapshots = list_snapshots (self);
  g_autoptr (JsonArray) undoing = NULL;
  g_autoptr (JsonObject) body = json_object_new ();

  /* While an earlier revert can still be undone, the server would first put its files back as they
   * were then, and lose all work done on them since. */
  if (ags_json_has (self->session, "revert") && !tell (self, "POST", "/revert/commit", NULL, error))
    return FALSE;

  /* The files go first: if the rest fails, a second try finds them restored. */
  ags_json_set_string (body, "messageID", self->execution_id);
  ags_json_set_boolean (body, "files", snapshots == NULL);
  if (!restore (self, snapshots, &undoing, error))
    return FALSE;
  if (ags_set_string (&memory->reverted_id, self->execution_id) || undoing != NULL)
    {
      g_clear_pointer (&memory->reverted_files, json_array_unref);
      memory->reverted_files = g_steal_pointer (&undoing);
    }
  if (!tell (self, "POST", "/revert/stage", body, error))
    return FALSE;

  note_work_tree (self);
  return TRUE;
}

static gboolean
undo (gpointer data, GError **error)
{
  Revert *self = data;
  AgsOpencode2Memory *memory = ags_opencode2_get_memory (self->backend);
  g_autoptr (JsonArray) snapshots =
      memory->reverted_files != NULL ? json_array_ref (memory->reverted_files) : NULL;
  g_autoptr (JsonArray) redoing = NULL;

  if (!restore (self, snapshots, &redoing, error))
    return FALSE;

  /* For a second try, if the rest fails. */
  g_clear_pointer (&memory->reverted_files, json_array_unref);
  if (snapshots != NULL)
    note_work_tree (self);
  return tell (self, "DELETE", "/revert", NULL, error);
}

/* A herald's expansion goes with it. */
static gboolean
withdraw (Revert *self, GError **error)
{
  gboolean follows_herald = FALSE;

  for (guint i = 0; i < ags_json_length (self->inbox); i++)
    {
      JsonObject *item = ags_json_object_at (self->inbox, i);

      if (!ags_json_is (item, "id", self->execution_id)
          && !(follows_herald && ags_json_is (item, "type", "user")))
        continue;

      follows_herald = ags_opencode2_item_is_herald (item);
      if (!ags_opencode2_withdraw (self->backend, self->session_id,
                                   ags_json_string (item, "id") ?: "", error))
        return FALSE;
    }

  return TRUE;
}

AgsRevertPlan *
ags_opencode2_plan_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                           GError **error)
{
  g_auto (Revert) self = { backend, topic->id, execution_id, AGS_REVERT_OWN_FILES };

  if (!read_session (&self, error))
    return NULL;
  if (is_parked (&self))
    return ags_revert_plan_new ();

  return make_plan (&self, error) ? g_steal_pointer (&self.plan) : NULL;
}

gboolean
ags_opencode2_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                      AgsRevertReach reach, GError **error)
{
  g_auto (Revert) self = { backend, topic->id, execution_id, reach };

  if (!read_session (&self, error))
    return FALSE;
  if (is_parked (&self))
    return withdraw (&self, error);

  return is_reverted (&self)
         || (make_plan (&self, error) && ags_fiber_run_to_end (carry_out, &self, error));
}

gboolean
ags_opencode2_undo_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                           GError **error)
{
  g_auto (Revert) self = { backend, topic->id, execution_id };
  g_autofree char *work_tree = NULL;

  if (!read_session (&self, error))
    return FALSE;
  if (!is_reverted (&self))
    return ags_opencode_refuse_undo (error);

  work_tree = sum_up_work_tree (&self, error);
  return ags_opencode_check_undo (work_tree, ags_opencode2_get_memory (backend)->reverted_work_tree,
                                  error)
         && ags_fiber_run_to_end (undo, &self, error);
}
