/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-history.h"

#include "backends/acp/ags-acp-tools.h"
#include "backends/ags-pager.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-translator.h"

#define MIN_TURNS 20
#define MAX_TURNS 25
/* With this many events, fewer turns will do. */
#define ENOUGH_EVENTS 2000
#define MAX_SEARCHED_TURNS 500
#define PAGE_RECORDS 150

/* A page ends before a stored record; or, as a turn in memory names none, before a time. */
#define BEFORE_RECORD "record:"
#define BEFORE_TIME "time:"

typedef struct
{
  const char *id;
  GPtrArray *events; /* never empty */
} Turn;

struct _AgsQwenHistory
{
  AgsSessionRecord session;
  AgsBatchKind kind;
  char *epoch;
  gint64 event_id;
  gboolean is_busy;

  GPtrArray *turns;     /* oldest first */
  GPtrArray *headless;  /* stored events of the turn before those, whose start is yet to come */
  GPtrArray *unstored;  /* what follows the last turn and belongs to none that we hold */
  GHashTable *outcomes; /* turn id → JsonObject */
  guint n_explained;

  gboolean has_more;
  char *before_record;
  gint64 before_time;
  AgsPager pager;
};

static GPtrArray *
new_event_list (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
}

static void
append_events (GPtrArray *events, JsonArray *array, guint start)
{
  for (guint i = start; i < ags_json_length (array); i++)
    if (ags_json_object_at (array, i) != NULL)
      g_ptr_array_add (events, json_object_ref (ags_json_object_at (array, i)));
}

static void
turn_free (gpointer data)
{
  Turn *turn = data;

  g_ptr_array_unref (turn->events);
  g_free (turn);
}

static const char *
get_record (const Turn *turn)
{
  return ags_qwen_event_get_record (turn->events->pdata[0]);
}

static gint64
get_time (const Turn *turn)
{
  return ags_qwen_event_get_time (turn->events->pdata[0]);
}

static JsonObject *
get_first_block (const Turn *turn)
{
  return ags_json_object (ags_qwen_event_get_update (turn->events->pdata[0]), "content");
}

static gboolean
ends_in_answer (const Turn *turn)
{
  return ags_qwen_find_final_answer (turn->events) != NULL;
}

/* Puts the turns that start among @events before those held. Returns the events before them. */
static GPtrArray *
prepend_turns (AgsQwenHistory *self, GPtrArray *events)
{
  GPtrArray *headless = new_event_list ();
  GPtrArray *target = headless;
  const char *current = NULL;
  guint position = 0;

  for (guint i = 0; i < events->len; i++)
    {
      const char *id = ags_qwen_event_get_turn (events->pdata[i]);

      if (id != NULL && g_strcmp0 (id, current) != 0)
        {
          Turn *turn;

          if (self->before_time > 0
              && ags_qwen_event_get_time (events->pdata[i]) >= self->before_time)
            break;

          turn = g_new (Turn, 1);
          turn->id = current = id;
          turn->events = target = new_event_list ();
          g_ptr_array_insert (self->turns, position++, turn);
        }
      g_ptr_array_add (target, json_object_ref (events->pdata[i]));
    }

  return headless;
}

static gboolean
is_truncated (JsonArray *events)
{
  return ags_json_is (ags_json_object_at (events, 0), "type", "history_truncated");
}

/* Each answer of the model ends with its usage, and is stored then. */
static guint
find_unstored (JsonArray *journal)
{
  for (guint i = ags_json_length (journal); i > 0; i--)
    {
      JsonObject *event = ags_json_object_at (journal, i - 1);

      if (ags_json_has (ags_qwen_event_get_update (event), "_meta.usage")
          && !ags_qwen_event_is_from_subagent (event))
        return i;
    }

  return 0;
}

