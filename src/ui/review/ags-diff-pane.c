/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-diff-pane.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "diff/ags-diff-quote.h"
#include "markdown/ags-fence.h"
#include "ui/blocks/ags-outcome.h"
#include "ui/review/ags-comment-editor.h"
#include "ui/review/ags-file-words.h"

struct _AgsDiffPane
{
  GtkBox parent_instance;

  AgsDiffList *list;
  AgsCommentEditor *editor;
  GtkLabel *hint;
  GtkWidget *comment_button;
  GtkWidget *menu_button;

  AgsReviewNotes *notes;
  guint update_source;
};

G_DEFINE_FINAL_TYPE (AgsDiffPane, ags_diff_pane, GTK_TYPE_BOX)

typedef struct
{
  AgsReviewNotes *notes;
  AgsComment *comment;
} Deleted;

static AgsDiffSpan *
get_first (GArray *spans)
{
  return &g_array_index (spans, AgsDiffSpan, 0);
}

static AgsListedFile *
get_file (GArray *spans)
{
  return ags_diff_section_get_file (get_first (spans)->section);
}

static gboolean
is_only_comment (GArray *spans)
{
  return spans->len == 1 && get_first (spans)->comment != NULL && get_first (spans)->hunks->len == 0
         && !get_first (spans)->is_whole;
}

static gboolean
has_lines (GArray *spans, int argument)
{
  return ags_diff_spans_count_lines (spans) > 0;
}

static void
copy (AgsDiffPane *self, GArray *spans, int argument)
{
  g_autofree char *text = ags_diff_spans_join (spans, ags_diff_dup_text, "");

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-toast", "s", _ ("Copied to clipboard"));
}

/* NULL if it is too long, which the user is told. */
static char *
dup_quote (AgsDiffPane *self, GArray *spans)
{
  g_autofree char *quote = ags_diff_spans_join (spans, ags_diff_quote, "\n");
  g_autofree char *limit = g_format_size (AGS_MAX_QUOTE_BYTES);
  /* Translators: %s is a size, such as “100 kB”. */
  g_autofree char *refusal = g_strdup_printf (_ ("Select fewer lines: a quote can hold %s"), limit);

  if (strlen (quote) <= AGS_MAX_QUOTE_BYTES)
    return g_steal_pointer (&quote);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-toast", "s", refusal);
  return NULL;
}

static void
quote (AgsDiffPane *self, GArray *spans, int argument)
{
  g_autofree char *text = dup_quote (self, spans);

  if (text != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "chat.quote", "s", text);
}

static gboolean
can_comment (GArray *spans, int argument)
{
  return is_only_comment (spans) || (spans->len == 1 && has_lines (spans, 0));
}

static void
comment (AgsDiffPane *self, GArray *spans, int argument)
{
  GArray *lines = get_first (spans)->lines;
  g_autoptr (AgsComment) blank = NULL;
  g_autofree char *text = NULL;
  const AgsDiffLine *last;
  gboolean is_old;

  if (is_only_comment (spans))
    ags_comment_editor_open (self->editor, self->notes, get_first (spans)->comment);
  else if ((text = dup_quote (self, spans)) != NULL)
    {
      last = ags_changed_file_get_line (get_file (spans)->diff,
                                        g_array_index (lines, guint, lines->len - 1));
      is_old = last->kind == AGS_LINE_REMOVED;
      blank = ags_comment_new (&(AgsComment){ get_file (spans)->diff->path,
                                              is_old ? last->old_number : last->new_number, is_old,
                                              (char *) last->text, text },
                               "");
      ags_comment_editor_open (self->editor, self->notes, blank);
    }
}

static void
free_deleted (gpointer data)
{
  g_object_unref (((Deleted *) data)->notes);
  ags_comment_unref (((Deleted *) data)->comment);
  g_free (data);
}

static void
restore_comment (GtkWidget *stage, gpointer data)
{
  ags_review_notes_replace_comment (((Deleted *) data)->notes, NULL, ((Deleted *) data)->comment);
}

static void
delete_comment (AgsDiffPane *self, AgsComment *doomed)
{
  g_autoptr (GtkWidget) stage = ags_outcome_ref_stage (GTK_WIDGET (self));
  Deleted deleted = { g_object_ref (self->notes), ags_comment_ref (doomed) };

  ags_comment_editor_close (self->editor);
  ags_review_notes_replace_comment (self->notes, doomed, NULL);
  ags_outcome_toast (stage, _ ("Comment deleted"), _ ("_Undo"), restore_comment,
                     g_memdup2 (&deleted, sizeof deleted), free_deleted);
}

