/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-part.h"

#include "base/ags-property.h"
#include "base/ags-util.h"

struct _AgsPart
{
  GObject parent_instance;

  AgsPartRecord record; /* its text points into the string below */
  GString *text;
  guint text_revision;
  GArray *gaps;

  gboolean answering;
  gboolean is_granted;
  char *problem;
};

G_DEFINE_FINAL_TYPE (AgsPart, ags_part, G_TYPE_OBJECT)

static guint changed_signal;

static gboolean
ends_in_gap (AgsPart *self)
{
  return self->gaps->len > 0
         && g_array_index (self->gaps, guint32, self->gaps->len - 1) == self->text->len;
}

static gboolean
mark_gap (AgsPart *self)
{
  guint32 offset = self->text->len;

  if (ends_in_gap (self))
    return FALSE;

  g_array_append_val (self->gaps, offset);
  return TRUE;
}

static gboolean
replace_text (AgsPart *self, const char *text)
{
  if (self->gaps->len == 0 && g_str_has_prefix (text, self->text->str))
    {
      const char *rest = text + self->text->len;

      g_string_append (self->text, rest);
      return *rest != '\0';
    }

  g_string_assign (self->text, text);
  g_array_set_size (self->gaps, 0);
  self->text_revision++;
  return TRUE;
}

static gboolean
update_text (AgsPart *self, const AgsPartRecord *update)
{
  gboolean is_cut = self->record.state == AGS_PART_STATE_CUT;

  if (update->text_withheld && self->record.state == AGS_PART_STATE_ACTIVE)
    return mark_gap (self);

  /* A server that died mid-reply remembers less than we received. */
  if (!update->text_withheld && update->text != NULL
      && !(is_cut && strlen (update->text) < self->text->len))
    return replace_text (self, update->text);

  if (is_cut && ends_in_gap (self))
    {
      g_array_set_size (self->gaps, self->gaps->len - 1);
      self->text_revision++;
      return TRUE;
    }

  return FALSE;
}

static gboolean
is_settled (AgsPartState state)
{
  return state == AGS_PART_STATE_DONE || state == AGS_PART_STATE_FAILED
         || state == AGS_PART_STATE_REJECTED;
}

static void
ags_part_finalize (GObject *object)
{
  AgsPart *self = AGS_PART (object);

  self->record.text = NULL;
  ags_part_record_clear (&self->record);
  g_string_free (self->text, TRUE);
  g_array_unref (self->gaps);
  g_free (self->problem);

  G_OBJECT_CLASS (ags_part_parent_class)->finalize (object);
}

static void
ags_part_class_init (AgsPartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_part_finalize;

  changed_signal = AGS_SIGNAL (klass, "changed", 0);
}

static void
ags_part_init (AgsPart *self)
{
  self->text = g_string_new (NULL);
  self->gaps = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->record.state = AGS_PART_STATE_ACTIVE;
}

AgsPart *
ags_part_new (const AgsPartRecord *record)
{
  AgsPart *self = g_object_new (AGS_TYPE_PART, NULL);

  ags_part_update (self, record);
  return self;
}

const char *
ags_part_get_id (AgsPart *self)
{
  return self->record.id;
}

const AgsPartRecord *
ags_part_get_record (AgsPart *self)
{
  self->record.text = self->text->str;
  return &self->record;
}

gsize
ags_part_get_text_length (AgsPart *self)
{
  return self->text->len;
}

guint
ags_part_get_text_revision (AgsPart *self)
{
  return self->text_revision;
}

const guint32 *
ags_part_get_gaps (AgsPart *self, gsize *n_gaps)
{
  *n_gaps = self->gaps->len;
  return (const guint32 *) (gpointer) self->gaps->data;
}

void
ags_part_set_gaps (AgsPart *self, const guint32 *gaps, gsize n_gaps)
{
  guint32 floor = 0;

  g_array_set_size (self->gaps, 0);
  for (gsize i = 0; i < n_gaps; i++)
    if (gaps[i] >= floor && gaps[i] <= self->text->len)
      {
        g_array_append_val (self->gaps, gaps[i]);
        floor = gaps[i] + 1;
      }

  self->text_revision++;
  g_signal_emit (self, changed_signal, 0);
}

AgsEvent
ags_part_get_event (AgsPart *self)
{
  GVariant *details = self->record.details;
  AgsEvent event = { 0 };

  if (details != NULL && g_variant_is_of_type (details, AGS_EVENT_TYPE))
    g_variant_get (details, "(udxx)", &event.kind, &event.cost, &event.tokens, &event.number);
  return event;
}

gboolean
ags_part_is_request (AgsPart *self)
{
  return self->record.kind == AGS_PART_APPROVAL || self->record.kind == AGS_PART_QUESTION;
}

gboolean
ags_part_is_open_request (AgsPart *self)
{
  return ags_part_is_request (self) && self->record.state == AGS_PART_STATE_ACTIVE
         && !self->is_granted;
}

gboolean
ags_part_update (AgsPart *self, const AgsPartRecord *update)
{
  AgsPartRecord without_text = *update;
  gboolean changed;

  /* An unfinished copy is older than a finished one, whenever it arrives. */
  if (is_settled (self->record.state) && update->state != AGS_PART_STATE_UNKNOWN
      && !is_settled (update->state))
    return FALSE;

  /* A server may know no more of a rejected call than that it never ended. */
  if (self->record.state == AGS_PART_STATE_REJECTED && update->state == AGS_PART_STATE_CUT)
    without_text.state = AGS_PART_STATE_UNKNOWN;

  without_text.text = NULL;
  without_text.text_withheld = FALSE;
  changed = ags_part_record_update (&self->record, &without_text);
  changed |= update_text (self, update);

  if (changed)
    g_signal_emit (self, changed_signal, 0);
  return changed;
}

gboolean
ags_part_append_text (AgsPart *self, const char *text)
{
  if (is_settled (self->record.state))
    return FALSE;

  g_string_append (self->text, text);
  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

gboolean
ags_part_get_answering (AgsPart *self)
{
  return self->answering;
}

const char *
ags_part_get_problem (AgsPart *self)
{
  return self->problem;
}

void
ags_part_set_answering (AgsPart *self, gboolean answering, const char *problem)
{
  if (!ags_set_string (&self->problem, problem) && self->answering == answering)
    return;

  self->answering = answering;
  self->is_granted &= problem == NULL;
  g_signal_emit (self, changed_signal, 0);
}

void
ags_part_set_granted (AgsPart *self)
{
  self->is_granted = TRUE;
  g_signal_emit (self, changed_signal, 0);
}
