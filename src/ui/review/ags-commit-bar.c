/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-commit-bar.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "sync/conversation/ags-workplace.h"
#include "ui/blocks/ags-outcome.h"
#include "ui/review/ags-errand.h"
#include "ui/review/ags-message-drafter.h"
#include "ui/widgets/ags-text-field.h"
#include "ui/widgets/ags-text.h"
#include "workspace/ags-listed-file.h"
#include "workspace/ags-publish.h"

struct _AgsCommitBar
{
  GtkBox parent_instance;

  AgsTextField *field;
  GtkLabel *hint;
  AgsErrandRow *errand;

  AgsConversation *conversation;
  AgsMessageDrafter *drafter;
  GCancellable *counting;

  /* What the hint is about. */
  AgsSnapshot *snapshot;
  GHashTable *listed;
  GPtrArray *edits;
};

G_DEFINE_FINAL_TYPE (AgsCommitBar, ags_commit_bar, GTK_TYPE_BOX)

typedef struct
{
  AgsCommitBar *bar;
  GPtrArray *files;
  AgsSnapshot *snapshot;
} Listing;

static AgsReviewNotes *
get_notes (AgsCommitBar *self)
{
  return ags_conversation_get_notes (self->conversation);
}

static gboolean
has_staged (AgsCommitBar *self)
{
  return !g_str_equal (self->snapshot->head_tree, self->snapshot->index_tree);
}

/* Even one that has changed nothing has to be concluded. */
static gboolean
has_something (AgsCommitBar *self)
{
  return self->edits != NULL
         && (self->edits->len > 0 || self->snapshot->operation == AGS_OPERATION_MERGE);
}

static char *
describe (AgsCommitBar *self)
{
  guint n = self->edits->len;
  const char *obstacle = ags_publish_find_obstacle (self->snapshot);

  if (obstacle != NULL || self->drafter != NULL)
    return g_strdup (obstacle ?: _ ("The agent is drafting a message…"));
  if (has_staged (self))
    return g_strdup_printf (
        ngettext ("Commits what is staged, in %'u file", "Commits what is staged, in %'u files", n),
        n);
  return g_strdup_printf (
      ngettext ("Nothing is staged, so this commits all that is uncommitted in %'u listed file",
                "Nothing is staged, so this commits all that is uncommitted in %'u listed files",
                n),
      n);
}

static void
update (AgsCommitBar *self)
{
  gboolean is_possible = has_something (self) && ags_publish_find_obstacle (self->snapshot) == NULL;
  g_autofree char *hint = has_something (self) ? describe (self) : NULL;

  if (self->conversation == NULL)
    return;

  gtk_label_set_label (self->hint, hint ?: "");
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "commit.draft",
                                 is_possible && self->drafter == NULL);
  gtk_widget_action_set_enabled (
      GTK_WIDGET (self), "commit.commit",
      is_possible && !ags_text_is_blank (ags_review_notes_get_message (get_notes (self))));
  gtk_widget_set_visible (GTK_WIDGET (self),
                          has_something (self)
                              || gtk_widget_get_visible (GTK_WIDGET (self->errand)));
}

/* A server names files from the session’s folder. */
static GHashTable *
list_paths (GPtrArray *files, const char *prefix)
{
  GHashTable *paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < files->len; i++)
    {
      AgsListedFile *file = files->pdata[i];

      g_hash_table_add (paths,
                        g_strdup (file->path) ?: g_strconcat (prefix, file->diff->path, NULL));
      g_hash_table_add (
          paths, g_strdup (file->old_path)
                     ?: g_strconcat (prefix, file->diff->old_path ?: file->diff->path, NULL));
    }
  return paths;
}

static void
forget_listing (AgsCommitBar *self)
{
  g_clear_pointer (&self->snapshot, ags_snapshot_unref);
  g_clear_pointer (&self->listed, g_hash_table_unref);
  g_clear_pointer (&self->edits, g_ptr_array_unref);
}

static void
count (gpointer data)
{
  const Listing *listing = data;
  AgsCommitBar *self = listing->bar;
  g_autoptr (AgsWorkplace) workplace =
      g_object_ref (ags_conversation_get_workplace (self->conversation));
  g_autoptr (AgsSnapshot) snapshot = ags_snapshot_ref (listing->snapshot);
  g_autoptr (GHashTable) listed = list_paths (listing->files, ags_workplace_get_prefix (workplace));
  g_autoptr (GPtrArray) edits =
      ags_publish_list_uncommitted (ags_workplace_get_checkout (workplace), snapshot, listed, NULL);

  if (ags_fiber_is_cancelled ())
    return;

  forget_listing (self);
  self->snapshot = g_steal_pointer (&snapshot);
  self->listed = g_steal_pointer (&listed);
  self->edits = g_steal_pointer (&edits);
  update (self);
}

