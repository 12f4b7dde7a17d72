/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "diff/ags-changed-file.h"

G_BEGIN_DECLS

/* A changed file as Review lists it. Only its diff is known if a server listed it. It never changes
 * once it is listed. */

typedef enum
{
  AGS_AUTHOR_THIS_SESSION,
  AGS_AUTHOR_OTHER_SESSION,
  AGS_AUTHOR_USER, /* or whatever else was at work outside any turn */
  AGS_AUTHOR_UNKNOWN,
} AgsAuthorKind;

typedef struct
{
  AgsAuthorKind kind;
  /* Of a session’s turn. */
  char *server_id;
  char *session_id;
  char *title;
  char *execution_id;
} AgsAuthor;

typedef enum
{
  AGS_STAGE_NONE, /* it is not listed by that */
  AGS_STAGE_UNSTAGED,
  AGS_STAGE_STAGED,
} AgsStage;

#define AGS_TYPE_LISTED_FILE (ags_listed_file_get_type ())
G_DECLARE_FINAL_TYPE (AgsListedFile, ags_listed_file, AGS, LISTED_FILE, GObject)

struct _AgsListedFile
{
  GObject parent_instance;

  AgsChangedFile *diff;
  char *digest;      /* of all that is drawn */
  char *viewed_mark; /* of its changes alone */

  /* As for AgsFileEdit; NULL if a server listed it. */
  char *path;
  char *old_path; /* the same, unless it was renamed */
  char *before;
  char *after;
  AgsStage stage;
  gboolean is_conflicted;

  GPtrArray *authors;      /* AgsAuthor; empty if nobody has looked */
  GPtrArray *line_authors; /* one of those or NULL for each line; or empty */
};

AgsListedFile *ags_listed_file_new (AgsChangedFile *diff);
/* Its own copy of @author. */
const AgsAuthor *ags_listed_file_add_author (AgsListedFile *self, const AgsAuthor *author);
/* Works out its digests, once the rest is set. */
void ags_listed_file_seal (AgsListedFile *self);

/* NULL for a line that has not changed. */
const AgsAuthor *ags_listed_file_get_author (AgsListedFile *self, guint index);

G_END_DECLS
