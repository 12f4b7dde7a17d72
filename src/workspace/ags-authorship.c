/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-authorship.h"

#include "base/ags-fiber.h"
#include "diff/ags-blame.h"
#include "diff/ags-hunks.h"
#include "workspace/ags-objects.h"

/* Before that many of a file’s versions, its authors count as unknown. */
#define MAX_VERSIONS 100

static const AgsAuthor user = { AGS_AUTHOR_USER }, unknown = { AGS_AUTHOR_UNKNOWN };

typedef struct
{
  const char *version;
  const AgsAuthor *author;
} Step;

typedef struct
{
  GPtrArray *files;
  const AgsJournal *journal;
  char *server_id;
  char *session_id;
  gboolean has_unseen_turns;

  GHashTable *authors; /* AgsTurnRecord → AgsAuthor, which borrows its strings */
  GPtrArray *chains;   /* for each file, an array of Step from its old version to its new */
  GPtrArray *wanted;   /* versions */
  GHashTable *blobs;
} Inquiry;

static const AgsAuthor *
get_author (Inquiry *self, const AgsChangeRecord *change)
{
  const AgsTurnRecord *turn = change->turn;
  gboolean is_own = g_strcmp0 (turn->session_id, self->session_id) == 0
                    && g_strcmp0 (turn->server_id, self->server_id) == 0;
  AgsAuthor author = { is_own ? AGS_AUTHOR_THIS_SESSION : AGS_AUTHOR_OTHER_SESSION, turn->server_id,
                       turn->session_id, turn->title, turn->execution_id };

  if (change->certainty == AGS_CERTAINTY_DOUBTFUL || turn->session_id == NULL)
    return &unknown;
  if (!g_hash_table_contains (self->authors, turn))
    g_hash_table_insert (self->authors, (gpointer) turn, g_memdup2 (&author, sizeof author));
  return g_hash_table_lookup (self->authors, turn);
}

/* To come back to a version is to have made none of the changes since. */
static void
add_step (GArray *chain, AgsListedFile *file, const char *version, const AgsAuthor *author)
{
  /* A file that was renamed goes on under its new name. */
  if (*version == '\0' && *file->before != '\0' && *file->after != '\0'
      && !g_str_equal (file->path, file->old_path))
    return;

  for (guint i = chain->len; i > 0; i--)
    if (g_str_equal (g_array_index (chain, Step, i - 1).version, version))
      {
        g_array_set_size (chain, i);
        return;
      }
  g_array_append_vals (chain, &(Step){ version, author }, 1);
}

static void
add_changes (Inquiry *self, GArray *chain, AgsListedFile *file, GPtrArray *changes)
{
  guint n_changes = changes != NULL ? changes->len : 0;
  guint first = n_changes - MIN (n_changes, MAX_VERSIONS), end = n_changes;

  /* What came after the version that is shown has no part in it. */
  for (guint i = first; i < n_changes; i++)
    if (*file->after != '\0'
        && g_str_equal (((AgsChangeRecord *) changes->pdata[i])->after, file->after))
      end = i + 1;

  for (guint i = first; i < end; i++)
    {
      const AgsChangeRecord *change = changes->pdata[i],
                            *last = i > first ? changes->pdata[i - 1] : NULL;

      /* Each turn that may have made it has a record. */
      if (last != NULL && g_str_equal (last->before, change->before)
          && g_str_equal (last->after, change->after)
          && change->certainty == AGS_CERTAINTY_DOUBTFUL)
        continue;
      add_step (chain, file, change->before,
                last == NULL && (first > 0 || self->has_unseen_turns) ? &unknown : &user);
      add_step (chain, file, change->after, get_author (self, change));
    }
}

static gboolean
needs_blame (AgsListedFile *file, GArray *chain)
{
  return chain->len > 2 && file->diff->lines->len > 0;
}

static gpointer
make_chains (gpointer data)
{
  g_autoptr (GHashTable) by_path =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  Inquiry *self = data;

  for (guint i = 0; i < self->journal->changes->len; i++)
    {
      AgsChangeRecord *change = self->journal->changes->pdata[i];

      if (!g_hash_table_contains (by_path, change->path))
        g_hash_table_insert (by_path, change->path, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_path, change->path), change);
    }

  for (guint i = 0; i < self->files->len; i++)
    {
      AgsListedFile *file = self->files->pdata[i];
      GArray *chain = g_array_new (FALSE, FALSE, sizeof (Step));
      gboolean is_in_journal = g_hash_table_contains (by_path, file->path);

      g_array_append_vals (chain, &(Step){ file->before }, 1);
      if (!g_str_equal (file->old_path, file->path))
        add_changes (self, chain, file, g_hash_table_lookup (by_path, file->old_path));
      add_changes (self, chain, file, g_hash_table_lookup (by_path, file->path));
      add_step (chain, file, file->after,
                !is_in_journal && self->has_unseen_turns ? &unknown : &user);

      /* Only its name has changed. */
      if (chain->len == 1)
        {
          GPtrArray *changes = g_hash_table_lookup (by_path, file->path);

          g_array_append_vals (chain,
                               &(Step){ file->after, is_in_journal
                                                         ? get_author (self, changes->pdata[0])
                                                     : self->has_unseen_turns ? &unknown
                                                                              : &user },
                               1);
        }

      for (guint j = 0; needs_blame (file, chain) && j < chain->len; j++)
        if (ags_version_is_file (g_array_index (chain, Step, j).version))
          g_ptr_array_add (self->wanted, (char *) g_array_index (chain, Step, j).version);
      g_ptr_array_add (self->chains, chain);
    }
  return NULL;
}

