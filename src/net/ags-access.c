/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-access.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "!#$%&'*+-.^_`|~"
/* What nginx takes by default. */
#define MAX_HEADER_KIB 8

/* They say where a request goes, and how it and its answer are framed. */
static const char *const reserved_names[] = {
  "accept",
  "accept-encoding",
  "connection",
  "content-encoding",
  "content-length",
  "content-type",
  "expect",
  "host",
  "last-event-id",
  "te",
  "transfer-encoding",
  "upgrade",
  NULL,
};

static gboolean
has_secret (const AgsAccess *self)
{
  return self->secret != NULL && *self->secret != '\0';
}

static gboolean
holds_credential (const AgsAccess *self, const char *value)
{
  for (char **header = self->headers; header != NULL && *header != NULL; header += 2)
    if (g_str_equal (header[1], value))
      return TRUE;

  return has_secret (self) && g_str_equal (self->secret, value);
}

static gboolean
is_plain_text (const char *value)
{
  for (; *value != '\0'; value++)
    if (!g_ascii_isprint (*value) && *value != '\t')
      return FALSE;

  return TRUE;
}

static char *
find_fault (const AgsAccess *self, char **header)
{
  const char *name = header[0];
  const char *value = header[1];
  g_autofree char *lower = g_ascii_strdown (name, -1);

  if (*name == '\0')
    return g_strdup (_ ("Each header needs a name."));
  /* It is not repeated, as it may be a whole header that was pasted, value and all. */
  if (name[strspn (name, NAME_CHARACTERS)] != '\0')
    return g_strdup (_ ("A header’s name cannot contain spaces, colons or other special "
                        "characters. Use letters, digits and hyphens."));
  if (g_strv_contains (reserved_names, lower))
    return g_strdup_printf (_ ("The “%s” header is set by the app, and cannot be changed."), name);
  if (g_str_equal (lower, "authorization") && has_secret (self))
    return g_strdup_printf (_ ("The “%s” header already carries the password or token."), name);
  if (value == NULL || *value == '\0')
    return g_strdup_printf (_ ("The “%s” header needs a value."), name);
  if (!is_plain_text (value))
    return g_strdup_printf (
        _ ("The value of “%s” contains a line break or a character that is not ASCII."), name);
  if (strlen (name) + strlen (value) > (gsize) MAX_HEADER_KIB * 1024)
    return g_strdup_printf (_ ("A header is longer than the limit of %d KiB."), MAX_HEADER_KIB);

  for (char **earlier = self->headers; earlier < header; earlier += 2)
    if (g_ascii_strcasecmp (*earlier, name) == 0)
      return g_strdup_printf (_ ("The “%s” header is given twice."), name);

  return NULL;
}

void
ags_access_copy (AgsAccess *self, const AgsAccess *source)
{
  *self = (AgsAccess){ g_strdup (source->secret), g_strdupv (source->headers),
                       g_strdup (source->certificate) };
}

void
ags_access_clear (AgsAccess *self)
{
  g_clear_pointer (&self->secret, g_free);
  g_clear_pointer (&self->headers, g_strfreev);
  g_clear_pointer (&self->certificate, g_free);
}

gboolean
ags_access_has_headers (const AgsAccess *self)
{
  return self->headers != NULL && *self->headers != NULL;
}

gboolean
ags_access_has_same_headers (const AgsAccess *self, const AgsAccess *other)
{
  if (!ags_access_has_headers (self) || !ags_access_has_headers (other))
    return ags_access_has_headers (self) == ags_access_has_headers (other);

  return g_strv_equal ((const char *const *) self->headers, (const char *const *) other->headers);
}

gboolean
ags_access_shares_credential (const AgsAccess *self, const AgsAccess *other)
{
  for (char **header = self->headers; header != NULL && *header != NULL; header += 2)
    if (holds_credential (other, header[1]))
      return TRUE;

  return has_secret (self) && holds_credential (other, self->secret);
}

gboolean
ags_access_check_headers (const AgsAccess *self, GError **error)
{
  for (char **header = self->headers; header != NULL && *header != NULL; header += 2)
    {
      g_autofree char *fault = find_fault (self, header);

      if (fault != NULL)
        {
          g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, fault);
          return FALSE;
        }
    }

  return TRUE;
}

char *
ags_secret_name_user (const char *secret, const char *user)
{
  const char *separator = strstr (secret, AGS_USER_SEPARATOR);

  return g_strconcat (user, AGS_USER_SEPARATOR, separator != NULL ? separator + 1 : secret, NULL);
}
