/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-worktree-group.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "host/ags-ssh-host.h"

/* A path that is being typed is looked at once that has paused. */
#define TYPING_PAUSE_MS 150

struct _AgsWorktreeGroup
{
  AdwPreferencesGroup parent_instance;

  AdwActionRow *choice;
  GtkSwitch *toggle;
  AdwComboRow *base;
  GtkEditable *branch;
  GtkEditable *copied;
  GtkEditable *setup;

  AgsEngine *engine;
  AgsServer *server;
  AgsLocalAgent *agent; /* any of its machine */
  gboolean was_reached;
  char *folder;
  GCancellable *looking;
  AgsFuture *looked;
  AgsTaskOffer *offer;
};

G_DEFINE_FINAL_TYPE (AgsWorktreeGroup, ags_worktree_group, ADW_TYPE_PREFERENCES_GROUP)

typedef struct
{
  AgsWorktreeGroup *group;
  const AgsTaskPlace *place;
} Start;

static AgsFormDialog *
get_dialog (AgsWorktreeGroup *self)
{
  return AGS_FORM_DIALOG (gtk_widget_get_ancestor (GTK_WIDGET (self), AGS_TYPE_FORM_DIALOG));
}

static void
update (AgsWorktreeGroup *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->base), gtk_switch_get_active (self->toggle)
                                                       && self->offer != NULL
                                                       && self->offer->bases != NULL);
}

static void
submit_cb (AgsWorktreeGroup *self)
{
  ags_form_dialog_submit (get_dialog (self));
}

static void
show_offer (AgsWorktreeGroup *self)
{
  const AgsProject *project = self->offer->project;
  GStrv bases = self->offer->bases;
  g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *const *) bases);

  adw_combo_row_set_model (self->base, G_LIST_MODEL (names));
  for (guint i = 0; bases != NULL && bases[i] != NULL; i++)
    if (g_str_equal (bases[i], project->base))
      adw_combo_row_set_selected (self->base, i);
  gtk_editable_set_text (self->copied, project->copied);
  gtk_editable_set_text (self->setup, project->setup);
  gtk_switch_set_active (self->toggle, project->uses_worktrees);
}

static void
look (gpointer data)
{
  AgsWorktreeGroup *self = data;
  g_autoptr (AgsFuture) looked = ags_future_ref (self->looked);
  g_autoptr (AgsTaskOffer) offer = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *reason = NULL;

  if (ags_fiber_sleep (TYPING_PAUSE_MS, &error))
    offer = ags_engine_offer_task (
        self->engine, &(AgsTaskPlace){ self->server, self->agent, self->folder }, &error);

  if (!ags_fiber_is_cancelled ())
    {
      self->offer = g_steal_pointer (&offer);
      reason = g_markup_escape_text (
          error != NULL ? error->message : _ ("On a branch of its own, apart from your other work"),
          -1);
      adw_action_row_set_subtitle (self->choice, reason);
      gtk_widget_set_sensitive (GTK_WIDGET (self->choice), error == NULL);
      gtk_widget_set_visible (GTK_WIDGET (self),
                              error == NULL
                                  || g_error_matches (error, AGS_GIT_ERROR, AGS_GIT_ERROR_REFUSED));
      if (self->offer != NULL)
        show_offer (self);
      else
        gtk_switch_set_active (self->toggle, FALSE);
      update (self);
    }
  ags_future_settle (looked, NULL, NULL);
}

static AgsProject *
read_fields (AgsWorktreeGroup *self)
{
  GtkStringObject *base = adw_combo_row_get_selected_item (self->base);
  AgsProject project = { gtk_switch_get_active (self->toggle),
                         g_strdup (base != NULL ? gtk_string_object_get_string (base) : ""),
                         g_strdup (gtk_editable_get_text (self->copied)),
                         g_strstrip (g_strdup (gtk_editable_get_text (self->setup))) };

  return g_memdup2 (&project, sizeof project);
}

