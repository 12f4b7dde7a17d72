/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/inbox/ags-inbox-list.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/widgets/ags-widget-util.h"

/* Of one session. Its others follow as these are answered. */
#define MAX_REQUESTS 10

/* A session that is listed. */
typedef struct
{
  AgsSession *session;
  gboolean is_waiting; /* or else it has failed */
  AgsNeeds *needs;     /* NULL while its server is away */
} Source;

struct _AgsInboxList
{
  GtkBox parent_instance;

  AgsEngine *engine;
  AgsAttention *attention;
  AgsViewState *view_state;
  GPtrArray *sources;
  guint update_source;
};

G_DEFINE_FINAL_TYPE (AgsInboxList, ags_inbox_list, GTK_TYPE_BOX)

static guint leaving_signal;
static guint updated_signal;

static void queue_update (AgsInboxList *self);

static void
free_source (gpointer data)
{
  Source *source = data;

  g_clear_object (&source->needs);
  g_object_unref (source->session);
  g_free (source);
}

static gboolean
is_waiting (AgsSession *session)
{
  return ags_session_get_status (session) == AGS_STATUS_NEEDS_YOU;
}

static gboolean
is_source_of (gconstpointer source, gconstpointer session)
{
  return ((const Source *) source)->session == session;
}

static void
drop_sources (AgsInboxList *self)
{
  for (guint i = self->sources->len; i > 0; i--)
    {
      Source *source = self->sources->pdata[i - 1];

      if (!ags_attention_is_needy (self->attention, source->session)
          || source->is_waiting != is_waiting (source->session))
        {
          g_signal_handlers_disconnect_by_data (source->session, self);
          g_ptr_array_remove_index (self->sources, i - 1);
        }
    }
}

static void
add_sources (AgsInboxList *self, gboolean waiting)
{
  GListModel *needy = ags_attention_get_needy (self->attention);
  guint count = 0;

  for (guint i = 0; i < self->sources->len; i++)
    count += ((Source *) self->sources->pdata[i])->is_waiting == waiting;

  for (guint i = 0; i < g_list_model_get_n_items (needy) && count < AGS_INBOX_MAX_SESSIONS; i++)
    {
      g_autoptr (AgsSession) session = g_list_model_get_item (needy, i);

      if (is_waiting (session) != waiting
          || g_ptr_array_find_with_equal_func (self->sources, session, is_source_of, NULL))
        continue;

      g_ptr_array_add (self->sources,
                       g_memdup2 (&(Source){ g_object_ref (session), waiting }, sizeof (Source)));
      AGS_WATCH (self, session, "notify::status", queue_update);
      count++;
    }
}

static void
problem_cb (AgsInboxList *self, const char *problem)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-toast", "s", problem);
}

static void
follow (AgsInboxList *self, Source *source)
{
  source->needs = ags_needs_new (self->engine, source->session);
  if (source->needs == NULL)
    return;

  AGS_WATCH (self, source->needs, "changed", queue_update);
  AGS_WATCH (self, source->needs, "problem", problem_cb);
}

/* With a NULL @request, its note. */
static AgsInboxEntry *
find_entry (AgsInboxList *self, AgsSession *session, AgsPart *request)
{
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self)); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (ags_inbox_entry_get_session (AGS_INBOX_ENTRY (child)) == session
        && ags_inbox_entry_get_request (AGS_INBOX_ENTRY (child)) == request)
      return AGS_INBOX_ENTRY (child);

  return NULL;
}

static AgsInboxEntry *
ensure_note (AgsInboxList *self, AgsSession *session)
{
  AgsInboxEntry *entry = find_entry (self, session, NULL);

  if (entry == NULL)
    {
      entry = ags_inbox_entry_new (self->engine, self->attention, session);
      gtk_box_append (GTK_BOX (self), GTK_WIDGET (entry));
    }

  return entry;
}

