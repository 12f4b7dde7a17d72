/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/search/ags-search-dialog.h"

#include <glib/gi18n.h>

#include "sync/search/ags-searcher.h"
#include "ui/search/ags-picker.h"
#include "ui/widgets/ags-text.h"

#define MAX_RESULTS 50
#define MAX_NAMED_SESSIONS 3
#define MAX_TITLE_BYTES 48

/* It lives as long as its picker. */
typedef struct
{
  AgsPicker *picker;
  GtkWidget *footer;
  GtkLabel *summary;
  GtkLabel *detail;
  GtkButton *button;

  AgsEngine *engine;
  AgsSearcher *searcher;
  GCancellable *search;
  gboolean was_downloading;
  guint n_partial;
} Dialog;

static void
show_hits (Dialog *self, GPtrArray *hits)
{
  const char *query = ags_picker_get_text (self->picker);
  AgsPick picks[MAX_RESULTS];
  guint n_picks = 0;

  for (guint i = 0; i < MIN (hits->len, MAX_RESULTS); i++)
    {
      const AgsHit *hit = hits->pdata[i];
      AgsServer *server =
          ags_keyed_list_lookup (ags_engine_get_servers (self->engine), hit->server_id);
      AgsSession *session =
          server ? ags_keyed_list_lookup (ags_server_get_sessions (server), hit->session_id) : NULL;

      if (session != NULL)
        picks[n_picks++] = (AgsPick){
          .server = server,
          .session = session,
          .time = hit->time,
          .target = g_variant_new ("(sssss)", hit->server_id, hit->session_id, hit->execution_id,
                                   hit->part_id, query),
          .snippet = hit->snippet,
          .match_start = hit->match_start,
          .match_end = hit->match_end,
          .is_command = hit->is_command,
        };
    }

  if (ags_text_is_blank (query))
    ags_picker_set_empty_page (self->picker, _ ("Search All History"),
                               _ ("Finds text in the messages that are saved on this computer"));
  else
    ags_picker_set_empty_page (self->picker, _ ("No Results Found"), "");

  ags_picker_set_results (
      self->picker, picks, n_picks,
      hits->len > MAX_RESULTS ? _ ("There are more results. Keep typing to find them.") : NULL);
}

static void
searched_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Dialog *self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) hits = ags_searcher_search_finish (AGS_SEARCHER (source), result, &error);

  if (hits != NULL)
    show_hits (self, hits);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      ags_picker_set_empty_page (self->picker, _ ("Could Not Search"), error->message);
      ags_picker_set_results (self->picker, NULL, 0, NULL);
    }
}

static void
search (Dialog *self)
{
  g_cancellable_cancel (self->search);
  g_clear_object (&self->search);
  self->search = g_cancellable_new ();

  ags_picker_expect_results (self->picker);
  ags_searcher_search_async (self->searcher, ags_picker_get_text (self->picker), MAX_RESULTS + 1,
                             self->search, searched_cb, self);
}

static char *
name_sessions (GPtrArray *sessions)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < MIN (sessions->len, MAX_NAMED_SESSIONS); i++)
    {
      g_autofree char *title =
          ags_text_shorten (ags_session_get_title (sessions->pdata[i]), MAX_TITLE_BYTES, 1);

      g_string_append_printf (names, "%s%s", i > 0 ? " · " : "", title);
    }
  if (sessions->len > MAX_NAMED_SESSIONS)
    g_string_append (names, " · …");

  return g_string_free (names, FALSE);
}

static void
update_footer (Dialog *self)
{
  GPtrArray *partial = ags_searcher_get_partial (self->searcher);
  gboolean is_downloading = ags_searcher_is_downloading (self->searcher);
  const char *problem = is_downloading ? NULL : ags_searcher_get_problem (self->searcher);
  g_autofree char *names = name_sessions (partial);
  g_autofree char *summary = g_strdup_printf (
      is_downloading
          ? ngettext ("Downloading %'u session…", "Downloading %'u sessions…", partial->len)
          : ngettext ("%'u session is not fully downloaded yet",
                      "%'u sessions are not fully downloaded yet", partial->len),
      partial->len);

  if (partial->len == 0 && gtk_widget_has_focus (GTK_WIDGET (self->button)))
    gtk_widget_child_focus (GTK_WIDGET (self->picker), GTK_DIR_TAB_BACKWARD);

  gtk_label_set_text (self->summary, summary);
  gtk_label_set_text (self->detail, problem != NULL ? problem : names);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->detail), gtk_label_get_text (self->detail));
  gtk_button_set_label (self->button, is_downloading ? _ ("_Stop") : _ ("_Download"));
  gtk_widget_set_visible (self->footer, partial->len > 0);

  if (!is_downloading && (self->was_downloading || partial->len < self->n_partial))
    search (self);
  self->n_partial = partial->len;
  self->was_downloading = is_downloading;
}

static void
toggle_download (Dialog *self)
{
  if (ags_searcher_is_downloading (self->searcher))
    ags_searcher_stop (self->searcher);
  else
    ags_searcher_download (self->searcher);
}

static void
add_footer (Dialog *self)
{
  GtkWidget *lines = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand",
                                   TRUE, "valign", GTK_ALIGN_CENTER, NULL);

  self->summary = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, NULL);
  self->detail =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                    (const char *[]){ "caption", "dim-label", NULL }, NULL);
  self->button = g_object_new (GTK_TYPE_BUTTON, "use-underline", TRUE, "focus-on-click", FALSE,
                               "valign", GTK_ALIGN_CENTER, NULL);
  self->footer = g_object_new (GTK_TYPE_BOX, "spacing", 12, "visible", FALSE, NULL);

  gtk_widget_add_css_class (self->footer, "footer");
  gtk_box_append (GTK_BOX (lines), GTK_WIDGET (self->summary));
  gtk_box_append (GTK_BOX (lines), GTK_WIDGET (self->detail));
  gtk_box_append (GTK_BOX (self->footer), lines);
  gtk_box_append (GTK_BOX (self->footer), GTK_WIDGET (self->button));
  g_signal_connect_swapped (self->button, "clicked", G_CALLBACK (toggle_download), self);
  ags_picker_add_footer (self->picker, self->footer);
}

static void
free_dialog (Dialog *self)
{
  g_signal_handlers_disconnect_by_data (self->searcher, self);
  ags_searcher_stop (self->searcher);
  g_cancellable_cancel (self->search);
  g_object_unref (self->search);
  g_object_unref (self->searcher);
  g_object_unref (self->engine);
  g_free (self);
}

void
ags_search_dialog_present (GtkWidget *parent, AgsEngine *engine)
{
  Dialog *self = g_new0 (Dialog, 1);

  self->engine = g_object_ref (engine);
  self->searcher = ags_searcher_new (engine);
  self->picker = ags_picker_present (parent, _ ("Search All History"), _ ("Search messages"),
                                     "win.open-match");
  add_footer (self);

  g_signal_connect_swapped (self->searcher, "notify", G_CALLBACK (update_footer), self);
  g_signal_connect_swapped (self->picker, "edited", G_CALLBACK (search), self);
  g_signal_connect_swapped (self->picker, "destroy", G_CALLBACK (free_dialog), self);
  search (self);
}
