/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The window’s actions that change a session. */

#include "config.h"

#include "ui/ags-window-private.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "sync/sessions/ags-carry-over.h"
#include "ui/ags-revert-dialog.h"
#include "ui/ags-worktree-removal.h"
#include "ui/blocks/ags-outcome.h"
#include "ui/setup/ags-rename-dialog.h"
#include "ui/widgets/ags-compat.h"
#include "workspace/ags-git.h"

#define UNDO_SECONDS 15

/* What waits for a confirmation, or for the server. */
typedef struct
{
  AgsWindow *window; /* weak */
  AgsSession *session;
  char *execution_id;
  char *prompt; /* of that execution */
  gboolean can_undo;
  gboolean files_refused;
} Pending;

static char *
dup_prompt (AgsWindow *self, const char *execution_id)
{
  AgsExecution *execution = ags_conversation_find_execution (self->conversation, execution_id);
  AgsKeyedList *parts = execution != NULL ? ags_execution_get_parts (execution) : NULL;

  for (guint i = 0; parts != NULL && i < ags_keyed_list_get_size (parts); i++)
    if (ags_part_get_record (ags_keyed_list_get (parts, i))->kind == AGS_PART_PROMPT)
      return g_strdup (ags_part_get_record (ags_keyed_list_get (parts, i))->text);

  return NULL;
}

static Pending *
pending_new (AgsWindow *window, AgsSession *session, const char *execution_id)
{
  Pending *pending = g_rc_box_new0 (Pending);

  g_set_weak_pointer (&pending->window, window);
  pending->session = g_object_ref (session);
  pending->execution_id = g_strdup (execution_id);
  pending->prompt = execution_id != NULL ? dup_prompt (window, execution_id) : NULL;
  return pending;
}

static void
pending_clear (gpointer data)
{
  Pending *pending = data;

  g_clear_weak_pointer (&pending->window);
  g_object_unref (pending->session);
  g_free (pending->execution_id);
  g_free (pending->prompt);
}

static void
pending_unref (gpointer pending)
{
  g_rc_box_release_full (pending, pending_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Pending, pending_unref)

/* Shows @error. Returns whether there is none, and the window is still open. */
static gboolean
report (Pending *pending, const GError *error)
{
  gboolean is_open =
      pending->window != NULL && gtk_widget_get_realized (GTK_WIDGET (pending->window));

  pending->files_refused = is_open && error != NULL && error->domain == AGS_GIT_ERROR;
  if (!is_open)
    return FALSE;

  if (pending->files_refused)
    ags_outcome_show_error (GTK_WIDGET (pending->window->toasts), _ ("Could Not Restore the Files"),
                            error);
  else if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ags_window_show_toast (pending->window, error->message);

  return error == NULL;
}

static AgsSession *
finish (Pending *pending, GObject *engine, GAsyncResult *result)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsSession) session = ags_engine_act_finish (AGS_ENGINE (engine), result, &error);

  return report (pending, error) ? g_steal_pointer (&session) : NULL;
}

static void
confirm (Pending *pending, const char *heading, const char *body, const char *label,
         void (*confirmed) (Pending *pending))
{
  GObject *dialog = ags_compat_confirm (GTK_WIDGET (pending->window), heading, body, label);

  g_object_set_data_full (dialog, "ags-pending", pending, pending_unref);
  g_signal_connect_swapped (dialog, "response::confirm", G_CALLBACK (confirmed), pending);
}

static void
rename_action (GtkWidget *widget, const char *name, GVariant *ids)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *session =
      ids != NULL ? ags_engine_look_up_session (self->engine, ids) : ags_window_get_session (self);

  if (session == NULL)
    return;

  ags_window_show_session (self, session);
  ags_form_dialog_present (ags_rename_dialog_new (self->engine, self->conversation), widget);
}

static void
pin_action (GtkWidget *widget, const char *name, GVariant *ids)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *session = ags_engine_look_up_session (self->engine, ids);

  if (session != NULL)
    ags_engine_pin (self->engine, session, g_str_equal (name, "session.pin"));
}

static void
archived_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Pending) pending = user_data;
  g_autoptr (AgsSession) session = finish (pending, engine, result);
  AdwToast *toast;

  if (session == NULL || ags_session_get_record (session)->shelf != AGS_SHELF_ARCHIVED)
    return;

  if (ags_window_get_session (pending->window) == session)
    ags_window_show_session (pending->window, NULL);

  toast = adw_toast_new (_ ("Session archived"));
  adw_toast_set_button_label (toast, _ ("_Undo"));
  adw_toast_set_action_target (toast, "(ss)", ags_session_get_server_id (session),
                               ags_session_get_id (session));
  adw_toast_set_action_name (toast, "session.unarchive");
  ags_outcome_add_toast (GTK_WIDGET (pending->window->toasts), toast);
  ags_worktree_removal_offer (pending->window->content, AGS_ENGINE (engine), session, FALSE);
}

