/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-machine.h"
#include "ui/inbox/ags-inbox-page.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "sync/ags-wording.h"
#include "ui/inbox/ags-inbox-keys.h"
#include "ui/widgets/ags-widget-util.h"
#include "ui/widgets/ags-wrap-box.h"

struct _AgsInboxPage
{
  GtkBox parent_instance;

  GtkWidget *empty_page;
  GtkScrolledWindow *scroller;
  AdwClamp *clamp;
  GtkLabel *remark;
  GtkBox *legend;

  AgsKeyedList *servers;
  AgsInboxList *list;
  AgsInboxKeys *keys;
};

G_DEFINE_FINAL_TYPE (AgsInboxPage, ags_inbox_page, GTK_TYPE_BOX)

static gboolean
was_at_work (AgsServer *server)
{
  AgsKeyedList *sessions = ags_server_get_sessions (server);

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    {
      AgsStatus status = ags_session_get_marks (ags_keyed_list_get (sessions, i)).noted_status;

      if (status == AGS_STATUS_WORKING || status == AGS_STATUS_NEEDS_YOU)
        return TRUE;
    }

  return FALSE;
}

/* Whether something may be waiting there that we cannot know of. */
static gboolean
is_out_of_sight (AgsServer *server)
{
  if (ags_server_get_state (server) == AGS_SERVER_ONLINE)
    return FALSE;

  return ags_server_get_record (server)->origin == AGS_ORIGIN_REMOTE
         || ((ags_protocol_of (server)->find_service != NULL
              || ags_server_get_record (server)->machine != NULL)
             && was_at_work (server));
}

static char *
describe_unseen_servers (AgsInboxPage *self)
{
  g_autofree char *name = NULL;
  guint count = 0;

  for (guint i = 0; i < ags_keyed_list_get_size (self->servers); i++)
    if (is_out_of_sight (ags_keyed_list_get (self->servers, i)))
      {
        g_free (name);
        name = ags_server_dup_full_name (ags_keyed_list_get (self->servers, i));
        count++;
      }

  if (count == 0)
    return NULL;
  if (count == 1)
    /* Translators: %s is the name of a server. */
    return g_strdup_printf (_ ("“%s” is not connected, so more may be waiting there."), name);

  return g_strdup_printf (ngettext ("%'u agent is not connected, so more may be waiting.",
                                    "%'u agents are not connected, so more may be waiting.", count),
                          count);
}

static void
update (AgsInboxPage *self)
{
  gboolean is_empty = gtk_widget_get_first_child (GTK_WIDGET (self->list)) == NULL;
  guint n_more = ags_inbox_list_count_left_out (self->list);
  g_autofree char *remark =
      n_more > 0
          ? g_strdup_printf (ngettext ("%'u more session follows as these are dealt with.",
                                       "%'u more sessions follow as these are dealt with.", n_more),
                             n_more)
          : describe_unseen_servers (self);

  gtk_widget_set_visible (self->empty_page, is_empty);
  gtk_widget_set_visible (GTK_WIDGET (self->scroller), !is_empty);
  gtk_widget_set_visible (GTK_WIDGET (self->legend), !is_empty);
  ags_label_show_text (self->remark, remark);
}

static void
servers_changed_cb (AgsInboxPage *self, guint position, guint n_removed, guint n_added)
{
  for (guint i = position; i < position + n_added; i++)
    {
      AGS_WATCH (self, ags_keyed_list_get (self->servers, i), "notify", update);
      AGS_WATCH (self->list, ags_keyed_list_get (self->servers, i), "notify::state",
                 ags_inbox_list_look_again);
    }

  update (self);
}