static gboolean
can_rewrite (GArray *spans, int kind)
{
  g_autoptr (GArray) picks = ags_diff_spans_pick (spans, kind);

  return picks->len > 0 || (kind == AGS_REWRITE_DISCARD && is_only_comment (spans));
}

static void
rewrite (AgsDiffPane *self, GArray *spans, int kind)
{
  g_autoptr (GArray) picks = ags_diff_spans_pick (spans, kind);

  if (is_only_comment (spans))
    delete_comment (self, get_first (spans)->comment);
  else
    g_signal_emit_by_name (self, "rewrite", kind, picks);
}

static gboolean
has_turn (GArray *spans, int argument)
{
  return ags_diff_span_find_turn (get_first (spans)) != NULL;
}

static void
show_turn (AgsDiffPane *self, GArray *spans, int argument)
{
  const AgsAuthor *author = ags_diff_span_find_turn (get_first (spans));

  gtk_widget_activate_action (GTK_WIDGET (self), "win.open-turn", "(sss)", author->server_id,
                              author->session_id, author->execution_id);
}

static gboolean
can_open (GArray *spans, int argument)
{
  return get_file (spans)->diff->status != AGS_FILE_DELETED;
}

static void
open_file (AgsDiffPane *self, GArray *spans, int argument)
{
  g_signal_emit_by_name (self, "open", get_file (spans),
                         ags_diff_span_get_number (get_first (spans)));
}

static gboolean
can_expand (GArray *spans, int argument)
{
  AgsListedFile *file = get_file (spans);

  return file->path != NULL && file->diff->lines->len > 0
         && !ags_changed_file_is_one_sided (file->diff);
}

static void
expand (AgsDiffPane *self, GArray *spans, int argument)
{
  g_signal_emit_by_name (self, "expand", get_file (spans));
}

static void
toggle_viewed (AgsDiffPane *self, GArray *spans, int argument)
{
  AgsListedFile *file = get_file (spans);

  ags_review_notes_set_viewed (
      self->notes, file->diff->path,
      ags_diff_section_is_viewed (get_first (spans)->section) ? NULL : file->viewed_mark);
}

static const struct
{
  const char *action;
  const char *key;
  gboolean (*is_possible) (GArray *spans, int argument);
  void (*perform) (AgsDiffPane *self, GArray *spans, int argument);
  int argument;
} verbs[] = {
  { "diff.copy", "<Control>c", has_lines, copy },
  { "diff.quote", NULL, has_lines, quote },
  /* These need notes. */
  { "diff.comment", "c", can_comment, comment },
  { "diff.stage", "s", can_rewrite, rewrite, AGS_REWRITE_STAGE },
  { "diff.unstage", "u", can_rewrite, rewrite, AGS_REWRITE_UNSTAGE },
  { "diff.discard", "Delete", can_rewrite, rewrite, AGS_REWRITE_DISCARD },
  { "diff.turn", "t", has_turn, show_turn },
  { "diff.open", "o", can_open, open_file },
  { "diff.expand", "m", can_expand, expand },
  { "diff.viewed", "v", NULL, toggle_viewed },
};

static gboolean
is_possible (AgsDiffPane *self, gsize verb, GArray *spans)
{
  return spans->len > 0 && (self->notes != NULL || verbs[verb].is_possible == has_lines)
         && (verbs[verb].is_possible == NULL
             || verbs[verb].is_possible (spans, verbs[verb].argument));
}

static void
act_cb (AgsDiffPane *pane, const char *name, guint position)
{
  /* In a narrow window, the pane may make way for what it opens. */
  g_autoptr (AgsDiffPane) self = g_object_ref (pane);
  g_autoptr (GArray) spans = ags_diff_list_dup_spans (self->list, position);

  for (gsize i = 0; i < G_N_ELEMENTS (verbs); i++)
    if (g_str_equal (verbs[i].action + strlen ("diff."), name) && is_possible (self, i, spans))
      verbs[i].perform (self, spans, verbs[i].argument);
}

static void
verb_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  act_cb (AGS_DIFF_PANE (widget), action + strlen ("diff."), GTK_INVALID_LIST_POSITION);
}

static gboolean
key_cb (GtkWidget *list, GVariant *arguments, gpointer action)
{
  ags_diff_list_select_focus (AGS_DIFF_LIST (list));
  verb_action (gtk_widget_get_parent (list), action, NULL);
  return TRUE;
}

