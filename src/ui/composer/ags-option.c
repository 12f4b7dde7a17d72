/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-option.h"

gsize
ags_count_options (AgsConversation *conversation)
{
  const AgsSetup *setup = conversation != NULL ? ags_conversation_get_setup (conversation) : NULL;

  return setup != NULL && setup->options != NULL ? g_variant_n_children (setup->options) : 0;
}

AgsOption
ags_option_get (AgsConversation *conversation, gsize index)
{
  AgsOption self = { g_variant_get_child_value (ags_conversation_get_setup (conversation)->options,
                                                index) };
  const char *value, *label;
  GVariantIter iter;

  g_variant_get (self.variant, "(&s&s&s@a(ss))", &self.key, &self.title, &self.value,
                 &self.choices);
  self.label = self.value = ags_conversation_get_option (conversation, self.key) ?: self.value;

  g_variant_iter_init (&iter, self.choices);
  while (g_variant_iter_next (&iter, "(&s&s)", &value, &label))
    if (g_str_equal (value, self.value))
      {
        self.label = label;
        break;
      }

  return self;
}

void
ags_option_clear (AgsOption *self)
{
  g_clear_pointer (&self->variant, g_variant_unref);
  g_clear_pointer (&self->choices, g_variant_unref);
}