static void
start (gpointer data)
{
  g_autoptr (AgsWorktreeGroup) self = g_object_ref (((Start *) data)->group);
  g_autoptr (AgsFormDialog) dialog = g_object_ref (get_dialog (self));
  AgsTaskPlace place = *((Start *) data)->place;
  G_GNUC_UNUSED g_autoptr (GObject) owner =
      g_object_ref (place.server != NULL ? G_OBJECT (place.server) : G_OBJECT (place.agent));
  g_autofree char *folder = g_strdup (place.folder), *branch = NULL;
  g_autoptr (AgsProject) project = NULL;
  g_autoptr (AgsSession) session = NULL;
  g_autoptr (GError) error = NULL;

  /* However quickly it is submitted, the project’s choice holds. */
  place.folder = folder;
  if (!ags_future_await (self->looked, NULL, NULL))
    return;

  if (self->offer != NULL)
    {
      project = read_fields (self);
      branch = g_strdup (gtk_editable_get_text (self->branch));
      session = ags_engine_start_task (ags_form_dialog_get_engine (dialog), &place, project, branch,
                                       &error);
    }
  else
    session = ags_engine_start_in_place (ags_form_dialog_get_engine (dialog), &place, &error);
  ags_form_dialog_conclude (dialog, session, error);
}

static void
forget (AgsWorktreeGroup *self)
{
  g_cancellable_cancel (self->looking);
  g_clear_object (&self->looking);
  g_clear_pointer (&self->looked, ags_future_unref);
  g_clear_pointer (&self->offer, ags_task_offer_free);
}

static void
ags_worktree_group_dispose (GObject *object)
{
  AgsWorktreeGroup *self = AGS_WORKTREE_GROUP (object);

  forget (self);
  g_clear_object (&self->engine);
  g_clear_object (&self->server);
  g_clear_object (&self->agent);
  g_clear_pointer (&self->folder, g_free);

  G_OBJECT_CLASS (ags_worktree_group_parent_class)->dispose (object);
}

static void
ags_worktree_group_class_init (AgsWorktreeGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_worktree_group_dispose;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-worktree-group.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsWorktreeGroup, choice);
  gtk_widget_class_bind_template_child (widget_class, AgsWorktreeGroup, toggle);
  gtk_widget_class_bind_template_child (widget_class, AgsWorktreeGroup, base);
  gtk_widget_class_bind_template_child (widget_class, AgsWorktreeGroup, branch);
  gtk_widget_class_bind_template_child (widget_class, AgsWorktreeGroup, copied);
  gtk_widget_class_bind_template_child (widget_class, AgsWorktreeGroup, setup);
  gtk_widget_class_bind_template_callback (widget_class, submit_cb);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

static void
ags_worktree_group_init (AgsWorktreeGroup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_add_css_class (GTK_WIDGET (gtk_editable_get_delegate (self->setup)), "monospace");
}

static const char *
get_machine (AgsLocalAgent *agent)
{
  return agent != NULL ? ags_local_agent_get_machine (agent) : NULL;
}

void
ags_worktree_group_set_place (AgsWorktreeGroup *self, AgsEngine *engine, const AgsTaskPlace *place)
{
  gboolean is_new = g_set_object (&self->server, place->server);
  gboolean is_reached = ags_host_is_reached (ags_get_host (get_machine (place->agent)));

  is_new |= g_strcmp0 (get_machine (place->agent), get_machine (self->agent)) != 0;
  is_new |= is_reached && !self->was_reached;
  self->was_reached = is_reached;
  g_set_object (&self->agent, place->agent);
  g_set_object (&self->engine, engine);
  if (!ags_set_string (&self->folder, place->folder) && !is_new)
    return;

  forget (self);
  if (self->folder == NULL)
    {
      gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
      return;
    }

  self->looking = g_cancellable_new ();
  self->looked = ags_future_new (NULL, NULL);
  ags_fiber_start (self->looking, look, self);
}

void
ags_worktree_group_start (AgsWorktreeGroup *self, const AgsTaskPlace *place,
                          GCancellable *cancellable)
{
  ags_fiber_start (cancellable, start, &(Start){ self, place });
}
