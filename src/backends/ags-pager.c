/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-pager.h"

#include "base/ags-util.h"

gboolean
ags_pager_advance (AgsPager *self, const char *next)
{
  if (self->seen == NULL)
    self->seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (ags_is_empty (next) || g_hash_table_contains (self->seen, next))
    return FALSE;

  self->cursor = g_strdup (next);
  g_hash_table_add (self->seen, (char *) self->cursor);
  return TRUE;
}

void
ags_pager_clear (AgsPager *self)
{
  g_clear_pointer (&self->seen, g_hash_table_unref);
}
