/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-review-view.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "sync/conversation/ags-changes.h"
#include "sync/conversation/ags-workplace.h"
#include "ui/blocks/ags-counts.h"
#include "ui/blocks/ags-outcome.h"
#include "ui/review/ags-branch-bar.h"
#include "ui/review/ags-commit-bar.h"
#include "ui/review/ags-diff-pane.h"
#include "ui/review/ags-file-list.h"
#include "ui/review/ags-review-words.h"
#include "ui/review/ags-rewriter.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsReviewView
{
  GtkBox parent_instance;

  GtkWidget *turn_button;
  GtkWidget *uncommitted_button;
  GtkWidget *branch_button;
  GtkToggleButton *split_button;
  GtkLabel *summary;
  AgsCounts *counts;
  GtkWidget *note_box;
  GtkLabel *note;
  GtkButton *note_button;
  AdwToastOverlay *toasts;
  GtkWidget *content;
  AgsFileList *files;
  AgsDiffPane *diffs;
  AdwStatusPage *page;
  GtkWidget *comments_bar;
  GtkLabel *comments;
  AgsCommitBar *commit_bar;
  AgsBranchBar *branch_bar;

  AgsConversation *conversation;
  AgsReview *review;
  AgsRewriter *rewriter;
  GHashTable *unlisted; /* path → an AgsListedFile with no changes, to hold its comments */
  gboolean is_sending;
  gboolean prefers_split;
};

enum
{
  PROP_SCOPE = 1,
  PROP_PREFERS_SPLIT,
};

G_DEFINE_FINAL_TYPE (AgsReviewView, ags_review_view, GTK_TYPE_BOX)

static AgsCheckout *
get_checkout (AgsReviewView *self)
{
  return ags_workplace_get_checkout (ags_conversation_get_workplace (self->conversation));
}

static AgsReviewNotes *
get_notes (AgsReviewView *self)
{
  return ags_conversation_get_notes (self->conversation);
}

