/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-server-run.h"

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "host/ags-kept-process.h"
#include "host/ags-tail.h"

/* An agent that dies before it has listened for this long has died at start. */
#define SETTLING_TIME (5 * G_TIME_SPAN_SECOND)
/* We have no use for what it printed. */
#define END_OF_JOURNAL G_MAXUINT64

struct _AgsServerRun
{
  GObject parent_instance;

  AgsProcess *process;
  AgsTail *output;
  char *address;
  char *secret;
  gint64 listening_since;
  GCancellable *adoption;

  guint timeout;
  guint deadline_id;
  gboolean has_lost_link;
  gboolean has_vanished;
};

G_DEFINE_FINAL_TYPE (AgsServerRun, ags_server_run, G_TYPE_OBJECT)

static AgsKeptProcess *
get_kept (AgsServerRun *self)
{
  return AGS_IS_KEPT_PROCESS (self->process) ? AGS_KEPT_PROCESS (self->process) : NULL;
}

static GBytes *
write_memo (AgsServerRun *self)
{
  char *text = g_strdup_printf ("%s\n%s\n", self->address, self->secret);

  return g_bytes_new_take (text, strlen (text));
}

/* A later version may add lines. */
static gboolean
read_memo (AgsServerRun *self, GBytes *memo)
{
  g_autofree char *text =
      g_utf8_make_valid (g_bytes_get_data (memo, NULL) ?: "", (gssize) g_bytes_get_size (memo));
  g_auto (GStrv) lines = g_strsplit (text, "\n", 3);

  if (g_strv_length (lines) < 3 || *lines[1] == '\0')
    return FALSE;

  self->address = g_strdup (lines[0]);
  self->secret = g_strdup (lines[1]);
  return TRUE;
}

static void
tell_changed (AgsServerRun *self)
{
  g_signal_emit_by_name (self, "changed");
}

static void
output_grew (gpointer data)
{
  AgsServerRun *self = data;
  g_autofree char *text = NULL;
  g_autoptr (GRegex) line = NULL;
  g_autoptr (GMatchInfo) match = NULL;

  if (self->address != NULL)
    return;

  text = ags_tail_dup_text (self->output);
  /* Only a whole line will do: a read can end in the middle of the port. */
  line = g_regex_new ("listening on (http://\\S+).*\\n", 0, 0, NULL);
  if (!g_regex_match (line, text, 0, &match))
    return;

  g_clear_handle_id (&self->deadline_id, g_source_remove);
  self->address = g_match_info_fetch (match, 1);
  self->listening_since = g_get_monotonic_time ();
  if (get_kept (self) != NULL)
    {
      g_autoptr (GBytes) memo = write_memo (self);

      ags_kept_process_add_memo (get_kept (self), memo);
    }
  tell_changed (self);
}

static void
exited_cb (AgsServerRun *self, int status)
{
  g_clear_handle_id (&self->deadline_id, g_source_remove);
  self->has_vanished = status == AGS_EXIT_VANISHED || status == AGS_EXIT_ABANDONED;
  g_signal_emit_by_name (self, "exited", status);
}

static void
deadline_cb (gpointer data)
{
  AgsServerRun *self = data;

  self->deadline_id = 0;
  g_signal_emit_by_name (self, "timed-out");
}

static void
start_deadline (AgsServerRun *self)
{
  if (self->timeout > 0 && self->address == NULL && self->deadline_id == 0)
    self->deadline_id = g_timeout_add_once (self->timeout, deadline_cb, self);
}

static void
host_lost (AgsServerRun *self)
{
  self->has_lost_link = TRUE;
  g_clear_handle_id (&self->deadline_id, g_source_remove);
}

static void
follow (AgsServerRun *self, AgsProcess *process)
{
  self->process = process;
  self->output = ags_tail_new (ags_process_get_stdout (process), output_grew, self);
  AGS_WATCH (self, process, "exited", exited_cb);
  AGS_WATCH (self, process, "notify::attached", tell_changed);
}

