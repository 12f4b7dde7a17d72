/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-session-row.h"

#include <glib/gi18n.h>

#include "model/ags-session.h"

struct _AgsSessionRow
{
  AgsSidebarRow parent_instance;

  GtkWidget *dot;
  GtkLabel *title;
  GtkImage *mark;
};

G_DEFINE_FINAL_TYPE (AgsSessionRow, ags_session_row, AGS_TYPE_SIDEBAR_ROW)

/* Each has a shape of its own, and stands still. */
typedef struct
{
  const char *icon_name;
  const char *style;
  const char *words;
} Mark;

static Mark
get_mark (AgsSession *session)
{
  gboolean has_failed = ags_session_get_marks (session).noted_status == AGS_STATUS_FAILED;

  if (ags_session_get_presence (session) == AGS_SESSION_GONE)
    return (Mark){ "action-unavailable-symbolic", "dim-label", _ ("No longer on the server") };

  switch (has_failed ? AGS_STATUS_FAILED : ags_session_get_status (session))
    {
    case AGS_STATUS_WORKING:
      return (Mark){ "content-loading-symbolic", "accent", _ ("Working") };
    case AGS_STATUS_NEEDS_YOU:
      return (Mark){ "dialog-question-symbolic", "warning", _ ("Needs you") };
    case AGS_STATUS_FAILED:
      return (Mark){ "dialog-warning-symbolic", "error", _ ("Failed") };
    default:
      if (ags_session_get_record (session)->shelf == AGS_SHELF_SETTLED)
        return (Mark){ "object-select-symbolic", "dim-label", _ ("Settled") };
      return (Mark){ .words = "" };
    }
}

static void
ags_session_row_update (AgsSidebarRow *row, gpointer session)
{
  AgsSessionRow *self = AGS_SESSION_ROW (row);
  const char *title = ags_session_get_title (session);
  gboolean is_unread = ags_session_get_marks (session).is_unread;
  Mark mark = get_mark (session);
  g_autofree char *description =
      g_strstrip (g_strjoin ("\n", mark.words, is_unread ? _ ("Unread") : NULL, NULL));

  gtk_widget_set_opacity (self->dot, is_unread);
  gtk_widget_set_css_classes (GTK_WIDGET (self->title),
                              (const char *[]){ is_unread ? "unread" : NULL, NULL });
  gtk_label_set_text (self->title, title);
  gtk_image_set_from_icon_name (self->mark, mark.icon_name);
  gtk_widget_set_css_classes (GTK_WIDGET (self->mark), (const char *[]){ mark.style, NULL });
  gtk_widget_set_visible (GTK_WIDGET (self->mark), mark.icon_name != NULL);
  ags_sidebar_row_describe (row, title, description);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->mark), mark.words);
}

static gboolean
query_title_cb (GtkLabel *title, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_text (title));
  return pango_layout_is_ellipsized (gtk_label_get_layout (title));
}

static void
ags_session_row_class_init (AgsSessionRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  AGS_SIDEBAR_ROW_CLASS (klass)->update = ags_session_row_update;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/sidebar/ags-session-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsSessionRow, dot);
  gtk_widget_class_bind_template_child (widget_class, AgsSessionRow, title);
  gtk_widget_class_bind_template_child (widget_class, AgsSessionRow, mark);
  gtk_widget_class_bind_template_callback (widget_class, query_title_cb);
}

static void
ags_session_row_init (AgsSessionRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
