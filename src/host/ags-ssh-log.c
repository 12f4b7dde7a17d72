/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-log.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"
#include "base/ags-util.h"
#include "host/ags-host.h"
#include "net/ags-error.h"

#define DEBUG "debug1: "
#define EXIT_OF_SSH 255
#define EXIT_SIGNAL_BASE 128
#define MAX_LINES 12
#define QUOTED_LINES 3
#define MAX_CHARACTERS 1000

/* One ssh, and the host that it talks to. */
typedef struct
{
  AgsSshStep step;
  gboolean is_proxied;
  char *host;
  char *address;
  char *port;
  char *key_alias;
  char *key_type;
  char *method;
  int n_refusals;
  GPtrArray *words; /* the last lines of this step that are meant for people */

  gboolean has_changed_key;
  gboolean has_revoked_key;
  char *old_key_file;
} Hop;

struct _AgsSshLog
{
  char *name;
  Hop own;
  Hop other; /* the jump host that spoke last */
};

static char *
replace (const char *text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);

  return g_regex_replace_literal (regex, text, -1, 0, replacement, 0, NULL);
}

char *
ags_ssh_clean_words (const char *words)
{
  g_autofree char *valid = ags_bidi_drop_controls (g_utf8_make_valid (words, -1));
  g_autofree char *plain = replace (valid, "\\e\\[[0-?]*[ -/]*[@-~]|[^\\P{Cc}\\n\\t]", "");
  g_autofree char *narrow = replace (plain, "[\\t\\p{Z}]+", " ");
  g_autofree char *text = g_strstrip (replace (narrow, " ?\\n\\s*", "\n"));

  if (g_utf8_strlen (text, -1) <= MAX_CHARACTERS)
    return g_steal_pointer (&text);

  *g_utf8_offset_to_pointer (text, MAX_CHARACTERS) = '\0';
  return g_strconcat (text, "…", NULL);
}

/* If @line begins with @start and goes on as @pattern, sets the two to its groups. */
static gboolean
scan (const char *line, const char *start, const char *pattern, char **first, char **second)
{
  g_autoptr (GRegex) regex = NULL;
  g_autoptr (GMatchInfo) match = NULL;
  char **groups[] = { first, second };

  if (!g_str_has_prefix (line, start))
    return FALSE;

  regex = g_regex_new (pattern, G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);
  if (!g_regex_match (regex, line + strlen (start), 0, &match))
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (groups) && groups[i] != NULL; i++)
    {
      g_autofree char *group = g_match_info_fetch (match, (int) i + 1);

      g_free (*groups[i]);
      *groups[i] = ags_ssh_clean_words (group);
    }

  return TRUE;
}

static gboolean
move (Hop *hop, AgsSshStep step)
{
  hop->step = step;
  g_ptr_array_set_size (hop->words, 0);
  return TRUE;
}

