/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stands in for the sync layer: a conversation whose state a test sets, and which notes what it is
 * asked to do. */

#pragma once

#include "sync/ags-engine.h"

G_BEGIN_DECLS

struct _AgsConversation
{
  GObject parent_instance;

  AgsServer *server;
  AgsSession *session;
  AgsTranscript *transcript;
  AgsTranscript *stretch;
  AgsKeyedList *outbox;

  /* Each of these is only a view of the state below. */
  struct
  {
    AgsHistory *history;
    AgsDraft *draft;
    AgsAgentSetup *setup;
    AgsOutbox *outbox;
    AgsControls *controls;
    AgsPermissions *permissions;
    AgsResumer *resumer;
  } parts;

  gboolean is_restored;
  gboolean is_loaded;
  gboolean is_current;
  gboolean is_stopping;
  gboolean is_loading_older;
  gboolean is_loading_newer;
  const char *older_problem;
  AgsNotice notice;
  AgsResume offer;
  gint64 clock_offset;
  const AgsSetup *setup;
  AgsCapabilities capabilities;
  const AgsUsage *usage;
  char *draft;
  GPtrArray *attachments;
  GVariant *options;
  GVariant *grants;

  GString *calls; /* a line for each */
  GTask *sending;
};

AgsConversation *ags_fake_conversation_new (AgsOrigin origin);
/* Tells of all that the test has set. */
void ags_fake_conversation_changed (AgsConversation *self);
/* Takes @error, which may be NULL. */
void ags_fake_conversation_finish_send (AgsConversation *self, GError *error);

G_END_DECLS