static void
add_hint (GtkWidget *hints, const char *key, const char *meaning)
{
  GtkWidget *hint = g_object_new (GTK_TYPE_BOX, "spacing", 5, "margin-end", 8, NULL);

  gtk_box_append (GTK_BOX (hint), g_object_new (GTK_TYPE_LABEL, "label", key, "css-classes",
                                                (const char *[]){ "key", "caption", NULL }, NULL));
  gtk_box_append (GTK_BOX (hint),
                  g_object_new (GTK_TYPE_LABEL, "label", meaning, "css-classes",
                                (const char *[]){ "dim-label", "caption", NULL }, NULL));
  gtk_widget_set_parent (hint, hints);
}

static gboolean
ags_inbox_page_grab_focus (GtkWidget *widget)
{
  GtkWidget *first = gtk_widget_get_first_child (GTK_WIDGET (AGS_INBOX_PAGE (widget)->list));

  return first != NULL ? gtk_widget_grab_focus (first)
                       : GTK_WIDGET_CLASS (ags_inbox_page_parent_class)->grab_focus (widget);
}

static gboolean
ags_inbox_page_focus (GtkWidget *widget, GtkDirectionType direction)
{
  AgsInboxPage *self = AGS_INBOX_PAGE (widget);
  gboolean moved = gtk_widget_child_focus (GTK_WIDGET (self->list), direction);

  if (moved)
    ags_inbox_keys_reveal_focus (self->keys);
  return moved;
}

static void
ags_inbox_page_dispose (GObject *object)
{
  AgsInboxPage *self = AGS_INBOX_PAGE (object);

  g_clear_object (&self->keys);
  g_clear_object (&self->servers);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_INBOX_PAGE);

  G_OBJECT_CLASS (ags_inbox_page_parent_class)->dispose (object);
}

static void
ags_inbox_page_class_init (AgsInboxPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_inbox_page_dispose;
  widget_class->focus = ags_inbox_page_focus;
  widget_class->grab_focus = ags_inbox_page_grab_focus;

  gtk_widget_class_set_css_name (widget_class, "inboxpage");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/inbox/ags-inbox-page.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsInboxPage, empty_page);
  gtk_widget_class_bind_template_child (widget_class, AgsInboxPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, AgsInboxPage, clamp);
  gtk_widget_class_bind_template_child (widget_class, AgsInboxPage, remark);
  gtk_widget_class_bind_template_child (widget_class, AgsInboxPage, legend);
}

static void
ags_inbox_page_init (AgsInboxPage *self)
{
  GtkWidget *hints = ags_wrap_box_new ();

  gtk_widget_init_template (GTK_WIDGET (self));

  add_hint (hints, "Y", C_ ("key", "Allow"));
  add_hint (hints, "N", C_ ("key", "Reject"));
  add_hint (hints, "R", C_ ("key", "Give a Reason"));
  add_hint (hints, "1–9", C_ ("key", "Answer"));
  add_hint (hints, "↑ ↓", C_ ("key", "Move"));
  add_hint (hints, C_ ("key", "Enter"), C_ ("key", "Open"));
  gtk_widget_set_halign (hints, GTK_ALIGN_CENTER);
  gtk_box_append (self->legend, hints);
}

GtkWidget *
ags_inbox_page_new (AgsEngine *engine, AgsAttention *attention, AgsViewState *view_state)
{
  AgsInboxPage *self = g_object_new (AGS_TYPE_INBOX_PAGE, NULL);

  self->servers = g_object_ref (ags_engine_get_servers (engine));
  self->list = ags_inbox_list_new (engine, attention, view_state);
  adw_clamp_set_child (self->clamp, GTK_WIDGET (self->list));

  /* First, so that an entry is shown before it is given the focus. */
  AGS_WATCH (self, self->list, "updated", update);
  self->keys = ags_inbox_keys_new (GTK_WIDGET (self), self->scroller, self->list,
                                   ags_engine_get_clock (engine));
  AGS_WATCH (self, self->servers, "items-changed", servers_changed_cb);
  servers_changed_cb (self, 0, 0, ags_keyed_list_get_size (self->servers));
  return GTK_WIDGET (self);
}
