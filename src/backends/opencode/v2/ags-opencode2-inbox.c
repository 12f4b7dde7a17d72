/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-inbox.h"

#include "backends/opencode/ags-opencode-tools.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-records.h"
#include "net/ags-json.h"

typedef struct
{
  JsonObject *message;
  gboolean is_fresh;
  AgsPhase shown; /* unknown while it is not */
} Entry;

struct _AgsOpencode2Inbox
{
  GArray *entries;
};

static Entry *
get_entry (AgsOpencode2Inbox *self, guint index)
{
  return index < self->entries->len ? &g_array_index (self->entries, Entry, index) : NULL;
}

static const char *
get_id (const Entry *entry)
{
  return ags_json_string (entry->message, "id");
}

static void
clear_entry (gpointer entry)
{
  json_object_unref (((Entry *) entry)->message);
}

static void
set_shown (Entry *entry, AgsPhase phase, AgsBatch *batch)
{
  const char *id = get_id (entry);

  if (phase == entry->shown)
    return;

  if (entry->shown == AGS_PHASE_UNKNOWN)
    {
      ags_batch_put_execution (
          batch,
          &(AgsExecutionRecord){ .id = id,
                                 .prompt_id = id,
                                 .phase = AGS_PHASE_PENDING,
                                 .started_at = ags_json_int (entry->message, "time.created", 0) });
      ags_opencode2_put_prompt (&(AgsOpencodePlace){ batch, id }, entry->message);
    }

  if (phase == AGS_PHASE_UNKNOWN)
    ags_batch_remove_execution (batch, id);
  else
    ags_batch_put_execution (batch, &(AgsExecutionRecord){ .id = id, .phase = phase });
  entry->shown = phase;
}

static gboolean
is_expanded (AgsOpencode2Inbox *self, guint index)
{
  for (Entry *next; (next = get_entry (self, ++index)) != NULL;)
    if (ags_opencode2_message_opens_turn (next->message))
      return ags_opencode2_message_may_be_expansion (next->message);

  return FALSE;
}

/* Nothing is known to have come of a herald that stands alone. */
static AgsPhase
judge_lone_herald (const Entry *entry, AgsOpencode2Outlook outlook)
{
  if (outlook.is_busy)
    return entry->shown ?: AGS_PHASE_PENDING;

  return outlook.has_sub_agents ? AGS_PHASE_RUNNING : entry->shown;
}

AgsOpencode2Inbox *
ags_opencode2_inbox_new (void)
{
  AgsOpencode2Inbox *self = g_new (AgsOpencode2Inbox, 1);

  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_set_clear_func (self->entries, clear_entry);
  return self;
}

void
ags_opencode2_inbox_free (AgsOpencode2Inbox *self)
{
  g_array_unref (self->entries);
  g_free (self);
}

void
ags_opencode2_inbox_add (AgsOpencode2Inbox *self, JsonObject *message, gboolean is_fresh)
{
  const char *id = ags_json_string (message, "id");

  if (id != NULL && ags_opencode2_inbox_get (self, id) == NULL)
    g_array_append_vals (self->entries, &(Entry){ json_object_ref (message), is_fresh }, 1);
}

JsonObject *
ags_opencode2_inbox_get (AgsOpencode2Inbox *self, const char *id)
{
  for (guint i = 0; i < self->entries->len; i++)
    if (g_strcmp0 (get_id (get_entry (self, i)), id) == 0)
      return get_entry (self, i)->message;

  return NULL;
}

void
ags_opencode2_inbox_promote (AgsOpencode2Inbox *self, const char *id, AgsBatch *batch)
{
  gboolean is_first = FALSE, is_behind_others = FALSE;

  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry *entry = get_entry (self, i);

      if (g_str_equal (get_id (entry), id))
        {
          is_first = entry->shown != AGS_PHASE_UNKNOWN && !is_behind_others;
          g_array_remove_index (self->entries, i);
          break;
        }
      is_behind_others |= entry->shown != AGS_PHASE_UNKNOWN;
    }

  for (guint i = 0; !is_first && i < self->entries->len; i++)
    set_shown (get_entry (self, i), AGS_PHASE_UNKNOWN, batch);
}

void
ags_opencode2_inbox_remove (AgsOpencode2Inbox *self, const char *id, AgsBatch *batch)
{
  for (guint i = self->entries->len; i > 0; i--)
    if (id == NULL || g_str_equal (get_id (get_entry (self, i - 1)), id))
      {
        set_shown (get_entry (self, i - 1), AGS_PHASE_UNKNOWN, batch);
        g_array_remove_index (self->entries, i - 1);
      }
}

void
ags_opencode2_inbox_park (AgsOpencode2Inbox *self)
{
  for (guint i = 0; i < self->entries->len; i++)
    get_entry (self, i)->is_fresh = FALSE;
}

const char *
ags_opencode2_inbox_show (AgsOpencode2Inbox *self, AgsOpencode2Outlook outlook, AgsBatch *batch)
{
  gboolean awaits_expansion = outlook.awaits_expansion;
  const char *delegated = NULL;

  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry *entry = get_entry (self, i);
      gboolean is_herald = ags_opencode2_message_is_herald (entry->message);
      /* What comes last must be live for as long as anything before it is. */
      AgsPhase phase = outlook.is_busy || outlook.has_sub_agents || entry->is_fresh
                           ? AGS_PHASE_PENDING
                           : AGS_PHASE_NOT_RUN;

      if (!is_herald && !ags_opencode2_message_is (entry->message, "user"))
        continue;

      if (is_herald && !is_expanded (self, i))
        phase = judge_lone_herald (entry, outlook);
      else if (awaits_expansion && ags_opencode2_message_may_be_expansion (entry->message))
        phase = AGS_PHASE_UNKNOWN;

      set_shown (entry, phase, batch);
      awaits_expansion = is_herald;
      if (phase == AGS_PHASE_RUNNING)
        delegated = get_id (entry);
    }

  return delegated;
}

gboolean
ags_opencode2_inbox_is_live (AgsOpencode2Inbox *self)
{
  for (guint i = 0; i < self->entries->len; i++)
    if (get_entry (self, i)->shown == AGS_PHASE_PENDING
        || get_entry (self, i)->shown == AGS_PHASE_RUNNING)
      return TRUE;

  return FALSE;
}
