/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-worktree-removal.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "sync/sessions/ags-task.h"
#include "ui/blocks/ags-outcome.h"
#include "ui/widgets/ags-compat.h"

typedef struct
{
  GtkWidget *stage;
  AgsEngine *engine;
  AgsSession *session;
  gboolean has_asked;
  AgsRemoval *removal;
} Offer;

static void
clear_offer (gpointer data)
{
  Offer *self = data;

  g_object_unref (self->stage);
  g_object_unref (self->engine);
  g_object_unref (self->session);
  g_clear_pointer (&self->removal, ags_removal_free);
}

static void
offer_unref (gpointer self)
{
  g_rc_box_release_full (self, clear_offer);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Offer, offer_unref)

static void
remove_worktree (gpointer data)
{
  g_autoptr (Offer) self = g_rc_box_acquire (data);
  g_autoptr (GError) error = NULL;

  if (ags_engine_remove_worktree (self->engine, self->session, self->removal, &error))
    ags_outcome_toast (self->stage, _ ("Worktree removed"), NULL, NULL, NULL, NULL);
  else
    ags_outcome_show_error (self->stage, _ ("Could Not Remove the Worktree"), error);
}

static void
confirmed_cb (Offer *self)
{
  ags_fiber_start (NULL, remove_worktree, self);
}

static void
add_list (GString *text, const char *heading, const char *names)
{
  if (names != NULL)
    g_string_append_printf (text, "%s%s\n%s", text->len > 0 ? "\n\n" : "", heading, names);
}

static void
ask (Offer *self)
{
  const AgsRemoval *removal = self->removal;
  gboolean loses_work =
      removal->uncommitted != NULL || (removal->unmerged != NULL && removal->branch == NULL);
  g_autoptr (GString) lists = g_string_new (NULL);
  g_autofree char *folder = g_filename_display_name (removal->folder);
  /* Translators: %s is the path of a folder. */
  g_autofree char *body = g_strdup_printf (
      removal->is_missing ? _ ("“%s” has been deleted already. Git will forget it.")
                          : _ ("“%s” will be deleted for good."),
      folder);
  GObject *dialog = ags_compat_confirm (self->stage,
                                        loses_work ? _ ("Remove the Worktree and Lose Its Work?")
                                                   : _ ("Remove the Worktree?"),
                                        body, _ ("_Remove"));

  add_list (lists, _ ("Not committed, and lost:"), removal->uncommitted);
  add_list (lists,
            removal->branch != NULL ? _ ("Not merged, so the branch stays:")
                                    : _ ("On no branch, and lost:"),
            removal->unmerged);
  add_list (lists, _ ("Ignored by Git, and deleted too:"), removal->ignored);
  if (lists->len > 0)
    g_object_set (dialog, "extra-child", ags_output_view_new (_ ("In the Worktree"), lists->str),
                  NULL);

  g_object_set_data_full (dialog, "ags-offer", g_rc_box_acquire (self), offer_unref);
  g_signal_connect_swapped (dialog, "response::confirm", G_CALLBACK (confirmed_cb), self);
}

static void
plan (gpointer data)
{
  g_autoptr (Offer) self = data;
  g_autoptr (GError) error = NULL;

  self->removal = ags_engine_plan_worktree_removal (self->engine, self->session, &error);
  if (self->removal != NULL && gtk_widget_get_realized (self->stage))
    ask (self);
  else if (error != NULL && self->has_asked)
    ags_outcome_show_error (self->stage, _ ("Could Not Remove the Worktree"), error);
}

void
ags_worktree_removal_offer (GtkWidget *parent, AgsEngine *engine, AgsSession *session,
                            gboolean has_asked)
{
  Offer offer;

  if (!ags_engine_has_worktree (engine, session))
    return;

  offer = (Offer){ ags_outcome_ref_stage (parent), g_object_ref (engine), g_object_ref (session),
                   has_asked };
  ags_fiber_start (NULL, plan, g_rc_box_dup (sizeof offer, &offer));
}