static void
read_replay (AgsQwenHistory *self, JsonObject *loaded)
{
  JsonArray *compacted = ags_json_array (loaded, "compactedReplay");
  JsonArray *journal = ags_json_array (loaded, "liveJournal");
  g_autoptr (GPtrArray) events = new_event_list ();
  g_autoptr (GPtrArray) headless = NULL;
  const Turn *first;

  /* The running turn has outgrown the daemon's memory, so its start must come from the disk. */
  if (is_truncated (journal))
    {
      append_events (self->unstored, journal, find_unstored (journal));
      return;
    }

  append_events (events, compacted, 0);
  append_events (events, journal, 0);
  headless = prepend_turns (self, events);
  if (self->turns->len == 0)
    {
      append_events (self->unstored, journal, 0);
      return;
    }

  /* A session may have been resumed without its history, and then nothing says that it has one. */
  first = self->turns->pdata[0];
  self->before_record = g_strdup (get_record (first));
  if (self->before_record == NULL)
    self->before_time = get_time (first);
  else
    self->has_more = is_truncated (compacted) || ags_json_boolean (loaded, "historyHasMore");
}

static void
read_older (AgsQwenHistory *self, const char *older)
{
  if (g_str_has_prefix (older, BEFORE_RECORD))
    self->before_record = g_strdup (older + strlen (BEFORE_RECORD));
  else if (g_str_has_prefix (older, BEFORE_TIME))
    self->before_time = g_ascii_strtoll (older + strlen (BEFORE_TIME), NULL, 10);
  else
    self->has_more = FALSE;
}

/* An export is whole, so a page is cut from it. */
static void
keep_archived (AgsQwenHistory *self, JsonObject *loaded, const char *older)
{
  guint end = 0;

  if (older != NULL)
    {
      g_autofree char *first_later = g_steal_pointer (&self->before_record);

      self->before_time = 0;
      read_replay (self, loaded);
      ags_qwen_history_find_turn (self, first_later, &end);
      g_ptr_array_set_size (self->turns, end);
    }

  self->has_more = FALSE;
}

static char *
dup_older (const Turn *turn)
{
  if (get_record (turn) != NULL)
    return g_strconcat (BEFORE_RECORD, get_record (turn), NULL);

  return g_strdup_printf (BEFORE_TIME "%" G_GINT64_FORMAT, get_time (turn));
}

static guint
get_first_shown (AgsQwenHistory *self)
{
  return self->turns->len - MIN (self->turns->len, MAX_TURNS);
}

static gboolean
is_running_on_disk (AgsQwenHistory *self, guint index)
{
  return self->is_busy && self->unstored->len > 0 && index + 1 == self->turns->len;
}

static gboolean
is_doubtful (const Turn *turn)
{
  for (guint i = turn->events->len; get_record (turn) == NULL && i-- > 0;)
    if (g_strcmp0 (ags_qwen_event_get_ended_turn (turn->events->pdata[i]), turn->id) == 0)
      return ags_qwen_event_is_good_end (turn->events->pdata[i]);

  return FALSE;
}

/* The index of the first turn that may be @prompt's, if we hold all of those. */
static gboolean
find_start (AgsQwenHistory *self, const AgsPromptRecord *prompt, guint *start)
{
  for (*start = self->turns->len; *start > 0; (*start)--)
    if (g_strcmp0 (((Turn *) self->turns->pdata[*start - 1])->id, prompt->after) == 0)
      return TRUE;

  return prompt->after == NULL && !self->has_more;
}

static gboolean
is_text (JsonObject *block, const char *text)
{
  g_autofree char *ours = g_strdup (text);
  g_autofree char *theirs = g_strdup (ags_json_string (block, "text"));

  return theirs != NULL && g_str_equal (g_strstrip (ours), g_strstrip (theirs));
}

static gboolean
has_text (const Turn *turn, const char *text)
{
  return is_text (get_first_block (turn), text);
}

