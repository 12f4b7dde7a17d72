/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-option.h"

#include "store/ags-needle.h"

const char *
ags_option_get_label (const AgsOption *self, const char *wanted)
{
  for (gsize i = 0; i < g_variant_n_children (self->choices); i++)
    {
      const char *value, *label;

      g_variant_get_child (self->choices, i, "(&s&s)", &value, &label);
      if (g_str_equal (value, wanted))
        return label;
    }

  return wanted;
}

gsize
ags_count_options (AgsAgentSetup *setup)
{
  const AgsSetup *description = ags_agent_setup_get_description (setup);

  return description != NULL && description->options != NULL
             ? g_variant_n_children (description->options)
             : 0;
}

AgsOption
ags_option_get (AgsAgentSetup *setup, gsize index)
{
  AgsOption self = { g_variant_get_child_value (ags_agent_setup_get_description (setup)->options,
                                                index) };
  const char *running;

  g_variant_get (self.variant, "(&s&s&s@a(ss))", &self.key, &self.title, &self.value,
                 &self.choices);
  self.value = ags_agent_setup_get_option (setup, self.key) ?: self.value;
  self.label = ags_option_get_label (&self, self.value);
  running = ags_get_chosen (ags_agent_setup_get_running (setup), self.key);
  if (running != NULL && !g_str_equal (running, self.value))
    self.running_label = ags_option_get_label (&self, running);

  return self;
}

AgsOption
ags_option_find (AgsAgentSetup *setup, const char *key)
{
  for (gsize i = 0; i < ags_count_options (setup); i++)
    {
      AgsOption option = ags_option_get (setup, i);

      if (g_str_equal (option.key, key))
        return option;
      ags_option_clear (&option);
    }

  return (AgsOption){ .value = "", .label = "" };
}

void
ags_option_clear (AgsOption *self)
{
  g_clear_pointer (&self->variant, g_variant_unref);
  g_clear_pointer (&self->choices, g_variant_unref);
}

gboolean
ags_choice_matches (const char *value, const char *label, const char *search)
{
  g_autofree char *wanted = ags_fold_text (search);
  g_autofree char *both = g_strjoin (" ", label, value, NULL);
  g_autofree char *text = ags_fold_text (both);
  g_auto (GStrv) words = g_strsplit (wanted, " ", -1);

  for (guint i = 0; words[i] != NULL; i++)
    if (strstr (text, words[i]) == NULL)
      return FALSE;

  return TRUE;
}