static gboolean
is_noise (const char *line)
{
  static const char *const starts[] = {
    "debug1: ",
    "debug2: ",
    "debug3: ",
    "OpenSSH_",
    "Transferred: ",
    "Bytes per second: ",
    "Killed by signal",
    "Authenticated using ",
    "Warning: Permanently added ",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (g_str_has_prefix (line, starts[i]))
      return TRUE;
  return *line == '\0';
}

static void
add_words (Hop *hop, const char *line)
{
  if (hop->words->len == MAX_LINES)
    g_ptr_array_remove_index (hop->words, 0);
  g_ptr_array_add (hop->words, g_strdup (line));
}

static void
read_key_warning (Hop *hop, const char *line)
{
  if (*line == '@' && strstr (line, "REMOTE HOST IDENTIFICATION HAS CHANGED") != NULL)
    hop->has_changed_key = TRUE;
  else if (*line == '@' && strstr (line, "REVOKED HOST KEY DETECTED") != NULL)
    hop->has_revoked_key = TRUE;
  else if (hop->has_changed_key)
    scan (line, "Offending ", "\\S+ key in (.+):\\d+$", &hop->old_key_file, NULL);
}

static gboolean
read_progress (Hop *hop, const char *line)
{
  if (scan (line, DEBUG "Connecting to ", "\\S+ \\[(.*)\\] port (\\d+)", &hop->address, &hop->port))
    {
      scan (line, DEBUG "Connecting to ", "(\\S+)", &hop->host, NULL);
      return move (hop, AGS_SSH_STEP_PORT);
    }

  if (scan (line, DEBUG "Executing proxy ", "", NULL, NULL))
    {
      hop->is_proxied = TRUE;
      return move (hop, AGS_SSH_STEP_PORT);
    }

  if (scan (line, DEBUG "Authenticating to ", "(\\S+):(\\d+) as ", &hop->host, &hop->port))
    {
      g_clear_pointer (&hop->key_alias, g_free);
      return move (hop, AGS_SSH_STEP_HOST_KEY);
    }
  if (hop->step == AGS_SSH_STEP_HOST_KEY
      && scan (line, DEBUG "SSH2_MSG_NEWKEYS received", "", NULL, NULL))
    return move (hop, AGS_SSH_STEP_SIGN_IN);
  if (scan (line, "Authenticated to ", ".* using \"([a-z-]+)\"", &hop->method, NULL))
    return move (hop, AGS_SSH_STEP_RELAY);

  scan (line, DEBUG "Server host ", "\\w+: ([\\w@.-]+) ", &hop->key_type, NULL);
  scan (line, DEBUG "using hostkeyalias: ", "(\\S+)", &hop->key_alias, NULL);
  /* The first follows a refusal, and a partial success too. */
  hop->n_refusals += g_str_has_prefix (line, DEBUG "Authentications that can continue")
                     - g_str_has_prefix (line, "Authenticated using ");
  if (g_str_has_prefix (line, DEBUG "Next authentication method")
      || g_str_has_prefix (line, DEBUG "Authentications that can continue"))
    g_ptr_array_set_size (hop->words, 0);
  return FALSE;
}

gboolean
ags_ssh_log_take_own (AgsSshLog *self, const char *line)
{
  Hop *hop = &self->own;

  if (hop->step < AGS_SSH_STEP_RELAY && read_progress (hop, line))
    return TRUE;

  if (hop->step == AGS_SSH_STEP_HOST_KEY)
    read_key_warning (hop, line);
  if (!is_noise (line))
    add_words (hop, line);
  return FALSE;
}

gboolean
ags_ssh_log_take_other (AgsSshLog *self, const char *line)
{
  Hop *hop = &self->other;

  if (self->own.is_proxied && read_progress (hop, line))
    return TRUE;

  if (self->own.is_proxied && hop->step <= AGS_SSH_STEP_HOST_KEY)
    read_key_warning (hop, line);
  if (!is_noise (line))
    add_words (hop, line);
  return FALSE;
}

static gboolean
has_said (const Hop *hop, const char *pattern)
{
  for (guint i = 0; i < hop->words->len; i++)
    if (g_regex_match_simple (pattern, hop->words->pdata[i], G_REGEX_RAW, 0))
      return TRUE;
  return FALSE;
}

static gboolean
is_behind_proxy (AgsSshLog *self)
{
  return self->own.is_proxied && self->own.step == AGS_SSH_STEP_PORT;
}

static gboolean
is_unknown_name (const Hop *hop)
{
  return has_said (hop, "Could not resolve host|open failed: .*(Name or service|name resol|"
                        "No address|nodename nor|does not resolve)");
}

/* The one that ssh waits for, or failed at. */
static Hop *
get_hop (AgsSshLog *self)
{
  return is_behind_proxy (self) && self->other.host != NULL && self->other.step < AGS_SSH_STEP_RELAY
             ? &self->other
             : &self->own;
}

static const char *
get_name (AgsSshLog *self, const Hop *hop)
{
  return hop == &self->other && hop->host != NULL ? hop->host : self->name;
}

AgsSshStep
ags_ssh_log_get_step (AgsSshLog *self)
{
  if (self->own.has_changed_key || self->own.has_revoked_key || self->other.has_changed_key
      || self->other.has_revoked_key)
    return AGS_SSH_STEP_HOST_KEY;
  if (is_behind_proxy (self) && is_unknown_name (&self->other))
    return AGS_SSH_STEP_NAME;
  return get_hop (self)->step;
}

AgsSshStep
ags_ssh_log_get_own_step (AgsSshLog *self)
{
  return is_behind_proxy (self) ? AGS_SSH_STEP_NAME : self->own.step;
}

char *
ags_ssh_log_describe_step (AgsSshLog *self, AgsSshStep step)
{
  const Hop *hop = &self->own;

  switch (step)
    {
    case AGS_SSH_STEP_NAME:
      return g_strdup (hop->address ?: _ ("A jump host or a proxy looks it up."));
    case AGS_SSH_STEP_PORT:
      return g_strdup_printf (_ ("SSH answers on port %s."), hop->port);
    case AGS_SSH_STEP_HOST_KEY:
      return g_strdup (hop->key_type != NULL && strstr (hop->key_type, "-cert-") != NULL
                           ? _ ("The machine’s certificate is trusted.")
                           : _ ("The machine’s key is trusted."));
    case AGS_SSH_STEP_SIGN_IN:
      if (g_strcmp0 (hop->method, "publickey") == 0)
        return g_strdup (_ ("The machine accepts your key."));
      return g_strdup (_ ("The machine lets you in."));
    default:
      return g_strdup (_ ("The relay starts."));
    }
}

static void
append_words (GString *text, const Hop *hop, guint n_lines)
{
  for (guint i = hop->words->len - MIN (hop->words->len, n_lines); i < hop->words->len; i++)
    g_string_append_printf (text, "%s\n", (char *) hop->words->pdata[i]);
}

char *
ags_ssh_log_steal_instruction (AgsSshLog *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  Hop *hop = get_hop (self);

  if (hop->step != AGS_SSH_STEP_SIGN_IN || hop->words->len == 0)
    return NULL;

  append_words (text, hop, MAX_LINES);
  g_ptr_array_set_size (hop->words, 0);
  return ags_ssh_clean_words (text->str);
}

/* A host may be known by several keys, and the command removes them all. */
static GError *
make_changed_error (const char *name, const char *known_as, const char *file)
{
  g_autofree char *quoted_name = g_shell_quote (known_as ?: name);
  g_autofree char *quoted_file = file != NULL ? g_shell_quote (file) : NULL;
  g_autofree char *command =
      g_strjoin (" ", "ssh-keygen -R", quoted_name, file != NULL ? "-f" : NULL, quoted_file, NULL);

  return g_error_new (AGS_ERROR, AGS_ERROR_REFUSED,
                      /* Translators: the last %s is a command. */
                      _ ("The host key of “%s” has changed, so somebody may be posing as that "
                         "machine. If you know that its key was replaced, run this and connect "
                         "again:\n%s"),
                      name, command);
}

static GError *
explain_changed_key (AgsSshLog *self, const Hop *hop)
{
  g_autofree char *known_as =
      hop->key_alias != NULL || hop->host == NULL || g_strcmp0 (hop->port, "22") == 0
          ? g_strdup (hop->key_alias ?: hop->host)
          : g_strdup_printf ("[%s]:%s", hop->host, hop->port);

  return make_changed_error (get_name (self, hop), known_as, hop->old_key_file);
}

static gboolean
check_key (AgsSshLog *self, const Hop *hop, GError **error)
{
  if (hop->has_revoked_key)
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
                 _ ("The host key of “%s” has been revoked, so somebody may be posing as that "
                    "machine. Tell its administrator."),
                 get_name (self, hop));
  /* The line with the old key’s file comes next, unless ssh has none to name. */
  else if (hop->has_changed_key && (hop->old_key_file != NULL || hop->step > AGS_SSH_STEP_HOST_KEY))
    g_propagate_error (error, explain_changed_key (self, hop));
  else
    return TRUE;
  return FALSE;
}

