/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-progress.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/blocks/ags-excerpt.h"
#include "ui/widgets/ags-text.h"

#define QUIET_AFTER_MS 30000
/* The output of a command that is over at once would only flash by. */
#define OUTPUT_AFTER_MS 600
#define MAX_OUTPUT_LINES 4
#define MAX_LINE_BYTES 300
#define MAX_SCANNED_BYTES 8192

struct _AgsProgress
{
  GObject parent_instance;

  AgsViewState *view_state;
  gint64 news_at; /* monotonic, like step_since */
  guint quiet_source;

  gboolean is_at_work;
  gint64 started_at; /* on the server’s clock, or 0 */
  AgsRow *step;      /* or NULL */
  gint64 step_since;
  gboolean step_is_above;
};

G_DEFINE_FINAL_TYPE (AgsProgress, ags_progress, G_TYPE_OBJECT)

static gint64
get_age (gint64 monotonic_time)
{
  return (g_get_monotonic_time () - monotonic_time) / 1000;
}

/* The turn's last part, if that is of this kind and still under way. */
static const AgsPartRecord *
get_awaited (AgsExecution *live, AgsPartKind kind)
{
  AgsPart *last = ags_keyed_list_get_last (ags_execution_get_parts (live));
  const AgsPartRecord *record = last != NULL ? ags_part_get_record (last) : NULL;

  return record != NULL && record->kind == kind && record->state == AGS_PART_STATE_ACTIVE ? record
                                                                                          : NULL;
}

/* NULL unless the turn waits for another try of the model. */
static char *
describe_wait (AgsProgress *self, AgsExecution *live)
{
  const AgsPartRecord *record = get_awaited (live, AGS_PART_RETRY);
  g_autofree char *time = NULL;

  if (record == NULL)
    return NULL;

  time = ags_text_name_time (ags_view_state_to_local_time (self->view_state, record->ended_at));
  /* Translators: %s is a time, such as “at 15:32”. */
  return time != NULL ? g_strdup_printf (_ ("Waiting for the next try %s"), time) : NULL;
}

static void
quiet_cb (gpointer user_data)
{
  AgsProgress *self = user_data;

  self->quiet_source = 0;
  g_signal_emit_by_name (self, "quiet");
}

static gboolean
waits_for_own_tool (AgsExecution *live)
{
  const AgsPartRecord *record = get_awaited (live, AGS_PART_TOOL);

  return record != NULL && record->tool != AGS_TOOL_AGENT;
}

static gboolean
has_gone_quiet (AgsProgress *self)
{
  gint64 left = QUIET_AFTER_MS - get_age (self->news_at);

  if (left > 0 && self->quiet_source == 0)
    self->quiet_source = g_timeout_add_once ((guint) left, quiet_cb, self);
  return left <= 0;
}

/* NULL if it is plainly at work. */
static char *
describe_standstill (AgsProgress *self, AgsExecution *live, const char *unreported_waits)
{
  char *wait = describe_wait (self, live);

  if (wait != NULL)
    return wait;
  if (ags_execution_get_phase (live) == AGS_PHASE_PAUSED)
    return g_strdup (_ ("Paused"));

  return unreported_waits != NULL && !waits_for_own_tool (live) && has_gone_quiet (self)
             ? g_strdup (unreported_waits)
             : NULL;
}

/* What a terminal would be left showing of the line from @start to @end. */
static char *
dup_line (const char *start, const char *end)
{
  g_autofree char *line = g_strchomp (g_strndup (start, end - start));
  const char *last_return = strrchr (line, '\r');
  const char *rest;

  return g_strchomp (
      ags_excerpt (last_return != NULL ? last_return + 1 : line, 1, MAX_LINE_BYTES, &rest));
}

