/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-wording.h"

#include <glib/gi18n.h>

#include "backends/ags-protocols.h"
#include "host/ags-ssh-host.h"
#include "net/ags-error.h"

#define SECOND 1000
#define MINUTE 60000
#define HOUR 3600000

static const char *
name_cause (const GError *error)
{
  /* Only the process of an agent of ours fails in another domain. */
  if (error->domain != AGS_ERROR)
    return _ ("The agent stopped");

  switch (error->code)
    {
    case AGS_ERROR_UNREACHABLE:
      return _ ("Unreachable");
    case AGS_ERROR_DROPPED:
      return _ ("Connection dropped");
    case AGS_ERROR_TIMED_OUT:
      return _ ("No answer in time");
    case AGS_ERROR_FOREIGN:
    case AGS_ERROR_NOT_AN_AGENT:
      return _ ("Something else answered");
    case AGS_ERROR_BUSY:
      return _ ("Busy");
    case AGS_ERROR_AUTH:
      return _ ("Sign-in refused");
    case AGS_ERROR_TLS:
      return _ ("No secure connection");
    case AGS_ERROR_LIMIT:
      return _ ("Limit exceeded");
    case AGS_ERROR_SERVER:
    case AGS_ERROR_RESYNC:
      return _ ("Internal error");
    default:
      return _ ("Request refused");
    }
}

const char *
ags_describe_agent (AgsServer *server)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  const char *agent = ags_protocol_of (server)->name;
  gboolean is_users_own = record->origin == AGS_ORIGIN_LOCAL && record->address != NULL;

  if (is_users_own || record->origin == AGS_ORIGIN_DEMO || strstr (record->name, agent) != NULL)
    return NULL;

  return agent;
}

/* NULL if the words for this computer will do. */
static char *
describe_state_on (AgsServer *server, AgsHost *host)
{
  const char *name = ags_host_get_name (host);
  gboolean is_reached = ags_host_is_reached (host);

  switch (ags_server_get_state (server))
    {
    case AGS_SERVER_STOPPED:
      /* Translators: an agent on another computer, which may or may not be running. */
      return g_strdup (_ ("Not connected"));
    case AGS_SERVER_CONNECTING:
      /* Translators: %s is the name of another computer. */
      return g_strdup_printf (_ ("Connecting to %s…"), name);
    case AGS_SERVER_ONLINE:
      /* Translators: %s is the name of another computer. */
      return g_strdup_printf (_ ("Connected to %s"), name);
    case AGS_SERVER_RECONNECTING:
      /* Translators: %s is the name of another computer. */
      return g_strdup_printf (_ ("Connection to %s lost"), name);
    case AGS_SERVER_SIGNED_OUT:
      /* Translators: %s is the name of another computer. */
      return is_reached ? NULL : g_strdup_printf (_ ("Signed out of %s"), name);
    case AGS_SERVER_FAILED:
      if (is_reached)
        /* Translators: %s is the name of another computer. */
        return g_strdup_printf (_ ("Can’t start on %s"), name);
      /* Translators: %s is the name of another computer. */
      return g_strdup_printf (_ ("Can’t connect to %s"), name);
    default:
      return NULL;
    }
}

const char *
ags_describe_state (AgsServer *server)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  gboolean remote = record->origin == AGS_ORIGIN_REMOTE;
  g_autofree char *named =
      record->machine != NULL ? describe_state_on (server, ags_get_host (record->machine)) : NULL;

  if (named != NULL)
    return g_intern_string (named);

  switch (ags_server_get_state (server))
    {
    case AGS_SERVER_STOPPED:
      return _ ("Not running");
    case AGS_SERVER_CONNECTING:
      return remote ? _ ("Connecting…") : _ ("Starting…");
    case AGS_SERVER_ONLINE:
      if (!remote && ags_protocol_of (server)->uses_pipes)
        return _ ("Starts when needed");
      return remote ? _ ("Connected") : _ ("Running on this computer");
    case AGS_SERVER_RECONNECTING:
      return _ ("Connection lost");
    case AGS_SERVER_SIGNED_OUT:
      return _ ("Signed out");
    case AGS_SERVER_UNTRUSTED:
      return _ ("Folder not trusted");
    case AGS_SERVER_FAILED:
    default:
      return remote ? _ ("Can’t connect") : _ ("Can’t start");
    }
}

