/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-kept-process.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "host/ags-kept-input.h"
#include "host/ags-kept-link.h"
#include "host/ags-programs.h"
#include "host/ags-tail.h"
#include "net/ags-error.h"

#define RESEND_DELAY_MS 250

G_STATIC_ASSERT (AGS_EXIT_VANISHED == AGS_KEEPING_VANISHED);
G_STATIC_ASSERT (AGS_EXIT_ABANDONED == AGS_KEEPING_ABANDONED);

struct _AgsKeptProcess
{
  AgsProcess parent_instance;

  AgsHost *host;
  char *name;
  char *program; /* as shown, until the keeper has started it */
  AgsKeptLink *link;
  AgsKeptInput *input;
  AgsKeptOutput *output;
  gboolean takes_input;
  gboolean is_log;
  gboolean has_base;
  gint64 clock_offset;
  guint resend_id;

  gboolean attached;
  char *trouble;
  GBytes *errors;
  char *ending; /* a sentence on an end that is not the program's own */
  GError *loss; /* of the latest link */
  guint n_losses;
  AgsFuture *change; /* for whoever waits for any of this to change */

  int status; /* -1 while it runs */
  guint exit_id;
  gboolean has_exited; /* and has said so */
  gboolean is_over;    /* nothing more comes from the keeper, or gets to it */
  gboolean is_ending;
  gboolean is_left;
};

G_DEFINE_FINAL_TYPE (AgsKeptProcess, ags_kept_process, AGS_TYPE_PROCESS)

static gboolean
has_unentered_input (AgsKeptProcess *self)
{
  return ags_kept_input_count_entered (self->input) < ags_kept_input_count_taken (self->input);
}

static void
close_link (AgsKeptProcess *self)
{
  g_clear_handle_id (&self->resend_id, g_source_remove);
  g_signal_handlers_disconnect_by_data (self->link, self);
  g_clear_pointer (&self->link, ags_kept_link_close);
}

static void
exit_cb (gpointer data)
{
  AgsKeptProcess *self = data;

  self->exit_id = 0;
  self->has_exited = TRUE;
  ags_process_set_exited (AGS_PROCESS (self), self->status);
}

/* Tells of whatever has changed. The caller holds a reference. */
static void
update (AgsKeptProcess *self)
{
  g_autoptr (AgsFuture) change = g_steal_pointer (&self->change);

  /* One that is left lasts until the keeper has what it was given before. */
  if (self->is_left && self->link != NULL
      && (self->is_over || self->status >= 0 || (!self->is_ending && !has_unentered_input (self))))
    {
      close_link (self);
      g_object_unref (self);
    }

  if (self->status >= 0 && !self->has_exited && !self->is_left && self->exit_id == 0
      && (self->is_ending || !ags_kept_output_is_in_past (self->output)))
    self->exit_id = g_timeout_add_once (0, exit_cb, self);

  if (change != NULL)
    ags_future_settle (change, NULL, NULL);
}

static gboolean
await_change (AgsKeptProcess *self, GError **error)
{
  g_autoptr (AgsFuture) change = NULL;

  if (self->change == NULL)
    self->change = ags_future_new (NULL, NULL);
  change = ags_future_ref (self->change);
  return ags_future_await (change, NULL, error);
}

static void
set_attached (AgsKeptProcess *self, gboolean attached)
{
  if (self->attached == attached || self->is_left)
    return;

  self->attached = attached;
  g_object_notify (G_OBJECT (self), "attached");
}

static void
set_trouble (AgsKeptProcess *self, int code)
{
  g_autofree char *trouble =
      code != 0 ? g_strdup_printf (_ ("The agent is held up, as its journal cannot be written: %s"),
                                   g_strerror (code))
                : NULL;

  if (ags_set_string (&self->trouble, trouble))
    g_object_notify (G_OBJECT (self), "trouble");
}

static void
finish (AgsKeptProcess *self, int status, const char *ending)
{
  if (self->is_over)
    return;

  self->is_over = TRUE;
  self->status = self->status >= 0 ? self->status : status;
  self->ending = g_strdup (ending);
  ags_kept_link_stop (self->link);
  if (!self->is_left)
    ags_kept_output_finish (self->output);
  set_attached (self, FALSE);
  set_trouble (self, 0);
}

static void
fail (AgsKeptProcess *self, const char *reason)
{
  g_autofree char *unstarted =
      self->program != NULL
          ? g_strdup_printf (_ ("“%s” could not be started: %s"), self->program, reason)
          : NULL;

  finish (self, unstarted != NULL ? AGS_EXIT_CANNOT_RUN : AGS_EXIT_VANISHED, unstarted ?: reason);
}