/* For when the control that has the focus has gone. */
static void
rescue_focus (AgsReviewView *self)
{
  GtkWidget *child = gtk_widget_get_focus_child (GTK_WIDGET (self));

  while (child != NULL && gtk_widget_get_visible (child))
    child = gtk_widget_get_focus_child (child);
  if (child != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

/* A comment that will be sent must be there to be read and deleted. */
static void
add_unlisted (AgsReviewView *self, GPtrArray *files)
{
  GPtrArray *comments = ags_review_notes_get_comments (get_notes (self));
  g_autoptr (GHashTable) paths = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; comments->len > 0 && i < files->len; i++)
    g_hash_table_add (paths, AGS_LISTED_FILE (files->pdata[i])->diff->path);

  for (guint i = 0; i < comments->len; i++)
    {
      char *path = ((AgsComment *) comments->pdata[i])->path;

      if (!g_hash_table_add (paths, path))
        continue;
      if (!g_hash_table_contains (self->unlisted, path))
        {
          g_autoptr (AgsChangedFile) blank = ags_changed_file_new_unchanged (path, "", 0);

          g_hash_table_insert (self->unlisted, blank->path, ags_listed_file_new (blank));
          ags_listed_file_seal (g_hash_table_lookup (self->unlisted, path));
        }
      g_ptr_array_add (files, g_hash_table_lookup (self->unlisted, path));
    }
}

static void
show_files (AgsReviewView *self)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  if (self->review == NULL)
    return;

  g_ptr_array_extend (files, ags_review_get_files (self->review), NULL, NULL);
  ags_file_list_show (self->files, files, get_notes (self));
  if (ags_review_get_state (self->review) != AGS_REVIEW_LOADING)
    add_unlisted (self, files);
  ags_diff_pane_show (self->diffs, files, get_notes (self),
                      gtk_toggle_button_get_active (self->split_button));
  gtk_widget_set_visible (self->content, files->len > 0);
  rescue_focus (self);
  if (gtk_widget_is_focus (GTK_WIDGET (self)))
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

/* The preference outlasts a lack of room. */
static void
choose_layout (AgsReviewView *self)
{
  gboolean has_room = !ags_diff_list_is_narrow (ags_diff_pane_get_list (self->diffs));
  GtkWidget *button = GTK_WIDGET (self->split_button);

  gtk_widget_set_sensitive (button, has_room);
  gtk_widget_set_tooltip_text (button,
                               has_room ? _ ("Side by Side") : _ ("Too Narrow for Side by Side"));
  gtk_toggle_button_set_active (self->split_button, self->prefers_split && has_room);
}

static void
split_clicked_cb (AgsReviewView *self)
{
  g_object_set (self, "prefers-split", gtk_toggle_button_get_active (self->split_button), NULL);
}

static void
show_summary (AgsReviewView *self, GPtrArray *files)
{
  g_autoptr (GHashTable) paths = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree char *summary = NULL;
  guint added = 0, removed = 0, n_files;

  for (guint i = 0; i < files->len; i++)
    {
      AgsChangedFile *diff = AGS_LISTED_FILE (files->pdata[i])->diff;

      g_hash_table_add (paths, diff->path);
      added += diff->added;
      removed += diff->removed;
    }

  n_files = g_hash_table_size (paths);
  summary = g_strdup_printf (ngettext ("%'u file changed", "%'u files changed", n_files), n_files);
  gtk_label_set_label (self->summary, summary);
  ags_counts_set (self->counts, added, removed);
}

static gboolean
needs_trust (AgsReviewView *self)
{
  return g_error_matches (ags_review_get_problem (self->review), AGS_GIT_ERROR,
                          AGS_GIT_ERROR_UNTRUSTED);
}

/* Those that a repository would have Git run follow the first line of the problem. */
static void
show_commands (AgsReviewView *self)
{
  const char *markup = adw_status_page_get_description (self->page);
  const char *commands = needs_trust (self) ? strchr (markup, '\n') : NULL;

  ags_label_mark_command (
      self->note, needs_trust (self) ? strchr (gtk_label_get_text (self->note), '\n') : NULL);
  if (commands != NULL)
    {
      g_autofree char *marked =
          g_strdup_printf ("%.*s<tt>%s</tt>", (int) (commands - markup), markup, commands);

      adw_status_page_set_description (self->page, marked);
    }
}

static void
show_state (AgsReviewView *self)
{
  AgsCheckout *checkout = get_checkout (self);
  gboolean server_lists =
      checkout == NULL && ags_conversation_offers (self->conversation, AGS_CAN_LIST_CHECKOUT);
  AgsScope scope = ags_review_get_scope (self->review);
  g_auto (AgsReviewWords) words = { 0 };

  g_object_notify (G_OBJECT (self), "scope");
  gtk_widget_set_visible (self->uncommitted_button, checkout != NULL || server_lists);
  gtk_widget_set_visible (self->branch_button,
                          scope == AGS_SCOPE_BRANCH || server_lists
                              || (checkout != NULL && ags_checkout_get_base (checkout) != NULL));

  ags_review_words_init (&words, self->review, self->conversation);
  gtk_label_set_label (self->note, words.note ?: "");
  gtk_widget_set_visible (self->note_box, words.note != NULL);
  gtk_button_set_label (self->note_button, needs_trust (self) ? _ ("Allow Them") : _ ("Try Again"));
  gtk_widget_set_visible (GTK_WIDGET (self->note_button),
                          ags_review_get_state (self->review) == AGS_REVIEW_FAILED);
  ags_status_page_show (self->page, words.icon_name, words.title, words.description);
  show_commands (self);
}

static void
listed_cb (AgsReviewView *self)
{
  show_state (self);
  show_summary (self, ags_review_get_files (self->review));
  show_files (self);
  ags_commit_bar_set_listing (self->commit_bar, ags_review_get_files (self->review),
                              ags_review_get_snapshot (self->review));
}

static void
notes_changed_cb (AgsReviewView *self)
{
  guint n = ags_review_notes_get_comments (get_notes (self))->len;
  g_autofree char *count = g_strdup_printf (
      ngettext ("%'u comment is not sent yet", "%'u comments are not sent yet", n), n);

  if (g_str_equal (count, gtk_label_get_label (self->comments)))
    return;

  gtk_label_set_label (self->comments, count);
  gtk_widget_set_visible (self->comments_bar, n > 0);
  show_files (self);
}

static void
file_chosen_cb (AgsReviewView *self, guint index, gboolean goes_there)
{
  ags_diff_list_go_to_file (ags_diff_pane_get_list (self->diffs), index, goes_there);
}

static void
rewrite_cb (AgsReviewView *self, AgsRewriteKind kind, GArray *picks)
{
  ags_rewriter_do (self->rewriter, GTK_WIDGET (self), get_checkout (self), kind, picks);
}

static void
expand_cb (AgsReviewView *self, AgsListedFile *file)
{
  ags_review_expand (self->review, file);
}

static void
open_cb (AgsReviewView *self, AgsListedFile *file, guint number)
{
  g_autofree char *path = g_build_filename (
      file->path != NULL ? ags_checkout_get_git (get_checkout (self))->folder : "",
      file->diff->path, NULL);

  gtk_widget_activate_action (GTK_WIDGET (self), "chat.open-file", "(su)", path, number);
}

static void
ags_review_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  AgsReviewView *self = AGS_REVIEW_VIEW (object);

  if (id == PROP_PREFERS_SPLIT)
    g_value_set_boolean (value, self->prefers_split);
  else
    g_value_set_uint (value, self->review != NULL ? ags_review_get_scope (self->review)
                                                  : AGS_SCOPE_SESSION);
}

