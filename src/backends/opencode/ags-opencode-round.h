/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Requests that go out together, as one step of a task whose source object is the backend. */

#pragma once

#include "backends/ags-http-backend.h"
#include "net/ags-error.h"

G_BEGIN_DECLS

#define AGS_OPENCODE_IF_GONE (1u << AGS_ERROR_GONE)
#define AGS_OPENCODE_IF_FAILING (AGS_OPENCODE_IF_GONE | 1u << AGS_ERROR_SERVER)

typedef struct
{
  const char *name;   /* under which the answer is found; NULL if it is of no interest */
  const char *method; /* GET by default */
  char *path;         /* taken */
  JsonObject *body;
  gboolean is_list;  /* a named answer is an array, not an object */
  guint do_without;  /* the errors, as bits, that leave the answer out instead of failing */
  guint deadline_ms; /* as in AgsHttpRequest */
} AgsOpencodeCall;

typedef struct _AgsOpencodeRound AgsOpencodeRound;

/* Returns on @task, or begins its next round. It owns neither argument. */
typedef void (*AgsOpencodeStep) (GTask *task, AgsOpencodeRound *answers);

AgsOpencodeRound *ags_opencode_round_new (GTask *task);
void ags_opencode_round_add (AgsOpencodeRound *self, const AgsOpencodeCall *call);
/* Frees the round after calling @next, or after returning the first error on the task. */
void ags_opencode_round_then (AgsOpencodeRound *self, AgsOpencodeStep next);

/* A round of one. */
void ags_opencode_call (GTask *task, const AgsOpencodeCall *call, AgsOpencodeStep next);
/* The last step of a task that only has to succeed. */
void ags_opencode_return_true (GTask *task, AgsOpencodeRound *answers);

JsonObject *ags_opencode_round_get_object (AgsOpencodeRound *self, const char *name);
JsonArray *ags_opencode_round_get_array (AgsOpencodeRound *self, const char *name);
/* Where a paged list goes on, or NULL at its end. */
const char *ags_opencode_round_get_cursor (AgsOpencodeRound *self, const char *name);

/* Calls that several tasks make. */
#define AGS_OPENCODE_GET_STATUSES(folder)                                                          \
  (&(AgsOpencodeCall){ .name = "statuses",                                                         \
                       .path = ags_http_format_path ("/session/status?directory=%s", folder) })
#define AGS_OPENCODE_GET_SESSION(id)                                                               \
  (&(AgsOpencodeCall){ .name = "session", .path = ags_http_format_path ("/session/%s", id) })
#define AGS_OPENCODE_GET_NEWEST(id, count)                                                         \
  (&(AgsOpencodeCall){ .name = "messages",                                                         \
                       .path = ags_http_format_path ("/session/%s/message?limit=%u", id, count),   \
                       .is_list = TRUE })
#define AGS_OPENCODE_GET_OLDER(id, count, before)                                                  \
  (&(AgsOpencodeCall){                                                                             \
      .name = "messages",                                                                          \
      .path = ags_http_format_path ("/session/%s/message?limit=%u&before=%s", id, count, before),  \
      .is_list = TRUE })
#define AGS_OPENCODE_GET_MESSAGE(session_id, id, excuses)                                          \
  (&(AgsOpencodeCall){ .name = "message",                                                          \
                       .path = ags_http_format_path ("/session/%s/message/%s", session_id, id),    \
                       .do_without = (excuses) })
#define AGS_OPENCODE_PATCH_SESSION(id, patch)                                                      \
  (&(AgsOpencodeCall){ .name = "session",                                                          \
                       .method = "PATCH",                                                          \
                       .path = ags_http_format_path ("/session/%s", id),                           \
                       .body = (patch) })

G_END_DECLS
