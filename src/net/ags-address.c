/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-address.h"

#include "net/ags-error.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <string.h>

#define NO_PORT (-1)
#define HTTP_PORT 80
#define HTTPS_PORT 443

#define SCHEME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-."
#define LABEL_CHARACTERS G_CSET_a_2_z G_CSET_DIGITS "-_"
#define URI_FLAGS (G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED)

/* Messages never quote the text: any part of a malformed address may be a password. */
static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BAD_ADDRESS, message);
  return FALSE;
}

static gboolean
consists_of (const char *text, const char *characters)
{
  return *text != '\0' && text[strspn (text, characters)] == '\0';
}

static gboolean
is_invisible (const char *character)
{
  gunichar c = g_utf8_get_char (character);

  return g_unichar_isspace (c) || g_unichar_iscntrl (c) || g_unichar_iszerowidth (c)
         || g_unichar_type (c) == G_UNICODE_FORMAT;
}

static char *
trim (const char *text)
{
  const char *end = text + strlen (text);

  while (text < end && is_invisible (text))
    text = g_utf8_next_char (text);
  while (text < end && is_invisible (g_utf8_prev_char (end)))
    end = g_utf8_prev_char (end);

  return g_strndup (text, end - text);
}

/* NULL for a name. The zone of an IPv6 address is ignored. */
static GInetAddress *
parse_ip (const char *host)
{
  g_autofree char *bare = g_strndup (host, strcspn (host, strchr (host, ':') != NULL ? "%" : ""));

  return g_inet_address_new_from_string (bare);
}

static gboolean
is_ip (const char *host)
{
  g_autoptr (GInetAddress) ip = parse_ip (host);

  return ip != NULL;
}

static gboolean
is_loopback (const char *host)
{
  g_autoptr (GInetAddress) ip = parse_ip (host);

  /* Servers announce "0.0.0.0" when they listen everywhere; connecting to it stays here. */
  if (ip != NULL)
    return g_inet_address_get_is_loopback (ip) || g_inet_address_get_is_any (ip)
           || g_str_has_prefix (host, "::ffff:127.");

  return g_str_equal (host, "localhost") || g_str_equal (host, "localhost.")
         || g_str_has_suffix (host, ".localhost");
}

static gboolean
is_valid_name (const char *name)
{
  g_auto (GStrv) labels = g_strsplit (name, ".", -1);
  guint count = g_strv_length (labels);

  if (g_str_has_suffix (name, "."))
    count--;

  for (guint i = 0; i < count; i++)
    if (!consists_of (labels[i], LABEL_CHARACTERS))
      return FALSE;

  /* A name that ends in a number is a mistyped IP address, or a port alone. */
  return count > 0 && !consists_of (labels[count - 1], G_CSET_DIGITS);
}

static char *
normalize_host (const char *host)
{
  g_autoptr (GInetAddress) ip = parse_ip (host);
  g_autofree char *text = NULL;
  const char *zone = strchr (host, '%');

  if (ip == NULL)
    {
      text = g_hostname_to_ascii (host);
      return text != NULL && is_valid_name (text) ? g_steal_pointer (&text) : NULL;
    }

  text = g_inet_address_to_string (ip);
  if (zone == NULL)
    return g_steal_pointer (&text);

  zone += g_str_has_prefix (zone, "%25") && zone[3] != '\0' ? 3 : 1;
  if (!consists_of (zone, LABEL_CHARACTERS G_CSET_A_2_Z "."))
    return NULL;
  return g_strconcat (text, "%", zone, NULL);
}

/* Cuts @authority in two. Returns the host, and points @port at the port's text or NULL. */
static const char *
split_authority (char *authority, const char **port)
{
  char *bracket = strchr (authority, ']');
  char *colon = strrchr (authority, ':');

  *port = NULL;

  if (*authority == '[' && bracket != NULL && (bracket[1] == '\0' || bracket[1] == ':'))
    {
      if (bracket[1] == ':')
        *port = bracket + 2;
      *bracket = '\0';
      return authority + 1;
    }

  /* "::1:4096" is a valid address too, but nobody means that one. */
  if (colon != NULL && (!is_ip (authority) || g_str_has_prefix (authority, "::1:")))
    {
      *colon = '\0';
      *port = colon + 1;
    }

  return authority;
}

static gboolean
parse_authority (char *authority, char **host, int *port, GError **error)
{
  const char *port_text;
  const char *host_text = split_authority (authority, &port_text);
  gint64 number = NO_PORT;

  if (*host_text == '\0')
    return refuse (error, _ ("The address does not name a server."));

  *host = normalize_host (host_text);
  if (*host == NULL)
    return refuse (error, _ ("The address does not contain a valid server name or IP address."));

  if (port_text != NULL && !g_ascii_string_to_signed (port_text, 10, 1, G_MAXUINT16, &number, NULL))
    return refuse (error, _ ("The port must be a number from 1 to 65535."));

  *port = (int) number;
  return TRUE;
}