gboolean
ags_ssh_log_check_keys (AgsSshLog *self, GError **error)
{
  return check_key (self, &self->other, error) && check_key (self, &self->own, error);
}

GError *
ags_ssh_error_new_changed_key (const char *host)
{
  return make_changed_error (host, host, NULL);
}

int
ags_ssh_log_count_refusals (AgsSshLog *self)
{
  return self->own.n_refusals + self->other.n_refusals;
}

gboolean
ags_ssh_log_is_denied (AgsSshLog *self)
{
  const Hop *hop = get_hop (self);

  return hop->step == AGS_SSH_STEP_SIGN_IN
         && has_said (hop, "Permission denied \\(|Too many authentication failures");
}

/* Our sentence, and below it the last words of whoever knows more. */
G_GNUC_PRINTF (3, 4)
static GError *
explain (const Hop *witness, AgsError code, const char *format, ...)
{
  g_autoptr (GString) words = g_string_new (NULL);
  g_autofree char *sentence = NULL;
  g_autofree char *quotation = NULL;
  va_list arguments;

  va_start (arguments, format);
  sentence = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (witness != NULL)
    append_words (words, witness, QUOTED_LINES);
  quotation = ags_ssh_clean_words (words->str);
  return g_error_new (AGS_ERROR, code, "%s%s%s", sentence, *quotation != '\0' ? "\n" : "",
                      quotation);
}

