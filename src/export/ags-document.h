/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A copy of a session as it is now, to be written out. docs/search.md promises the formats. */

#pragma once

#include "model/ags-server.h"
#include "model/ags-transcript.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_FORMAT_MARKDOWN,
  AGS_FORMAT_JSON,
} AgsFormat;

typedef struct
{
  AgsPartRecord record;
  GArray *gaps; /* guint32: the byte offsets in its text at which some was missed */
} AgsDocumentPart;

typedef struct
{
  AgsExecutionRecord record;
  GArray *parts; /* AgsDocumentPart */
} AgsDocumentTurn;

/* Plain data: any thread may read it. */
typedef struct
{
  char *server_name;
  char *server_kind;
  AgsSessionRecord session;
  gint64 exported_at;
  char *problem; /* why messages may be missing, or NULL */
  GArray *turns; /* AgsDocumentTurn */
} AgsDocument;

AgsDocument *ags_document_new (AgsServer *server, AgsSession *session, AgsTranscript *transcript,
                               const char *problem);
void ags_document_free (AgsDocument *self);

void ags_document_conceal (AgsDocument *self, const char *const *secrets);
/* Conceals @secrets and writes it out. For Markdown, it first takes out what was meant for a
 * terminal. */
char *ags_document_write (AgsDocument *self, AgsFormat format, const char *const *secrets);

char *ags_document_to_markdown (const AgsDocument *self);
char *ags_document_to_json (const AgsDocument *self);
/* As both formats call it. */
const char *ags_document_name_event (AgsEventKind kind);

/* A name that is safe on any file system. */
char *ags_document_name_file (const char *title, AgsFormat format);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsDocument, ags_document_free)

G_END_DECLS