/* The disk does not keep the id of a message that joined a turn, either. */
static gboolean
was_joined_by (const Turn *turn, const char *text)
{
  for (guint i = 0; i < turn->events->len; i++)
    {
      JsonObject *update = ags_qwen_event_get_update (turn->events->pdata[i]);

      if (ags_json_is (update, "_meta.source", "mid_turn_message_injected")
          && (*text == '\0' || is_text (ags_json_object (update, "content"), text)))
        return TRUE;
    }

  return FALSE;
}

static void
put_session (AgsQwenHistory *self, AgsBatch *batch)
{
  AgsSessionRecord session = self->session;
  g_autofree char *title = NULL;

  /* As in the daemon's list, a session without a name goes by its first prompt. */
  if (session.title == NULL && !self->has_more && !ags_qwen_history_is_archived (self))
    session.title = title = self->turns->len == 0
                                ? g_strdup ("")
                                : ags_acp_make_title (ags_json_string (
                                    get_first_block (self->turns->pdata[0]), "text"));

  ags_batch_put_session (batch, &session);
}

static void
translate_turn (AgsQwenHistory *self, guint index, AgsQwenTranslator *translator, AgsBatch *batch)
{
  const Turn *turn = self->turns->pdata[index];
  guint i = 0;

  /* A turn in memory brings its own end, or has yet to. A stored one has none. */
  if (get_record (turn) != NULL && !is_running_on_disk (self, index))
    {
      /* Requests are not stored, so one that follows is a background task's. */
      while (i < turn->events->len
             && !ags_json_is (turn->events->pdata[i], "type", "permission_request"))
        ags_qwen_translator_replay (translator, turn->events->pdata[i++], batch);
      ags_qwen_translator_settle (translator, g_hash_table_lookup (self->outcomes, turn->id),
                                  batch);
    }

  while (i < turn->events->len)
    ags_qwen_translator_replay (translator, turn->events->pdata[i++], batch);
}

AgsQwenHistory *
ags_qwen_history_new (const char *session_id, JsonObject *loaded, const char *older)
{
  AgsQwenHistory *self = g_new0 (AgsQwenHistory, 1);
  JsonArray *terminals = ags_json_array (loaded, "promptTerminals");
  const char *epoch = ags_json_string (loaded, "eventEpoch");

  self->session.id = g_strdup (session_id);
  self->session.folder = g_strdup (ags_json_string (loaded, "workspaceCwd"));
  self->session.shelf =
      ags_json_boolean (loaded, "isArchived") ? AGS_SHELF_ARCHIVED : AGS_SHELF_IN_USE;
  self->kind = older != NULL ? AGS_BATCH_PAGE : AGS_BATCH_SNAPSHOT;
  self->epoch = g_strdup (epoch != NULL ? epoch : "");
  self->event_id = ags_json_int (loaded, "lastEventId", 0);
  self->is_busy = ags_json_boolean (loaded, "hasActivePrompt");
  self->turns = g_ptr_array_new_with_free_func (turn_free);
  self->headless = new_event_list ();
  self->unstored = new_event_list ();
  self->outcomes =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) json_object_unref);
  self->has_more = TRUE;

  for (guint i = 0; i < ags_json_length (terminals); i++)
    ags_qwen_history_add_outcome (self, ags_json_object_at (terminals, i));

  if (older != NULL)
    read_older (self, older);
  else
    read_replay (self, loaded);

  if (ags_qwen_history_is_archived (self))
    keep_archived (self, loaded, older);

  return self;
}

void
ags_qwen_history_free (AgsQwenHistory *self)
{
  ags_session_record_clear (&self->session);
  g_free (self->epoch);
  g_ptr_array_unref (self->turns);
  g_ptr_array_unref (self->headless);
  g_ptr_array_unref (self->unstored);
  g_hash_table_unref (self->outcomes);
  g_free (self->before_record);
  ags_pager_clear (&self->pager);
  g_free (self);
}

