/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-once.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "host/ags-programs.h"
#include "net/ags-error.h"

#define FIRST_WAIT_MS 250
#define LAST_DIAL_MS 16000

#define REPLAY                                                                                     \
  "cat \"$call.output\"; cat \"$call.errors\" >&2; read -r status <\"$call.status\"\n"             \
  "exit \"$status\""

/* Whoever makes the link $call.claim first decides whether the command runs. It writes to files,
 * since nobody may be left to read its pipes. */
static const char run_script[] =
    "call=$1 size=$2; shift 2\n"
    "(umask 077; mkdir -p \"${call%/*}\") && ln -s $$ \"$call.claim\" || exit 1\n"
    "trap : TERM\n"
    "cat >\"$call.input\" && [ \"$(wc -c <\"$call.input\")\" -eq \"$size\" ] || exit 1\n"
    "\"$@\" <\"$call.input\" >\"$call.output\" 2>\"$call.errors\"\n"
    "echo $? >\"$call.status\"\n" REPLAY;

/* Its first letter says that the command is Void, was Killed, or has a Result. */
static const char settle_script[] =
    "call=$1\n"
    "(umask 077; mkdir -p \"${call%/*}\"); ln -s 0 \"$call.claim\" 2>/dev/null\n"
    "runner=/proc/$(readlink \"$call.claim\")/cmdline\n"
    "while [ ! -s \"$call.status\" ] && grep -qsF \"${call##*/}\" \"$runner\"; do sleep 0.2; done\n"
    "[ -e \"$call.output\" ] || exec printf V\n"
    "[ -s \"$call.status\" ] || exec printf K\n"
    "printf R\n" REPLAY;

/* With those that nobody came back for. */
static const char forget_script[] =
    "rm -f \"$1\".*; find \"${1%/*}\" ! -type d -mtime +30 -exec rm -f {} +";

typedef struct
{
  AgsHost *host;
  const char *path;
} Call;

static gboolean
settle_cb (gpointer future)
{
  ags_future_settle (future, NULL, NULL);
  return G_SOURCE_CONTINUE;
}

/* For @milliseconds at most, unless that is 0. */
static gboolean
await_reached (AgsHost *host, guint milliseconds, GError **error)
{
  g_autoptr (AgsFuture) reached = ags_future_new (NULL, NULL);
  gulong handler = g_signal_connect_swapped (host, "reached", G_CALLBACK (settle_cb), reached);
  guint deadline = milliseconds > 0 ? g_timeout_add (milliseconds, settle_cb, reached) : 0;
  gboolean has_waited = ags_future_await (reached, NULL, error);

  g_signal_handler_disconnect (host, handler);
  g_clear_handle_id (&deadline, g_source_remove);
  return has_waited;
}

/* A machine that has no session yet has no supervisor either, so this tries for a while itself. */
static gboolean
regain_link (AgsHost *host, GError **error)
{
  for (guint wait = FIRST_WAIT_MS; wait <= LAST_DIAL_MS; wait *= 2)
    {
      g_autoptr (GError) failure = NULL;

      if (!await_reached (host, wait, error))
        return FALSE;
      if (ags_host_reach (host, &failure) || !ags_error_is_transient (failure))
        break;
    }
  return ags_host_await_link (host, error);
}

static gboolean
settle (const Call *call, AgsOutcome *outcome, GError **error)
{
  g_autoptr (GError) failure = NULL;
  char verdict;

  do
    {
      g_clear_error (&failure);
      ags_outcome_clear (outcome);
    }
  while (regain_link (call->host, &failure)
         && !ags_command_run (
             call->host, (const char *[]){ "/bin/sh", "-c", settle_script, "sh", call->path, NULL },
             NULL, outcome, &failure)
         && ags_error_is_transport (failure));

  if (failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  verdict = outcome->output->str[0];
  if (verdict == 'R')
    g_string_erase (outcome->output, 0, 1);
  else if (verdict == 'V')
    g_set_error (error, AGS_ERROR, AGS_ERROR_UNREACHABLE,
                 /* Translators: %s is the name of a machine. */
                 _ ("The connection to %s was lost before this began, so nothing was done."),
                 ags_host_get_name (call->host));
  else
    g_set_error (error, AGS_ERROR, AGS_ERROR_DROPPED,
                 /* Translators: %s is the name of a machine. */
                 _ ("This was cut short on %s, and may be partly done."),
                 ags_host_get_name (call->host));
  return verdict == 'R';
}

static void
forget (gpointer data)
{
  const Call *call = data;
  g_autofree char *path = g_strdup (call->path);
  G_GNUC_UNUSED g_autoptr (GBytes) output = ags_host_run (
      call->host, (const char *[]){ "/bin/sh", "-c", forget_script, "sh", path, NULL }, NULL);
}

gboolean
ags_error_is_of_link (const GError *error)
{
  return error != NULL && error->domain == AGS_ERROR && error->code != AGS_ERROR_LIMIT;
}

gboolean
ags_host_await_link (AgsHost *host, GError **error)
{
  return ags_host_is_reached (host) || await_reached (host, 0, error);
}

gboolean
ags_command_run_once (AgsHost *host, const char *const *argv, const GString *input,
                      AgsOutcome *outcome, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *size = g_strdup_printf ("%zu", input != NULL ? input->len : 0);
  g_autofree char *name = g_uuid_string_random (), *path = NULL;
  g_autoptr (GError) failure = NULL;
  g_auto (GStrv) whole = NULL;

  if (ags_host_get_name (host) == NULL)
    return ags_command_run (host, argv, input, outcome, error);
  if (ags_host_get_data_folder (host) == NULL)
    return ags_host_fail_as_unreached (host, error);

  path = g_build_filename (ags_host_get_data_folder (host), "calls", name, NULL);
  g_strv_builder_add_many (builder, "/bin/sh", "-c", run_script, "sh", path, size, NULL);
  g_strv_builder_addv (builder, (const char **) argv);
  whole = g_strv_builder_end (builder);

  if (!ags_command_run (host, (const char *const *) whole, input, outcome, &failure))
    {
      if (!ags_error_is_transport (failure) || !ags_error_is_doubtful (failure))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      if (!settle (&(Call){ host, path }, outcome, error))
        return FALSE;
    }

  ags_fiber_start (NULL, forget, &(Call){ host, path });
  return TRUE;
}