static char *
dup_last_lines (const char *text, gsize length)
{
  const char *first = text + length - MIN (length, MAX_SCANNED_BYTES);
  GString *lines = g_string_new (NULL);
  const char *end = text + length;

  if (first > text)
    first = g_utf8_find_next_char (first, NULL);

  for (guint n_lines = 0; n_lines < MAX_OUTPUT_LINES && end > first;)
    {
      const char *line_end = memrchr (first, '\n', end - first);
      g_autofree char *line = dup_line (line_end != NULL ? line_end + 1 : first, end);

      end = line_end ?: first;
      if (*line == '\0')
        continue;

      if (n_lines++ > 0)
        g_string_prepend_c (lines, '\n');
      g_string_prepend (lines, line);
    }

  return g_string_free (lines, lines->len == 0);
}

static void
ags_progress_finalize (GObject *object)
{
  AgsProgress *self = AGS_PROGRESS (object);

  g_clear_handle_id (&self->quiet_source, g_source_remove);
  g_clear_object (&self->step);
  g_object_unref (self->view_state);

  G_OBJECT_CLASS (ags_progress_parent_class)->finalize (object);
}

static void
ags_progress_class_init (AgsProgressClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_progress_finalize;

  AGS_SIGNAL (klass, "quiet", 0);
}

static void
ags_progress_init (AgsProgress *self)
{
}

AgsProgress *
ags_progress_new (AgsViewState *view_state)
{
  AgsProgress *self = g_object_new (AGS_TYPE_PROGRESS, NULL);

  self->view_state = g_object_ref (view_state);
  return self;
}

void
ags_progress_note_news (AgsProgress *self)
{
  self->news_at = g_get_monotonic_time ();
}

char *
ags_progress_follow (AgsProgress *self, AgsTurnRows *live, gboolean is_stopping,
                     const char *unreported_waits)
{
  AgsExecution *turn = live != NULL ? ags_turn_rows_get_execution (live) : NULL;
  g_autoptr (AgsRow) step_before = g_steal_pointer (&self->step);
  char *standstill;
  GPtrArray *rows;

  self->is_at_work = FALSE;
  self->started_at = 0;
  if (turn != NULL && is_stopping)
    return g_strdup (_ ("Stopping…"));
  if (turn == NULL || ags_execution_get_phase (turn) == AGS_PHASE_WAITING)
    return NULL;

  standstill = describe_standstill (self, turn, unreported_waits);
  if (standstill != NULL)
    return standstill;

  rows = ags_turn_rows_get (live);
  self->is_at_work = TRUE;
  self->started_at = ags_execution_get_record (turn)->started_at;
  g_set_object (&self->step, ags_turn_rows_get_current_step (live));
  self->step_is_above = rows->len > 0 && rows->pdata[rows->len - 1] == self->step;
  if (self->step != step_before)
    self->step_since = g_get_monotonic_time ();
  return g_strdup (_ ("Working…"));
}

gboolean
ags_progress_is_at_work (AgsProgress *self)
{
  return self->is_at_work;
}

gint64
ags_progress_get_elapsed (AgsProgress *self)
{
  gint64 started_at = ags_view_state_to_local_time (self->view_state, self->started_at);

  return started_at != 0 ? MAX (g_get_real_time () / 1000 - started_at, 0) : -1;
}

const AgsPartRecord *
ags_progress_get_step (AgsProgress *self)
{
  return self->step != NULL && !self->step_is_above
             ? ags_part_get_record (ags_row_get_subject (self->step))
             : NULL;
}

char *
ags_progress_dup_output (AgsProgress *self)
{
  AgsPart *step = self->step != NULL ? ags_row_get_subject (self->step) : NULL;

  if (step == NULL || ags_part_get_record (step)->tool != AGS_TOOL_COMMAND
      || ags_row_get_expanded (self->step) || get_age (self->step_since) < OUTPUT_AFTER_MS)
    return NULL;

  return dup_last_lines (ags_part_get_record (step)->text, ags_part_get_text_length (step));
}
