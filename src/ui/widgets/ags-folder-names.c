/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-folder-names.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"
#include "base/ags-util.h"

static char *
make_plain (char *text)
{
  return ags_bidi_drop_controls (g_strdelimit (text, "\n\r\t\v\f", ' '));
}

char *
ags_folder_get_name (const char *folder)
{
  if (ags_is_empty (folder))
    return g_strdup (_ ("Unknown Folder"));

  return make_plain (g_path_get_basename (folder));
}

char *
ags_folder_get_label (AgsServer *server, const char *folder)
{
  const char *home = g_get_home_dir ();

  if (ags_is_empty (folder))
    return ags_folder_get_name (folder);

  if ((server == NULL || ags_server_get_record (server)->origin != AGS_ORIGIN_REMOTE)
      && g_str_has_prefix (folder, home))
    {
      const char *rest = folder + strlen (home);

      if (*rest == '\0' || *rest == G_DIR_SEPARATOR)
        return make_plain (g_strconcat ("~", rest, NULL));
    }

  return make_plain (g_strdup (folder));
}