static gboolean
update (gpointer data)
{
  AgsDiffPane *self = data;
  g_autoptr (GArray) spans = ags_diff_list_dup_spans (self->list, GTK_INVALID_LIST_POSITION);
  guint n_lines = ags_diff_spans_count_lines (spans);
  g_autofree char *count =
      g_strdup_printf (ngettext ("%'u line selected", "%'u lines selected", n_lines), n_lines);
  g_autofree char *authors =
      spans->len == 1 ? ags_file_name_authors (get_file (spans), get_first (spans)->lines, FALSE)
                      : NULL;
  g_autofree char *hint = g_strjoin (" · ", count, authors, NULL);

  self->update_source = 0;
  gtk_label_set_label (self->hint, n_lines > 0 ? hint : _ ("Select lines to quote them"));
  gtk_widget_set_sensitive (self->menu_button, spans->len > 0);
  for (gsize i = 0; i < G_N_ELEMENTS (verbs); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), verbs[i].action,
                                   is_possible (self, i, spans));
  return G_SOURCE_REMOVE;
}

/* Rows come and go file by file, and are looked at once, before the next frame. */
static void
queue_update (AgsDiffPane *self)
{
  if (self->update_source == 0 && self->list != NULL)
    self->update_source = g_idle_add_full (G_PRIORITY_HIGH, update, self, NULL);
}

static void
editor_closed_cb (AgsDiffPane *self)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->list));
}

static void
ags_diff_pane_dispose (GObject *object)
{
  AgsDiffPane *self = AGS_DIFF_PANE (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_DIFF_PANE);
  g_clear_handle_id (&self->update_source, g_source_remove);
  g_clear_object (&self->notes);

  G_OBJECT_CLASS (ags_diff_pane_parent_class)->dispose (object);
}

static void
ags_diff_pane_class_init (AgsDiffPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_diff_pane_dispose;

  AGS_SIGNAL (klass, "rewrite", 2, G_TYPE_UINT, G_TYPE_ARRAY);
  AGS_SIGNAL (klass, "expand", 1, AGS_TYPE_LISTED_FILE);
  AGS_SIGNAL (klass, "open", 2, AGS_TYPE_LISTED_FILE, G_TYPE_UINT);
  for (gsize i = 0; i < G_N_ELEMENTS (verbs); i++)
    gtk_widget_class_install_action (widget_class, verbs[i].action, NULL, verb_action);

  g_type_ensure (AGS_TYPE_COMMENT_EDITOR);
  g_type_ensure (AGS_TYPE_DIFF_LIST);
  gtk_widget_class_set_css_name (widget_class, "diffpane");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/review/ags-diff-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsDiffPane, list);
  gtk_widget_class_bind_template_child (widget_class, AgsDiffPane, editor);
  gtk_widget_class_bind_template_child (widget_class, AgsDiffPane, hint);
  gtk_widget_class_bind_template_child (widget_class, AgsDiffPane, comment_button);
  gtk_widget_class_bind_template_child (widget_class, AgsDiffPane, menu_button);
  gtk_widget_class_bind_template_callback (widget_class, act_cb);
  gtk_widget_class_bind_template_callback (widget_class, editor_closed_cb);
  gtk_widget_class_bind_template_callback (widget_class, queue_update);
}

static void
ags_diff_pane_init (AgsDiffPane *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_widget_init_template (GTK_WIDGET (self));

  /* On the list alone, since they are letters. */
  for (gsize i = 0; i < G_N_ELEMENTS (verbs); i++)
    if (verbs[i].key != NULL)
      gtk_shortcut_controller_add_shortcut (
          GTK_SHORTCUT_CONTROLLER (keys),
          gtk_shortcut_new (gtk_shortcut_trigger_parse_string (verbs[i].key),
                            gtk_callback_action_new (key_cb, (char *) verbs[i].action, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (self->list), keys);
  queue_update (self);
}

void
ags_diff_pane_show (AgsDiffPane *self, GPtrArray *files, AgsReviewNotes *notes, gboolean is_split)
{
  g_set_object (&self->notes, notes);
  gtk_widget_set_visible (self->comment_button, notes != NULL);
  gtk_widget_set_visible (self->menu_button, notes != NULL);
  ags_diff_list_show (self->list, files, notes, is_split);
}

AgsDiffList *
ags_diff_pane_get_list (AgsDiffPane *self)
{
  return self->list;
}

void
ags_diff_pane_close_editor (AgsDiffPane *self)
{
  ags_comment_editor_close (self->editor);
}