static void
show_source (AgsInboxList *self, Source *source, GHashTable *wanted)
{
  g_autoptr (GPtrArray) requests = NULL;
  AgsInboxEntry *entry;

  if (source->needs == NULL)
    follow (self, source);
  if (source->needs != NULL && source->is_waiting)
    requests = ags_needs_list_requests (source->needs);

  if (requests == NULL || requests->len == 0)
    {
      entry = ensure_note (self, source->session);
      ags_inbox_entry_show_note (entry, source->needs);
      g_hash_table_add (wanted, entry);
      return;
    }

  for (guint i = 0; i < MIN (requests->len, MAX_REQUESTS); i++)
    {
      entry = find_entry (self, source->session, requests->pdata[i]);
      if (entry == NULL)
        {
          entry = ensure_note (self, source->session);
          ags_inbox_entry_show_request (entry, source->needs, requests->pdata[i], self->view_state);
        }
      g_hash_table_add (wanted, entry);
    }
}

static GtkWidget *
find_successor (GtkWidget *entry, GHashTable *wanted)
{
  for (GtkWidget *next = entry; next != NULL; next = gtk_widget_get_next_sibling (next))
    if (g_hash_table_contains (wanted, next))
      return next;

  return gtk_widget_get_prev_sibling (entry);
}

static void
update (AgsInboxList *self)
{
  g_autoptr (GHashTable) wanted = g_hash_table_new (NULL, NULL);
  GtkWidget *next;

  drop_sources (self);
  add_sources (self, TRUE);
  add_sources (self, FALSE);
  for (guint i = 0; i < self->sources->len; i++)
    show_source (self, self->sources->pdata[i], wanted);

  for (GtkWidget *entry = gtk_widget_get_first_child (GTK_WIDGET (self)); entry != NULL;
       entry = next)
    {
      next = gtk_widget_get_next_sibling (entry);
      if (g_hash_table_contains (wanted, entry))
        continue;

      g_signal_emit (self, leaving_signal, 0, entry, find_successor (entry, wanted));
      gtk_box_remove (GTK_BOX (self), entry);
    }

  g_signal_emit (self, updated_signal, 0);
}

static gboolean
update_cb (gpointer user_data)
{
  AGS_INBOX_LIST (user_data)->update_source = 0;
  update (user_data);
  return G_SOURCE_REMOVE;
}

/* Not from within a conversation’s own signal, and before the next frame. */
static void
queue_update (AgsInboxList *self)
{
  if (self->update_source == 0)
    self->update_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, update_cb, self, NULL);
}

static void
ags_inbox_list_finalize (GObject *object)
{
  AgsInboxList *self = AGS_INBOX_LIST (object);

  g_ptr_array_unref (self->sources);
  g_clear_handle_id (&self->update_source, g_source_remove);
  g_object_unref (self->view_state);
  g_object_unref (self->attention);
  g_object_unref (self->engine);

  G_OBJECT_CLASS (ags_inbox_list_parent_class)->finalize (object);
}

static void
ags_inbox_list_class_init (AgsInboxListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_inbox_list_finalize;

  leaving_signal = AGS_SIGNAL (klass, "leaving", 2, AGS_TYPE_INBOX_ENTRY, AGS_TYPE_INBOX_ENTRY);
  updated_signal = AGS_SIGNAL (klass, "updated", 0);

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "inboxlist");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_LIST);
}

static void
ags_inbox_list_init (AgsInboxList *self)
{
  self->sources = g_ptr_array_new_with_free_func (free_source);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  ags_widget_set_accessible_label (GTK_WIDGET (self), _ ("Inbox"));
}

AgsInboxList *
ags_inbox_list_new (AgsEngine *engine, AgsAttention *attention, AgsViewState *view_state)
{
  AgsInboxList *self = g_object_new (AGS_TYPE_INBOX_LIST, NULL);

  self->engine = g_object_ref (engine);
  self->attention = g_object_ref (attention);
  self->view_state = g_object_ref (view_state);
  AGS_WATCH (self, ags_attention_get_needy (attention), "items-changed", queue_update);
  update (self);
  return self;
}

void
ags_inbox_list_look_again (AgsInboxList *self)
{
  queue_update (self);
}

guint
ags_inbox_list_count_left_out (AgsInboxList *self)
{
  guint n_needy = g_list_model_get_n_items (ags_attention_get_needy (self->attention));

  return n_needy - MIN (self->sources->len, n_needy);
}
