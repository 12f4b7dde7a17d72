/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/search/ags-find-bar.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "ui/search/ags-marks.h"
#include "ui/search/ags-matches.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-widget-util.h"

#define RECOUNT_DELAY_MS 150

struct _AgsFindBar
{
  AdwBin parent_instance;

  GtkEditable *entry;
  GtkLabel *count;
  GtkLabel *note;

  AgsTranscriptView *view;
  AgsConversation *conversation;

  /* These exist while there is something to find. */
  AgsMatches *matches;
  GSignalGroup *conversation_signals;
  GSignalGroup *history_signals;
  GSignalGroup *rows_signals;
  guint recount_id;
  gboolean has_asked_for_older;

  /* The match to go to once its turn has been loaded. */
  char *wanted_execution;
  char *wanted_part;

  AgsRow *shown_row;
  guint shown_index;
};

G_DEFINE_FINAL_TYPE (AgsFindBar, ags_find_bar, ADW_TYPE_BIN)

static void recount (gpointer user_data);

static void
paint_row (AgsRow *row, GtkWidget *widget, GtkWidget *target, GtkSnapshot *snapshot,
           gpointer user_data)
{
  AgsFindBar *self = user_data;

  if (row == self->shown_row || ags_matches_has_row (self->matches, row))
    ags_marks_paint (widget, ags_matches_get_needle (self->matches),
                     row == self->shown_row ? self->shown_index : AGS_NO_MARK, target, snapshot);
}

static gboolean
locate_match (GtkWidget *widget, GtkWidget *list, graphene_rect_t *bounds, gpointer user_data)
{
  AgsFindBar *self = user_data;
  const AgsNeedle *needle = ags_matches_get_needle (self->matches);

  if (!ags_marks_uncover (widget, needle, self->shown_index))
    return FALSE;

  *bounds = ags_marks_locate (widget, needle, self->shown_index, list);
  return TRUE;
}

static void
show_row (AgsFindBar *self, AgsRow *row)
{
  g_set_object (&self->shown_row, row);
  ags_transcript_view_reveal (self->view, row, locate_match, self);
}

static void
show_current (AgsFindBar *self)
{
  show_row (self, ags_matches_unfold (self->matches, &self->shown_index));
}

static gboolean
has_older (AgsFindBar *self)
{
  return ags_transcript_get_has_older (ags_conversation_get_transcript (self->conversation));
}

static const char *
get_older_problem (AgsFindBar *self)
{
  return self->has_asked_for_older && has_older (self)
             ? ags_history_get_older_problem (ags_conversation_get_history (self->conversation))
             : NULL;
}

static gboolean
expects_rows (AgsFindBar *self)
{
  return !ags_conversation_is_restored (self->conversation)
         || ags_row_model_lacks_first_turn (ags_transcript_view_get_rows (self->view))
         || (has_older (self) && get_older_problem (self) == NULL);
}

static void
update_labels (AgsFindBar *self)
{
  guint count = self->matches != NULL ? ags_matches_get_count (self->matches) : 0;
  guint number = self->matches != NULL ? ags_matches_get_number (self->matches) : 0;
  g_autofree char *text = NULL;
  g_autofree char *note = NULL;

  if (number > 0)
    /* Translators: the number of a match, and how many there are. */
    text = g_strdup_printf (_ ("%1$'u of %2$'u"), number, count);
  else if (self->matches != NULL)
    text = g_strdup_printf (ngettext ("%'u match", "%'u matches", count), count);

  if (self->matches != NULL && get_older_problem (self) != NULL)
    /* Translators: %s is the reason. */
    note = g_strdup_printf (_ ("Earlier messages could not be searched: %s"),
                            get_older_problem (self));
  else if (self->matches != NULL && expects_rows (self))
    note = g_strdup (_ ("Searching earlier messages…"));

  ags_label_show_text (self->count, text);
  ags_label_show_text (self->note, note);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "find.previous", count > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "find.next", count > 0);
}

