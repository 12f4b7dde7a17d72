/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-destination.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "net/ags-error.h"

#define MAX_LENGTH 4096

/* The letters of ssh’s options. Those that we drop are about a terminal session or its forwards. */
#define FLAGS_KEPT "46AaCKk"
#define FLAGS_DROPPED "fgMNnqTtvXxYy"
#define VALUED_KEPT "BbcFiJlmoPp"
#define VALUED_DROPPED "DEeLRSw"

/* ssh puts these into the commands of the user’s configuration, so none holds shell syntax. */
#define HOST_PATTERN "[\\pL\\pN_][\\pL\\pN_.+-]*"
#define USER_PATTERN "[\\pL\\pN_][\\pL\\pN_.+@-]*(\\\\[\\pL\\pN_.+@-]+)?"

static const char settings_that_run[] =
    "KnownHostsCommand|LocalCommand|PermitLocalCommand|PKCS11Provider|ProxyCommand|RemoteCommand|"
    "SecurityKeyProvider|XAuthLocation";
static const char settings_kept[] =
    "AddKeysToAgent|AddressFamily|BatchMode|BindAddress|BindInterface|CASignatureAlgorithms|"
    "CertificateFile|CheckHostIP|Ciphers|Compression|ConnectionAttempts|ConnectTimeout|"
    "FingerprintHash|ForwardAgent|GlobalKnownHostsFile|GSSAPI\\w+|HashKnownHosts|"
    "HostKeyAlgorithms|IdentitiesOnly|IdentityAgent|IdentityFile|IPQoS|"
    "(KbdInteractive|Password|Pubkey)Authentication|KexAlgorithms|MACs|NumberOfPasswordPrompts|"
    "PreferredAuthentications|PubkeyAccepted(Algorithms|KeyTypes)|ServerAlive(CountMax|Interval)|"
    "StrictHostKeyChecking|TCPKeepAlive|UpdateHostKeys|UserKnownHostsFile|VerifyHostKeyDNS";
static const char settings_dropped[] =
    "Control(Master|Path|Persist)|(Dynamic|Local|Remote)Forward|EscapeChar|ExitOnForwardFailure|"
    "ForwardX11\\w*|LogLevel|RequestTTY|SessionType|VisualHostKey";

typedef struct
{
  char *user; /* or NULL */
  char *host;
  guint port;    /* or 0 */
  GStrv options; /* or NULL */
} Destination;

static void
destination_clear (Destination *self)
{
  g_free (self->user);
  g_free (self->host);
  g_strfreev (self->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Destination, destination_clear)

#define REFUSE(error, ...)                                                                         \
  (g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_ADDRESS, __VA_ARGS__), FALSE)

static gboolean
matches (const char *pattern, const char *text)
{
  g_autofree char *whole = g_strdup_printf ("\\A(?:%s)\\z", pattern);

  return g_regex_match_simple (whole, text, G_REGEX_CASELESS, 0);
}

static gboolean
is_ipv6 (const char *host)
{
  g_autofree char *address = g_strndup (host, strcspn (host, "%"));

  return matches ("[\\da-f.]*:[\\da-f:.]*(%[a-z\\d_.-]+)?", host)
         && g_hostname_is_ip_address (address);
}

static gboolean
check_host (const char *host, GError **error)
{
  if (matches (HOST_PATTERN, host) || is_ipv6 (host))
    return TRUE;
  if (*host == '\0')
    return REFUSE (error, _ ("Give the name of a machine, such as “user@example.org”."));
  if (*host == '-')
    return REFUSE (error, _ ("“%s” is not the name of a machine: a name cannot begin with “-”."),
                   host);
  return REFUSE (error, _ ("“%s” is not the name of a machine."), host);
}

/* As in ssh, the first user and the first port count. */
static gboolean
set_user (Destination *self, const char *user, GError **error)
{
  if (strchr (user, ':') != NULL)
    return REFUSE (error, _ ("Leave the password out. It is asked for when it is needed."));
  if (!matches (USER_PATTERN, user))
    return REFUSE (error, _ ("“%s” is not the name of a user."), user);

  if (self->user == NULL)
    self->user = g_strdup (user);
  return TRUE;
}

static gboolean
set_port (Destination *self, const char *text, GError **error)
{
  guint64 port;

  if (!g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT16, &port, NULL))
    return REFUSE (error, _ ("“%s” is not a port. That is a number from 1 to 65535."), text);

  if (self->port == 0)
    self->port = (guint) port;
  return TRUE;
}

/* Takes the scheme and the escapes out of an ssh:// address. */
static char *
unwrap_address (const char *word)
{
  g_autofree char *rest = NULL;

  if (g_ascii_strncasecmp (word, "ssh://", strlen ("ssh://")) != 0)
    return g_strdup (word);

  rest = g_strdup (word + strlen ("ssh://"));
  if (g_str_has_suffix (rest, "/"))
    rest[strlen (rest) - 1] = '\0';
  if (matches ("([^%]|%(25|40|5c))*", rest))
    return g_uri_unescape_string (rest, NULL);
  return g_steal_pointer (&rest);
}

