/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-roster.h"

#include "backends/acp/ags-acp-memo.h"
#include "base/ags-property.h"

struct _AgsAcpRoster
{
  GObject parent_instance;

  AgsAcpAgent *agent;
  GHashTable *sessions; /* by id */
  GHashTable *spares;   /* by folder */
  AgsFuture *recall_lock;
  gboolean has_recalled;
};

/* What the relay has kept. */
typedef struct
{
  const AgsKept *kept;
  GVariantDict *memo; /* or NULL */
  AgsTopic topic;
} Find;

G_DEFINE_FINAL_TYPE (AgsAcpRoster, ags_acp_roster, G_TYPE_OBJECT)

static void
put_status (AgsBatch *batch, AgsAcpSession *session)
{
  const AgsTopic *topic = ags_acp_session_get_topic (session);

  ags_batch_put_session (
      batch, &(AgsSessionRecord){ .id = topic->id,
                                  .folder = topic->folder,
                                  .updated_at = ags_acp_session_get_adopted_time (session),
                                  .status = ags_acp_session_get_status (session) });
}

static void
status_changed_cb (AgsAcpRoster *self, AgsAcpSession *session)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  put_status (batch, session);
  g_signal_emit_by_name (self, "batch", batch);
}

static void
listed_cb (AgsAcpRoster *self)
{
  g_autoptr (AgsBatch) batch = ags_acp_roster_make_snapshot (self);

  g_signal_emit_by_name (self, "batch", batch);
}

static void
add_session (AgsAcpRoster *self, AgsAcpSession *session)
{
  g_hash_table_insert (self->sessions, g_strdup (ags_acp_session_get_topic (session)->id),
                       g_object_ref (session));
  AGS_WATCH (self, session, "status-changed", status_changed_cb);
}

static gboolean
has_id (gpointer folder, gpointer spare, gpointer id)
{
  return g_strcmp0 (ags_acp_session_get_topic (spare)->id, id) == 0;
}

static void
close_session (gpointer session)
{
  ags_acp_session_close (session, FALSE);
  g_object_unref (session);
}

static void
clear_find (gpointer data)
{
  Find *find = data;

  g_clear_pointer (&find->memo, g_variant_dict_unref);
  ags_topic_clear (&find->topic);
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  gint64 time_a = ((Find *) a)->memo != NULL ? ags_acp_memo_get_time (((Find *) a)->memo) : 0;
  gint64 time_b = ((Find *) b)->memo != NULL ? ags_acp_memo_get_time (((Find *) b)->memo) : 0;

  return (time_a < time_b) - (time_a > time_b);
}

static void
discard (AgsAcpRoster *self, const AgsKept *kept)
{
  g_autoptr (AgsKeptProcess) process =
      ags_kept_process_adopt (ags_acp_agent_get_host (self->agent),
                              ags_acp_agent_get_owner (self->agent), kept->name, G_MAXUINT64);

  ags_process_end (AGS_PROCESS (process));
}

/* A session is given a new process only once the last one's turns have been handed over. */
static void
adopt_all (AgsAcpRoster *self, GPtrArray *all)
{
  g_autoptr (GArray) finds = g_array_new (FALSE, FALSE, sizeof (Find));
  g_autoptr (GHashTable) served = g_hash_table_new (g_str_hash, g_str_equal);

  g_array_set_clear_func (finds, clear_find);
  for (guint i = 0; i < all->len; i++)
    {
      Find find = { all->pdata[i], ags_acp_memo_unpack (((AgsKept *) all->pdata[i])->memo) };

      if (find.memo != NULL)
        find.topic = ags_acp_worker_read_topic (find.memo);
      g_array_append_val (finds, find);
    }

  g_array_sort (finds, compare_newest_first);
  for (guint i = 0; i < finds->len; i++)
    {
      const Find *find = &g_array_index (finds, Find, i);
      g_autoptr (AgsAcpSession) session =
          find->topic.id != NULL && g_hash_table_add (served, (char *) find->topic.id)
              ? ags_acp_roster_ensure (self, &find->topic)
              : NULL;

      if (session != NULL)
        ags_acp_session_adopt (session, find->kept, find->memo);
      else
        discard (self, find->kept);
    }
}

static void
ags_acp_roster_finalize (GObject *object)
{
  AgsAcpRoster *self = AGS_ACP_ROSTER (object);

  g_hash_table_unref (self->sessions);
  g_hash_table_unref (self->spares);
  g_object_unref (self->agent);

  G_OBJECT_CLASS (ags_acp_roster_parent_class)->finalize (object);
}

static void
ags_acp_roster_class_init (AgsAcpRosterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_acp_roster_finalize;

  AGS_SIGNAL (klass, "batch", 1, AGS_TYPE_BATCH | G_SIGNAL_TYPE_STATIC_SCOPE);
}

static void
ags_acp_roster_init (AgsAcpRoster *self)
{
  self->sessions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, close_session);
  self->spares = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, close_session);
}

AgsAcpRoster *
ags_acp_roster_new (AgsAcpAgent *agent)
{
  AgsAcpRoster *self = g_object_new (AGS_TYPE_ACP_ROSTER, NULL);

  self->agent = g_object_ref (agent);
  AGS_WATCH (self, agent, "listed", listed_cb);
  return self;
}

