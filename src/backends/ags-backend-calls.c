/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The methods of a backend that wait. What they are given is mostly borrowed from the model, which
 * goes on changing meanwhile, so they get copies. */

#include "config.h"

#include "backends/ags-backend.h"

#include "backends/ags-gated-stream.h"

typedef struct
{
  AgsBackend *backend;
  AgsBackendClass *klass;
  GStringChunk *strings;
  const AgsTopic *topic;
  AgsTopic kept_topic;
  AgsPromptRecord prompt;
  AgsAnswer answer;
} Call;

static const char *
keep (Call *call, const char *string)
{
  return string != NULL ? g_string_chunk_insert (call->strings, string) : NULL;
}

static GVariant *
keep_variant (GVariant *variant)
{
  return variant != NULL ? g_variant_ref (variant) : NULL;
}

static const AgsPromptRecord *
keep_prompt (Call *call, const AgsPromptRecord *prompt)
{
  call->prompt = (AgsPromptRecord){ keep (call, prompt->id),
                                    keep (call, prompt->text),
                                    keep (call, prompt->after),
                                    keep (call, prompt->receipt),
                                    keep_variant (prompt->options),
                                    keep_variant (prompt->attachments),
                                    prompt->steers };
  return &call->prompt;
}

static const AgsAnswer *
keep_answer (Call *call, const AgsAnswer *answer)
{
  call->answer = (AgsAnswer){ keep (call, answer->request_id),   answer->kind,
                              keep (call, answer->choice),       keep_variant (answer->answers),
                              keep (call, answer->execution_id), keep (call, answer->reason) };
  return &call->answer;
}

static Call *
call_new (AgsBackend *backend, const AgsTopic *topic)
{
  Call *call = g_new (Call, 1);

  *call =
      (Call){ g_object_ref (backend), AGS_BACKEND_GET_CLASS (backend), g_string_chunk_new (256) };
  if (topic != NULL)
    {
      call->kept_topic = ags_topic_copy (topic);
      call->topic = &call->kept_topic;
    }

  return call;
}

static void
call_end (Call *call)
{
  ags_fiber_leave_starter ();
  ags_topic_clear (&call->kept_topic);
  g_clear_pointer (&call->prompt.options, g_variant_unref);
  g_clear_pointer (&call->prompt.attachments, g_variant_unref);
  g_clear_pointer (&call->answer.answers, g_variant_unref);
  g_string_chunk_free (call->strings);
  g_object_unref (call->backend);
  g_free (call);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Call, call_end)

static gboolean
may_load (Call *call, GError **error)
{
  return ags_backend_reach_topic (call->backend, call->topic, error);
}

static gboolean
may_go_on (Call *call, GError **error)
{
  return call->topic == NULL
         || ags_backend_stay_in_folder (call->backend, call->topic->folder, error);
}

AgsStream *
ags_backend_open_stream (AgsBackend *self, const AgsTopic *topic, const char *cursor)
{
  if (topic != NULL && ags_backend_is_gated (self))
    return ags_gated_stream_new (self, topic, cursor);

  return AGS_BACKEND_GET_CLASS (self)->open_stream (self, topic, cursor);
}

gboolean
ags_backend_ping (AgsBackend *self, GError **error)
{
  g_autoptr (Call) call = call_new (self, NULL);

  return call->klass->ping (self, error);
}

char *
ags_backend_pair (AgsBackend *self, const char *code, GError **error)
{
  g_autoptr (Call) call = call_new (self, NULL);

  return call->klass->pair (self, keep (call, code), error);
}

AgsBatch *
ags_backend_fetch (AgsBackend *self, const AgsTopic *topic, const char *older, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, older);

  return may_load (call, error) ? call->klass->fetch (self, call->topic, kept, error) : NULL;
}

GStrv
ags_backend_list_folders (AgsBackend *self, GError **error)
{
  g_autoptr (Call) call = call_new (self, NULL);

  return call->klass->list_folders (self, error);
}

char *
ags_backend_check_folder (AgsBackend *self, const char *folder, GError **error)
{
  g_autoptr (Call) call = call_new (self, NULL);

  return call->klass->check_folder (self, keep (call, folder), error);
}

AgsSetup *
ags_backend_describe (AgsBackend *self, const AgsTopic *topic, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);

  return may_load (call, error) ? call->klass->describe (self, call->topic, error) : NULL;
}

gboolean
ags_backend_prepare (AgsBackend *self, const AgsTopic *topic, GVariant *options, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  g_autoptr (GVariant) kept = keep_variant (options);

  if (topic != NULL
      && !ags_backend_enter_folder (self, call->topic->folder,
                                    ags_get_chosen (kept, AGS_OPTION_CONSENT), error))
    return FALSE;

  return call->klass->prepare == NULL || call->klass->prepare (self, call->topic, kept, error);
}

AgsSignIn *
ags_backend_describe_sign_in (AgsBackend *self, GError **error)
{
  g_autoptr (Call) call = call_new (self, NULL);

  return call->klass->describe_sign_in (self, error);
}

