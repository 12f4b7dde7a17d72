/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-snapshot.h"

#include "backends/t3/ags-t3-activity.h"
#include "net/ags-json.h"

/* In the order in which they are read when their times are equal. */
typedef enum
{
  ITEM_PROMPT,
  ITEM_REPLY,
  ITEM_PLAN,
  ITEM_ACTIVITY,
  ITEM_TOOL_UPDATE,
  ITEM_TOOL_END,
  ITEM_CHECKPOINT,
} ItemKind;

typedef struct
{
  ItemKind kind;
  gint64 time;
  JsonObject *object;
} Item;

typedef struct
{
  GArray *items;
  GHashTable *turn_ends; /* by a turn’s id: the index of the last item that shows it at work */
  JsonObject *session;   /* NULL for a page */
  JsonObject *latest_turn;
  AgsT3Turns *turns;
  AgsBatch *batch;
  gint64 time; /* of the last item read */
} Reader;

static void
add_items (GArray *items, JsonArray *objects, ItemKind kind, const char *time)
{
  for (guint i = 0; i < ags_json_length (objects); i++)
    {
      JsonObject *object = ags_json_object_at (objects, i);
      Item item = { kind, ags_json_date (object, time), object };

      if (ags_json_is (object, "role", "user"))
        item.kind = ITEM_PROMPT;
      else if (ags_json_is (object, "kind", "tool.updated"))
        item.kind = ITEM_TOOL_UPDATE;
      else if (ags_json_is (object, "kind", "tool.completed"))
        item.kind = ITEM_TOOL_END;
      g_array_append_val (items, item);
    }
}

/* A call’s start is stamped by the server, and its updates, earlier, by the agent. */
static void
put_updates_after_starts (GArray *items)
{
  g_autoptr (GHashTable) starts = g_hash_table_new (g_str_hash, g_str_equal);

  for (Item *item = (Item *) (gpointer) items->data, *end = item + items->len; item < end; item++)
    if (ags_json_is (item->object, "kind", "tool.started"))
      g_hash_table_insert (
          starts, (char *) (ags_json_string (item->object, "payload.toolCallId") ?: ""), item);

  for (Item *item = (Item *) (gpointer) items->data, *end = item + items->len; item < end; item++)
    {
      const char *call = ags_json_string (item->object, "payload.toolCallId");
      Item *start = call != NULL ? g_hash_table_lookup (starts, call) : NULL;

      if (start != NULL)
        item->time = MAX (item->time, start->time);
    }
}

static int
compare_items (gconstpointer a, gconstpointer b)
{
  const Item *first = a, *second = b;

  return first->time != second->time ? (first->time > second->time) - (first->time < second->time)
                                     : (int) first->kind - (int) second->kind;
}

static GArray *
collect_items (JsonObject *thread)
{
  GArray *items = g_array_sized_new (FALSE, FALSE, sizeof (Item), 1);

  add_items (items, ags_json_array (thread, "messages"), ITEM_REPLY, "createdAt");
  add_items (items, ags_json_array (thread, "proposedPlans"), ITEM_PLAN, "createdAt");
  add_items (items, ags_json_array (thread, "activities"), ITEM_ACTIVITY, "createdAt");
  add_items (items, ags_json_array (thread, "checkpoints"), ITEM_CHECKPOINT, "completedAt");
  put_updates_after_starts (items);
  g_array_sort (items, compare_items);
  return items;
}

static GHashTable *
find_turn_ends (GArray *items)
{
  GHashTable *ends = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < items->len; i++)
    {
      Item *item = &g_array_index (items, Item, i);
      const char *turn = ags_json_string (item->object, "turnId");

      if (turn != NULL
          && (item->kind == ITEM_REPLY || item->kind == ITEM_CHECKPOINT
              || ags_json_is (item->object, "kind", "tool.started")))
        g_hash_table_insert (ends, (char *) turn, GUINT_TO_POINTER (i));
    }

  return ends;
}

/* The server keeps the outcome of the newest turn alone. */
static AgsPhase
guess_ending (AgsT3Turns *turns)
{
  gboolean is_cut =
      turns->phase == AGS_PHASE_PENDING || *turns->message != '\0' || *turns->tool_id != '\0';

  return is_cut ? AGS_PHASE_INTERRUPTED : AGS_PHASE_ENDED;
}

static void
assume_ending (Reader *self, AgsPhase phase)
{
  AgsT3Turns *turns = self->turns;

  if (turns->phase == AGS_PHASE_UNKNOWN || ags_phase_is_terminal (turns->phase))
    return;

  turns->phase = phase;
  ags_batch_put_execution (self->batch, &(AgsExecutionRecord){ .id = turns->execution,
                                                               .phase = turns->phase,
                                                               .phase_is_assumed = TRUE,
                                                               .ended_at = self->time });
}

