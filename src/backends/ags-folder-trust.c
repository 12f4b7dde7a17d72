/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-folder-trust.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "host/ags-command.h"
#include "host/ags-sandbox.h"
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
  AgsPeekFunc func;
  gpointer source;
  char *path;
  guint level;
  const AgsHookPlace *place; /* NULL for a sign of a repository */
  char *content;
} Peek;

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

  peek->content = peek->func (peek->source, peek->path, error);
  return peek->content != NULL;
}

static gboolean
peek_on_computer (GArray *peeks, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;
  g_autoptr (GBytes) output = NULL;
  const char *text;
  gsize size, offset = 0;

  g_strv_builder_add_many (builder, "/bin/sh", "-c", peek_script, "sh", NULL);
  for (guint i = 0; i < peeks->len; i++)
    g_strv_builder_add (builder, g_array_index (peeks, Peek, i).path);
  argv = g_strv_builder_end (builder);
  output = ags_host_run (ags_get_computer (), (const char *const *) argv, error);
  if (output == NULL)
    return FALSE;

  text = g_bytes_get_data (output, &size);
  for (guint i = 0; i < peeks->len && offset < size; i++)
    {
      gsize length = strnlen (text + offset, size - offset);

      g_array_index (peeks, Peek, i).content = g_utf8_make_valid (text + offset, (gssize) length);
      offset += length + 1;
    }

  return TRUE;
}

static void
add_peek (GArray *peeks, GPtrArray *levels, guint level, const char *name,
          const AgsHookPlace *place)
{
  Peek peek = { .path = g_build_filename (levels->pdata[level], name, NULL),
                .level = level,
                .place = place };

  g_array_append_val (peeks, peek);
}

static gboolean
run_peeks (GArray *peeks, AgsPeekFunc func, gpointer source, GError **error)
{
  AgsFiberGroup *group;

  if (func == NULL)
    return peek_on_computer (peeks, error);

  group = ags_fiber_group_new ();
  for (guint i = 0; i < peeks->len; i++)
    {
      g_array_index (peeks, Peek, i).func = func;
      g_array_index (peeks, Peek, i).source = source;
      ags_fiber_group_spawn (group, peek_through_source, &g_array_index (peeks, Peek, i));
    }

  return ags_fiber_group_join (group, error);
}

/* The folder, and those above it. */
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
find_top (GArray *peeks)
{
  for (guint i = 0; i < peeks->len; i++)
    if (!ags_is_empty (g_array_index (peeks, Peek, i).content))
      return g_array_index (peeks, Peek, i).level;

  return 0;
}

/* What is there is the user's own. A server does not say where its home is. */
static gboolean
is_home (const char *folder)
{
  return g_str_equal (folder, g_get_home_dir ())
         || g_regex_match_simple ("^(/root|(/var)?/(home|Users)/[^/]+)$", folder, G_REGEX_RAW, 0);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static gboolean
conclude (GArray *peeks, const char *folder, GError **error)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autofree char *list = NULL;

  for (guint i = 0; i < peeks->len; i++)
    {
      Peek *peek = &g_array_index (peeks, Peek, i);

      if (ags_hook_place_is_used (peek->place, peek->content))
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
      folder, list);
  return FALSE;
}

gboolean
ags_folder_inspect (const AgsProtocol *kind, AgsPeekFunc peek, gpointer source, const char *folder,
                    GError **error)
{
  g_autoptr (GPtrArray) levels = list_levels (folder);
  g_autoptr (GArray) peeks = g_array_new (FALSE, FALSE, sizeof (Peek));
  const AgsHookPlace *place;
  guint top;

  g_array_set_clear_func (peeks, clear_peek);
  for (guint level = 0; level < levels->len; level++)
    {
      add_peek (peeks, levels, level, ".git/HEAD", NULL);
      add_peek (peeks, levels, level, ".git", NULL);
    }
  if (!run_peeks (peeks, peek, source, error))
    return FALSE;

  top = find_top (peeks);
  g_array_set_size (peeks, 0);
  for (guint level = 0; level <= top || (level < levels->len && !is_home (levels->pdata[level]));
       level++)
    for (guint i = 0; (place = ags_hook_place_get (i)) != NULL; i++)
      if ((place->kinds & kind->hooks) && (level <= top || (place->kinds & AGS_HOOKS_FROM_ABOVE)))
        add_peek (peeks, levels, level, place->path, place);

  return run_peeks (peeks, peek, source, error) && conclude (peeks, folder, error);
}