static void
send_input (AgsKeptProcess *self)
{
  AgsKeptChannel *channel = self->link != NULL ? ags_kept_link_get_channel (self->link) : NULL;

  if (channel != NULL && self->resend_id == 0 && !self->is_over)
    ags_kept_input_send (self->input, channel);
}

static void
resend_input (AgsKeptProcess *self)
{
  g_clear_handle_id (&self->resend_id, g_source_remove);
  ags_kept_input_rewind (self->input);
  send_input (self);
}

static void
resend_cb (gpointer data)
{
  AgsKeptProcess *self = data;

  self->resend_id = 0;
  resend_input (self);
}

static void
take_welcome (AgsKeptProcess *self, AgsWireFrame *frame)
{
  guint64 time, n_inputs;

  ags_wire_get_number (frame);
  ags_wire_get_number (frame);
  time = ags_wire_get_number (frame);
  ags_wire_get_number (frame);
  n_inputs = ags_wire_get_number (frame);
  ags_wire_get_number (frame);
  self->is_log = ags_wire_get_number (frame) != 0;

  if (ags_host_get_name (self->host) != NULL)
    self->clock_offset = (gint64) (g_get_real_time () / 1000 - time);
  if (!self->has_base)
    ags_kept_input_set_base (self->input, n_inputs);
  self->has_base = TRUE;
  g_clear_pointer (&self->program, g_free);
  ags_kept_input_confirm (self->input, n_inputs);
  send_input (self);
  set_trouble (self, 0);
}

static void
take_refusal (AgsKeptProcess *self, AgsWireFrame *frame)
{
  guint64 refusal = ags_wire_get_number (frame);

  if (refusal == AGS_KEEPING_GONE)
    finish (self, AGS_EXIT_VANISHED, NULL);
  else if (refusal == AGS_KEEPING_FENCED)
    finish (self, AGS_EXIT_VANISHED, _ ("Agent Shell has taken it over from somewhere else."));
  else
    fail (self, g_strerror ((int) ags_wire_get_number (frame)));
}

static void
take_exit (AgsKeptProcess *self, AgsWireFrame *frame)
{
  self->status = (int) (ags_wire_get_number (frame) & G_MAXINT);
  if (ags_wire_get_number (frame) != 0)
    finish (self, self->status, NULL);
  set_attached (self, FALSE);
}

static void
take_errors (AgsKeptProcess *self, AgsWireFrame *frame)
{
  gsize size;
  const guint8 *bytes = ags_wire_get_bytes (frame, &size);

  g_bytes_unref (self->errors);
  self->errors = g_bytes_new (bytes, size);
}

static void
frame_cb (AgsKeptProcess *self, AgsWireFrame *frame)
{
  if (self->is_over)
    return;

  switch (frame->type)
    {
    case AGS_KEEPING_WELCOME:
      take_welcome (self, frame);
      break;
    case AGS_KEEPING_REFUSED:
      take_refusal (self, frame);
      break;
    case AGS_KEEPING_ENTRY:
      if (!self->is_left)
        ags_kept_output_add_entry (self->output, frame, self->clock_offset);
      break;
    case AGS_KEEPING_GAP:
      if (!self->is_left && ags_kept_output_add_gap (self->output, ags_wire_get_number (frame))
          && !self->is_log)
        {
          ags_kept_link_end (self->link);
          fail (self, _ ("A part of its journal is damaged."));
        }
      break;
    case AGS_KEEPING_CAUGHT_UP:
      set_attached (self, TRUE);
      break;
    case AGS_KEEPING_ENTERED:
      ags_kept_input_confirm (self->input, ags_wire_get_number (frame));
      send_input (self);
      break;
    case AGS_KEEPING_DECLINED:
      self->resend_id = self->resend_id ?: g_timeout_add_once (RESEND_DELAY_MS, resend_cb, self);
      break;
    case AGS_KEEPING_TROUBLE:
      set_trouble (self, (int) ags_wire_get_number (frame));
      break;
    case AGS_KEEPING_ERRORS:
      take_errors (self, frame);
      break;
    case AGS_KEEPING_EXIT:
      take_exit (self, frame);
      break;
    default:
      break;
    }

  update (self);
}

static void
opened_cb (AgsKeptProcess *self)
{
  resend_input (self);
  set_attached (self, FALSE);
}

static void
closed_cb (AgsKeptProcess *self, const GError *loss)
{
  if (loss != NULL)
    {
      g_clear_error (&self->loss);
      self->loss = g_error_copy (loss);
      self->n_losses++;
    }

  set_attached (self, FALSE);
  update (self);
}

static void
failed_cb (AgsKeptProcess *self, const char *reason)
{
  fail (self, reason);
  update (self);
}

