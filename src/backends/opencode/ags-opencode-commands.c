/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-commands.h"

#include "base/ags-util.h"
#include "model/ags-records.h"
#include "net/ags-json.h"

/* As the server fills in a command's template: “$1” is a word, and the highest takes the rest. */
static char *
expand (const char *template, const char *arguments, AgsOpencodeExpansion expansion)
{
  gboolean is_single = expansion == AGS_OPENCODE_EXPAND_AT_ONCE;
  g_autoptr (GRegex) word =
      g_regex_new ("\\[Image\\s+\\d+\\]|\"[^\"]*\"|'[^']*'|[^\\s\"']+", G_REGEX_CASELESS, 0, NULL);
  g_auto (GStrv) pieces =
      g_regex_split_simple (is_single ? "\\$(ARGUMENTS|[1-9]\\d*)" : "\\$(\\d+)", template, 0, 0);
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GMatchInfo) match = NULL;
  GString *text = g_string_new (NULL);
  guint n_pieces = g_strv_length (pieces);
  guint64 highest = 0;

  for (g_regex_match (word, arguments, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *found = g_match_info_fetch (match, 0);
      gboolean is_quoted = *found == '"' || *found == '\'';

      g_ptr_array_add (words, g_strndup (found + is_quoted, strlen (found) - 2 * is_quoted));
    }

  for (guint i = 1; i < n_pieces; i += 2)
    highest = MAX (highest, g_ascii_strtoull (pieces[i], NULL, 10));
  for (guint i = 0; i < n_pieces; i++)
    {
      guint64 place = i % 2 == 1 ? g_ascii_strtoull (pieces[i], NULL, 10) : 0;
      g_autofree char *rest = NULL;

      if (i % 2 == 0)
        g_string_append (text, pieces[i]);
      else if (g_str_equal (pieces[i], "ARGUMENTS"))
        g_string_append (text, arguments);
      else if (place >= 1 && place <= words->len)
        g_string_append (text, place < highest
                                   ? words->pdata[place - 1]
                                   : (rest = g_strjoinv (" ", (GStrv) words->pdata + place - 1)));
    }

  if ((is_single || g_string_replace (text, "$ARGUMENTS", arguments, 0) == 0) && n_pieces <= 1)
    g_string_append_printf (text, "\n\n%s", arguments);
  return g_string_free (text, FALSE);
}

GVariant *
ags_opencode_list_commands (JsonArray *offered)
{
  GVariantBuilder commands;

  g_variant_builder_init (&commands, AGS_SLASH_COMMANDS_TYPE);
  for (guint i = 0; i < ags_json_length (offered); i++)
    {
      JsonObject *command = ags_json_object_at (offered, i);
      const char *description = ags_json_string (command, "description") ?: "";

      if (!ags_is_empty (ags_json_string (command, "name")))
        g_variant_builder_add (&commands, "(ss)", ags_json_string (command, "name"), description);
    }

  return g_variant_builder_end (&commands);
}

JsonObject *
ags_opencode_find_command (JsonArray *offered, const char *text, const char **arguments)
{
  for (guint i = 0; text[0] == '/' && i < ags_json_length (offered); i++)
    {
      JsonObject *command = ags_json_object_at (offered, i);
      const char *name = ags_json_string (command, "name");
      const char *rest;

      if (ags_is_empty (name) || !g_str_has_prefix (text + 1, name))
        continue;

      rest = text + 1 + strlen (name);
      if (*rest == '\0' || g_ascii_isspace (*rest))
        {
          *arguments = rest + strspn (rest, " \t\r\n");
          return command;
        }
    }

  return NULL;
}

void
ags_opencode_list_shell_commands (GString *lines, const char *template, const char *arguments,
                                  AgsOpencodeExpansion expansion)
{
  g_autofree char *text = expand (template, arguments, expansion);
  g_auto (GStrv) pieces = g_regex_split_simple ("!`([^`]+)`", text, 0, 0);
  guint n_pieces = g_strv_length (pieces);

  for (guint i = 1; i < n_pieces; i += 2)
    g_string_append_printf (lines, "%s\n", pieces[i]);
}