static void
ags_review_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  AgsReviewView *self = AGS_REVIEW_VIEW (object);

  if (id == PROP_PREFERS_SPLIT)
    {
      self->prefers_split = g_value_get_boolean (value);
      choose_layout (self);
    }
  else
    {
      ags_diff_pane_close_editor (self->diffs);
      ags_review_set_scope (self->review, g_value_get_uint (value));
    }
}

static void
retry_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsReviewView *self = AGS_REVIEW_VIEW (widget);

  /* The button is about to go. */
  gtk_widget_grab_focus (widget);
  if (needs_trust (self))
    ags_checkout_trust (get_checkout (self));
  else
    ags_review_reload (self->review);
}

static void
send_comments (gpointer data)
{
  g_autoptr (AgsReviewView) self = g_object_ref (data);
  g_autoptr (GError) error = NULL;

  self->is_sending = TRUE;
  ags_diff_pane_close_editor (self->diffs);
  if (!ags_changes_send_comments (self->conversation, &error))
    g_signal_emit_by_name (self->conversation, "problem", error->message);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "chat.show-latest", NULL);
  self->is_sending = FALSE;
}

static void
send_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsReviewView *self = AGS_REVIEW_VIEW (widget);

  if (!self->is_sending && ags_review_notes_get_comments (get_notes (self))->len > 0)
    ags_fiber_start (NULL, send_comments, self);
}

static void
undo_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));

  /* A field with nothing left to undo passes the key on, and must not change files by that. */
  if (!GTK_IS_TEXT_VIEW (focus))
    ags_rewriter_undo (AGS_REVIEW_VIEW (widget)->rewriter, widget);
}

static gboolean
ags_review_view_grab_focus (GtkWidget *widget)
{
  AgsReviewView *self = AGS_REVIEW_VIEW (widget);

  /* The list, where the keys that act on changes work, may take a frame to accept it. */
  GTK_WIDGET_CLASS (ags_review_view_parent_class)->grab_focus (widget);
  if (gtk_widget_get_visible (self->content))
    gtk_widget_grab_focus (GTK_WIDGET (ags_diff_pane_get_list (self->diffs)));
  return TRUE;
}

static void
ags_review_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ags_review_view_parent_class)->map (widget);
  ags_outcome_attract_toasts (AGS_REVIEW_VIEW (widget)->toasts, TRUE);
  ags_review_set_watchful (AGS_REVIEW_VIEW (widget)->review, TRUE);
}

static void
ags_review_view_unmap (GtkWidget *widget)
{
  ags_review_set_watchful (AGS_REVIEW_VIEW (widget)->review, FALSE);
  ags_outcome_attract_toasts (AGS_REVIEW_VIEW (widget)->toasts, FALSE);
  GTK_WIDGET_CLASS (ags_review_view_parent_class)->unmap (widget);
}

static void
ags_review_view_dispose (GObject *object)
{
  AgsReviewView *self = AGS_REVIEW_VIEW (object);

  g_clear_object (&self->review);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_REVIEW_VIEW);
  g_clear_object (&self->conversation);
  g_clear_object (&self->rewriter);
  g_clear_pointer (&self->unlisted, g_hash_table_unref);

  G_OBJECT_CLASS (ags_review_view_parent_class)->dispose (object);
}