static void
archive_action (GtkWidget *widget, const char *name, GVariant *ids)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *session = ags_engine_look_up_session (self->engine, ids);

  if (session != NULL && ags_engine_offers (self->engine, session, AGS_CAN_ARCHIVE))
    ags_engine_archive_async (self->engine, session, g_str_equal (name, "session.archive"),
                              archived_cb, pending_new (self, session, NULL));
}

static void
acted_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Pending) pending = user_data;
  AgsSession *session = finish (pending, engine, result);

  g_clear_object (&session);
}

static void
settle_action (GtkWidget *widget, const char *name, GVariant *ids)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *session = ags_engine_look_up_session (self->engine, ids);

  if (session != NULL && ags_engine_offers (self->engine, session, AGS_CAN_SETTLE))
    ags_engine_settle_async (self->engine, session, g_str_equal (name, "session.settle"), acted_cb,
                             pending_new (self, session, NULL));
}

static void
deleted_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Pending) pending = user_data;
  g_autoptr (AgsSession) session = finish (pending, engine, result);

  if (session != NULL)
    ags_worktree_removal_offer (pending->window->content, AGS_ENGINE (engine), session, FALSE);
}

static void
remove_worktree_action (GtkWidget *widget, const char *name, GVariant *ids)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *session = ags_engine_look_up_session (self->engine, ids);

  if (session != NULL)
    ags_worktree_removal_offer (self->content, self->engine, session, TRUE);
}

static void
delete_confirmed_cb (Pending *pending)
{
  ags_engine_delete_async (pending->window->engine, pending->session, deleted_cb,
                           g_rc_box_acquire (pending));
}

static void
delete_action (GtkWidget *widget, const char *name, GVariant *ids)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *session = ags_engine_look_up_session (self->engine, ids);
  g_autofree char *body = NULL;

  if (session == NULL)
    return;

  body = g_strdup_printf (
      ags_engine_has_set_aside (self->engine)
          /* Translators: %s is the title of a session. */
          ? _ ("“%s” will be deleted for good, with its draft and any unsent messages. So will the "
               "damaged history that was set aside, which may hold a copy.")
          /* Translators: %s is the title of a session. */
          : _ ("“%s” will be deleted for good, with its draft and any unsent messages."),
      ags_session_get_title (session));
  confirm (pending_new (self, session, NULL), _ ("Delete Session?"), body, _ ("_Delete"),
           delete_confirmed_cb);
}

/* Either way the conversation now ends before the prompt, which is ready to be sent anew. */
static void
go_back (Pending *pending, AgsSession *session)
{
  if (ags_window_get_session (pending->window) != pending->session)
    return;

  ags_window_enter_session (pending->window, session);
  if (pending->prompt != NULL)
    ags_chat_view_add_text (pending->window->chat_view, pending->prompt);
}

static void
forked_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Pending) pending = user_data;
  g_autoptr (AgsSession) session = finish (pending, engine, result);

  if (session != NULL)
    go_back (pending, session);
}

static void
fork_action (GtkWidget *widget, const char *name, GVariant *execution_id)
{
  AgsWindow *self = AGS_WINDOW (widget);
  Pending *pending =
      pending_new (self, ags_window_get_session (self), g_variant_get_string (execution_id, NULL));

  ags_engine_fork_async (self->engine, pending->session, pending->execution_id, forked_cb, pending);
}

static void
carry_over (gpointer data)
{
  AgsWindow *window = data;
  g_autoptr (AgsEngine) engine = g_object_ref (window->engine);
  g_autoptr (Pending) pending = pending_new (window, ags_window_get_session (window), NULL);
  AgsConversation *old = ags_engine_open (engine, pending->session);
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsSession) session = ags_engine_carry_over (engine, old, &error);

  if (report (pending, error))
    go_back (pending, session);
  ags_engine_close (engine, old);
}

static void
carry_over_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  if (AGS_WINDOW (widget)->conversation != NULL)
    ags_fiber_start (NULL, carry_over, widget);
}

static void offer_undo (Pending *pending, guint seconds);