static gboolean
read_address (Destination *self, const char *word, GError **error)
{
  g_autofree char *text = unwrap_address (word);
  char *at = strrchr (text, '@');
  char *host = at != NULL ? at + 1 : text;
  char *port = strrchr (host, ':');

  if (*text == '-')
    return check_host (text, error);
  if (strstr (text, "://") != NULL)
    return REFUSE (error, _ ("Only an address that begins with “ssh://” names a machine."));

  if (at != NULL)
    *at = '\0';
  if (at != NULL && !set_user (self, text, error))
    return FALSE;
  if (strchr (host, '/') != NULL)
    return REFUSE (error, _ ("Leave the folder out. It is chosen later."));

  if (matches ("\\[.*\\](:[^\\]]*)?", host))
    {
      char *end = strrchr (host++, ']');

      port = end[1] == ':' ? end + 1 : NULL;
      *end = '\0';
    }
  else if (port != strchr (host, ':'))
    port = NULL;

  if (port != NULL)
    *port++ = '\0';
  self->host = g_strdup (host);
  return check_host (host, error) && (port == NULL || set_port (self, port, error));
}

static char *
write_address (const Destination *self)
{
  GString *text = g_string_new (NULL);

  if (self->user != NULL)
    g_string_append_printf (text, "%s@", self->user);
  if (self->port == 0)
    g_string_append (text, self->host);
  else
    g_string_append_printf (text, is_ipv6 (self->host) ? "[%s]:%u" : "%s:%u", self->host,
                            self->port);
  return g_string_free (text, FALSE);
}

static void
add_option (Destination *self, char letter, const char *value)
{
  ags_strv_add (&self->options, (char[]){ '-', letter, '\0' });
  if (value != NULL)
    ags_strv_add (&self->options, value);
}

/* ssh makes a shell command of these. */
static gboolean
add_jumps (Destination *self, const char *list, GError **error)
{
  g_auto (GStrv) hops = g_strsplit (list, ",", -1);

  for (GStrv hop = hops; *hop != NULL; hop++)
    {
      g_auto (Destination) jump = { 0 };

      if (!read_address (&jump, *hop, error))
        return FALSE;
    }

  add_option (self, 'J', list);
  return TRUE;
}

static gboolean
refuse_to_run (const char *option, GError **error)
{
  return REFUSE (error,
                 _ ("“%s” runs a program, so it belongs in ~/.ssh/config. Put it under a “Host” "
                    "there, and give that host’s name."),
                 option);
}

static gboolean
refuse_option (const char *option, GError **error)
{
  return REFUSE (error,
                 _ ("The option “%s” cannot be used here. Put what the machine needs in "
                    "~/.ssh/config, and give its name."),
                 option);
}

static gboolean
add_setting (Destination *self, const char *setting, GError **error)
{
  g_autofree char *name = g_strndup (setting, strcspn (setting, "= \t"));
  const char *value = setting + strlen (name) + strspn (setting + strlen (name), "= \t");
  g_autofree char *plain = g_strconcat (name, "=", value, NULL);

  if (matches (settings_that_run, name))
    return refuse_to_run (name, error);
  if (matches (settings_dropped, name))
    return TRUE;
  if (matches ("User", name))
    return set_user (self, value, error);
  if (matches ("Port", name))
    return set_port (self, value, error);
  if (matches ("ProxyJump", name))
    return add_jumps (self, value, error);

  if (matches ("HostName|HostKeyAlias", name))
    {
      if (!check_host (value, error))
        return FALSE;
    }
  else if (!matches (settings_kept, name))
    return refuse_option (name, error);

  add_option (self, 'o', plain);
  return TRUE;
}

/* ssh runs in the home folder, and does not expand every path. */
static gboolean
add_file (Destination *self, char letter, const char *path, GError **error)
{
  g_autofree char *whole = matches ("(~|\\$HOME|\\$\\{HOME\\})/.*", path)
                               ? g_build_filename (g_get_home_dir (), strchr (path, '/'), NULL)
                               : g_strdup (path);

  /* ssh hands this path to a shell, unquoted, on the way to a jump host. */
  if (letter == 'F' && !matches ("[\\pL\\pN_./][\\pL\\pN_./@+,:=-]*", whole))
    return refuse_option ("-F", error);

  add_option (self, letter, whole);
  return TRUE;
}

static gboolean
add_valued_option (Destination *self, char letter, const char *value, GError **error)
{
  switch (letter)
    {
    case 'F':
    case 'i':
      return add_file (self, letter, value, error);
    case 'J':
      return add_jumps (self, value, error);
    case 'l':
      return set_user (self, value, error);
    case 'o':
      return add_setting (self, value, error);
    case 'p':
      return set_port (self, value, error);
    default:
      if (strchr (VALUED_KEPT, letter) != NULL)
        add_option (self, letter, value);
      return TRUE;
    }
}

