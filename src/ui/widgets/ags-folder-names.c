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
ags_folder_abbreviate (const char *folder, const char *home)
{
  const char *rest =
      home != NULL && g_str_has_prefix (folder, home) ? folder + strlen (home) : NULL;

  if (rest != NULL && (*rest == '\0' || *rest == G_DIR_SEPARATOR))
    return g_strconcat ("~", rest, NULL);

  return g_strdup (folder);
}

char *
ags_folder_get_label_for_home (const char *home, const char *folder)
{
  return ags_is_empty (folder) ? ags_folder_get_name (folder)
                               : make_plain (ags_folder_abbreviate (folder, home));
}

char *
ags_folder_get_label (AgsServer *server, const char *folder)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  gboolean is_here = record->origin != AGS_ORIGIN_REMOTE && record->machine == NULL;

  return ags_folder_get_label_for_home (is_here ? g_get_home_dir () : ags_server_get_home (server),
                                        folder);
}