static void
forget_wanted (AgsFindBar *self)
{
  g_clear_pointer (&self->wanted_execution, g_free);
  g_clear_pointer (&self->wanted_part, g_free);
}

static void
go_to_wanted (AgsFindBar *self, AgsRowModel *rows)
{
  AgsTranscript *transcript = ags_conversation_get_transcript (self->conversation);
  AgsExecution *execution =
      ags_keyed_list_lookup (ags_transcript_get_executions (transcript), self->wanted_execution);
  GPtrArray *turn = ags_row_model_get_turn_rows (rows, execution);

  if (execution == NULL && expects_rows (self))
    return;
  if (execution != NULL && turn == NULL)
    return;

  if (execution != NULL && ags_matches_go_to (self->matches, execution, self->wanted_part))
    show_current (self);
  else if (execution != NULL && ags_row_model_is_stale (rows))
    return;
  /* The match is in what the rows do not show, such as the address of a link. */
  else if (turn != NULL && turn->len > 0)
    show_row (self, turn->pdata[0]);

  forget_wanted (self);
}

static void
recount_soon (AgsFindBar *self)
{
  if (self->recount_id == 0)
    self->recount_id = g_timeout_add_once (RECOUNT_DELAY_MS, recount, self);
}

static void
recount (gpointer user_data)
{
  AgsFindBar *self = user_data;
  AgsRowModel *rows = ags_transcript_view_get_rows (self->view);

  self->recount_id = 0;
  if (!ags_matches_update (self->matches))
    {
      self->recount_id = g_idle_add_once (recount, self);
      return;
    }

  if (self->wanted_execution != NULL)
    go_to_wanted (self, rows);
  else if (self->shown_row == NULL && ags_matches_get_count (self->matches) > 0)
    {
      ags_matches_step (self->matches, FALSE);
      show_current (self);
    }

  update_labels (self);
  gtk_widget_queue_draw (GTK_WIDGET (self->view));
}

/* Page after page, for as long as there is something to find. */
static void
load_older (AgsFindBar *self)
{
  recount_soon (self);
  if (!has_older (self) || get_older_problem (self) != NULL)
    return;

  self->has_asked_for_older = TRUE;
  ags_history_load_older (ags_conversation_get_history (self->conversation));
}

static void
stop (AgsFindBar *self)
{
  if (self->matches != NULL && self->view != NULL)
    {
      ags_transcript_view_set_painter (self->view, NULL, NULL);
      ags_transcript_view_reveal (self->view, NULL, NULL, NULL);
    }

  g_signal_group_set_target (self->conversation_signals, NULL);
  g_signal_group_set_target (self->history_signals, NULL);
  g_signal_group_set_target (self->rows_signals, NULL);
  g_clear_handle_id (&self->recount_id, g_source_remove);
  g_clear_pointer (&self->matches, ags_matches_free);
  g_clear_object (&self->shown_row);
  forget_wanted (self);
}

static void
start_over (AgsFindBar *self)
{
  AgsRowModel *rows = ags_transcript_view_get_rows (self->view);
  AgsNeedle *needle = NULL;

  stop (self);
  if (rows != NULL && gtk_widget_get_visible (GTK_WIDGET (self)))
    needle = ags_needle_new (gtk_editable_get_text (self->entry));
  if (needle == NULL)
    {
      update_labels (self);
      return;
    }

  self->matches = ags_matches_new (rows, needle);
  ags_transcript_view_set_painter (self->view, paint_row, self);
  g_signal_group_set_target (self->conversation_signals, self->conversation);
  g_signal_group_set_target (self->history_signals,
                             ags_conversation_get_history (self->conversation));
  g_signal_group_set_target (self->rows_signals, rows);
  /* This also waits for a pause in the typing, or every letter would unfold something. */
  load_older (self);
}

static void
go (AgsFindBar *self, gboolean forward)
{
  if (self->matches == NULL)
    return;

  forget_wanted (self);
  ags_matches_update (self->matches);
  ags_matches_step (self->matches, forward);
  show_current (self);
  update_labels (self);
  ags_compat_announce (GTK_WIDGET (self), gtk_label_get_text (self->count));
}