static gboolean
goes_on_after (Reader *self, const char *turn, guint index)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->turn_ends, turn)) > index
         || ags_json_is (self->session, "activeTurnId", turn);
}

/* A turn that is steered before any output has left no trace but its start, which the server keeps
 * for the newest turn alone. */
static gboolean
takes_turn_over (Reader *self, guint index, JsonObject *prompt)
{
  gint64 start = ags_json_date (self->latest_turn, "startedAt");

  return self->turns->phase == AGS_PHASE_PENDING && start >= self->turns->prompted_at
         && start < ags_json_date (prompt, "createdAt")
         && goes_on_after (self, ags_json_string (self->latest_turn, "turnId") ?: "", index);
}

static void
read_prompt (Reader *self, guint index, JsonObject *message)
{
  AgsT3Turns *turns = self->turns;
  gboolean joins = turns->phase == AGS_PHASE_RUNNING && turns->has_output
                   && goes_on_after (self, turns->turn, index);

  if (!joins)
    assume_ending (self, takes_turn_over (self, index, message) ? AGS_PHASE_COMPLETED
                                                                : guess_ending (turns));
  ags_t3_turns_take_prompt (turns, message, joins, self->batch);
}

static void
read_item (Reader *self, guint index)
{
  Item *item = &g_array_index (self->items, Item, index);
  AgsT3Turns *turns = self->turns;

  if (item->kind == ITEM_PROMPT)
    read_prompt (self, index, item->object);
  else if (item->kind == ITEM_REPLY)
    ags_t3_turns_take_reply (turns, item->object, self->batch);
  else if (*turns->execution == '\0')
    return; /* from before this page */
  else if (item->kind == ITEM_PLAN)
    ags_t3_turns_take_plan (turns, item->object, self->batch);
  else if (item->kind != ITEM_CHECKPOINT)
    ags_t3_take_activity (turns, item->object, self->batch);
  else
    {
      /* A turn with no output has left nothing else. */
      if (*turns->turn == '\0')
        ags_t3_turns_place (turns, ags_json_string (item->object, "turnId"), self->batch);
      ags_t3_turns_take_checkpoint (turns, item->object, self->batch);
      if (!ags_json_is (item->object, "turnId", turns->turn))
        return;
    }

  self->time = MAX (item->time, ags_json_date (item->object, "updatedAt"));
}

/* A session is also ready when it has been set up anew since a turn that ended otherwise. */
static AgsPhase
get_latest_ending (Reader *self, AgsPhase of_session)
{
  if (!ags_json_is (self->latest_turn, "turnId", self->turns->turn))
    return of_session == AGS_PHASE_COMPLETED ? AGS_PHASE_ENDED : guess_ending (self->turns);

  if (ags_json_is (self->latest_turn, "state", "interrupted"))
    return AGS_PHASE_CANCELLED;

  return of_session == AGS_PHASE_COMPLETED && ags_json_is (self->latest_turn, "state", "completed")
             ? AGS_PHASE_COMPLETED
             : guess_ending (self->turns);
}

static void
read_session (Reader *self)
{
  AgsT3Turns *turns = self->turns;
  AgsPhase phase = ags_t3_get_session_phase (self->session);
  gboolean is_about_prompt = ags_json_date (self->session, "updatedAt") >= turns->prompted_at;

  if (turns->phase == AGS_PHASE_PENDING && phase != AGS_PHASE_RUNNING && !is_about_prompt)
    return;

  if (phase == AGS_PHASE_FAILED)
    ags_t3_turns_fail (turns, ags_json_string (self->session, "lastError"),
                       ags_json_date (self->session, "updatedAt"), self->batch);
  else if (phase == AGS_PHASE_COMPLETED || phase == AGS_PHASE_UNKNOWN)
    assume_ending (self, get_latest_ending (self, phase));
  else
    ags_t3_turns_take_session (turns, self->session, self->batch);
}

AgsT3Turns *
ags_t3_read_snapshot (JsonObject *snapshot, AgsBatch *batch)
{
  JsonObject *thread = ags_json_object (snapshot, "thread");
  gboolean is_page = batch->kind == AGS_BATCH_PAGE;
  g_autoptr (GArray) items = collect_items (thread);
  g_autoptr (GHashTable) turn_ends = find_turn_ends (items);
  Reader reader = { items,
                    turn_ends,
                    is_page ? NULL : ags_json_object (thread, "session"),
                    ags_json_object (thread, "latestTurn"),
                    ags_t3_turns_new (NULL),
                    batch };

  for (guint i = 0; i < items->len; i++)
    read_item (&reader, i);

  if (is_page)
    assume_ending (&reader, guess_ending (reader.turns));
  else if (reader.turns->phase != AGS_PHASE_UNKNOWN)
    read_session (&reader);

  reader.turns->sequence = ags_json_int (snapshot, "snapshotSequence", -1);
  ags_batch_set_older (batch, ags_json_string (snapshot, "page.beforeCursor"));
  return reader.turns;
}