const char *
ags_describe_health (AgsServer *server, gboolean is_out)
{
  return is_out && ags_server_get_state (server) == AGS_SERVER_ONLINE ? _ ("Updates interrupted")
                                                                      : ags_describe_state (server);
}

char *
ags_describe_cause (const GError *error)
{
  guint status = ags_error_get_status (error);

  /* A stream that breaks still carries the success that it began with. */
  if (status < 300)
    return g_strdup (name_cause (error));

  /* Translators: a kind of failure, such as “Server busy”, and its status code. */
  return g_strdup_printf (_ ("%s (HTTP %u)"), name_cause (error), status);
}

char *
ags_describe_length (gint64 milliseconds)
{
  guint seconds = milliseconds / SECOND;
  guint minutes = milliseconds / MINUTE;
  guint hours = milliseconds / HOUR;

  if (seconds == 0)
    /* Translators: how long an outage lasted. */
    return g_strdup (_ ("under a second"));
  if (minutes < 2)
    return g_strdup_printf (ngettext ("%u second", "%u seconds", seconds), seconds);
  if (hours < 2)
    return g_strdup_printf (ngettext ("%u minute", "%u minutes", minutes), minutes);

  return g_strdup_printf (ngettext ("%u hour", "%u hours", hours), hours);
}

char *
ags_describe_silence (gint64 milliseconds)
{
  guint seconds = milliseconds / SECOND;
  guint minutes = milliseconds / MINUTE;
  guint hours = milliseconds / HOUR;

  if (milliseconds < 0)
    /* Translators: no sign of life has come from the server. */
    return g_strdup (_ ("None yet"));
  if (seconds == 0)
    return g_strdup (_ ("Just now"));
  if (minutes < 2)
    return g_strdup_printf (ngettext ("%u second ago", "%u seconds ago", seconds), seconds);
  if (hours < 2)
    return g_strdup_printf (ngettext ("%u minute ago", "%u minutes ago", minutes), minutes);

  return g_strdup_printf (ngettext ("%u hour ago", "%u hours ago", hours), hours);
}

char *
ags_describe_catch_up (const AgsCatchUp *catch_up)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *list = NULL;
  guint n;

  if ((n = catch_up->n_turns) > 0)
    g_ptr_array_add (items, g_strdup_printf (ngettext ("%'u new turn", "%'u new turns", n), n));
  if ((n = catch_up->n_characters) > 0)
    g_ptr_array_add (
        items,
        g_strdup_printf (ngettext ("%'u character of reply", "%'u characters of reply", n), n));
  if ((n = catch_up->n_approvals) > 0)
    g_ptr_array_add (items, g_strdup_printf (ngettext ("%u approval", "%u approvals", n), n));
  if ((n = catch_up->n_questions) > 0)
    g_ptr_array_add (items, g_strdup_printf (ngettext ("%u question", "%u questions", n), n));
  if ((n = catch_up->n_prompts) > 0)
    g_ptr_array_add (items,
                     g_strdup_printf (ngettext ("%u message sent", "%u messages sent", n), n));
  if (items->len == 0)
    return NULL;

  /* Translators: what stands between the items of a list. */
  list = g_strjoinv (_ (", "), (GStrv) items->pdata);
  /* Translators: %s is a list such as “2 new turns, 1 approval”. */
  return g_strdup_printf (_ ("Caught up: %s"), list);
}

const char *
ags_describe_verdict (AgsVerdict verdict)
{
  switch (verdict)
    {
    case AGS_VERDICT_RUNNING:
      return _ ("Checking");
    case AGS_VERDICT_PASSED:
      return _ ("Passed");
    case AGS_VERDICT_SKIPPED:
      return _ ("Skipped");
    case AGS_VERDICT_FAILED:
      return _ ("Failed");
    default:
      return _ ("Not tested");
    }
}
