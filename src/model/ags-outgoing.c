/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-outgoing.h"

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "model/ags-records.h"

struct _AgsOutgoing
{
  GObject parent_instance;

  AgsOutgoingRecord record;
  gboolean echoed;
  char *behind;
};

G_DEFINE_FINAL_TYPE (AgsOutgoing, ags_outgoing, G_TYPE_OBJECT)

static void
set_flag (AgsOutgoing *self, const char *property, gboolean *flag, gboolean value)
{
  if (*flag == value)
    return;

  *flag = value;
  g_object_notify (G_OBJECT (self), property);
}

static AgsOutgoingState
get_state (AgsOutgoing *self)
{
  return self->record.state;
}

static const char *
get_problem (AgsOutgoing *self)
{
  return self->record.problem;
}

static gboolean
is_in_doubt (AgsOutgoing *self)
{
  return self->record.in_doubt;
}

static gboolean
get_steers (AgsOutgoing *self)
{
  return self->record.steers;
}

static void
ags_outgoing_finalize (GObject *object)
{
  AgsOutgoingRecord *record = &AGS_OUTGOING (object)->record;

  g_free (AGS_OUTGOING (object)->behind);
  g_free (record->id);
  g_free (record->text);
  g_free (record->problem);
  g_free (record->after);
  g_free (record->receipt);
  g_clear_pointer (&record->options, g_variant_unref);
  g_clear_pointer (&record->attachments, g_variant_unref);

  G_OBJECT_CLASS (ags_outgoing_parent_class)->finalize (object);
}

static void
ags_outgoing_class_init (AgsOutgoingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_outgoing_finalize;

  AGS_PROPERTY (klass, "state", G_TYPE_UINT, get_state);
  AGS_PROPERTY (klass, "problem", G_TYPE_STRING, get_problem);
  AGS_PROPERTY (klass, "in-doubt", G_TYPE_BOOLEAN, is_in_doubt);
  AGS_PROPERTY (klass, "steers", G_TYPE_BOOLEAN, get_steers);
  AGS_PROPERTY (klass, "echoed", G_TYPE_BOOLEAN, ags_outgoing_get_echoed);
}

static void
ags_outgoing_init (AgsOutgoing *self)
{
}

AgsOutgoing *
ags_outgoing_new (const AgsOutgoingRecord *record)
{
  AgsOutgoing *self = g_object_new (AGS_TYPE_OUTGOING, NULL);

  self->record = *record;
  self->record.id = g_strdup (record->id);
  self->record.text = g_strdup (record->text);
  self->record.problem = g_strdup (record->problem);
  self->record.after = g_strdup (record->after);
  self->record.receipt = g_strdup (record->receipt);
  if (record->options != NULL)
    g_variant_ref_sink (record->options);
  if (record->attachments != NULL)
    g_variant_ref_sink (record->attachments);
  return self;
}

const char *
ags_outgoing_get_id (AgsOutgoing *self)
{
  return self->record.id;
}

const AgsOutgoingRecord *
ags_outgoing_get_record (AgsOutgoing *self)
{
  return &self->record;
}

gboolean
ags_outgoing_needs_choice (AgsOutgoing *self)
{
  AgsOutgoingState state = self->record.state;

  return state == AGS_OUTGOING_FAILED || state == AGS_OUTGOING_UNCONFIRMED
         || state == AGS_OUTGOING_OVERDUE || state == AGS_OUTGOING_HELD
         || state == AGS_OUTGOING_UNASKED;
}

gboolean
ags_outgoing_goes_by_itself (AgsOutgoing *self)
{
  return !ags_outgoing_needs_choice (self) && self->record.state != AGS_OUTGOING_LEAVING
         && self->record.state != AGS_OUTGOING_DELIVERED;
}

gboolean
ags_outgoing_is_under_way (AgsOutgoing *self)
{
  return self->record.in_doubt || self->record.state == AGS_OUTGOING_SENT;
}

gboolean
ags_outgoing_can_withdraw (AgsOutgoing *self)
{
  AgsOutgoingState state = self->record.state;

  return !self->record.in_doubt && state != AGS_OUTGOING_SENDING && state != AGS_OUTGOING_SENT
         && state != AGS_OUTGOING_LEAVING;
}

gboolean
ags_outgoing_set_option (AgsOutgoing *self, const char *key, const char *value)
{
  return ags_set_chosen (&self->record.options, key, value);
}

const char *
ags_outgoing_get_behind (AgsOutgoing *self)
{
  return self->behind;
}

void
ags_outgoing_set_behind (AgsOutgoing *self, const char *execution_id)
{
  ags_set_string (&self->behind, execution_id);
}

gboolean
ags_outgoing_get_echoed (AgsOutgoing *self)
{
  return self->echoed;
}

void
ags_outgoing_set_echoed (AgsOutgoing *self, gboolean echoed)
{
  set_flag (self, "echoed", &self->echoed, echoed);
}

void
ags_outgoing_set_state (AgsOutgoing *self, AgsOutgoingState state, const char *problem)
{
  gboolean is_new_problem = ags_set_string (&self->record.problem, problem);

  if (self->record.state != state)
    {
      self->record.state = state;
      g_object_notify (G_OBJECT (self), "state");
    }
  if (is_new_problem)
    g_object_notify (G_OBJECT (self), "problem");
}

void
ags_outgoing_set_in_doubt (AgsOutgoing *self, gboolean in_doubt)
{
  set_flag (self, "in-doubt", &self->record.in_doubt, in_doubt);
}

void
ags_outgoing_set_steers (AgsOutgoing *self, gboolean steers)
{
  set_flag (self, "steers", &self->record.steers, steers);
}

void
ags_outgoing_set_written_at (AgsOutgoing *self, gint64 written_at)
{
  self->record.written_at = written_at;
}

void
ags_outgoing_set_after (AgsOutgoing *self, const char *after)
{
  ags_set_string (&self->record.after, after);
}

void
ags_outgoing_set_receipt (AgsOutgoing *self, const char *receipt)
{
  ags_set_string (&self->record.receipt, receipt);
}
