/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-branch-bar.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "sync/conversation/ags-workplace.h"
#include "ui/blocks/ags-outcome.h"
#include "ui/review/ags-errand.h"
#include "ui/widgets/ags-compat.h"
#include "workspace/ags-publish.h"

struct _AgsBranchBar
{
  GtkBox parent_instance;

  GtkLabel *summary;
  GtkWidget *push_button;
  GtkWidget *merge_button;
  GtkWidget *request_button;
  AgsErrandRow *errand;

  AgsConversation *conversation;
  gboolean has_looked_for_gh;
  gboolean has_gh;
  char *asked_base; /* that the open dialog names */
};

G_DEFINE_FINAL_TYPE (AgsBranchBar, ags_branch_bar, GTK_TYPE_BOX)

static AgsCheckout *
get_checkout (AgsBranchBar *self)
{
  return ags_workplace_get_checkout (ags_conversation_get_workplace (self->conversation));
}

static void update (AgsBranchBar *self);

static void
look_for_gh (gpointer data)
{
  g_autoptr (AgsBranchBar) self = g_object_ref (data);
  g_autoptr (GError) error = NULL;
  g_autofree char *path =
      ags_host_locate_program (ags_checkout_get_git (get_checkout (self))->host, "gh", &error);

  self->has_gh = path != NULL;
  if (ags_error_is_of_link (error))
    self->has_looked_for_gh = FALSE;
  else if (self->conversation != NULL)
    update (self);
}

static void
update (AgsBranchBar *self)
{
  AgsCheckout *checkout = get_checkout (self);
  const AgsSnapshot *snapshot = checkout != NULL ? ags_checkout_get_snapshot (checkout) : NULL;
  gboolean is_ready =
      snapshot != NULL && snapshot->head != NULL && ags_publish_find_obstacle (snapshot) == NULL;
  guint n_unmerged = is_ready ? ags_checkout_count_unmerged (checkout) : 0;
  gboolean can_push =
      is_ready && ags_checkout_has_remote (checkout) && !ags_checkout_is_pushed (checkout)
      && (snapshot->upstream != NULL ? snapshot->ahead > 0
                                     : n_unmerged > 0 || ags_checkout_get_base (checkout) == NULL);
  g_autofree char *base =
      g_utf8_make_valid (n_unmerged > 0 ? ags_checkout_get_base (checkout) : "", -1);
  /* Translators: %2$s is the name of a branch. */
  g_autofree char *summary = g_strdup_printf (
      ngettext ("%1$'u commit is not in “%2$s”", "%1$'u commits are not in “%2$s”", n_unmerged),
      n_unmerged, base);

  gtk_label_set_label (self->summary, n_unmerged > 0 ? summary : _ ("There are commits to push"));
  gtk_widget_set_visible (self->push_button, can_push);
  gtk_widget_set_visible (self->merge_button, n_unmerged > 0);
  gtk_widget_set_visible (self->request_button,
                          n_unmerged > 0 && self->has_gh && ags_checkout_has_remote (checkout));
  gtk_widget_set_visible (GTK_WIDGET (self), can_push || n_unmerged > 0);

  if (n_unmerged > 0 && !self->has_looked_for_gh)
    {
      self->has_looked_for_gh = TRUE;
      ags_fiber_start (NULL, look_for_gh, self);
    }
}

static void
push (const AgsErrand *errand)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *said = ags_publish_push (errand->checkout, &error);

  if (said != NULL)
    ags_errand_succeed (errand, _ ("Pushed"), said);
  else
    ags_outcome_show_error (errand->stage, _ ("Could Not Push"), error);
}

static void
say (gpointer dialog)
{
  g_autoptr (AgsConversation) conversation =
      g_object_ref (g_object_get_data (dialog, "ags-conversation"));
  g_autoptr (GError) error = NULL;

  if (!ags_conversation_say (conversation, g_object_get_data (dialog, "ags-prompt"), NULL, &error))
    g_signal_emit_by_name (conversation, "problem", error->message);
}

static void
hand_over_cb (GObject *dialog)
{
  ags_fiber_start (NULL, say, dialog);
}

static void
offer_conflict (const AgsErrand *errand, const char *base, const char *files)
{
  /* Translators: %s is the name of a branch. */
  g_autofree char *body =
      g_strdup_printf (_ ("These files have changed in “%s” too. Nothing has been merged."), base);
  /* Translators: a message to an agent. %s is the name of a branch, and a list of files follows. */
  g_autofree char *request =
      g_strdup_printf (_ ("Merge the branch “%s” into this one, resolve the conflicts so that both "
                          "changes are kept, and commit the merge. These files conflict:"),
                       base);
  GObject *dialog = ags_outcome_show_output (errand->stage, _ ("Merge Has Conflicts"), body, files);

  if (dialog == NULL)
    return;

  ags_compat_suggest (dialog, _ ("_Ask the Agent"));
  g_object_set_data_full (dialog, "ags-conversation", g_object_ref (errand->conversation),
                          g_object_unref);
  g_object_set_data_full (dialog, "ags-prompt", g_strjoin ("\n\n", request, files, NULL), g_free);
  g_signal_connect (dialog, "response::confirm", G_CALLBACK (hand_over_cb), NULL);
}