static void
commit (const AgsErrand *errand)
{
  AgsCommitBar *self = errand->data;
  AgsReviewNotes *notes = get_notes (self);
  g_autoptr (AgsSnapshot) snapshot = ags_snapshot_ref (self->snapshot);
  g_autoptr (GHashTable) listed = g_hash_table_ref (self->listed);
  g_autofree char *message = g_strdup (ags_review_notes_get_message (notes));
  g_autoptr (GError) error = NULL;
  g_autofree char *said = ags_publish_commit (errand->checkout, snapshot, listed, message, &error);

  if (said == NULL)
    {
      ags_outcome_show_error (errand->stage, _ ("Could Not Commit"), error);
      return;
    }

  if (g_str_equal (message, ags_review_notes_get_message (notes)))
    ags_review_notes_set_message (notes, "");
  ags_errand_succeed (errand, _ ("Committed"), said);
}

static void
commit_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsCommitBar *self = AGS_COMMIT_BAR (widget);

  ags_errand_row_run (self->errand, self->conversation, _ ("Committing…"), commit, self);
}

/* What was typed meanwhile stays. */
static void
drafted_cb (AgsCommitBar *self, const char *draft)
{
  const char *typed = ags_review_notes_get_message (get_notes (self));
  g_autofree char *message = g_strjoin ("\n\n", typed, draft, NULL);

  if (draft != NULL)
    ags_review_notes_set_message (get_notes (self), ags_text_is_blank (typed) ? draft : message);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-toast", "s",
                                _ ("The agent gave no commit message"));
  g_clear_object (&self->drafter);
  update (self);
}

static void
draft_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsCommitBar *self = AGS_COMMIT_BAR (widget);
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();
  g_autofree char *files = NULL;

  for (guint i = 0; i < self->edits->len; i++)
    g_ptr_array_add (paths, ((AgsFileEdit *) self->edits->pdata[i])->path);
  files = ags_git_list_names (paths);

  gtk_widget_grab_focus (GTK_WIDGET (self->field));
  self->drafter = ags_message_drafter_new (self->conversation, files, has_staged (self));
  AGS_WATCH (self, self->drafter, "drafted", drafted_cb);
  update (self);
}

static void
typed_cb (AgsCommitBar *self)
{
  g_autofree char *text = ags_text_field_dup_text (self->field);

  ags_review_notes_set_message (get_notes (self), text);
}

static void
submitted_cb (AgsCommitBar *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "commit.commit", NULL);
}

static void
notes_changed_cb (AgsCommitBar *self)
{
  g_signal_handlers_block_by_func (self->field, typed_cb, self);
  ags_text_field_set_text (self->field, ags_review_notes_get_message (get_notes (self)));
  g_signal_handlers_unblock_by_func (self->field, typed_cb, self);
  update (self);
}

static void
ags_commit_bar_dispose (GObject *object)
{
  AgsCommitBar *self = AGS_COMMIT_BAR (object);

  g_cancellable_cancel (self->counting);
  g_clear_object (&self->counting);
  g_clear_object (&self->drafter);
  g_clear_object (&self->conversation);
  forget_listing (self);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_COMMIT_BAR);

  G_OBJECT_CLASS (ags_commit_bar_parent_class)->dispose (object);
}

static void
ags_commit_bar_class_init (AgsCommitBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_commit_bar_dispose;

  gtk_widget_class_install_action (widget_class, "commit.commit", NULL, commit_action);
  gtk_widget_class_install_action (widget_class, "commit.draft", NULL, draft_action);

  g_type_ensure (AGS_TYPE_ERRAND_ROW);
  g_type_ensure (AGS_TYPE_TEXT_FIELD);
  gtk_widget_class_set_css_name (widget_class, "commitbar");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/review/ags-commit-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsCommitBar, field);
  gtk_widget_class_bind_template_child (widget_class, AgsCommitBar, hint);
  gtk_widget_class_bind_template_child (widget_class, AgsCommitBar, errand);
  gtk_widget_class_bind_template_callback (widget_class, submitted_cb);
  gtk_widget_class_bind_template_callback (widget_class, typed_cb);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

static void
ags_commit_bar_init (AgsCommitBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_text_field_set_up (self->field, _ ("Commit Message"), FALSE);
}

void
ags_commit_bar_set_conversation (AgsCommitBar *self, AgsConversation *conversation)
{
  self->conversation = g_object_ref (conversation);
  AGS_WATCH (self, get_notes (self), "changed", notes_changed_cb);
  notes_changed_cb (self);
}

void
ags_commit_bar_set_listing (AgsCommitBar *self, GPtrArray *files, AgsSnapshot *snapshot)
{
  g_cancellable_cancel (self->counting);
  g_clear_object (&self->counting);
  self->counting = g_cancellable_new ();

  if (snapshot != NULL)
    ags_fiber_start (self->counting, count, &(Listing){ self, files, snapshot });
  else
    forget_listing (self);
  update (self);
}
