/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-media.h"

#include "net/ags-error.h"

#include <glib/gi18n.h>

static const char *const types[] = {
  "text/plain", "image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf", NULL,
};

gboolean
ags_opencode_accepts_media_type (const char *media_type)
{
  return g_strv_contains (types, media_type ?: "");
}

gboolean
ags_opencode_check_attachments (GVariant *attachments, JsonObject *model,
                                AgsOpencodeCanReadFunc can_read, GError **error)
{
  for (gsize i = 0; attachments != NULL && i < g_variant_n_children (attachments); i++)
    {
      const char *name, *type;

      g_variant_get_child (attachments, i, "(&s&s@ay)", &name, &type, NULL);
      if (ags_opencode_accepts_media_type (type)
          && (g_str_equal (type, "text/plain")
              || can_read (model, g_str_has_prefix (type, "image/") ? "image" : "pdf")))
        continue;

      /* Translators: %s is the name of an attached file */
      g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
                   _ ("The chosen model cannot read files like “%s”."), name);
      return FALSE;
    }

  return TRUE;
}
