/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-review-view.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/blocks/ags-counts.h"
#include "ui/review/ags-change-row.h"
#include "ui/review/ags-file-diff.h"
#include "ui/review/ags-review.h"
#include "ui/review/ags-tab-stop.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_PROBLEM_BYTES 300

struct _AgsReviewView
{
  GtkBox parent_instance;

  GtkToggleButton *turn_button;
  GtkToggleButton *split_button;
  GtkLabel *summary;
  AgsCounts *counts;
  GtkWidget *note_box;
  GtkLabel *note;
  GtkWidget *note_button;
  GtkWidget *content;
  GtkSingleSelection *selection;
  GListStore *files;
  AgsFileDiff *diff;
  AdwStatusPage *page;

  AgsConversation *conversation;
  AgsReview *review;
  char *chosen_path;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (AgsReviewView, ags_review_view, GTK_TYPE_BOX)

static void
show_chosen_file (AgsReviewView *self)
{
  AgsChangedFile *file = gtk_single_selection_get_selected_item (self->selection);

  if (file != NULL)
    ags_set_string (&self->chosen_path, file->path);
  ags_file_diff_show (self->diff, file, gtk_toggle_button_get_active (self->split_button));
}

static void
selected_cb (AgsReviewView *self)
{
  if (!self->is_updating)
    show_chosen_file (self);
}

static void
scope_toggled_cb (AgsReviewView *self)
{
  ags_review_set_scope (self->review, gtk_toggle_button_get_active (self->turn_button)
                                          ? AGS_SCOPE_TURN
                                          : AGS_SCOPE_SESSION);
}

/* The one that was chosen before, or else the first with lines to read. */
static guint
choose_file (AgsReviewView *self, GPtrArray *files)
{
  guint chosen = 0;

  for (guint i = files->len; i-- > 0;)
    {
      AgsChangedFile *file = files->pdata[i];

      if (g_strcmp0 (file->path, self->chosen_path) == 0)
        return i;
      if (file->lines->len > 0)
        chosen = i;
    }

  return chosen;
}

static gboolean
is_listed_at (AgsReviewView *self, guint position, AgsChangedFile *file)
{
  g_autoptr (AgsChangedFile) listed = g_list_model_get_item (G_LIST_MODEL (self->files), position);

  return ags_changed_file_equal (listed, file);
}

/* A row that is replaced loses the focus, so those that are the same stay. */
static void
replace_files (AgsReviewView *self, GPtrArray *files)
{
  guint old_end = g_list_model_get_n_items (G_LIST_MODEL (self->files));
  guint start = 0, new_end = files->len;

  while (start < MIN (old_end, new_end) && is_listed_at (self, start, files->pdata[start]))
    start++;
  for (; start < MIN (old_end, new_end); old_end--, new_end--)
    if (!is_listed_at (self, old_end - 1, files->pdata[new_end - 1]))
      break;

  g_list_store_splice (self->files, start, old_end - start,
                       new_end > start ? files->pdata + start : NULL, new_end - start);
}

static void
show_files (AgsReviewView *self, GPtrArray *files)
{
  g_autofree char *summary =
      g_strdup_printf (ngettext ("%'u file changed", "%'u files changed", files->len), files->len);
  guint added = 0, removed = 0;

  for (guint i = 0; i < files->len; i++)
    {
      AgsChangedFile *file = files->pdata[i];

      added += file->added;
      removed += file->removed;
    }

  gtk_label_set_label (self->summary, summary);
  ags_counts_set (self->counts, added, removed);

  self->is_updating = TRUE;
  replace_files (self, files);
  gtk_single_selection_set_selected (self->selection, choose_file (self, files));
  self->is_updating = FALSE;
  show_chosen_file (self);
}

static char *
dup_problem (AgsReviewView *self)
{
  return ags_text_shorten (ags_review_get_problem (self->review), MAX_PROBLEM_BYTES, 2);
}

/* What is shown in place of the server’s list. */
static char *
dup_caveat (AgsReviewView *self)
{
  const char *caveat =
      ags_review_is_partial (self->review)
          ? _ ("These are the agent’s edits in the messages loaded so far, one after another. "
               "Changes made by commands are missing.")
          : _ ("These are the agent’s edits, one after another. "
               "Changes made by commands are missing.");
  g_autofree char *problem = dup_problem (self);

  return g_strjoin ("\n", problem, caveat, NULL);
}

static void
explain_lack_of_files (AgsReviewView *self)
{
  g_autofree char *problem = NULL;

  switch (ags_review_get_state (self->review))
    {
    case AGS_REVIEW_LOADING:
      ags_status_page_show (self->page, "content-loading-symbolic", _ ("Loading Changes"), "");
      break;
    case AGS_REVIEW_FAILED:
      problem = dup_problem (self);
      ags_status_page_show (self->page, "dialog-warning-symbolic", _ ("Could Not Load Changes"),
                            problem);
      break;
    case AGS_REVIEW_EDITS_ONLY:
      problem = dup_problem (self);
      ags_status_page_show (self->page, "ags-changes-symbolic",
                            _ ("No Edits in the Loaded Messages"), problem);
      break;
    default:
      ags_status_page_show (self->page, "ags-changes-symbolic", _ ("No Changes"),
                            ags_review_get_scope (self->review) == AGS_SCOPE_TURN
                                ? _ ("The server lists no changed files for this turn")
                                : _ ("The server lists no changed files for this session"));
    }
}

static void
update (AgsReviewView *self)
{
  AgsReviewState state = ags_review_get_state (self->review);
  GPtrArray *files = ags_review_get_files (self->review);
  g_autofree char *caveat = files->len > 0 && state != AGS_REVIEW_LISTED ? dup_caveat (self) : NULL;

  if (state == AGS_REVIEW_LISTED
      && !ags_conversation_offers (self->conversation, AGS_CAN_TRACK_COMMANDS))
    caveat = g_strdup (_ ("This server does not track changes made by commands."));

  gtk_label_set_label (self->note, caveat ?: "");
  gtk_widget_set_visible (self->note_box, caveat != NULL);

  show_files (self, files);
  if (files->len == 0)
    explain_lack_of_files (self);
}

static void
set_up_item_cb (AgsReviewView *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (AGS_TYPE_CHANGE_ROW, NULL));
}