static void
go_back (AgsFindBar *self)
{
  go (self, FALSE);
}

static void
go_forward (AgsFindBar *self)
{
  go (self, TRUE);
}

static void
dismiss (AgsFindBar *self)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "chat.focus-composer", NULL);

  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  stop (self);
}

static void
step_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  go (AGS_FIND_BAR (widget), g_str_equal (name, "find.next"));
}

static void
close_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  dismiss (AGS_FIND_BAR (widget));
}

static void
ags_find_bar_dispose (GObject *object)
{
  AgsFindBar *self = AGS_FIND_BAR (object);

  if (self->rows_signals != NULL)
    stop (self);
  g_clear_object (&self->conversation_signals);
  g_clear_object (&self->history_signals);
  g_clear_object (&self->rows_signals);
  g_clear_object (&self->conversation);
  g_clear_weak_pointer (&self->view);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_FIND_BAR);

  G_OBJECT_CLASS (ags_find_bar_parent_class)->dispose (object);
}

static void
ags_find_bar_class_init (AgsFindBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_find_bar_dispose;

  gtk_widget_class_install_action (widget_class, "find.previous", NULL, step_action);
  gtk_widget_class_install_action (widget_class, "find.next", NULL, step_action);
  gtk_widget_class_install_action (widget_class, "find.close", NULL, close_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Up, 0, "find.previous", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Down, 0, "find.next", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, "find.next",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "find.close", NULL);

  gtk_widget_class_set_css_name (widget_class, "findbar");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_SEARCH);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/search/ags-find-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsFindBar, entry);
  gtk_widget_class_bind_template_child (widget_class, AgsFindBar, count);
  gtk_widget_class_bind_template_child (widget_class, AgsFindBar, note);
  gtk_widget_class_bind_template_callback (widget_class, dismiss);
  gtk_widget_class_bind_template_callback (widget_class, go_back);
  gtk_widget_class_bind_template_callback (widget_class, go_forward);
  gtk_widget_class_bind_template_callback (widget_class, start_over);
}

static void
ags_find_bar_init (AgsFindBar *self)
{
  self->conversation_signals = g_signal_group_new (AGS_TYPE_CONVERSATION);
  g_signal_group_connect_swapped (self->conversation_signals, "notify::restored",
                                  G_CALLBACK (load_older), self);
  /* Its signals exist only once its class does. */
  g_type_class_unref (g_type_class_ref (AGS_TYPE_HISTORY));
  self->history_signals = g_signal_group_new (AGS_TYPE_HISTORY);
  g_signal_group_connect_swapped (self->history_signals, "notify", G_CALLBACK (load_older), self);
  self->rows_signals = g_signal_group_new (AGS_TYPE_ROW_MODEL);
  g_signal_group_connect_swapped (self->rows_signals, "flushed", G_CALLBACK (load_older), self);

  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_find_bar_set_view (AgsFindBar *self, AgsTranscriptView *view)
{
  g_set_weak_pointer (&self->view, view);
}

void
ags_find_bar_set_conversation (AgsFindBar *self, AgsConversation *conversation)
{
  dismiss (self);
  g_set_object (&self->conversation, conversation);
}

void
ags_find_bar_open (AgsFindBar *self)
{
  if (!gtk_widget_get_visible (GTK_WIDGET (self)))
    {
      self->has_asked_for_older = FALSE;
      gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
      start_over (self);
    }

  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

void
ags_find_bar_show_match (AgsFindBar *self, const char *execution_id, const char *part_id,
                         const char *query)
{
  gtk_editable_set_text (self->entry, query);
  ags_find_bar_open (self);
  if (self->matches == NULL)
    return;

  ags_set_string (&self->wanted_execution, execution_id);
  ags_set_string (&self->wanted_part, part_id);
  recount_soon (self);
}
