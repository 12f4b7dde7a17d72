/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-folder-trust.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "host/ags-command.h"
#include "net/ags-error.h"

/* A shell can look where a sandbox cannot. For each path, it prints what is there and a NUL. */
static const char peek_script[] =
    "for path; do"
    "  case $path in"
    "    */) [ -d \"$path\" ] && command -p ls -A \"$path\" ;;"
    "    *) [ -f \"$path\" ] && command -p tr '\\000' ' ' <\"$path\" ;;"
    "  esac;"
    "  printf '\\000';"
    "done 2>/dev/null";

typedef struct
{
  const AgsProtocol *kind;
  AgsHost *host; /* or else the next two */
  AgsPeekFunc func;
  gpointer source;
  GPtrArray *levels; /* the folder, and those above it */
  GArray *peeks;
  guint n_done; /* of those */
} Inspection;

typedef struct
{
  const Inspection *inspection;
  char *path;
  guint level;
  const AgsHookPlace *place; /* NULL for a sign of a repository */
  char *content;
} Peek;

static Peek *
get_peek (const Inspection *self, guint index)
{
  return &g_array_index (self->peeks, Peek, index);
}

static void
clear_peek (gpointer data)
{
  g_free (((Peek *) data)->path);
  g_free (((Peek *) data)->content);
}

static gboolean
peek_through_source (gpointer data, GError **error)
{
  Peek *peek = data;

  peek->content = peek->inspection->func (peek->inspection->source, peek->path, error);
  return peek->content != NULL;
}

static gboolean
peek_on_host (Inspection *self, guint first, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;
  g_autoptr (GBytes) output = NULL;
  const char *text;
  gsize size, offset = 0;

  g_strv_builder_add_many (builder, "/bin/sh", "-c", peek_script, "sh", NULL);
  for (guint i = first; i < self->peeks->len; i++)
    g_strv_builder_add (builder, get_peek (self, i)->path);
  argv = g_strv_builder_end (builder);
  output = ags_host_run (self->host, (const char *const *) argv, error);
  if (output == NULL)
    return FALSE;

  text = g_bytes_get_data (output, &size);
  for (guint i = first; i < self->peeks->len; i++)
    {
      gsize length;

      if (offset >= size)
        {
          g_propagate_error (error, ags_error_new_unreadable ());
          return FALSE;
        }
      length = strnlen (text + offset, size - offset);
      get_peek (self, i)->content = g_utf8_make_valid (text + offset, (gssize) length);
      offset += length + 1;
    }

  return TRUE;
}

static void
add_peek (Inspection *self, guint level, const char *name, const AgsHookPlace *place)
{
  Peek peek = { self, g_build_filename (self->levels->pdata[level], name, NULL), level, place };

  g_array_append_val (self->peeks, peek);
}

/* Those that have been added since the last call. */
static gboolean
run_peeks (Inspection *self, GError **error)
{
  guint first = self->n_done;
  AgsFiberGroup *group;

  self->n_done = self->peeks->len;
  if (self->host != NULL)
    return first == self->n_done || peek_on_host (self, first, error);

  group = ags_fiber_group_new ();
  for (guint i = first; i < self->peeks->len; i++)
    ags_fiber_group_spawn (group, peek_through_source, get_peek (self, i));
  return ags_fiber_group_join (group, error);
}

static GPtrArray *
list_levels (const char *folder)
{
  GPtrArray *levels = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *level = g_strdup (folder);

  do
    {
      g_ptr_array_add (levels, level);
      level = g_path_get_dirname (level);
    }
  while (strlen (level) > 1);

  return levels;
}

/* The level of the repository, up to which all agents read settings. */
static guint
find_top (const Inspection *self)
{
  for (guint i = 0; i < self->peeks->len; i++)
    if (get_peek (self, i)->place == NULL && !ags_is_empty (get_peek (self, i)->content))
      return get_peek (self, i)->level;

  return 0;
}

/* What is there is the user's own. A server does not say where its home is. */
static gboolean
is_home (const Inspection *self, const char *folder)
{
  return g_strcmp0 (folder, self->host != NULL ? ags_host_get_home (self->host) : g_get_home_dir ())
             == 0
         || g_regex_match_simple ("^(/root|(/var)?/(home|Users)/[^/]+)$", folder, G_REGEX_RAW, 0);
}

/* How many levels have settings that count. */
static guint
count_levels (const Inspection *self, guint top)
{
  guint level = top + 1;

  while (level < self->levels->len && !is_home (self, self->levels->pdata[level]))
    level++;
  return level;
}

static gboolean
counts (const AgsHookPlace *place, guint level, guint top)
{
  return level <= top || (place->kinds & AGS_HOOKS_FROM_ABOVE);
}

static void
add_places (Inspection *self, guint start, guint end, guint top)
{
  const AgsHookPlace *place;

  for (guint level = start; level < end; level++)
    for (guint i = 0; (place = ags_hook_place_get (i)) != NULL; i++)
      if ((place->kinds & self->kind->hooks) && counts (place, level, top))
        add_peek (self, level, place->path, place);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static gboolean
conclude (const Inspection *self, guint top, GError **error)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autofree char *list = NULL;

  for (guint i = 0; i < self->peeks->len; i++)
    {
      Peek *peek = get_peek (self, i);

      if (peek->place != NULL && counts (peek->place, peek->level, top)
          && ags_hook_place_is_used (peek->place, peek->content))
        g_ptr_array_add (found, peek->level > 0 ? peek->path : (char *) peek->place->path);
    }

  if (found->len == 0)
    return TRUE;

  g_ptr_array_sort (found, compare_paths);
  list = g_strjoinv (", ", (GStrv) found->pdata);
  g_set_error (
      error, AGS_ERROR, AGS_ERROR_UNASKED,
      /* Translators: a folder, and a list of files in it. */
      _ ("“%1$s” has hooks, plug-ins or MCP servers of its own, in %2$s. The agent will start them "
         "without asking, and they can do all that you can."),
      (char *) self->levels->pdata[0], list);
  return FALSE;
}

static gboolean
inspect (Inspection *self, const char *folder, GError **error)
{
  g_autoptr (GPtrArray) levels = self->levels = list_levels (folder);
  g_autoptr (GArray) peeks = self->peeks = g_array_new (FALSE, FALSE, sizeof (Peek));
  /* On a host one more path costs nothing, so all that may count goes along with the signs. */
  guint n_early = self->host != NULL ? count_levels (self, 0) : 0;
  guint top;

  g_array_set_clear_func (peeks, clear_peek);
  for (guint level = 0; level < levels->len; level++)
    {
      add_peek (self, level, ".git/HEAD", NULL);
      add_peek (self, level, ".git", NULL);
    }
  add_places (self, 0, n_early, G_MAXUINT);
  if (!run_peeks (self, error))
    return FALSE;

  top = find_top (self);
  add_places (self, n_early, count_levels (self, top), top);
  return run_peeks (self, error) && conclude (self, top, error);
}

gboolean
ags_folder_inspect (const AgsProtocol *kind, AgsPeekFunc peek, gpointer source, const char *folder,
                    GError **error)
{
  return inspect (&(Inspection){ kind, .func = peek, .source = source }, folder, error);
}

gboolean
ags_folder_inspect_on_host (const AgsProtocol *kind, AgsHost *host, const char *folder,
                            GError **error)
{
  return inspect (&(Inspection){ kind, host }, folder, error);
}
