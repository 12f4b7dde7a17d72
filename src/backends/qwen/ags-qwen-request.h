/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

/* Gets either an error or an answer, which is NULL if it had no body. Both last for the call. */
typedef void (*AgsQwenReply) (JsonObject *answer, const GError *error, gpointer user_data);

/* Sends a request, waits out a lock on its session, and words and classifies the daemon's own
 * errors. @reply may be NULL. */
void ags_qwen_request (AgsBackend *backend, const AgsHttpRequest *request,
                       GCancellable *cancellable, AgsQwenReply reply, gpointer user_data);
/* Likewise, as a step of @task, whose source is the backend and which @reply gets. */
void ags_qwen_request_for_task (GTask *task, const AgsHttpRequest *request, AgsQwenReply reply);

/* If there is an error, returns it on @task and drops the task. */
gboolean ags_qwen_fail_task (GTask *task, const GError *error);
/* Likewise, for a request that follows a load: that its session is not found will pass. */
gboolean ags_qwen_fail_loaded_task (GTask *task, const GError *error);
/* Returns AGS_ERROR_REFUSED on @task, and drops the task. */
void ags_qwen_refuse_task (GTask *task, const char *message);
/* Returns @error on @task, or else TRUE, and drops the task. An AgsQwenReply. */
void ags_qwen_finish_task (JsonObject *answer, const GError *error, gpointer task);

/* A session was unloaded between two requests, which does not mean that it is gone. */
GError *ags_qwen_error_new_unloaded (void);
GError *ags_qwen_error_explain (const GError *error);
gboolean ags_qwen_error_is_archived (const GError *error);
gboolean ags_qwen_error_is_wrong_host (const GError *error);

/* The encoded @route, in that workspace or else the default one. */
char *ags_qwen_format_workspace_path (const char *folder, const char *route);

/* The folders in which sessions can run, the default one first. */
GStrv ags_qwen_read_folders (JsonObject *capabilities);

G_END_DECLS