static void
undone_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Pending) pending = user_data;
  g_autoptr (AgsSession) session = finish (pending, engine, result);

  /* It may be the only way back to the user’s own changes, so it stays until it is dismissed. */
  if (pending->files_refused)
    offer_undo (pending, 0);
  if (session != NULL && pending->prompt != NULL
      && ags_window_get_session (pending->window) == session
      && ags_engine_offers (AGS_ENGINE (engine), session, AGS_CAN_UNDO_REVERT))
    ags_chat_view_remove_text (pending->window->chat_view, pending->prompt);
}

static void
undo_clicked_cb (Pending *pending)
{
  ags_engine_undo_revert_async (pending->window->engine, pending->session, pending->execution_id,
                                undone_cb, g_rc_box_acquire (pending));
}

static void
offer_undo (Pending *pending, guint seconds)
{
  AdwToast *toast = adw_toast_new (_ ("Session reverted"));

  adw_toast_set_button_label (toast, _ ("_Undo"));
  adw_toast_set_timeout (toast, seconds);
  g_object_set_data_full (G_OBJECT (toast), "ags-pending", g_rc_box_acquire (pending),
                          pending_unref);
  g_signal_connect_swapped (toast, "button-clicked", G_CALLBACK (undo_clicked_cb), pending);
  ags_outcome_add_toast (GTK_WIDGET (pending->window->toasts), toast);
}

static void
reverted_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Pending) pending = user_data;
  g_autoptr (AgsSession) session = finish (pending, engine, result);

  if (session == NULL)
    return;

  if (ags_engine_offers (AGS_ENGINE (engine), session, AGS_CAN_REVERT))
    go_back (pending, session);
  if (pending->can_undo)
    offer_undo (pending, UNDO_SECONDS);
}

static void
revert_answered_cb (Pending *pending, const char *response, GObject *dialog)
{
  g_auto (GStrv) spared = ags_revert_dialog_list_spared (dialog);
  AgsRevertChoice choice = { g_str_equal (response, "all") ? AGS_REVERT_ALL_FILES
                                                           : AGS_REVERT_OWN_FILES,
                             spared };

  if (!g_str_equal (response, "cancel"))
    ags_engine_revert_async (pending->window->engine, pending->session, pending->execution_id,
                             &choice, reverted_cb, g_rc_box_acquire (pending));
}

static void
planned_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Pending) pending = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsRevertPlan) plan =
      ags_engine_plan_revert_finish (AGS_ENGINE (engine), result, &error);
  GObject *dialog;

  if (!report (pending, error) || ags_window_get_session (pending->window) != pending->session)
    return;

  pending->can_undo = plan->is_by_hunk || plan->can_restore_messages;
  dialog = ags_revert_dialog_present (GTK_WIDGET (pending->window), plan);
  g_object_set_data_full (dialog, "ags-pending", g_rc_box_acquire (pending), pending_unref);
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (revert_answered_cb), pending);
}

static void
revert_action (GtkWidget *widget, const char *name, GVariant *execution_id)
{
  AgsWindow *self = AGS_WINDOW (widget);
  Pending *pending =
      pending_new (self, ags_window_get_session (self), g_variant_get_string (execution_id, NULL));

  ags_engine_plan_revert_async (self->engine, pending->session, pending->execution_id, planned_cb,
                                pending);
}

void
ags_window_install_session_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.rename-session", NULL, rename_action);
  gtk_widget_class_install_action (widget_class, "win.carry-over", NULL, carry_over_action);

  /* These take the ids of a server and a session. */
  gtk_widget_class_install_action (widget_class, "session.rename", "(ss)", rename_action);
  gtk_widget_class_install_action (widget_class, "session.pin", "(ss)", pin_action);
  gtk_widget_class_install_action (widget_class, "session.unpin", "(ss)", pin_action);
  gtk_widget_class_install_action (widget_class, "session.archive", "(ss)", archive_action);
  gtk_widget_class_install_action (widget_class, "session.unarchive", "(ss)", archive_action);
  gtk_widget_class_install_action (widget_class, "session.settle", "(ss)", settle_action);
  gtk_widget_class_install_action (widget_class, "session.unsettle", "(ss)", settle_action);
  gtk_widget_class_install_action (widget_class, "session.remove-worktree", "(ss)",
                                   remove_worktree_action);
  gtk_widget_class_install_action (widget_class, "session.delete", "(ss)", delete_action);

  /* These take the id of an execution of the session that is shown. */
  gtk_widget_class_install_action (widget_class, "chat.fork", "s", fork_action);
  gtk_widget_class_install_action (widget_class, "chat.revert", "s", revert_action);
}
