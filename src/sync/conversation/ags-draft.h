/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user has written and attached, and not yet sent. It is kept on disk.
 *
 * Properties: text, attachments, reading, can-attach. */

#pragma once

#include "store/ags-write.h"
#include "sync/conversation/ags-history.h"
#include "sync/link/ags-supervisor.h"

G_BEGIN_DECLS

#define AGS_MAX_PROMPT_SIZE ((gsize) 1 << 20)

#define AGS_TYPE_DRAFT (ags_draft_get_type ())
G_DECLARE_FINAL_TYPE (AgsDraft, ags_draft, AGS, DRAFT, GObject)

/* Nothing is written once @cancellable is cancelled. */
AgsDraft *ags_draft_new (AgsSession *session, AgsHistory *history, AgsSupervisor *supervisor,
                         AgsStore *store, GCancellable *cancellable);
/* For after the history has been restored. */
void ags_draft_restore (AgsDraft *self, AgsStoredSession *stored);

const char *ags_draft_get_text (AgsDraft *self);
void ags_draft_set_text (AgsDraft *self, const char *text);

/* Each is an item of AGS_ATTACHMENTS_TYPE. */
GPtrArray *ags_draft_get_attachments (AgsDraft *self);
gboolean ags_draft_can_attach (AgsDraft *self);
/* These attach what they can. Their error has a line for each refusal. */
void ags_draft_attach_files_async (AgsDraft *self, GSList *files, GAsyncReadyCallback callback,
                                   gpointer user_data);
void ags_draft_attach_bytes_async (AgsDraft *self, const char *name, GBytes *bytes,
                                   GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_draft_attach_finish (AgsDraft *self, GAsyncResult *result, GError **error);
/* What the user should know of the files that were taken, a line each; or "". */
const char *ags_draft_get_remarks (AgsDraft *self, GAsyncResult *result);
gboolean ags_draft_is_reading (AgsDraft *self);
void ags_draft_detach (AgsDraft *self, GVariant *attachment);

/* Has @write empty the stored draft, and gives up the attachments: AGS_ATTACHMENTS_TYPE, or NULL.
 * They go to one of the next two when it is known what came of that write. */
GVariant *ags_draft_take (AgsDraft *self, AgsWrite *write);
void ags_draft_note_taken (AgsDraft *self, GVariant *attachments);
void ags_draft_attach_again (AgsDraft *self, GVariant *attachments);

G_END_DECLS
