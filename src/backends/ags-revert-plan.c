/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-revert-plan.h"

AgsRevertPlan *
ags_revert_plan_new (void)
{
  AgsRevertPlan *self = g_new0 (AgsRevertPlan, 1);

  self->own = g_ptr_array_new_with_free_func (g_free);
  self->others = g_ptr_array_new_with_free_func (g_free);
  self->presumed = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
ags_revert_plan_free (AgsRevertPlan *self)
{
  g_ptr_array_unref (self->own);
  g_ptr_array_unref (self->others);
  g_ptr_array_unref (self->presumed);
  g_free (self->conflicts);
  g_free (self);
}

gboolean
ags_revert_plan_has_others (const AgsRevertPlan *self)
{
  return self->others->len > 0 || self->has_unnamed;
}
