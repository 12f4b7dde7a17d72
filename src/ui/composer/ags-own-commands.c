/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-own-commands.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"
#include "sync/conversation/ags-compaction.h"
#include "ui/composer/ags-option.h"

static gboolean
refuse (GError **error, const char *reason)
{
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED, reason);
  return FALSE;
}

static gboolean
clear (AgsConversation *conversation, AgsOptionsButton *options, const char *argument,
       GError **error)
{
  if (*argument != '\0')
    /* Translators: leave “/clear” as it is. */
    return refuse (error,
                   _ ("Send /clear by itself. It starts a new session, and keeps this one."));

  ags_agent_setup_pass_model_on (ags_conversation_get_setup (conversation));
  gtk_widget_activate_action (GTK_WIDGET (options), "win.new-session", NULL);
  return TRUE;
}

static gboolean
has_spaces (const char *text)
{
  while (*text != '\0' && !g_unichar_isspace (g_utf8_get_char (text)))
    text = g_utf8_next_char (text);
  return *text != '\0';
}

static gboolean
is_called (const char *text, const char *name)
{
  const char *tail = strrchr (text, '/');

  return g_ascii_strcasecmp (text, name) == 0
         || (tail != NULL && g_ascii_strcasecmp (tail + 1, name) == 0);
}

/* Those that are called @name if there are any, and else those that a search for it finds. */
static guint
count_models (const AgsOption *option, const char *name, const char **found)
{
  guint n_called = 0, n_matching = 0;
  const char *value, *label;
  GVariantIter iter;

  g_variant_iter_init (&iter, option->choices);
  while (g_variant_iter_next (&iter, "(&s&s)", &value, &label))
    {
      if (g_str_equal (value, name))
        {
          *found = value;
          return 1;
        }

      if (is_called (value, name) || is_called (label, name))
        {
          *found = value;
          n_called++;
        }
      else if (n_called == 0 && ags_choice_matches (value, label, name))
        {
          *found = value;
          n_matching++;
        }
    }

  return n_called ?: n_matching;
}

static gboolean
choose_model (AgsConversation *conversation, AgsOptionsButton *options, const char *name,
              GError **error)
{
  AgsAgentSetup *setup = ags_conversation_get_setup (conversation);
  g_auto (AgsOption) option = ags_option_find (setup, AGS_OPTION_MODEL);
  const char *value = name;
  guint n_found;

  if (option.variant == NULL)
    return refuse (error, _ ("The agent has not offered a choice of models."));
  if (*name == '\0')
    return ags_options_button_open (options, AGS_OPTION_MODEL);
  /* With no list to check it against, a sentence would pass for a name. */
  if (g_variant_n_children (option.choices) == 0 && has_spaces (name))
    /* Translators: leave “/model” as it is. */
    return refuse (
        error,
        _ ("A model’s name has no spaces. To send this as a message, put a word before /model."));

  n_found = g_variant_n_children (option.choices) > 0 ? count_models (&option, name, &value) : 1;
  if (n_found == 1)
    ags_agent_setup_set_option (setup, AGS_OPTION_MODEL, value);
  else
    refuse (error,
            n_found == 0
                /* Translators: leave “/model” as it is. */
                ? _ ("No model has that name. Send /model by itself to see them all.")
                /* Translators: leave “/model” as it is. */
                : _ ("Several models match that name. Send /model by itself to see them all."));
  return n_found == 1;
}

static const AgsOwnCommand commands[] = {
  { "clear", N_ ("Start a new session, and keep this one"), clear },
  { "compact", N_ ("Go on from a summary, to free the context"), NULL,
    ags_conversation_compact_async, ags_conversation_compact_finish },
  { "model", N_ ("Choose the model"), choose_model },
};

const AgsOwnCommand *
ags_own_command_get (guint index)
{
  return index < G_N_ELEMENTS (commands) ? &commands[index] : NULL;
}

static const char *
skip_spaces (const char *text)
{
  while (g_unichar_isspace (g_utf8_get_char (text)))
    text = g_utf8_next_char (text);
  return text;
}

const AgsOwnCommand *
ags_own_command_parse (const char *text, char **argument)
{
  text = skip_spaces (text);

  for (gsize i = 0; *text == '/' && i < G_N_ELEMENTS (commands); i++)
    {
      gsize length = strlen (commands[i].name);
      const char *rest;

      if (g_ascii_strncasecmp (text + 1, commands[i].name, length) != 0)
        continue;

      rest = text + 1 + length;
      if (*rest != '\0' && skip_spaces (rest) == rest)
        continue;

      if (argument != NULL)
        *argument = g_strchomp (g_strdup (skip_spaces (rest)));
      return &commands[i];
    }

  return NULL;
}