/* Only after its past does a process tell of its end. It lasts until the fiber is cancelled. */
static void
skip_past (gpointer process)
{
  AgsEntry *entry;

  while (!ags_fiber_is_cancelled () && (entry = ags_kept_process_read_past (process, NULL)) != NULL)
    ags_entry_free (entry);
}

static void
ags_server_run_finalize (GObject *object)
{
  AgsServerRun *self = AGS_SERVER_RUN (object);

  g_clear_handle_id (&self->deadline_id, g_source_remove);
  g_cancellable_cancel (self->adoption);
  g_clear_object (&self->adoption);
  g_clear_pointer (&self->output, ags_tail_free);
  g_clear_object (&self->process);
  g_free (self->address);
  g_free (self->secret);

  G_OBJECT_CLASS (ags_server_run_parent_class)->finalize (object);
}

static void
ags_server_run_class_init (AgsServerRunClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_server_run_finalize;

  AGS_SIGNAL (klass, "changed", 0);
  AGS_SIGNAL (klass, "timed-out", 0);
  AGS_SIGNAL (klass, "exited", 1, G_TYPE_INT);
}

static void
ags_server_run_init (AgsServerRun *self)
{
}

AgsServerRun *
ags_server_run_start (AgsHost *host, const AgsLaunch *launch, const char *secret, guint timeout,
                      GError **error)
{
  AgsProcess *process = ags_host_spawn (host, launch, error);
  AgsServerRun *self;

  if (process == NULL)
    return NULL;

  self = g_object_new (AGS_TYPE_SERVER_RUN, NULL);
  self->secret = g_strdup (secret);
  self->timeout = timeout;
  follow (self, process);
  AGS_WATCH (self, host, "lost", host_lost);
  AGS_WATCH (self, host, "reached", start_deadline);
  start_deadline (self);
  return self;
}

AgsServerRun *
ags_server_run_adopt (AgsHost *host, const char *owner, GPtrArray *kept)
{
  g_autoptr (AgsServerRun) self = g_object_new (AGS_TYPE_SERVER_RUN, NULL);
  const AgsKept *chosen = NULL;

  for (guint i = 0; i < kept->len && chosen == NULL; i++)
    {
      const AgsKept *one = kept->pdata[i];

      if (one->is_running && one->memo != NULL && read_memo (self, one->memo))
        chosen = one;
    }
  if (chosen == NULL)
    return NULL;

  for (guint i = 0; i < kept->len; i++)
    if (kept->pdata[i] != chosen)
      g_object_unref (
          ags_kept_process_adopt (host, owner, ((AgsKept *) kept->pdata[i])->name, END_OF_JOURNAL));

  self->listening_since = g_get_monotonic_time ();
  self->adoption = g_cancellable_new ();
  follow (self, AGS_PROCESS (ags_kept_process_adopt (host, owner, chosen->name, END_OF_JOURNAL)));
  ags_fiber_start (self->adoption, skip_past, self->process);
  return g_steal_pointer (&self);
}

gboolean
ags_server_run_is_adopted (AgsServerRun *self)
{
  return self->adoption != NULL;
}

void
ags_server_run_leave (AgsServerRun *self)
{
  if (get_kept (self) != NULL && self->address != NULL)
    ags_kept_process_leave (get_kept (self));
}

const char *
ags_server_run_get_address (AgsServerRun *self)
{
  return self->address;
}

const char *
ags_server_run_get_secret (AgsServerRun *self)
{
  return self->secret;
}

gboolean
ags_server_run_is_serving (AgsServerRun *self)
{
  return self->address != NULL
         && (get_kept (self) == NULL || ags_kept_process_is_attached (get_kept (self)));
}

gboolean
ags_server_run_had_settled (AgsServerRun *self)
{
  return self->address != NULL && g_get_monotonic_time () - self->listening_since >= SETTLING_TIME;
}

gboolean
ags_server_run_was_struck (AgsServerRun *self)
{
  /* Otherwise it may be the relay itself that cannot start. */
  return self->has_vanished && (self->address != NULL || self->has_lost_link);
}

char *
ags_server_run_dup_last_words (AgsServerRun *self)
{
  return ags_process_dup_last_words (self->process);
}
