/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-git.h"

#include <glib/gi18n.h>

#include "host/ags-programs.h"

#define MAX_NAMES 20
#define EXIT_NO_FOLDER 97
#define EXIT_NO_GIT 98
#define LOSSES_KEY "ags-git-losses"

/* Of a host’s link. */
typedef struct
{
  guint count;
  GError *last;
} Losses;

/* A partial clone would fetch what it lacks, with whatever program its settings name. */
/* clang-format off */
static const char prelude[] =
  "cd -- \"$1\" 2>/dev/null || exit " G_STRINGIFY (EXIT_NO_FOLDER) "\n"
  "command -v git >/dev/null || exit " G_STRINGIFY (EXIT_NO_GIT) "\n"
  "own=$2/agent-shell\n"
  "shift 2\n"
  "unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_DIFF_OPTS\n"
  "export GIT_TERMINAL_PROMPT=0 GIT_EDITOR=true\n"
  "git () {\n"
  "  GIT_ALLOW_PROTOCOL=none command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.safecrlf=false"
  "    -c core.quotePath=false -c core.bigFileThreshold=8m -c diff.suppressBlankEmpty=false"
  "    ${GIT_INDEX_FILE:+-c core.splitIndex=false} \"$@\"\n"
  "}\n"
  "own_index () {\n"
  "  mkdir -p \"$own\"\n"
  "  export GIT_INDEX_FILE=\"$own/index.$$\"\n"
  "  rm -f \"$GIT_INDEX_FILE\"\n"
  "  trap 'rm -f \"$own\"/*.$$' EXIT\n"
  "  trap 'exit 1' TERM\n"
  "}\n"
  "split_input () {\n"
  "  mkdir -p \"$own\"\n"
  "  trap 'rm -f \"$own\"/*.$$' EXIT\n"
  "  trap 'exit 1' TERM\n"
  "  cat >\"$own/parts.$$\"\n"
  "  number=0 start=1\n"
  "  for size in $1; do\n"
  "    { [ $size = 0 ] || tail -c +$start \"$own/parts.$$\" 2>/dev/null | head -c $size; }"
  "      >\"$own/part$((number + 1)).$$\"\n"
  "    number=$((number + 1)) start=$((start + size))\n"
  "  done\n"
  "}\n"
  "set -e\n";
/* clang-format on */

G_DEFINE_QUARK (ags_git_error, ags_git_error)

static gboolean
check_outcome (const AgsGit *git, const AgsOutcome *outcome, GError **error)
{
  const GString *said = outcome->errors->len > 0 ? outcome->errors : outcome->output;
  g_autofree char *words = NULL;

  if (outcome->status == 0)
    return TRUE;
  if (outcome->status == EXIT_NO_GIT)
    return ags_git_fail (error, AGS_GIT_ERROR_NO_GIT, _ ("“%s” is not installed."), "git");
  if (outcome->status == EXIT_NO_FOLDER)
    return ags_git_fail (error, AGS_GIT_ERROR_NO_FOLDER, _ ("The folder “%s” does not exist."),
                         git->folder);

  words = g_strchomp (g_utf8_make_valid (said->str, (gssize) said->len));
  if (*words == '\0')
    return ags_git_fail (error, AGS_GIT_ERROR_FAILED,
                         _ ("It ended with status %d, and did not say why."), outcome->status);
  return ags_git_fail (error, AGS_GIT_ERROR_FAILED, "%s", words);
}

static void
free_losses (gpointer losses)
{
  g_clear_error (&((Losses *) losses)->last);
  g_free (losses);
}

static Losses *
get_losses (const AgsGit *git)
{
  if (g_object_get_data (G_OBJECT (git->host), LOSSES_KEY) == NULL)
    g_object_set_data_full (G_OBJECT (git->host), LOSSES_KEY, g_new0 (Losses, 1), free_losses);
  return g_object_get_data (G_OBJECT (git->host), LOSSES_KEY);
}

