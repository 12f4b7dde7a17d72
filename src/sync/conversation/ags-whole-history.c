/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-whole-history.h"

#include <glib/gi18n.h>

#define MANY_TURNS 100

typedef struct
{
  GSource *step;
  gboolean has_asked;
  gboolean is_for_store;
  AgsHistory *stretch; /* which then goes on in place of a long transcript */
} Load;

static void
schedule_step (Load *load)
{
  g_source_set_ready_time (load->step, 0);
}

static void
watch_history (Load *load, AgsHistory *history)
{
  g_signal_connect_swapped (history, "notify", G_CALLBACK (schedule_step), load);
  g_signal_connect_swapped (history, "written", G_CALLBACK (schedule_step), load);
}

/* Paging needs only the oldest turn, which has just come and so is not being read. */
static void
forget_stored (AgsConversation *conversation, Load *load)
{
  AgsHistory *history = load->stretch ?: ags_conversation_get_history (conversation);
  guint n_turns = ags_keyed_list_get_size (ags_history_get_turns (history));

  if (load->stretch != NULL)
    ags_history_forget_newest (history, n_turns - 1);
  else if (n_turns > MANY_TURNS && ags_history_can_forget (history))
    {
      load->stretch = ags_history_split (history, 1);
      watch_history (load, load->stretch);
    }
}

static const char *
explain_silence (AgsConversation *conversation)
{
  const AgsNotice *notice = ags_conversation_get_notice (conversation);

  switch (notice->kind)
    {
    case AGS_NOTICE_NONE:
      return NULL;
    case AGS_NOTICE_GONE:
      return _ ("The agent no longer has this session.");
    case AGS_NOTICE_SIGN_IN:
      return _ ("The agent asks you to sign in.");
    default:
      return notice->cause != NULL ? notice->cause : _ ("The agent cannot be reached.");
    }
}

/* Returns whether it is over, and then why it fell short, if it did. */
static gboolean
advance (AgsConversation *conversation, Load *load, const char **problem)
{
  AgsHistory *history = load->stretch ?: ags_conversation_get_history (conversation);
  gboolean is_current =
      ags_subscription_is_caught_up (ags_conversation_get_subscription (conversation))
      || ags_session_get_presence (ags_conversation_get_session (conversation))
             == AGS_SESSION_NOT_CREATED;

  if (g_cancellable_is_cancelled (ags_conversation_get_cancellable (conversation)))
    {
      *problem = _ ("The session was closed.");
      return TRUE;
    }

  /* The newest messages come first, since they may move the transcript. */
  *problem = is_current ? NULL : explain_silence (conversation);
  if (!ags_conversation_is_restored (conversation) || (!is_current && *problem == NULL)
      || ags_history_is_loading_older (history)
      || (load->is_for_store && ags_history_is_writing (history)))
    return FALSE;
  if (!ags_transcript_get_has_older (ags_history_get_transcript (history)))
    return TRUE;

  if (load->has_asked && ags_history_get_older_problem (history) != NULL)
    {
      *problem = ags_history_get_older_problem (history);
      return TRUE;
    }

  if (load->is_for_store && load->has_asked)
    forget_stored (conversation, load);
  load->has_asked = TRUE;
  ags_history_load_older (load->stretch ?: history);
  return FALSE;
}

static gboolean
step_cb (gpointer user_data)
{
  GTask *task = user_data;
  AgsConversation *conversation = g_task_get_source_object (task);
  Load *load = g_task_get_task_data (task);
  const char *problem = NULL;

  g_source_set_ready_time (load->step, -1);
  if (!g_cancellable_is_cancelled (g_task_get_cancellable (task))
      && !advance (conversation, load, &problem))
    return G_SOURCE_CONTINUE;

  g_signal_handlers_disconnect_by_data (conversation, load);
  g_signal_handlers_disconnect_by_data (ags_conversation_get_history (conversation), load);
  if (problem != NULL)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_FAILED, "%s", problem);
  else
    g_task_return_boolean (task, TRUE);

  if (load->stretch != NULL)
    ags_history_close (load->stretch, TRUE);
  g_clear_object (&load->stretch);

  ags_conversation_remove_viewer (conversation);
  return G_SOURCE_REMOVE;
}

static gboolean
dispatch_step (GSource *source, GSourceFunc callback, gpointer user_data)
{
  return callback (user_data);
}

static void
step_on_cancel (GSource *step, GCancellable *cancellable)
{
  g_autoptr (GSource) source = g_cancellable_source_new (cancellable);

  g_source_set_dummy_callback (source);
  g_source_add_child_source (step, source);
}

static void
begin (AgsConversation *conversation, gboolean is_for_store, GCancellable *cancellable,
       GAsyncReadyCallback callback, gpointer user_data)
{
  static GSourceFuncs step_funcs = { .dispatch = dispatch_step };
  GTask *task = g_task_new (conversation, cancellable, callback, user_data);
  g_autoptr (GSource) step = g_source_new (&step_funcs, sizeof (GSource));
  Load *load = g_new0 (Load, 1);

  load->step = step;
  load->is_for_store = is_for_store;
  g_task_set_source_tag (task, ags_whole_history_load_async);
  g_task_set_task_data (task, load, g_free);

  ags_conversation_add_viewer (conversation);
  g_signal_connect_swapped (conversation, "link-changed", G_CALLBACK (schedule_step), load);
  watch_history (load, ags_conversation_get_history (conversation));

  /* Frames and keys come before the next page. */
  g_source_set_priority (step, G_PRIORITY_DEFAULT_IDLE);
  g_source_set_callback (step, step_cb, task, g_object_unref);
  step_on_cancel (step, cancellable);
  step_on_cancel (step, ags_conversation_get_cancellable (conversation));
  schedule_step (load);
  g_source_attach (step, NULL);
}

void
ags_whole_history_load_async (AgsConversation *conversation, GCancellable *cancellable,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  begin (conversation, FALSE, cancellable, callback, user_data);
}

void
ags_whole_history_store_async (AgsConversation *conversation, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  begin (conversation, TRUE, cancellable, callback, user_data);
}

gboolean
ags_whole_history_load_finish (AgsConversation *conversation, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, conversation), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}