gboolean
ags_qwen_history_wants_page (AgsQwenHistory *self, const AgsPromptRecord *prompt)
{
  guint n_events = 0, start;

  if (!self->has_more)
    return FALSE;

  if (prompt != NULL)
    return self->turns->len < MAX_SEARCHED_TURNS && !find_start (self, prompt, &start);

  for (guint i = 0; i < self->turns->len; i++)
    n_events += ((Turn *) self->turns->pdata[i])->events->len;

  return self->turns->len < MIN_TURNS && n_events < ENOUGH_EVENTS;
}

char *
ags_qwen_history_dup_page_path (AgsQwenHistory *self)
{
  const char *name = "direction", *value = "backward";

  if (self->pager.cursor != NULL)
    {
      name = "cursor";
      value = self->pager.cursor;
    }
  else if (self->before_record != NULL)
    {
      name = "beforeRecordId";
      value = self->before_record;
    }

  return ags_http_format_path ("/session/%s/transcript?limit=%u&%s=%s", self->session.id,
                               PAGE_RECORDS, name, value);
}

void
ags_qwen_history_add_page (AgsQwenHistory *self, JsonObject *page)
{
  const char *cursor = ags_json_string (page, "nextCursor");
  g_autoptr (GPtrArray) events = new_event_list ();

  append_events (events, ags_json_array (page, "events"), 0);
  g_ptr_array_extend_and_steal (events, self->headless);
  self->headless = prepend_turns (self, events);

  self->has_more = ags_json_boolean (page, "hasMore") && ags_pager_advance (&self->pager, cursor);
}

gboolean
ags_qwen_history_is_archived (AgsQwenHistory *self)
{
  return self->session.shelf == AGS_SHELF_ARCHIVED;
}

gboolean
ags_qwen_history_wants_turn (AgsQwenHistory *self, const char *id, guint n_before)
{
  guint index;

  return self->has_more && (!ags_qwen_history_find_turn (self, id, &index) || index < n_before);
}

const char *
ags_qwen_history_get_folder (AgsQwenHistory *self)
{
  return self->session.folder;
}

guint
ags_qwen_history_get_n_turns (AgsQwenHistory *self)
{
  return self->turns->len;
}

gboolean
ags_qwen_history_find_turn (AgsQwenHistory *self, const char *id, guint *index)
{
  for (guint i = 0; i < self->turns->len; i++)
    if (g_strcmp0 (((Turn *) self->turns->pdata[i])->id, id) == 0)
      {
        *index = i;
        return TRUE;
      }

  return FALSE;
}

GPtrArray *
ags_qwen_history_get_events (AgsQwenHistory *self, guint index)
{
  return ((Turn *) self->turns->pdata[index])->events;
}

const char *
ags_qwen_history_get_first_doubtful (AgsQwenHistory *self)
{
  for (guint i = get_first_shown (self); i < self->turns->len; i++)
    if (is_doubtful (self->turns->pdata[i]))
      return ((Turn *) self->turns->pdata[i])->id;

  return NULL;
}

void
ags_qwen_history_correct (AgsQwenHistory *self, AgsQwenHistory *stored)
{
  for (guint i = get_first_shown (self), index; i < self->turns->len; i++)
    {
      Turn *turn = self->turns->pdata[i], *other, swapped;
      AgsQwenTally streamed_tally, stored_tally;

      if (!is_doubtful (turn) || !ags_qwen_history_find_turn (stored, turn->id, &index))
        continue;

      other = stored->turns->pdata[index];
      streamed_tally = ags_qwen_tally_events (turn->events);
      stored_tally = ags_qwen_tally_events (other->events);
      if (!ags_qwen_tally_has_dropped_text (&streamed_tally, &stored_tally))
        continue;

      swapped = *turn;
      *turn = *other;
      *other = swapped;
    }
}