static GString *
run (const AgsGit *git, gboolean is_change, const GString *input, const char *script,
     va_list arguments, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *path_script = ags_host_write_path_script (git->host, "git");
  g_autofree char *whole = g_strconcat (path_script, prelude, script, NULL);
  g_auto (AgsOutcome) outcome = { 0 };
  g_autoptr (GError) failure = NULL;
  g_auto (GStrv) argv = NULL;
  const char *argument;

  g_strv_builder_add_many (builder, "/bin/sh", "-c", whole, "sh", git->folder,
                           git->git_dir ?: "/nonexistent", NULL);
  while ((argument = va_arg (arguments, const char *)) != NULL)
    g_strv_builder_add (builder, argument);
  argv = g_strv_builder_end (builder);

  if ((is_change ? ags_command_run_once : ags_command_run) (git->host, (const char *const *) argv,
                                                            input, &outcome, &failure))
    return check_outcome (git, &outcome, error) ? g_steal_pointer (&outcome.output) : NULL;

  if (ags_error_is_of_link (failure))
    {
      g_clear_error (&get_losses (git)->last);
      *get_losses (git) = (Losses){ get_losses (git)->count + 1, g_error_copy (failure) };
    }
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

GString *
ags_git_run (const AgsGit *git, const GString *input, GError **error, const char *script, ...)
{
  va_list arguments;
  GString *output;

  va_start (arguments, script);
  output = run (git, FALSE, input, script, arguments, error);
  va_end (arguments);
  return output;
}

char *
ags_git_ask (const AgsGit *git, const GString *input, GError **error, const char *script, ...)
{
  g_autoptr (GString) output = NULL;
  va_list arguments;

  va_start (arguments, script);
  output = run (git, FALSE, input, script, arguments, error);
  va_end (arguments);
  return output != NULL
             ? g_strndup (output->str, output->len - g_str_has_suffix (output->str, "\n"))
             : NULL;
}

gboolean
ags_git_do (const AgsGit *git, const GString *input, GError **error, const char *script, ...)
{
  g_autoptr (GString) output = NULL;
  va_list arguments;

  va_start (arguments, script);
  output = run (git, FALSE, input, script, arguments, error);
  va_end (arguments);
  return output != NULL;
}

GString *
ags_git_change (const AgsGit *git, const GString *input, GError **error, const char *script, ...)
{
  va_list arguments;
  GString *output;

  va_start (arguments, script);
  output = run (git, TRUE, input, script, arguments, error);
  va_end (arguments);
  return output;
}

guint
ags_git_count_losses (const AgsGit *git)
{
  return get_losses (git)->count;
}

gboolean
ags_git_check_losses (const AgsGit *git, guint n_before, GError **error)
{
  if (get_losses (git)->count == n_before)
    return TRUE;

  g_propagate_error (error, g_error_copy (get_losses (git)->last));
  return FALSE;
}

void
ags_parts_add (AgsParts *self, const GString *part)
{
  if (self->input == NULL)
    *self = (AgsParts){ g_string_new (NULL), g_string_new (NULL) };
  g_string_append_len (self->input, part->str, (gssize) part->len);
  g_string_append_printf (self->sizes, " %zu", part->len);
}

void
ags_parts_clear (AgsParts *self)
{
  G_GNUC_UNUSED g_autoptr (GString) input = g_steal_pointer (&self->input);
  G_GNUC_UNUSED g_autoptr (GString) sizes = g_steal_pointer (&self->sizes);
}

const char *
ags_git_next_field (const GString *output, gsize *offset)
{
  const char *field = *offset < output->len ? output->str + *offset : NULL;

  if (field != NULL)
    *offset += strlen (field) + 1;
  return field;
}

void
ags_git_add_field (GString *input, const char *prefix, const char *field)
{
  g_string_append (input, prefix);
  g_string_append_len (input, field, (gssize) strlen (field) + 1);
}

gboolean
ags_git_fail (GError **error, AgsGitError code, const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *valid = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  valid = g_utf8_make_valid (message, -1);
  g_set_error_literal (error, AGS_GIT_ERROR, (int) code, valid);
  return FALSE;
}

char *
ags_git_list_names (GPtrArray *names)
{
  g_autoptr (GString) list = g_string_new (NULL);
  guint n_more = names->len - MIN (names->len, MAX_NAMES);

  for (guint i = 0; i < names->len - n_more; i++)
    g_string_append_printf (list, "%s\n", (char *) names->pdata[i]);
  if (n_more > 0)
    g_string_append_printf (list, ngettext ("and %'u more", "and %'u more", n_more), n_more);
  return g_utf8_make_valid (g_strchomp (list->str), -1);
}

gboolean
ags_fail_as_stale (const char *path, GError **error)
{
  return ags_git_fail (
      error, AGS_GIT_ERROR_STALE,
      _ ("“%s” has changed since it was shown, so nothing was done. Have another look."), path);
}
