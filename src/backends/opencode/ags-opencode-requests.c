/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-requests.h"

#include "backends/opencode/ags-opencode-round.h"
#include "net/ags-json.h"

typedef struct
{
  char *session_id;
  char *id;         /* of the execution or request */
  JsonObject *body; /* of an answer; NULL declines a question */
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_free (job->session_id);
  g_free (job->id);
  g_clear_pointer (&job->body, json_object_unref);
  g_free (job);
}

static Job *
add_job (GTask *task, const AgsTopic *topic, const char *id)
{
  Job *job = g_new0 (Job, 1);

  job->session_id = g_strdup (topic->id);
  job->id = g_strdup (id);
  g_task_set_task_data (task, job, free_job);
  return job;
}

static gboolean
is_being_answered (JsonArray *newest, const char *id)
{
  for (guint i = ags_json_length (newest); i > 0; i--)
    {
      JsonObject *info = ags_json_object (ags_json_object_at (newest, i - 1), "info");

      /* Once a step has ended, the work belongs to any prompt that came after it. */
      if (ags_json_is (info, "role", "assistant"))
        return ags_json_is (info, "parentID", id)
               && (i == ags_json_length (newest) || !ags_json_has (info, "time.completed"));
    }

  return FALSE;
}

static void
abort_if_newest (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);
  JsonArray *newest = ags_opencode_round_get_array (answers, "messages");

  /* The server stops whatever runs in the session. */
  if (is_being_answered (newest, job->id) || ags_opencode_is_unanswered (newest, job->id))
    ags_opencode_call (
        task,
        &(AgsOpencodeCall){ .method = "POST",
                            .path = ags_http_format_path ("/session/%s/abort", job->session_id) },
        ags_opencode_return_true);
  else
    g_task_return_boolean (task, TRUE);
}

/* In any other folder, the request looks gone. */
static void
post_answer (GTask *task, const char *folder)
{
  Job *job = g_task_get_task_data (task);
  gboolean is_approval = ags_json_has (job->body, "reply");
  char *path =
      ags_http_format_path ("/%s/%s/%s?directory=%s", is_approval ? "permission" : "question",
                            job->id, job->body != NULL ? "reply" : "reject", folder);

  ags_opencode_call (task, &(AgsOpencodeCall){ .method = "POST", .path = path, .body = job->body },
                     ags_opencode_return_true);
}

static void
got_session (GTask *task, AgsOpencodeRound *answers)
{
  post_answer (task,
               ags_json_string (ags_opencode_round_get_object (answers, "session"), "directory"));
}

void
ags_opencode_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                   GTask *task)
{
  add_job (task, topic, execution_id);
  ags_opencode_call (task, AGS_OPENCODE_GET_NEWEST (topic->id, AGS_OPENCODE_N_NEWEST),
                     abort_if_newest);
  g_object_unref (task);
}

void
ags_opencode_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                     GTask *task)
{
  Job *job = add_job (task, topic, answer->request_id);

  if (answer->kind == AGS_PART_APPROVAL)
    {
      job->body = json_object_new ();
      ags_json_set_string (job->body, "reply", answer->choice);
    }
  else if (answer->answers != NULL)
    {
      job->body = json_object_new ();
      json_object_set_member (job->body, "answers", json_gvariant_serialize (answer->answers));
    }

  if (topic->folder != NULL)
    post_answer (task, topic->folder);
  else
    ags_opencode_call (task, AGS_OPENCODE_GET_SESSION (topic->id), got_session);
  g_object_unref (task);
}

gboolean
ags_opencode_is_unanswered (JsonArray *newest, const char *id)
{
  for (guint i = ags_json_length (newest); i > 0; i--)
    {
      JsonObject *info = ags_json_object (ags_json_object_at (newest, i - 1), "info");

      if (!ags_json_is (info, "role", "user"))
        break;
      if (ags_json_is (info, "id", id))
        return TRUE;
    }

  return FALSE;
}
