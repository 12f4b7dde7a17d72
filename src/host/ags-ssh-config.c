/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-destination.h"

#include "host/ags-command.h"
#include "host/ags-sandbox.h"

/* As in ssh. */
#define MAX_DEPTH 16

/* Prints the files that match $1. With no separators, an unquoted word is only globbed. */
static const char print_script[] =
    "case $1 in '~'/*) cd && set -- \"${1#??}\" ;; *) cd ~/.ssh ;; esac || exit; IFS=\n"
    "for file in $1; do [ -f \"$file\" ] && head -c 1048576 <\"$file\"; echo; done; :";

typedef struct
{
  GHashTable *patterns; /* that were read */
  GHashTable *names;
  GStrvBuilder *hosts;
} Listing;

static void read_files (Listing *listing, const char *pattern, guint depth);

static gboolean
is_plain_name (const char *word)
{
  return g_regex_match_simple ("\\A[\\pL\\pN_][\\pL\\pN_.+@-]*\\z", word, 0, 0);
}

static void
read_line (Listing *listing, char *line, guint depth)
{
  gsize length = strcspn (g_strstrip (line), "= \t");
  const char *rest = line + length + strspn (line + length, "= \t");
  g_auto (GStrv) words = NULL;
  gboolean is_host;

  line[length] = '\0';
  is_host = g_ascii_strcasecmp (line, "Host") == 0;
  if (!(is_host || g_ascii_strcasecmp (line, "Include") == 0) || !g_utf8_validate (rest, -1, NULL)
      || !g_shell_parse_argv (rest, NULL, &words, NULL))
    return;

  for (GStrv word = words; *word != NULL; word++)
    if (!is_host)
      read_files (listing, *word, depth + 1);
    else if (is_plain_name (*word) && g_hash_table_add (listing->names, g_strdup (*word)))
      g_strv_builder_add (listing->hosts, *word);
}

static void
read_files (Listing *listing, const char *pattern, guint depth)
{
  g_auto (AgsOutcome) outcome = { 0 };
  g_auto (GStrv) lines = NULL;

  if (depth > MAX_DEPTH || !g_hash_table_add (listing->patterns, g_strdup (pattern))
      || !ags_command_run (ags_get_computer (),
                           (const char *[]){ "sh", "-c", print_script, "sh", pattern, NULL }, NULL,
                           &outcome, NULL))
    return;

  lines = g_strsplit_set (outcome.output->str, "\n", -1);
  for (GStrv line = lines; *line != NULL; line++)
    read_line (listing, *line, depth);
}

GStrv
ags_ssh_list_configured (void)
{
  g_autoptr (GHashTable) patterns = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStrvBuilder) hosts = g_strv_builder_new ();

  if (ags_get_sandbox () != AGS_SANDBOX_CLOSED)
    read_files (&(Listing){ patterns, names, hosts }, "config", 0);
  return g_strv_builder_end (hosts);
}