gboolean
ags_backend_sign_in (AgsBackend *self, const char *method, GError **error)
{
  g_autoptr (Call) call = call_new (self, NULL);

  return call->klass->sign_in (self, keep (call, method), error);
}

char *
ags_backend_create_session (AgsBackend *self, const AgsTopic *topic, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);

  return may_go_on (call, error) ? call->klass->create_session (self, call->topic, error) : NULL;
}

char *
ags_backend_send (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                  GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const AgsPromptRecord *kept = keep_prompt (call, prompt);

  return may_go_on (call, error) ? call->klass->send (self, call->topic, kept, error) : NULL;
}

gboolean
ags_backend_find_prompt (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                         AgsArrival *arrival, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const AgsPromptRecord *kept = keep_prompt (call, prompt);

  return may_go_on (call, error)
         && call->klass->find_prompt (self, call->topic, kept, arrival, error);
}

gboolean
ags_backend_stop (AgsBackend *self, const AgsTopic *topic, const char *execution_id, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, execution_id);

  return may_go_on (call, error) && call->klass->stop (self, call->topic, kept, error);
}

gboolean
ags_backend_answer (AgsBackend *self, const AgsTopic *topic, const AgsAnswer *answer,
                    GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const AgsAnswer *kept = keep_answer (call, answer);

  return may_go_on (call, error) && call->klass->answer (self, call->topic, kept, error);
}

gboolean
ags_backend_rename (AgsBackend *self, const AgsTopic *topic, const char *title, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, title);

  return may_load (call, error) && call->klass->rename (self, call->topic, kept, error);
}

gboolean
ags_backend_command (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                     AgsCommand command, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, execution_id);

  return may_load (call, error) && call->klass->command (self, call->topic, kept, command, error);
}

char *
ags_backend_peek (AgsBackend *self, const char *path, GError **error)
{
  g_autoptr (Call) call = call_new (self, NULL);

  return call->klass->peek (self, keep (call, path), error);
}

gboolean
ags_backend_set_asking (AgsBackend *self, const AgsTopic *topic, const char *value, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, value);

  return may_go_on (call, error) && call->klass->set_asking (self, call->topic, kept, error);
}

gboolean
ags_backend_archive (AgsBackend *self, const AgsTopic *topic, gboolean archived, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);

  return may_load (call, error) && call->klass->archive (self, call->topic, archived, error);
}

gboolean
ags_backend_settle (AgsBackend *self, const AgsTopic *topic, gboolean settled, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);

  return may_load (call, error) && call->klass->settle (self, call->topic, settled, error);
}

gboolean
ags_backend_remove (AgsBackend *self, const AgsTopic *topic, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);

  return may_load (call, error) && call->klass->remove (self, call->topic, error);
}

char *
ags_backend_fork (AgsBackend *self, const AgsTopic *topic, const char *execution_id, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, execution_id);

  return may_load (call, error) ? call->klass->fork (self, call->topic, kept, error) : NULL;
}

AgsRevertPlan *
ags_backend_plan_revert (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                         GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, execution_id);

  return may_load (call, error) ? call->klass->plan_revert (self, call->topic, kept, error) : NULL;
}

gboolean
ags_backend_revert (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                    AgsRevertReach reach, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, execution_id);

  return may_load (call, error) && call->klass->revert (self, call->topic, kept, reach, error);
}

gboolean
ags_backend_undo_revert (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                         GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, execution_id);

  return may_load (call, error) && call->klass->undo_revert (self, call->topic, kept, error);
}

gboolean
ags_backend_compact (AgsBackend *self, const AgsTopic *topic, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);

  return may_load (call, error) && call->klass->compact (self, call->topic, error);
}

GStrv
ags_backend_find_files (AgsBackend *self, const AgsTopic *topic, const char *query, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, query);

  return may_load (call, error) ? call->klass->find_files (self, call->topic, kept, error) : NULL;
}

char *
ags_backend_list_changes (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                          GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);
  const char *kept = keep (call, execution_id);

  return may_load (call, error) ? call->klass->list_changes (self, call->topic, kept, error) : NULL;
}

char *
ags_backend_list_checkout (AgsBackend *self, const AgsTopic *topic, gboolean is_branch,
                           GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);

  return may_load (call, error) ? call->klass->list_checkout (self, call->topic, is_branch, error)
                                : NULL;
}

char *
ags_backend_make_worktree (AgsBackend *self, const AgsTopic *topic, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);

  return may_load (call, error) ? call->klass->make_worktree (self, call->topic, error) : NULL;
}

AgsRemoteShell *
ags_backend_run_shell (AgsBackend *self, const AgsTopic *topic, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);

  return may_load (call, error) ? call->klass->run_shell (self, call->topic, error) : NULL;
}

gboolean
ags_backend_measure (AgsBackend *self, const AgsTopic *topic, AgsUsage *usage, GError **error)
{
  g_autoptr (Call) call = call_new (self, topic);

  return may_load (call, error) && call->klass->measure (self, call->topic, usage, error);
}