const char *
ags_qwen_history_next_unexplained (AgsQwenHistory *self)
{
  while (get_first_shown (self) + self->n_explained < self->turns->len)
    {
      guint index = get_first_shown (self) + self->n_explained++;
      const Turn *turn = self->turns->pdata[index];
      JsonObject *outcome = g_hash_table_lookup (self->outcomes, turn->id);

      if (!ags_json_has (ags_qwen_event_get_update (turn->events->pdata[0]), "_meta.promptId")
          || is_running_on_disk (self, index))
        continue;

      /* The list of outcomes covers only recent turns, and has no error messages. */
      if (outcome != NULL ? ags_json_is (outcome, "terminal", "error") : !ends_in_answer (turn))
        return turn->id;
    }

  return NULL;
}

void
ags_qwen_history_add_outcome (AgsQwenHistory *self, JsonObject *status)
{
  const char *id = ags_json_string (status, "promptId");

  if (id != NULL)
    g_hash_table_replace (self->outcomes, g_strdup (id), json_object_ref (status));
}

void
ags_qwen_history_set_title (AgsQwenHistory *self, const char *title)
{
  g_autofree char *line = ags_acp_make_title (title);

  ags_session_record_update (&self->session, &(AgsSessionRecord){ .title = line });
}

AgsBatch *
ags_qwen_history_translate (AgsQwenHistory *self)
{
  g_autoptr (AgsQwenTranslator) translator =
      ags_qwen_translator_new (&self->session, self->epoch, self->event_id);
  AgsBatch *batch = ags_batch_new (self->kind);
  guint first = get_first_shown (self);

  if (self->kind == AGS_BATCH_SNAPSHOT)
    put_session (self, batch);

  for (guint i = first; i < self->turns->len; i++)
    translate_turn (self, i, translator, batch);

  for (guint i = 0; i < self->unstored->len; i++)
    ags_qwen_translator_replay (translator, self->unstored->pdata[i], batch);

  if (self->turns->len > 0 && (first > 0 || self->has_more))
    batch->older = dup_older (self->turns->pdata[first]);
  if (self->kind == AGS_BATCH_SNAPSHOT)
    batch->cursor = ags_qwen_translator_dup_cursor (translator);

  return batch;
}

AgsArrival
ags_qwen_history_find_prompt (AgsQwenHistory *self, const AgsPromptRecord *prompt)
{
  guint start;
  gboolean is_bounded = find_start (self, prompt, &start);
  gboolean is_sure = is_bounded || !self->has_more;

  for (guint i = 0; i < self->turns->len; i++)
    {
      const Turn *turn = self->turns->pdata[i];
      const char *prompt_id = ags_qwen_event_get_prompt_id (turn->events->pdata[0]);

      if (g_strcmp0 (turn->id, prompt->receipt) == 0 || g_strcmp0 (turn->id, prompt->id) == 0
          || g_strcmp0 (prompt_id, prompt->id) == 0)
        return AGS_ARRIVAL_YES;

      /* Unless the daemon accepted ours, this may be an earlier message in the same words. */
      if (prompt->steers && i + 1 >= start && was_joined_by (turn, prompt->text))
        {
          if (prompt->receipt != NULL)
            return AGS_ARRIVAL_YES;
          is_sure = FALSE;
        }

      /* A stored turn with no id of ours leaves the text to go by. */
      if (i < start || prompt->receipt != NULL || prompt_id != NULL || get_record (turn) == NULL)
        continue;
      if (has_text (turn, prompt->text) && is_bounded)
        return AGS_ARRIVAL_YES;
      /* A command may be stored as what it stands for. */
      if (has_text (turn, prompt->text) || *prompt->text == '/')
        is_sure = FALSE;
    }

  if (prompt->receipt != NULL)
    {
      JsonObject *outcome = g_hash_table_lookup (self->outcomes, prompt->receipt);

      /* It left no trace, but not because the daemon died: somebody withdrew it, for instance. */
      if (ags_json_is (outcome, "terminal", "completed")
          || ags_json_is (outcome, "terminal", "cancelled"))
        is_sure = FALSE;
    }

  return is_sure ? AGS_ARRIVAL_NO : AGS_ARRIVAL_UNKNOWN;
}
