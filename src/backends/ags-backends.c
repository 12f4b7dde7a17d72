/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-backends.h"

#include "backends/opencode/ags-opencode-backend.h"
#include "backends/qwen/ags-qwen-backend.h"
#include "backends/stigmer/ags-stigmer-backend.h"
#include "backends/t3/ags-t3-backend.h"

/* In the order in which they are offered and tried. */
static GType (*const types[]) (void) = {
  ags_opencode_backend_get_type,
  ags_qwen_backend_get_type,
  ags_t3_backend_get_type,
  ags_stigmer_backend_get_type,
  NULL,
};

const AgsBackendClass *
ags_backends_get (guint index)
{
  gpointer klass;

  for (guint i = 0; i <= index; i++)
    if (types[i] == NULL)
      return NULL;

  klass = g_type_class_peek (types[index]());
  return klass != NULL ? klass : g_type_class_ref (types[index]());
}

const AgsBackendClass *
ags_backends_find (const char *kind)
{
  const AgsBackendClass *klass;

  for (guint i = 0; (klass = ags_backends_get (i)) != NULL; i++)
    if (g_str_equal (klass->kind, kind))
      return klass;

  return NULL;
}