/* Leaves *@word at the last that it took. */
static gboolean
read_options (Destination *self, GStrv *word, GError **error)
{
  for (const char *letter = **word + 1; *letter != '\0'; letter++)
    {
      const char option[] = { '-', *letter, '\0' };

      if (strchr (VALUED_KEPT VALUED_DROPPED, *letter) != NULL)
        {
          const char *value = letter[1] != '\0' ? letter + 1 : *++*word;

          if (ags_is_empty (value))
            return REFUSE (error, _ ("The option “%s” needs a value."), option);
          return add_valued_option (self, *letter, value, error);
        }

      if (strchr (FLAGS_KEPT, *letter) != NULL)
        add_option (self, *letter, NULL);
      else if (*letter == 'I')
        return refuse_to_run (option, error);
      else if (strchr (FLAGS_DROPPED, *letter) == NULL)
        return refuse_option (g_ascii_isalnum (*letter) ? option : **word, error);
    }

  return TRUE;
}

static gboolean
read_words (Destination *self, GStrv words, GError **error)
{
  gboolean takes_options = TRUE;

  for (GStrv word = words; *word != NULL; word++)
    if (!matches ("\\P{C}*", *word))
      return REFUSE (error, _ ("This holds characters that cannot be shown."));

  if (words[0] != NULL && words[1] != NULL && matches ("(/.*/)?ssh", words[0]))
    words++;

  for (GStrv word = words; *word != NULL; word++)
    {
      gboolean is_read = TRUE;

      if (takes_options && g_str_equal (*word, "--"))
        takes_options = FALSE;
      else if (takes_options && **word == '-')
        is_read = read_options (self, &word, error);
      else if (self->host == NULL)
        is_read = read_address (self, *word, error);
      else
        return REFUSE (error, _ ("Give only the machine, without “%s” and what follows it."),
                       *word);

      if (!is_read)
        return FALSE;
    }

  return self->host != NULL || check_host ("", error);
}

/* Takes off what comes along when a command is copied from instructions. */
static char *
unwrap (const char *typed)
{
  g_autoptr (GRegex) wrapping = g_regex_new ("\\A(?|[\\s\\p{Z}]+(.*)|(.*)[\\s\\p{Z}]|[$%#>❯] (.*)"
                                             "|`(.*)`|\"([^\"]*)\"|'([^']*)'|“(.*)”)\\z",
                                             G_REGEX_DOTALL, 0, NULL);
  char *text = g_strdup (typed);

  while (g_regex_match (wrapping, g_strstrip (text), 0, NULL))
    {
      g_autofree char *wrapped = text;

      text = g_regex_replace (wrapping, wrapped, -1, 0, "\\1", 0, NULL);
    }

  return text;
}

static gboolean
read_destination (Destination *self, const char *typed, GError **error)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) words = NULL;

  if (strlen (typed) > MAX_LENGTH)
    return REFUSE (error, _ ("This is too long to be the name of a machine."));
  if (!g_utf8_validate (typed, -1, NULL))
    return REFUSE (error, _ ("This holds characters that cannot be shown."));

  text = unwrap (typed);
  /* One word is a name, so its backslash is no escape. */
  if (matches ("[^-\\s\\p{C}][^\\s\\p{C}]*|", text))
    return read_address (self, text, error);
  if (!g_shell_parse_argv (text, NULL, &words, NULL))
    return REFUSE (error, _ ("A quotation mark is missing."));

  return read_words (self, words, error);
}

static void
append_word (GString *command, const char *word)
{
  g_autofree char *quoted = g_shell_quote (word);

  g_string_append_printf (command, " %s", matches ("[\\w@%+=:,./-]+", word) ? word : quoted);
}

char *
ags_ssh_destination_parse (const char *typed, GError **error)
{
  g_auto (Destination) self = { 0 };
  g_autofree char *address = NULL;
  GString *command;

  if (!read_destination (&self, typed, error))
    return NULL;

  address = write_address (&self);
  if (self.options == NULL)
    return g_steal_pointer (&address);

  command = g_string_new ("ssh");
  for (GStrv option = self.options; *option != NULL; option++)
    append_word (command, *option);
  append_word (command, address);
  return g_string_free (command, FALSE);
}

char *
ags_ssh_destination_get_name (const char *destination)
{
  g_auto (Destination) self = { 0 };

  return read_destination (&self, destination, NULL) ? write_address (&self)
                                                     : g_utf8_make_valid (destination, -1);
}

char *
ags_ssh_destination_get_origin (const char *destination)
{
  g_auto (Destination) self = { 0 };

  if (!read_destination (&self, destination, NULL))
    return g_strdup ("ssh://");

  g_clear_pointer (&self.user, g_free);
  return g_uri_join (G_URI_FLAGS_ENCODED, "ssh", NULL, self.host,
                     self.port != 0 ? (int) self.port : -1, "", NULL, NULL);
}

GStrv
ags_ssh_destination_get_arguments (const char *destination, GError **error)
{
  g_auto (Destination) self = { 0 };
  g_autofree char *port = NULL;

  if (!read_destination (&self, destination, error))
    return NULL;

  port = g_strdup_printf ("%u", self.port);
  if (self.port != 0)
    add_option (&self, 'p', port);
  if (self.user != NULL)
    add_option (&self, 'l', self.user);
  ags_strv_add (&self.options, "--");
  ags_strv_add (&self.options, self.host);
  return g_steal_pointer (&self.options);
}