/* NULL if a version is gone. */
static AgsBlame *
follow_chain (Inquiry *self, GArray *chain)
{
  g_autoptr (AgsBlame) blame = NULL;

  for (guint i = 0; i < chain->len; i++)
    {
      const Step *step = &g_array_index (chain, Step, i);
      const GString *blob = g_hash_table_lookup (self->blobs, step->version);
      /* A link is one line, which each version replaces. */
      const char *text = blob != NULL ? blob->str : step->version;

      if (blob == NULL && ags_version_is_file (step->version))
        return NULL;
      if (i == 0)
        blame = ags_blame_new (text);
      else
        ags_blame_add_version (blame, text, step->author);
    }
  return g_steal_pointer (&blame);
}

static gboolean
is_changed (AgsListedFile *file, guint index)
{
  AgsLineKind kind = ags_changed_file_get_line (file->diff, index)->kind;

  return kind == AGS_LINE_ADDED || kind == AGS_LINE_REMOVED;
}

static void
fill_hunk (AgsListedFile *file, guint start, guint end, AgsBlame *blame, const AgsAuthor *fallback)
{
  const AgsAuthor **authors = (const AgsAuthor **) file->line_authors->pdata;
  const AgsAuthor *nearest = NULL;

  for (guint i = end; blame != NULL && i-- > start;)
    {
      const AgsDiffLine *line = ags_changed_file_get_line (file->diff, i);

      if (is_changed (file, i))
        authors[i] = line->kind == AGS_LINE_ADDED ? ags_blame_get_adder (blame, line->new_number)
                                                  : ags_blame_get_remover (blame, line->old_number);
      nearest = authors[i] ?: nearest;
    }

  /* Among equal lines, Git may take another for the new one than we did. */
  for (guint i = start; i < end; i++)
    if (is_changed (file, i))
      {
        nearest = authors[i] ?: nearest;
        authors[i] = ags_listed_file_add_author (file, nearest ?: fallback);
      }
}

static gpointer
fill_files (gpointer data)
{
  Inquiry *self = data;

  for (guint i = 0; i < self->files->len; i++)
    {
      AgsListedFile *file = self->files->pdata[i];
      GArray *chain = self->chains->pdata[i];
      g_autoptr (AgsBlame) blame = needs_blame (file, chain) ? follow_chain (self, chain) : NULL;

      g_ptr_array_set_size (file->line_authors, (int) file->diff->lines->len);
      for (guint hunk = 0, end; hunk < file->diff->lines->len; hunk = end)
        {
          end = ags_hunk_get_end (file->diff, hunk);
          fill_hunk (file, hunk, end, blame,
                     chain->len == 2 ? g_array_index (chain, Step, 1).author : &unknown);
        }
      for (guint j = 1; file->diff->lines->len == 0 && j < chain->len; j++)
        ags_listed_file_add_author (file, g_array_index (chain, Step, j).author);
      ags_listed_file_seal (file);
    }
  return NULL;
}

gboolean
ags_authorship_fill (const AgsGit *git, GPtrArray *files, const AgsJournal *journal,
                     AgsSession *session, gboolean has_unseen_turns, GError **error)
{
  g_autofree char *server_id = g_strdup (ags_session_get_server_id (session));
  g_autofree char *session_id = g_strdup (ags_session_get_id (session));
  g_autoptr (GHashTable) authors = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GPtrArray) chains = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();
  g_autoptr (GHashTable) blobs = NULL;
  Inquiry self = {
    files, journal, server_id, session_id, has_unseen_turns, authors, chains, wanted
  };

  ags_fiber_run_in_thread (make_chains, &self);
  /* If they are too much to read, the lines are still worth showing. */
  blobs = wanted->len > 0 ? ags_blobs_read (git, wanted, NULL) : NULL;
  self.blobs = blobs = blobs ?: g_hash_table_new (g_str_hash, g_str_equal);
  ags_fiber_run_in_thread (fill_files, &self);
  return !g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error);
}
