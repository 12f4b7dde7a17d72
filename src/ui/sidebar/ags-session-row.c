/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-machine.h"
#include "ui/sidebar/ags-session-row.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"
#include "base/ags-util.h"
#include "ui/blocks/ags-counts.h"
#include "ui/sidebar/ags-age-label.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsSessionRow
{
  AgsSidebarRow parent_instance;

  GtkBox *lines;
  AgsAgeLabel *age;
  GtkWidget *place; /* only while it is shown */
  AgsKeyedList *servers;
  gboolean names_machine;
};

G_DEFINE_FINAL_TYPE (AgsSessionRow, ags_session_row, AGS_TYPE_SIDEBAR_ROW)

/* Each has a shape of its own, and stands still. */
static const struct
{
  const char *icon_name;
  const char *style;
  const char *words;
} marks[] = {
  [AGS_STANDING_WORKING] = { "content-loading-symbolic", "accent", N_ ("Working") },
  [AGS_STANDING_NEEDS_YOU] = { "dialog-question-symbolic", "warning", N_ ("Needs you") },
  [AGS_STANDING_FAILED] = { "dialog-warning-symbolic", "error", N_ ("Failed") },
  [AGS_STANDING_SETTLED] = { "object-select-symbolic", "dim-label", N_ ("Settled") },
  [AGS_STANDING_GONE] = { "action-unavailable-symbolic", "dim-label",
                          N_ ("No longer on the server") },
};

static AgsServer *
find_server (AgsSessionRow *self)
{
  AgsSession *session = ags_sidebar_row_get_session (AGS_SIDEBAR_ROW (self));

  return session != NULL
             ? ags_keyed_list_lookup (self->servers, ags_session_get_server_id (session))
             : NULL;
}

static gboolean
is_local (AgsSessionRow *self)
{
  AgsServer *server = find_server (self);

  return server != NULL && ags_server_get_record (server)->origin != AGS_ORIGIN_REMOTE;
}

static char *
name_mark_cb (AgsSessionRow *self, AgsStanding standing)
{
  if (standing == AGS_STANDING_GONE && is_local (self))
    return g_strdup (_ ("No longer with the agent"));

  return g_strdup (standing != AGS_STANDING_NONE ? _ (marks[standing].words) : "");
}

static char *
choose_icon_cb (AgsSessionRow *self, AgsStanding standing)
{
  return g_strdup (marks[standing].icon_name);
}

static GStrv
style_mark_cb (AgsSessionRow *self, AgsStanding standing)
{
  return ags_css_classes_new (marks[standing].style, NULL);
}

static GStrv
style_title_cb (AgsSessionRow *self, gboolean is_unread)
{
  return ags_css_classes_new (is_unread ? "unread" : NULL, NULL);
}

static double
show_dot_cb (AgsSessionRow *self, gboolean is_unread)
{
  return is_unread;
}

static void
add_to_place (AgsSessionRow *self, const char *icon_name, const char *text)
{
  static const char *const dim[] = { "dim-label", NULL };

  if (self->place == NULL)
    {
      self->place = g_object_new (GTK_TYPE_BOX, "spacing", 4, "css-classes",
                                  (const char *[]){ "place", NULL }, NULL);
      gtk_box_append (self->lines, self->place);
    }

  gtk_box_append (GTK_BOX (self->place),
                  g_object_new (GTK_TYPE_IMAGE, "icon-name", icon_name, "pixel-size", 12,
                                "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, "css-classes",
                                dim, NULL));
  gtk_box_append (GTK_BOX (self->place),
                  g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END,
                                "margin-end", 2, "css-classes", dim, NULL));
}

/* Returns what it says, or NULL. */
static char *
show_worktree (AgsSessionRow *self, GVariant *place)
{
  g_autofree char *branch = NULL;
  guint added, removed;
  AgsCounts *counts;

  if (place != NULL)
    g_variant_get (place, "(&ssuu)", NULL, &branch, &added, &removed);
  if (ags_is_empty (branch))
    return NULL;

  add_to_place (self, "ags-branch-symbolic", ags_bidi_drop_controls (branch));
  counts = g_object_new (AGS_TYPE_COUNTS, NULL);
  ags_counts_set (counts, added, removed);
  gtk_box_append (GTK_BOX (self->place), GTK_WIDGET (counts));
  return ags_counts_describe (counts, branch);
}

/* Returns what it says. */
static char *
show_place (AgsSessionRow *self, GVariant *place)
{
  AgsServer *server = self->names_machine ? find_server (self) : NULL;
  const char *machine = server != NULL ? ags_server_get_machine_name (server) : NULL;
  g_autofree char *worktree = NULL;

  g_clear_pointer (&self->place, gtk_widget_unparent);
  if (machine != NULL)
    add_to_place (self, "network-server-symbolic", machine);
  worktree = show_worktree (self, place);
  gtk_widget_set_margin_top (GTK_WIDGET (self->lines), self->place != NULL ? 4 : 0);
  return AGS_BIDI_JOIN (machine, worktree);
}

static void
ags_session_row_describe (AgsSidebarRow *row)
{
  AgsSession *session = ags_sidebar_row_get_session (row);
  const char *unread = ags_session_get_marks (session).is_unread ? _ ("Unread") : NULL;
  g_autofree char *mark = name_mark_cb (AGS_SESSION_ROW (row), ags_session_get_standing (session));
  g_autofree char *place = show_place (AGS_SESSION_ROW (row), ags_session_get_place (session));
  g_autofree char *description = g_strstrip (g_strjoin ("\n", place, mark, unread, NULL));

  ags_age_label_set_date (AGS_SESSION_ROW (row)->age, ags_session_get_record (session)->updated_at);
  ags_sidebar_row_describe (row, ags_session_get_title (session), description);
}

static gboolean
query_title_cb (GtkLabel *title, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_text (title));
  return pango_layout_is_ellipsized (gtk_label_get_layout (title));
}

static void
ags_session_row_finalize (GObject *object)
{
  g_object_unref (AGS_SESSION_ROW (object)->servers);

  G_OBJECT_CLASS (ags_session_row_parent_class)->finalize (object);
}

static void
ags_session_row_class_init (AgsSessionRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_session_row_finalize;
  AGS_SIDEBAR_ROW_CLASS (klass)->describe = ags_session_row_describe;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/sidebar/ags-session-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsSessionRow, lines);
  gtk_widget_class_bind_template_callback (widget_class, query_title_cb);

  gtk_widget_class_bind_template_callback (widget_class, name_mark_cb);
  gtk_widget_class_bind_template_callback (widget_class, choose_icon_cb);
  gtk_widget_class_bind_template_callback (widget_class, style_mark_cb);
  gtk_widget_class_bind_template_callback (widget_class, style_title_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_dot_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_has_text_cb);
}

static void
ags_session_row_init (AgsSessionRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ags_session_row_new (AgsClock *clock, AgsKeyedList *servers, gboolean names_machine)
{
  AgsSessionRow *self = g_object_new (AGS_TYPE_SESSION_ROW, NULL);

  self->servers = g_object_ref (servers);
  self->names_machine = names_machine;
  self->age = AGS_AGE_LABEL (ags_age_label_new (clock));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->age));
  return GTK_WIDGET (self);
}