AgsAcpAgent *
ags_acp_roster_get_agent (AgsAcpRoster *self)
{
  return self->agent;
}

void
ags_acp_roster_close (AgsAcpRoster *self, gboolean may_go_on)
{
  GHashTableIter iter;
  gpointer session;

  g_hash_table_iter_init (&iter, self->sessions);
  while (g_hash_table_iter_next (&iter, NULL, &session))
    ags_acp_session_close (session, may_go_on);

  g_hash_table_remove_all (self->sessions);
  g_hash_table_remove_all (self->spares);
}

gboolean
ags_acp_roster_recall (AgsAcpRoster *roster, GError **error)
{
  g_autoptr (AgsAcpRoster) self = g_object_ref (roster);
  g_autofree char *owner = NULL;
  g_autoptr (GPtrArray) all = NULL;

  if (!ags_fiber_lock (&self->recall_lock, error))
    return FALSE;

  owner = self->has_recalled ? NULL : g_strdup (ags_acp_agent_get_owner (self->agent));
  if (owner != NULL)
    all = ags_kept_list (ags_acp_agent_get_host (self->agent), owner, error);
  /* It may have been closed meanwhile. */
  if (all != NULL && ags_acp_agent_get_owner (self->agent) != NULL)
    {
      self->has_recalled = TRUE;
      adopt_all (self, all);
    }

  ags_fiber_unlock (&self->recall_lock);
  return owner == NULL || all != NULL;
}

void
ags_acp_roster_start_afresh (AgsAcpRoster *self, gboolean ends_processes)
{
  GHashTableIter iter;
  gpointer session;

  if (ends_processes)
    g_hash_table_remove_all (self->spares);

  g_hash_table_iter_init (&iter, self->sessions);
  while (g_hash_table_iter_next (&iter, NULL, &session))
    {
      ags_acp_session_forget_loss (session);
      if (ends_processes && ags_acp_session_get_busy_worker (session) == NULL
          && !ags_acp_session_is_adopting (session))
        ags_acp_session_end_process (session);
    }
}

AgsAcpSession *
ags_acp_roster_ensure (AgsAcpRoster *self, const AgsTopic *topic)
{
  const AgsSessionRecord *listed =
      topic->id != NULL ? g_hash_table_lookup (ags_acp_agent_get_listed (self->agent), topic->id)
                        : NULL;
  AgsTopic whole = { topic->id, topic->folder ?: listed != NULL ? listed->folder : "/" };
  AgsAcpSession *session = g_hash_table_lookup (whole.id != NULL ? self->sessions : self->spares,
                                                whole.id ?: whole.folder);

  if (session != NULL)
    return g_object_ref (session);

  session = ags_acp_session_new (self->agent, &whole);
  if (whole.id != NULL)
    add_session (self, session);
  else
    g_hash_table_insert (self->spares, g_strdup (whole.folder), g_object_ref (session));
  return session;
}

AgsAcpSession *
ags_acp_roster_lookup (AgsAcpRoster *self, const char *id)
{
  return id != NULL ? g_hash_table_lookup (self->sessions, id) : NULL;
}

gboolean
ags_acp_roster_claim (AgsAcpRoster *self, AgsAcpSession *spare)
{
  const char *folder = ags_acp_session_get_topic (spare)->folder;
  g_autofree char *key = NULL;

  if (g_hash_table_lookup (self->spares, folder) != spare)
    return FALSE;

  add_session (self, spare);
  g_hash_table_steal_extended (self->spares, folder, (gpointer *) &key, NULL);
  ags_acp_session_claim (spare);
  g_object_unref (spare);
  return TRUE;
}

void
ags_acp_roster_remove (AgsAcpRoster *self, const char *id)
{
  g_hash_table_remove (ags_acp_agent_get_listed (self->agent), id);
  g_hash_table_remove (self->sessions, id);
}

AgsBatch *
ags_acp_roster_make_snapshot (AgsAcpRoster *self)
{
  AgsBatch *batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  GHashTableIter iter;
  gpointer id, value;

  g_hash_table_iter_init (&iter, ags_acp_agent_get_listed (self->agent));
  while (g_hash_table_iter_next (&iter, &id, &value))
    {
      AgsSessionRecord record = *(AgsSessionRecord *) value;
      AgsAcpSession *session = ags_acp_roster_lookup (self, id);

      record.status = session != NULL ? ags_acp_session_get_status (session) : AGS_STATUS_IDLE;
      if (g_hash_table_find (self->spares, has_id, id) == NULL)
        ags_batch_put_session (batch, &record);
    }

  g_hash_table_iter_init (&iter, self->sessions);
  while (g_hash_table_iter_next (&iter, NULL, &value))
    if (ags_acp_session_get_status (value) != AGS_STATUS_IDLE
        || ags_acp_session_get_adopted_time (value) != 0)
      put_status (batch, value);

  return batch;
}

void
ags_acp_roster_refresh (AgsAcpRoster *self)
{
  ags_acp_agent_refresh (self->agent);
}
