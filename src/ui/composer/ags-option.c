/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-option.h"

static const char *
find_label (GVariant *choices, const char *wanted)
{
  for (gsize i = 0; i < g_variant_n_children (choices); i++)
    {
      const char *value, *label;

      g_variant_get_child (choices, i, "(&s&s)", &value, &label);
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
  self.label = find_label (self.choices, self.value);
  running = ags_get_chosen (ags_agent_setup_get_running (setup), self.key);
  if (running != NULL && !g_str_equal (running, self.value))
    self.running_label = find_label (self.choices, running);

  return self;
}

void
ags_option_clear (AgsOption *self)
{
  g_clear_pointer (&self->variant, g_variant_unref);
  g_clear_pointer (&self->choices, g_variant_unref);
}