/* Moves @text past its scheme, if it has one. */
static gboolean
parse_scheme (const char **text, const char **scheme, GError **error)
{
  const char *end = *text + strspn (*text, SCHEME_CHARACTERS);

  if (!g_str_has_prefix (end, ":/"))
    return TRUE;

  if (g_ascii_strncasecmp (*text, "http://", strlen ("http://")) == 0)
    *scheme = "http";
  else if (g_ascii_strncasecmp (*text, "https://", strlen ("https://")) == 0)
    *scheme = "https";
  else
    return refuse (error, _ ("The address must start with “http://” or “https://”."));

  *text = end + strlen ("://");
  return TRUE;
}

/* Agents listen without TLS, unless they are behind a proxy with a public name. */
static const char *
guess_scheme (const char *host, int port)
{
  if (port != NO_PORT)
    return port == HTTPS_PORT ? "https" : "http";

  if (is_loopback (host) || is_ip (host) || strchr (host, '.') == NULL
      || g_str_has_suffix (host, ".local"))
    return "http";

  return "https";
}

static void
set_credential (char **credential, const char *text)
{
  if (credential == NULL || text == NULL || *text == '\0')
    return;

  /* A percent sign that encodes no text stands for itself. */
  *credential = g_uri_unescape_string (text, NULL);
  if (*credential == NULL || !g_utf8_validate (*credential, -1, NULL))
    {
      g_free (*credential);
      *credential = g_strdup (text);
    }
}

/* @tail is the path, query and fragment. */
static GUri *
build (const char *scheme, const char *host, int port, const char *tail, GError **error)
{
  g_autofree char *escaped = g_uri_escape_string (
      tail,
      G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%",
      FALSE);
  g_autofree char *text = g_strconcat ("http://host", escaped, NULL);
  g_autoptr (GUri) parts = g_uri_parse (text, URI_FLAGS, NULL);
  g_autofree char *path = NULL;

  if (parts == NULL)
    {
      refuse (error, _ ("The address is not valid."));
      return NULL;
    }

  path = g_strdup (g_uri_get_path (parts));
  for (gsize length = strlen (path); length > 0 && path[length - 1] == '/'; length--)
    path[length - 1] = '\0';

  if (port == (g_str_equal (scheme, "https") ? HTTPS_PORT : HTTP_PORT))
    port = NO_PORT;

  return g_uri_build (URI_FLAGS, scheme, NULL, host, port, path, g_uri_get_query (parts),
                      g_uri_get_fragment (parts));
}

GUri *
ags_address_parse (const char *text, char **user, char **password, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);
  g_autofree char *trimmed = trim (valid);
  g_autofree char *authority = NULL;
  g_autofree char *host = NULL;
  const char *rest = trimmed;
  const char *scheme = NULL;
  char *at_sign;
  GUri *address;
  int port = NO_PORT;

  if (user != NULL)
    *user = NULL;
  if (password != NULL)
    *password = NULL;

  if (*trimmed == '\0')
    {
      refuse (error, _ ("Enter the server’s address."));
      return NULL;
    }

  if (!parse_scheme (&rest, &scheme, error))
    return NULL;

  authority = g_strndup (rest, strcspn (rest, "/?#"));
  rest += strlen (authority);
  at_sign = strrchr (authority, '@');
  if (!parse_authority (at_sign != NULL ? at_sign + 1 : authority, &host, &port, error))
    return NULL;

  address = build (scheme != NULL ? scheme : guess_scheme (host, port), host, port, rest, error);
  if (address != NULL && at_sign != NULL)
    {
      g_autofree char *userinfo = g_strndup (authority, at_sign - authority);
      g_auto (GStrv) credentials = g_strsplit (userinfo, ":", 2);

      set_credential (user, credentials[0]);
      set_credential (password, credentials[0] != NULL ? credentials[1] : NULL);
    }

  return address;
}

char *
ags_address_to_base_url (GUri *address)
{
  /* GUri writes some zones of IPv6 addresses in ways that cannot be read back. */
  const char *host = g_uri_get_host (address);
  const char *zone = strchr (host, '%');
  GString *url = g_string_new (g_uri_get_scheme (address));

  g_string_append_printf (url, strchr (host, ':') != NULL ? "://[%s]" : "://%s", host);
  if (zone != NULL && g_str_has_prefix (zone, "%25") && zone[3] != '\0')
    g_string_replace (url, "%25", "%2525", 1);
  if (g_uri_get_port (address) != NO_PORT)
    g_string_append_printf (url, ":%d", g_uri_get_port (address));
  return g_string_free (g_string_append (url, g_uri_get_path (address)), FALSE);
}

gboolean
ags_address_is_loopback (GUri *address)
{
  return g_uri_get_host (address) != NULL && is_loopback (g_uri_get_host (address));
}

gboolean
ags_address_is_in_the_clear (GUri *address)
{
  return !g_str_equal (g_uri_get_scheme (address), "https") && !ags_address_is_loopback (address);
}

gboolean
ags_address_has_same_origin (GUri *address, GUri *other)
{
  return g_str_equal (g_uri_get_scheme (address), g_uri_get_scheme (other))
         && g_str_equal (g_uri_get_host (address), g_uri_get_host (other))
         && g_uri_get_port (address) == g_uri_get_port (other);
}
