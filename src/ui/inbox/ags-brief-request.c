/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/inbox/ags-brief-request.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "model/ags-grant.h"

/* Two lines of the narrowest banners, and a word that fits on one. */
#define MAX_CHARACTERS 80
#define MAX_WORD_BYTES 40

/* Desktops fold blank space, and read tags, entities or backslashes, each in its own way. */
static gboolean
is_shown_as_written (const char *text)
{
  gsize word = 0;

  for (; *text != '\0'; text++)
    if (*text == ' ' && word > 0)
      word = 0;
    else if (!g_ascii_isgraph (*text) || strchr ("<>&\\", *text) != NULL || ++word > MAX_WORD_BYTES)
      return FALSE;

  return word > 0;
}

static gboolean
allows_plainly (GVariant *choices)
{
  const char *label, *scope;
  GVariantIter iter;
  guint32 kind;

  g_variant_iter_init (&iter, choices);
  while (g_variant_iter_next (&iter, "(&s&s&su)", NULL, &label, &scope, &kind))
    if (kind == AGS_CHOICE_ALLOW_ONCE)
      return *label == '\0' && *scope == '\0';

  return FALSE;
}

char *
ags_request_put_briefly (const AgsPartRecord *request, const char *folder)
{
  /* There is one only once all that the request would do is known. */
  g_autoptr (GVariant) grant = ags_grant_new (request);
  g_autofree char *place = NULL, *words = NULL;

  if (grant == NULL || request->tool != AGS_TOOL_COMMAND || ags_is_empty (request->input)
      || !ags_is_empty (request->text) || !ags_is_empty (request->diff)
      || !allows_plainly (request->details))
    return NULL;

  if (!ags_is_empty (request->folder))
    place = g_strdup (request->folder);
  else if (!ags_is_empty (folder))
    place = g_path_get_basename (folder);
  if (place == NULL || !is_shown_as_written (place) || !is_shown_as_written (request->input))
    return NULL;

  /* Translators: a command, and a folder. Keep the quotation marks, which show where it ends. */
  words = g_strdup_printf (_ ("Run “%1$s” in %2$s?"), request->input, place);
  return g_utf8_strlen (words, -1) <= MAX_CHARACTERS ? g_steal_pointer (&words) : NULL;
}