static void
end (AgsProcess *process)
{
  g_autoptr (AgsKeptProcess) self = g_object_ref (AGS_KEPT_PROCESS (process));

  if (self->is_left)
    return;

  self->is_ending = TRUE;
  ags_kept_link_end (self->link);
  update (self);
}

static GOutputStream *
get_stdin (AgsProcess *process)
{
  AgsKeptProcess *self = AGS_KEPT_PROCESS (process);

  return self->takes_input ? G_OUTPUT_STREAM (self->input) : NULL;
}

static GInputStream *
get_stdout (AgsProcess *process)
{
  return G_INPUT_STREAM (AGS_KEPT_PROCESS (process)->output);
}

static char *
dup_last_words (AgsProcess *process)
{
  AgsKeptProcess *self = AGS_KEPT_PROCESS (process);
  g_autoptr (GInputStream) errors = g_memory_input_stream_new_from_bytes (self->errors);
  AgsTail *tail = ags_tail_new (errors, NULL, NULL);
  g_autofree char *words = ags_tail_dup_last_lines (tail);

  ags_tail_free (tail);
  return g_strstrip (g_strjoin ("\n", words, self->ending ?: self->trouble, NULL));
}

static void
ags_kept_process_dispose (GObject *object)
{
  AgsKeptProcess *self = AGS_KEPT_PROCESS (object);

  g_clear_handle_id (&self->exit_id, g_source_remove);
  ags_kept_input_seal (self->input);
  if (self->link != NULL)
    close_link (self);
  if (!self->is_left)
    ags_kept_output_finish (self->output);

  G_OBJECT_CLASS (ags_kept_process_parent_class)->dispose (object);
}

static void
ags_kept_process_finalize (GObject *object)
{
  AgsKeptProcess *self = AGS_KEPT_PROCESS (object);

  g_object_unref (self->host);
  g_free (self->name);
  g_free (self->program);
  g_object_unref (self->input);
  g_object_unref (self->output);
  g_free (self->trouble);
  g_bytes_unref (self->errors);
  g_free (self->ending);
  g_clear_error (&self->loss);
  g_clear_pointer (&self->change, ags_future_unref);

  G_OBJECT_CLASS (ags_kept_process_parent_class)->finalize (object);
}

static void
ags_kept_process_class_init (AgsKeptProcessClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_kept_process_dispose;
  G_OBJECT_CLASS (klass)->finalize = ags_kept_process_finalize;
  AGS_PROCESS_CLASS (klass)->end = end;
  AGS_PROCESS_CLASS (klass)->get_stdin = get_stdin;
  AGS_PROCESS_CLASS (klass)->get_stdout = get_stdout;
  AGS_PROCESS_CLASS (klass)->dup_last_words = dup_last_words;

  AGS_PROPERTY (klass, "attached", G_TYPE_BOOLEAN, ags_kept_process_is_attached);
  AGS_PROPERTY (klass, "trouble", G_TYPE_STRING, ags_kept_process_get_trouble);
}

static void
ags_kept_process_init (AgsKeptProcess *self)
{
  self->status = -1;
  self->errors = g_bytes_new (NULL, 0);
  self->input = g_object_new (AGS_TYPE_KEPT_INPUT, NULL);
  AGS_WATCH (self, self->input, "grew", send_input);
}

static AgsKeptProcess *
new_process (AgsHost *host, const char *owner, const char *name, const AgsLaunch *launch,
             guint64 from)
{
  AgsKeptProcess *self = g_object_new (AGS_TYPE_KEPT_PROCESS, NULL);

  self->host = g_object_ref (host);
  self->name = name != NULL ? g_strdup (name) : g_uuid_string_random ();
  self->takes_input = launch == NULL || launch->takes_input;
  self->has_base = launch != NULL;
  self->output = ags_kept_output_new (from, launch == NULL);
  self->link = ags_kept_link_new (host, owner, self->name, launch, self->output);

  AGS_WATCH (self, self->link, "opened", opened_cb);
  AGS_WATCH (self, self->link, "frame", frame_cb);
  AGS_WATCH (self, self->link, "closed", closed_cb);
  AGS_WATCH (self, self->link, "failed", failed_cb);
  return self;
}

static AgsKeptProcess *
open_or_fail (AgsKeptProcess *self)
{
  g_autoptr (GError) error = NULL;

  if (!ags_kept_link_open (self->link, &error))
    failed_cb (self, error->message);
  return self;
}

