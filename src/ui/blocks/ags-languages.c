/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/blocks/ags-languages.h"

/* Names that are neither a language’s id nor, without doubt, its extension. */
static const char *const aliases[][2] = {
  { "bash", "sh" },
  { "c#", "c-sharp" },
  { "c++", "cpp" },
  { "cjs", "js" },
  { "console", "sh" },
  { "csharp", "c-sharp" },
  { "dockerfile", "docker" },
  { "golang", "go" },
  { "hcl", "terraform" },
  { "javascript", "js" },
  { "json5", "json" },
  { "jsonc", "json" },
  { "jsonl", "json" },
  { "make", "makefile" },
  { "mjs", "js" },
  { "ps1", "powershell" },
  { "py", "python3" },
  { "python", "python3" },
  { "shell", "sh" },
  { "shell-session", "sh" },
  { "svg", "xml" },
  { "vue", "html" },
  { "zsh", "sh" },
};

GtkSourceLanguage *
ags_find_language (const char *name)
{
  GtkSourceLanguageManager *manager = gtk_source_language_manager_get_default ();
  g_autofree char *id = NULL;
  g_autofree char *file_name = NULL;
  GtkSourceLanguage *language;

  if (name == NULL || *name == '\0')
    return NULL;

  /* Fences may carry options, as in “rust,no_run”. */
  id = g_ascii_strdown (name, strcspn (name, ",:{"));
  for (gsize i = 0; i < G_N_ELEMENTS (aliases); i++)
    if (g_str_equal (id, aliases[i][0]))
      return gtk_source_language_manager_get_language (manager, aliases[i][1]);

  language = gtk_source_language_manager_get_language (manager, id);
  if (language != NULL)
    return gtk_source_language_get_hidden (language) ? NULL : language;

  file_name =
      strpbrk (name, "./") != NULL ? g_path_get_basename (name) : g_strconcat ("a.", id, NULL);

  return gtk_source_language_manager_guess_language (manager, file_name, NULL);
}

void
ags_set_code_colors (GtkSourceBuffer *buffer, gboolean is_dark)
{
  gtk_source_buffer_set_style_scheme (buffer, gtk_source_style_scheme_manager_get_scheme (
                                                  gtk_source_style_scheme_manager_get_default (),
                                                  is_dark ? "Adwaita-dark" : "Adwaita"));
}
