/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/sessions/ags-attention.h"

#include "base/ags-property.h"

/* A list that is polled lags, so for this long it may still be telling what we knew already. */
#define ECHO_MS 10000

/* What a session was like when we last looked. */
typedef struct
{
  gint64 updated_at;
  guint looks; /* a hash of what can change with no turn */
  gint64 quiet_until;
  gboolean is_needy;
  gboolean has_alert;
} Watch;

struct _AgsAttention
{
  GObject parent_instance;

  AgsKeyedList *servers;
  AgsClock *clock;
  GHashTable *watches; /* AgsSession → Watch */
  GListStore *needy;
  AgsSession *in_view;
  gboolean is_inbox_in_view;
};

G_DEFINE_FINAL_TYPE (AgsAttention, ags_attention, G_TYPE_OBJECT)

static guint alert_signal;
static guint withdraw_signal;
static guint marked_signal;

static gboolean
is_in_turn (AgsStatus status)
{
  return status == AGS_STATUS_WORKING || status == AGS_STATUS_NEEDS_YOU;
}

static guint
hash_looks (AgsSession *session)
{
  return g_str_hash (ags_session_get_title (session)) + ags_session_get_record (session)->shelf;
}

static void
keep_quiet (AgsAttention *self, Watch *watch)
{
  watch->quiet_until = ags_clock_get_time (self->clock) + ECHO_MS;
}

static void
set_needy (AgsAttention *self, AgsSession *session, Watch *watch, gboolean is_needy)
{
  guint position;

  if (watch->is_needy == is_needy)
    return;

  watch->is_needy = is_needy;
  if (is_needy)
    g_list_store_append (self->needy, session);
  else if (g_list_store_find (self->needy, session, &position))
    g_list_store_remove (self->needy, position);
}

static void
withdraw (AgsAttention *self, AgsSession *session, Watch *watch)
{
  watch->has_alert = FALSE;
  g_signal_emit (self, withdraw_signal, 0, session);
}

static AgsStatus
find_status (AgsSession *session)
{
  AgsStatus noted = ags_session_get_marks (session).noted_status;
  AgsStatus status = ags_session_get_status (session);

  /* A failure lasts until the next turn, though not every list remembers it. */
  if (status == AGS_STATUS_UNKNOWN || (status == AGS_STATUS_IDLE && noted == AGS_STATUS_FAILED))
    return noted;

  return status;
}

static gboolean
is_news (AgsStatus before, AgsStatus now)
{
  if (now == before || now == AGS_STATUS_WORKING)
    return FALSE;

  return now == AGS_STATUS_NEEDS_YOU || is_in_turn (before) || before == AGS_STATUS_IDLE;
}

/* A whole turn can pass between two polls, or while we are away, and leave only a later time. */
static gboolean
has_moved_on (AgsAttention *self, AgsSession *session, Watch *watch)
{
  return watch->updated_at > 0 && ags_session_get_record (session)->updated_at > watch->updated_at
         && ags_clock_get_time (self->clock) >= watch->quiet_until;
}

static void
look_at (AgsAttention *self, AgsSession *session, gboolean is_seen)
{
  Watch *watch = g_hash_table_lookup (self->watches, session);
  AgsSessionMarks before = ags_session_get_marks (session), marks = before;
  gboolean alerts;

  marks.noted_status = find_status (session);
  alerts = !is_seen && is_news (before.noted_status, marks.noted_status);
  if (alerts && marks.noted_status == AGS_STATUS_IDLE && before.noted_status == AGS_STATUS_WORKING
      && watch->has_alert && ags_clock_get_time (self->clock) < watch->quiet_until)
    alerts = FALSE;

  if (alerts || is_seen
      || (watch->looks != hash_looks (session)
          && ags_session_get_status (session) != AGS_STATUS_UNKNOWN))
    keep_quiet (self, watch);
  marks.is_unread =
      !is_seen
      && (marks.is_unread || alerts
          || (!is_in_turn (marks.noted_status) && has_moved_on (self, session, watch)));
  watch->updated_at = ags_session_get_record (session)->updated_at;
  watch->looks = hash_looks (session);

  /* Not worth a write for each session of a new server. */
  if (ags_session_set_marks (session, marks)
      && !(before.noted_status == AGS_STATUS_UNKNOWN && marks.noted_status == AGS_STATUS_IDLE
           && before.is_unread == marks.is_unread))
    g_signal_emit (self, marked_signal, 0, session);
  set_needy (self, session, watch,
             ags_session_get_status (session) == AGS_STATUS_NEEDS_YOU
                 || (marks.noted_status == AGS_STATUS_FAILED && marks.is_unread));

  if ((before.noted_status == AGS_STATUS_NEEDS_YOU && marks.noted_status != AGS_STATUS_NEEDS_YOU)
      || (before.is_unread && !marks.is_unread))
    withdraw (self, session, watch);
  if (alerts && !(watch->is_needy && self->is_inbox_in_view))
    {
      watch->has_alert = TRUE;
      g_signal_emit (self, alert_signal, 0, session);
    }
}