static void
bind_item_cb (AgsReviewView *self, GtkListItem *item)
{
  ags_change_row_show (AGS_CHANGE_ROW (gtk_list_item_get_child (item)),
                       gtk_list_item_get_item (item));
}

static void
retry_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  /* The button is about to go. */
  gtk_widget_grab_focus (widget);
  ags_review_reload (AGS_REVIEW_VIEW (widget)->review);
}

static void
ags_review_view_dispose (GObject *object)
{
  AgsReviewView *self = AGS_REVIEW_VIEW (object);

  self->is_updating = TRUE;
  g_clear_object (&self->review);
  g_clear_object (&self->conversation);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_REVIEW_VIEW);
  g_clear_pointer (&self->chosen_path, g_free);

  G_OBJECT_CLASS (ags_review_view_parent_class)->dispose (object);
}

static void
ags_review_view_class_init (AgsReviewViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_review_view_dispose;

  gtk_widget_class_install_action (widget_class, "review.retry", NULL, retry_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "chat.hide-details", NULL);

  g_type_ensure (AGS_TYPE_CHANGED_FILE);
  g_type_ensure (AGS_TYPE_COUNTS);
  g_type_ensure (AGS_TYPE_FILE_DIFF);
  g_type_ensure (AGS_TYPE_TAB_STOP);
  gtk_widget_class_set_css_name (widget_class, "reviewview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/review/ags-review-view.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, turn_button);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, split_button);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, summary);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, counts);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, note_box);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, note);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, note_button);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, content);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, selection);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, files);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, diff);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, page);
  gtk_widget_class_bind_template_callback (widget_class, scope_toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_chosen_file);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, set_up_item_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_item_cb);
}

static void
ags_review_view_init (AgsReviewView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ags_review_view_new (AgsConversation *conversation, const char *execution_id, GSettings *settings)
{
  AgsReviewView *self = g_object_new (AGS_TYPE_REVIEW_VIEW, NULL);

  if (settings != NULL)
    g_settings_bind (settings, "side-by-side", self->split_button, "active",
                     G_SETTINGS_BIND_NO_SENSITIVITY);

  self->conversation = g_object_ref (conversation);
  self->review = ags_review_new (conversation, execution_id);
  g_object_bind_property (self->review, "failed", self->note_button, "visible",
                          G_BINDING_SYNC_CREATE);
  g_object_bind_property (self->review, "has-files", self->content, "visible",
                          G_BINDING_SYNC_CREATE);
  AGS_WATCH (self, self->review, "listed", update);
  AGS_WATCH (self, conversation, "notify::capabilities", update);

  gtk_button_set_label (GTK_BUTTON (self->turn_button),
                        execution_id != NULL ? _ ("This Turn") : _ ("Last Turn"));
  if (execution_id != NULL)
    gtk_toggle_button_set_active (self->turn_button, TRUE);
  update (self);
  return GTK_WIDGET (self);
}
