/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a diff did to one file, line by line. It never changes, and may be made on any thread. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#define AGS_NO_LINE G_MAXUINT

#define AGS_MODE_FILE 0100644
#define AGS_MODE_PROGRAM 0100755
#define AGS_MODE_LINK 0120000
#define AGS_MODE_SUBMODULE 0160000

typedef enum
{
  AGS_FILE_MODIFIED,
  AGS_FILE_ADDED,
  AGS_FILE_DELETED,
  AGS_FILE_RENAMED,
} AgsFileStatus;

typedef enum
{
  AGS_LINE_CONTEXT,
  AGS_LINE_REMOVED,
  AGS_LINE_ADDED,
  AGS_LINE_HUNK, /* the heading of one */
} AgsLineKind;

typedef struct
{
  const char *text; /* without its sign or its newline */
  AgsLineKind kind;
  /* 0 where it has none, or the diff does not say. */
  guint old_number;
  guint new_number;
  guint partner; /* the line that it replaces or that replaces it, or AGS_NO_LINE */
  gboolean lacks_newline;
} AgsDiffLine;

/* Two lines side by side. Either may be AGS_NO_LINE, and an unchanged line is both. */
typedef struct
{
  guint old_line;
  guint new_line;
} AgsLinePair;

#define AGS_TYPE_CHANGED_FILE (ags_changed_file_get_type ())
G_DECLARE_FINAL_TYPE (AgsChangedFile, ags_changed_file, AGS, CHANGED_FILE, GObject)

struct _AgsChangedFile
{
  GObject parent_instance;

  char *path;     /* empty if the diff names none */
  char *old_path; /* NULL unless it was renamed */
  AgsFileStatus status;
  gboolean is_binary;
  gboolean is_withheld; /* it is text, and the server gives none of it */
  /* As Git writes them; 0 where the diff does not say. */
  guint old_mode;
  guint new_mode;
  guint added;
  guint removed;
  guint highest_number;
  GArray *lines; /* AgsDiffLine */
  GArray *pairs; /* AgsLinePair */

  /*< private >*/
  GStringChunk *texts;
};

/* Adds the files of a unified diff, which may be any text, to @files. A file that is there already
 * gets the hunks after its own. A diff of one file goes by @path, if that is not NULL. */
void ags_changed_files_read (GPtrArray *files, const char *diff, const char *path);

/* A whole file, in which nothing has changed. */
AgsChangedFile *ags_changed_file_new_unchanged (const char *path, const char *text, gsize length);

/* Whether all its lines were added, or all removed. */
gboolean ags_changed_file_is_one_sided (AgsChangedFile *self);
/* The same for two diffs that would be drawn alike or, with @changes_only, that differ only in
 * their context and their numbers. */
char *ags_changed_file_digest (AgsChangedFile *self, gboolean changes_only);

static inline const AgsDiffLine *
ags_changed_file_get_line (AgsChangedFile *self, guint index)
{
  return &g_array_index (self->lines, AgsDiffLine, index);
}

G_END_DECLS
