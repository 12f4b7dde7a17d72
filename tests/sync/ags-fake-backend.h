/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A server whose faults a test sets, and which notes what it was asked. Its one session is "s". */

#pragma once

#include "ags-test-transcript.h"
#include "backends/ags-http-backend.h"
#include "base/ags-clock.h"
#include "net/ags-error.h"

/* Besides any AgsError, a call can do one of these. */
#define AGS_FAKE_WORKS (-1)
#define AGS_FAKE_HANGS (-2)

typedef enum
{
  AGS_FAKE_PING,
  AGS_FAKE_OPEN,
  AGS_FAKE_CHECK,
  AGS_FAKE_FETCH,
  AGS_FAKE_LIST,
  AGS_FAKE_CREATE,
  AGS_FAKE_SEND,
  AGS_FAKE_FIND,
  AGS_FAKE_STOP,
  AGS_FAKE_ANSWER,
  AGS_FAKE_MEASURE,
  AGS_FAKE_N_CALLS
} AgsFakeCall;

G_DECLARE_FINAL_TYPE (AgsFakeBackend, ags_fake_backend, AGS, FAKE_BACKEND, AgsHttpBackend)

struct _AgsFakeBackend
{
  AgsHttpBackend parent_instance;

  /* What it does. */
  int outcomes[AGS_FAKE_N_CALLS];
  gint64 retry_after;
  gint64 retry_hint;
  const char *snapshot; /* fetched, and sent on a new stream; NULL for a stream that resumes */
  const char *session_ids;
  AgsStatus listed_status;
  gboolean silent; /* the open streams get no heartbeats */
  gboolean behind;
  AgsArrival arrival;
  const char *receipt;   /* NULL for the prompt’s own id */
  const char *mode;      /* the present value of its one option; NULL for no options */
  gboolean has_levels;   /* of asking, in place of that option: "always" and "never" */
  const char *chosen_id; /* of a session that it creates; NULL for the client’s */

  /* What it saw. */
  GArray *times[AGS_FAKE_N_CALLS];
  GString *log; /* cursors resumed from, prompts sent, executions stopped, requests answered */
  char *last_prompt_id;
  const char *sent_to;  /* the session of that prompt; interned */
  const char *followed; /* likewise, of the last stream */

  AgsClock *clock;
  GPtrArray *streams;
  AgsFuture *never; /* what the calls that hang wait for */
  AgsTimer heartbeat;
};

/* What each one that is made from now on can do. */
extern AgsCapabilities ags_fake_backend_capabilities;

extern const AgsProtocol ags_fake_protocol;

AgsFakeBackend *ags_fake_backend_new (AgsClock *clock);
/* For one that was made otherwise. */
void ags_fake_backend_start (AgsFakeBackend *self, AgsClock *clock);
/* Makes the calls that hang work; or fail with @error, which it takes. */
void ags_fake_backend_release (AgsFakeBackend *self, GError *error);
/* Lets go of them. */
void ags_fake_backend_close (AgsFakeBackend *self);

/* The turns up to "e@last" that one fetch gives, with the cursor for those before. */
AgsBatch *ags_fake_backend_new_page (AgsBatchKind kind, guint last);

guint ags_fake_backend_count (AgsFakeBackend *self, AgsFakeCall call);
/* The times between calls, in milliseconds, from call @first on: "3000 4500". */
char *ags_fake_backend_describe_waits (AgsFakeBackend *self, AgsFakeCall call, guint first);

/* To every open stream. In @words, "%p" is the id of the last prompt sent. */
void ags_fake_backend_emit (AgsFakeBackend *self, const char *words, const char *cursor);
void ags_fake_backend_end_streams (AgsFakeBackend *self, AgsError code);
/* Cuts the streams and refuses every call; or works again. */
void ags_fake_backend_set_down (AgsFakeBackend *self, gboolean down);