static void
session_notified (AgsSession *session, GParamSpec *property, AgsAttention *self)
{
  look_at (self, session, session == self->in_view);
}

static gboolean
drop_if_removed (gpointer session, gpointer watch, gpointer user_data)
{
  AgsAttention *self = user_data;
  AgsServer *server = ags_keyed_list_lookup (self->servers, ags_session_get_server_id (session));

  if (server != NULL
      && ags_keyed_list_lookup (ags_server_get_sessions (server), ags_session_get_id (session))
             == session)
    return FALSE;

  g_signal_handlers_disconnect_by_data (session, self);
  set_needy (self, session, watch, FALSE);
  if (ags_session_get_marks (session).is_unread)
    withdraw (self, session, watch);
  return TRUE;
}

static void
sessions_changed (AgsKeyedList *sessions, guint position, guint n_removed, guint n_added,
                  AgsAttention *self)
{
  if (n_removed > 0)
    g_hash_table_foreach_remove (self->watches, drop_if_removed, self);

  for (guint i = position; i < position + n_added; i++)
    {
      AgsSession *session = ags_keyed_list_get (sessions, i);

      if (g_hash_table_contains (self->watches, session))
        continue;

      g_hash_table_insert (self->watches, g_object_ref (session), g_new0 (Watch, 1));
      g_signal_connect_object (session, "notify", G_CALLBACK (session_notified), self,
                               G_CONNECT_DEFAULT);
      look_at (self, session, session == self->in_view);
    }
}

static void
servers_changed (AgsAttention *self, guint position, guint n_removed, guint n_added)
{
  g_hash_table_foreach_remove (self->watches, drop_if_removed, self);

  for (guint i = position; i < position + n_added; i++)
    {
      AgsKeyedList *sessions = ags_server_get_sessions (ags_keyed_list_get (self->servers, i));

      g_signal_connect_object (sessions, "items-changed", G_CALLBACK (sessions_changed), self,
                               G_CONNECT_DEFAULT);
      sessions_changed (sessions, 0, 0, ags_keyed_list_get_size (sessions), self);
    }
}

static void
ags_attention_finalize (GObject *object)
{
  AgsAttention *self = AGS_ATTENTION (object);

  g_clear_object (&self->in_view);
  g_object_unref (self->needy);
  g_hash_table_unref (self->watches);
  g_object_unref (self->clock);
  g_object_unref (self->servers);

  G_OBJECT_CLASS (ags_attention_parent_class)->finalize (object);
}

static guint
add_signal (const char *name)
{
  return g_signal_new (name, AGS_TYPE_ATTENTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, 1, AGS_TYPE_SESSION);
}

static void
ags_attention_class_init (AgsAttentionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_attention_finalize;

  alert_signal = add_signal ("alert");
  withdraw_signal = add_signal ("withdraw");
  marked_signal = add_signal ("marked");
}

static void
ags_attention_init (AgsAttention *self)
{
  self->watches = g_hash_table_new_full (NULL, NULL, g_object_unref, g_free);
  self->needy = g_list_store_new (AGS_TYPE_SESSION);
}

AgsAttention *
ags_attention_new (AgsKeyedList *servers, AgsClock *clock)
{
  AgsAttention *self = g_object_new (AGS_TYPE_ATTENTION, NULL);

  self->servers = g_object_ref (servers);
  self->clock = g_object_ref (clock);
  AGS_WATCH (self, servers, "items-changed", servers_changed);
  servers_changed (self, 0, 0, ags_keyed_list_get_size (servers));
  return self;
}

GListModel *
ags_attention_get_needy (AgsAttention *self)
{
  return G_LIST_MODEL (self->needy);
}

AgsSession *
ags_attention_find_next (AgsAttention *self, AgsSession *session)
{
  GListModel *needy = G_LIST_MODEL (self->needy);
  g_autoptr (AgsSession) next = NULL;
  guint position = 0;

  if (session != NULL && g_list_store_find (self->needy, session, &position))
    position = (position + 1) % g_list_model_get_n_items (needy);

  next = g_list_model_get_item (needy, position);
  return next;
}

gboolean
ags_attention_is_needy (AgsAttention *self, AgsSession *session)
{
  Watch *watch = g_hash_table_lookup (self->watches, session);

  return watch != NULL && watch->is_needy;
}

void
ags_attention_set_in_view (AgsAttention *self, AgsSession *session)
{
  Watch *left = g_hash_table_lookup (self->watches, self->in_view);

  if (left != NULL)
    keep_quiet (self, left);
  if (g_set_object (&self->in_view, session))
    ags_attention_mark_seen (self, session);
}

void
ags_attention_set_inbox_in_view (AgsAttention *self, gboolean is_in_view)
{
  self->is_inbox_in_view = is_in_view;
}

void
ags_attention_mark_seen (AgsAttention *self, AgsSession *session)
{
  if (g_hash_table_contains (self->watches, session))
    look_at (self, session, TRUE);
}