static void
ags_review_view_class_init (AgsReviewViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_review_view_dispose;
  G_OBJECT_CLASS (klass)->get_property = ags_review_view_get_property;
  G_OBJECT_CLASS (klass)->set_property = ags_review_view_set_property;
  widget_class->grab_focus = ags_review_view_grab_focus;
  widget_class->map = ags_review_view_map;
  widget_class->unmap = ags_review_view_unmap;

  g_object_class_install_property (G_OBJECT_CLASS (klass), PROP_SCOPE,
                                   g_param_spec_uint ("scope", NULL, NULL, AGS_SCOPE_TURN,
                                                      AGS_SCOPE_BRANCH, AGS_SCOPE_SESSION,
                                                      G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_PREFERS_SPLIT,
      g_param_spec_boolean ("prefers-split", NULL, NULL, FALSE,
                            G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_install_property_action (widget_class, "review.scope", "scope");
  gtk_widget_class_install_action (widget_class, "review.retry", NULL, retry_action);
  gtk_widget_class_install_action (widget_class, "review.send", NULL, send_action);
  gtk_widget_class_install_action (widget_class, "review.undo", NULL, undo_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "chat.hide-details", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "review.undo",
                                       NULL);

  g_type_ensure (AGS_TYPE_BRANCH_BAR);
  g_type_ensure (AGS_TYPE_COMMIT_BAR);
  g_type_ensure (AGS_TYPE_COUNTS);
  g_type_ensure (AGS_TYPE_DIFF_PANE);
  g_type_ensure (AGS_TYPE_FILE_LIST);
  gtk_widget_class_set_css_name (widget_class, "reviewview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/review/ags-review-view.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, turn_button);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, uncommitted_button);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, branch_button);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, split_button);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, summary);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, counts);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, note_box);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, note);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, note_button);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, toasts);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, content);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, files);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, diffs);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, page);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, comments_bar);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, comments);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, commit_bar);
  gtk_widget_class_bind_template_child (widget_class, AgsReviewView, branch_bar);
  gtk_widget_class_bind_template_callback (widget_class, expand_cb);
  gtk_widget_class_bind_template_callback (widget_class, file_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, open_cb);
  gtk_widget_class_bind_template_callback (widget_class, rescue_focus);
  gtk_widget_class_bind_template_callback (widget_class, rewrite_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_files);
  gtk_widget_class_bind_template_callback (widget_class, split_clicked_cb);
}

static void
ags_review_view_init (AgsReviewView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->rewriter = ags_rewriter_new ();
  self->unlisted = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);
  AGS_WATCH (self->files, ags_diff_pane_get_list (self->diffs), "scrolled", ags_file_list_follow);
  AGS_WATCH (self, ags_diff_pane_get_list (self->diffs), "notify::is-narrow", choose_layout);
}

GtkWidget *
ags_review_view_new (AgsConversation *conversation, const char *execution_id, GSettings *settings)
{
  AgsReviewView *self = g_object_new (AGS_TYPE_REVIEW_VIEW, NULL);

  if (settings != NULL)
    g_settings_bind (settings, "side-by-side", self, "prefers-split",
                     G_SETTINGS_BIND_NO_SENSITIVITY);
  if (execution_id != NULL)
    {
      ags_widget_set_accessible_label (self->turn_button, _ ("This Turn"));
      gtk_widget_set_tooltip_text (self->turn_button, _ ("This Turn"));
    }

  self->conversation = g_object_ref (conversation);
  self->review = ags_review_new (conversation, execution_id);
  ags_commit_bar_set_conversation (self->commit_bar, conversation);
  ags_branch_bar_set_conversation (self->branch_bar, conversation);
  AGS_WATCH (self, self->review, "listed", listed_cb);
  AGS_WATCH (self, conversation, "notify::capabilities", show_state);
  AGS_WATCH (self, ags_conversation_get_workplace (conversation), "changed", show_state);
  AGS_WATCH (self, get_notes (self), "changed", notes_changed_cb);

  notes_changed_cb (self);
  listed_cb (self);
  return GTK_WIDGET (self);
}