/* Has a shell there look for the program, and then make way for it. */
static GStrv
wrap_in_search (AgsHost *host, GStrv argv)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *name = g_filename_display_basename (argv[0]);
  g_autofree char *missing = g_strdup_printf (_ ("“%s” is not installed."), name);
  g_autofree char *path_script = ags_host_write_path_script (host, argv[0]);
  g_autofree char *script = g_strdup_printf (
      "%scommand -v \"$2\" >/dev/null || { printf '%%s\\n' \"$1\" >&2; exit %d; }\n"
      "shift\nexec \"$@\"",
      path_script, AGS_EXIT_CANNOT_RUN);

  g_strv_builder_add_many (builder, "/bin/sh", "-c", script, "sh", missing, NULL);
  g_strv_builder_addv (builder, (const char **) argv);
  return g_strv_builder_end (builder);
}

AgsProcess *
ags_kept_process_start (AgsHost *host, const AgsLaunch *launch)
{
  g_auto (GStrv) argv = wrap_in_search (host, launch->argv);
  AgsLaunch search = *launch;
  AgsKeptProcess *self;

  search.argv = argv;
  self = new_process (host, launch->owner, NULL, &search, 0);
  self->program = g_filename_display_basename (launch->argv[0]);
  return AGS_PROCESS (open_or_fail (self));
}

AgsProcess *
ags_kept_process_start_found (AgsHost *host, const AgsLaunch *launch, GError **error)
{
  g_autoptr (AgsKeptProcess) self = new_process (host, launch->owner, NULL, launch, 0);

  self->program = g_filename_display_basename (launch->argv[0]);
  return ags_kept_link_open (self->link, error) ? AGS_PROCESS (g_steal_pointer (&self)) : NULL;
}

AgsKeptProcess *
ags_kept_process_adopt (AgsHost *host, const char *owner, const char *name, guint64 from)
{
  return open_or_fail (new_process (host, owner, name, NULL, from));
}

const char *
ags_kept_process_get_name (AgsKeptProcess *self)
{
  return self->name;
}

gboolean
ags_kept_process_is_attached (AgsKeptProcess *self)
{
  return self->attached;
}

const char *
ags_kept_process_get_trouble (AgsKeptProcess *self)
{
  return self->trouble;
}

guint64
ags_kept_process_get_position (AgsKeptProcess *self)
{
  return ags_kept_output_get_position (self->output);
}

gint64
ags_kept_process_get_read_time (AgsKeptProcess *self)
{
  return ags_kept_output_get_read_time (self->output);
}

void
ags_kept_process_add_memo (AgsKeptProcess *self, GBytes *memo)
{
  g_return_if_fail (g_bytes_get_size (memo) <= AGS_KEEPING_MAX_MEMO_SIZE);

  ags_kept_input_add_memo (self->input, memo, ags_kept_process_get_position (self));
}

static GError *
new_gone_error (void)
{
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_GONE, _ ("The agent was ended."));
}

gboolean
ags_kept_process_flush (AgsKeptProcess *process, GError **error)
{
  g_autoptr (AgsKeptProcess) self = g_object_ref (process);
  guint64 n_taken = ags_kept_input_count_taken (self->input);
  guint n_losses = self->n_losses;

  while (ags_kept_input_count_entered (self->input) < n_taken)
    {
      if (self->is_over || self->link == NULL)
        g_propagate_error (error, new_gone_error ());
      else if (self->n_losses != n_losses)
        g_propagate_error (error, g_error_copy (self->loss));
      else if (!ags_host_is_reached (self->host))
        g_set_error (error, AGS_ERROR, AGS_ERROR_DROPPED, _ ("The connection to %s was lost."),
                     ags_host_get_name (self->host));
      else if (self->trouble != NULL && self->resend_id != 0)
        g_set_error_literal (error, AGS_ERROR, AGS_ERROR_SERVER, self->trouble);
      else if (await_change (self, error))
        continue;
      return FALSE;
    }

  return TRUE;
}

void
ags_kept_process_leave (AgsKeptProcess *process)
{
  g_autoptr (AgsKeptProcess) self = g_object_ref (process);

  if (self->is_left)
    return;

  self->is_left = TRUE;
  g_clear_handle_id (&self->exit_id, g_source_remove);
  ags_kept_input_seal (self->input);
  ags_kept_link_leave (self->link);
  g_object_ref (self);
  update (self);
}

AgsEntry *
ags_kept_process_read_past (AgsKeptProcess *process, GError **error)
{
  g_autoptr (AgsKeptProcess) self = g_object_ref (process);
  AgsEntry *entry;

  while ((entry = ags_kept_output_take_past (self->output)) == NULL
         && ags_kept_output_is_in_past (self->output))
    {
      if (self->is_left)
        g_propagate_error (error, new_gone_error ());
      if (self->is_left || !await_change (self, error))
        return NULL;
    }

  if (entry == NULL)
    update (self);
  return entry;
}