static GError *
explain_start (AgsSshLog *self, int status)
{
  const Hop *witness = self->own.words->len > 0 ? &self->own : &self->other;

  if (status == AGS_EXIT_CANNOT_RUN && witness->words->len == 0)
    return explain (NULL, AGS_ERROR_REFUSED,
                    _ ("“ssh” is not installed on this computer. Install the OpenSSH client."));
  if (has_said (witness, "^command-line.*Bad configuration option: (forkafter|session|stdinnull)"))
    return explain (NULL, AGS_ERROR_REFUSED,
                    _ ("The “ssh” on this computer is too old. OpenSSH 8.7 or later is needed."));
  return explain (witness, AGS_ERROR_REFUSED, _ ("SSH cannot use its settings for “%s”."),
                  self->name);
}

static GError *
explain_name (AgsSshLog *self, const Hop *witness)
{
  g_autofree char *host = NULL;

  for (guint i = 0; i < witness->words->len; i++)
    scan (witness->words->pdata[i], "ssh: Could not resolve hostname ", "(\\S+): ", &host, NULL);
  return explain (NULL, AGS_ERROR_UNREACHABLE, _ ("No machine named “%s” could be found."),
                  host ?: self->name);
}

static GError *
explain_port (AgsSshLog *self, const Hop *hop)
{
  const char *name = get_name (self, hop);

  if (hop == &self->own && hop->is_proxied)
    return explain (&self->other, AGS_ERROR_UNREACHABLE,
                    _ ("The jump host or proxy could not reach “%s”."), name);
  if (has_said (hop, "Connection refused"))
    return explain (NULL, AGS_ERROR_UNREACHABLE, _ ("Nothing listens for SSH on port %s of “%s”."),
                    hop->port, name);
  return explain (hop, AGS_ERROR_UNREACHABLE, _ ("SSH does not answer on port %s of “%s”."),
                  hop->port, name);
}