static void
merge (const AgsErrand *errand)
{
  g_autofree char *base = g_strdup (errand->data), *name = g_utf8_make_valid (base, -1);
  /* Translators: %s is the name of a branch. */
  g_autofree char *done = g_strdup_printf (_ ("Merged into “%s”"), name);
  g_autoptr (GError) error = NULL;
  g_autofree char *said = ags_publish_merge (errand->checkout, base, &error);

  if (said != NULL)
    ags_errand_succeed (errand, done, said);
  else if (g_error_matches (error, AGS_GIT_ERROR, AGS_GIT_ERROR_CONFLICT))
    offer_conflict (errand, name, error->message);
  else
    ags_outcome_show_error (errand->stage, _ ("Could Not Merge"), error);
}

static void
open_link (GtkWidget *stage, gpointer url)
{
  gtk_widget_activate_action (stage, "win.open-uri", "s", url);
}

static void
request (const AgsErrand *errand)
{
  g_autofree char *base = g_strdup (errand->data);
  g_autoptr (GError) error = NULL;
  char *url = ags_publish_open_pull_request (errand->checkout, base, &error);

  if (url != NULL)
    ags_outcome_toast (errand->stage, _ ("The pull request is open"), _ ("_Show"), open_link, url,
                       g_free);
  else
    ags_outcome_show_error (errand->stage, _ ("Could Not Open a Pull Request"), error);
}

static void
push_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ags_errand_row_run (AGS_BRANCH_BAR (widget)->errand, AGS_BRANCH_BAR (widget)->conversation,
                      _ ("Pushing…"), push, NULL);
}

static void
merge_confirmed_cb (AgsBranchBar *self)
{
  ags_errand_row_run (self->errand, self->conversation, _ ("Merging…"), merge, self->asked_base);
}

static void
request_confirmed_cb (AgsBranchBar *self)
{
  ags_errand_row_run (self->errand, self->conversation, _ ("Opening a pull request…"), request,
                      self->asked_base);
}

static void
ask_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsBranchBar *self = AGS_BRANCH_BAR (widget);
  const AgsSnapshot *snapshot = ags_checkout_get_snapshot (get_checkout (self));
  const char *machine = ags_host_get_name (ags_checkout_get_git (get_checkout (self))->host);
  gboolean is_merge = g_str_equal (action, "branch.merge");
  g_autofree char *body = NULL, *valid = NULL;
  GObject *dialog;

  ags_set_string (&self->asked_base, ags_checkout_get_base (get_checkout (self)));
  if (snapshot == NULL || snapshot->branch == NULL || self->asked_base == NULL)
    return;

  if (!is_merge)
    /* Translators: both are the names of branches. */
    body = g_strdup_printf (_ ("“%1$s” will be pushed, and “gh” will ask for it to be merged "
                               "into “%2$s”, in the words of its commits."),
                            snapshot->branch, self->asked_base);
  else if (machine == NULL)
    /* Translators: both are the names of branches. */
    body = g_strdup_printf (_ ("The commits of “%1$s” will be merged into “%2$s” on this "
                               "computer. Nothing is pushed."),
                            snapshot->branch, self->asked_base);
  else
    body = g_strdup_printf (
        /* Translators: the names of two branches, and of a machine. */
        _ ("The commits of “%1$s” will be merged into “%2$s” on %3$s. Nothing is pushed."),
        snapshot->branch, self->asked_base, machine);
  valid = g_utf8_make_valid (body, -1);
  dialog =
      ags_compat_alert (widget, is_merge ? _ ("Merge Branch?") : _ ("Open Pull Request?"), valid);
  ags_compat_suggest (dialog, is_merge ? _ ("_Merge") : _ ("_Open"));
  AGS_WATCH (self, dialog, "response::confirm",
             is_merge ? merge_confirmed_cb : request_confirmed_cb);
}

static void
ags_branch_bar_dispose (GObject *object)
{
  AgsBranchBar *self = AGS_BRANCH_BAR (object);

  g_clear_object (&self->conversation);
  g_clear_pointer (&self->asked_base, g_free);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_BRANCH_BAR);

  G_OBJECT_CLASS (ags_branch_bar_parent_class)->dispose (object);
}

static void
ags_branch_bar_class_init (AgsBranchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_branch_bar_dispose;

  gtk_widget_class_install_action (widget_class, "branch.push", NULL, push_action);
  gtk_widget_class_install_action (widget_class, "branch.merge", NULL, ask_action);
  gtk_widget_class_install_action (widget_class, "branch.request", NULL, ask_action);

  g_type_ensure (AGS_TYPE_ERRAND_ROW);
  gtk_widget_class_set_css_name (widget_class, "branchbar");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/review/ags-branch-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsBranchBar, summary);
  gtk_widget_class_bind_template_child (widget_class, AgsBranchBar, push_button);
  gtk_widget_class_bind_template_child (widget_class, AgsBranchBar, merge_button);
  gtk_widget_class_bind_template_child (widget_class, AgsBranchBar, request_button);
  gtk_widget_class_bind_template_child (widget_class, AgsBranchBar, errand);
}

static void
ags_branch_bar_init (AgsBranchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_branch_bar_set_conversation (AgsBranchBar *self, AgsConversation *conversation)
{
  self->conversation = g_object_ref (conversation);
  AGS_WATCH (self, ags_conversation_get_workplace (conversation), "changed", update);
  update (self);
}