static GError *
explain_host_key (AgsSshLog *self, const Hop *hop)
{
  const char *name = get_name (self, hop);

  if (hop->has_changed_key)
    return explain_changed_key (self, hop);
  if (has_said (hop, "host key is known for .* strict checking"))
    return explain (NULL, AGS_ERROR_REFUSED,
                    _ ("The host key of “%s” is not known, and your SSH settings forbid new ones. "
                       "Add it to ~/.ssh/known_hosts."),
                    name);
  if (has_said (hop, "Host key verification failed|Unable to negotiate|Bad server host key|"
                     "incorrect signature"))
    return explain (hop, AGS_ERROR_REFUSED, _ ("The host key of “%s” could not be verified."),
                    name);
  return NULL;
}

GError *
ags_ssh_log_explain_exit (AgsSshLog *self, int status)
{
  const Hop *hop = get_hop (self);
  const Hop *resolver = is_behind_proxy (self) ? &self->other : hop;
  gboolean is_killed = status > EXIT_SIGNAL_BASE && status != EXIT_OF_SSH;
  GError *error = NULL;

  if (is_killed)
    hop = &self->own;
  else if (ags_ssh_log_get_step (self) == AGS_SSH_STEP_NAME)
    error =
        is_unknown_name (resolver) ? explain_name (self, resolver) : explain_start (self, status);
  else if (hop->step == AGS_SSH_STEP_PORT)
    error = explain_port (self, hop);
  else if (hop->step == AGS_SSH_STEP_HOST_KEY)
    error = explain_host_key (self, hop);
  else if (ags_ssh_log_is_denied (self))
    error = explain (hop, AGS_ERROR_AUTH, _ ("“%s” refused the sign-in."), get_name (self, hop));
  else if (hop->step == AGS_SSH_STEP_RELAY
           && (status != EXIT_OF_SSH || has_said (hop, "request failed|open failed")))
    error = explain (hop->words->len > 0 ? hop : &self->other, AGS_ERROR_REFUSED,
                     _ ("The relay could not be started, because the account on “%s” does not run "
                        "commands."),
                     self->name);

  return error
             ?: explain (hop, AGS_ERROR_DROPPED, _ ("The connection to “%s” broke."),
                         get_name (self, hop));
}

GError *
ags_ssh_log_explain_silence (AgsSshLog *self)
{
  const Hop *hop = get_hop (self);
  const char *name = get_name (self, hop);

  switch (hop->step)
    {
    case AGS_SSH_STEP_NAME:
      return explain (NULL, AGS_ERROR_TIMED_OUT, _ ("Looking up “%s” took too long."), name);
    case AGS_SSH_STEP_SIGN_IN:
      /* A banner may say what the server waits for. */
      return explain (&self->other, AGS_ERROR_TIMED_OUT, _ ("Signing in to “%s” took too long."),
                      name);
    case AGS_SSH_STEP_RELAY:
      return explain (&self->other, AGS_ERROR_TIMED_OUT,
                      _ ("The relay on “%s” did not start in time. A login script there may be "
                         "waiting for input."),
                      name);
    default:
      return explain (NULL, AGS_ERROR_TIMED_OUT, _ ("“%s” did not answer in time."), name);
    }
}

AgsSshLog *
ags_ssh_log_new (const char *name)
{
  AgsSshLog *self = g_new0 (AgsSshLog, 1);

  self->name = g_strdup (name);
  self->own.words = g_ptr_array_new_with_free_func (g_free);
  self->other.words = g_ptr_array_new_with_free_func (g_free);
  return self;
}

static void
clear_hop (Hop *hop)
{
  g_free (hop->host);
  g_free (hop->address);
  g_free (hop->port);
  g_free (hop->key_type);
  g_free (hop->method);
  g_ptr_array_unref (hop->words);
  g_free (hop->old_key_file);
  g_free (hop->key_alias);
}

void
ags_ssh_log_free (AgsSshLog *self)
{
  clear_hop (&self->own);
  clear_hop (&self->other);
  g_free (self->name);
  g_free (self);
}
