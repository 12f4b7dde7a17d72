/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-walk.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "net/ags-error.h"
#include "net/ags-http.h"
#include "net/ags-json.h"

#define FIRST_PAGE 50
#define LARGEST_PAGE 200

/* The server pages by message, and we by turn. So a position is this mark, the id of a message, and
 * the server's cursor for the page that held it, with spaces between them. */
#define MARK "2"

typedef struct
{
  JsonObject *message;
  char *cursor;
} Entry;

static void
clear_entry (gpointer entry)
{
  json_object_unref (((Entry *) entry)->message);
  g_free (((Entry *) entry)->cursor);
}

static void
turn_page (AgsOpencode2Walk *self, GError **error)
{
  guint size = self->page_size = CLAMP (self->page_size * 2, FIRST_PAGE, LARGEST_PAGE);
  g_autoptr (AgsFuture) asked = ags_opencode2_get_messages (
      self->backend, ags_json_string (self->session, "id"), size, self->pager.cursor);
  JsonArray *page = ags_opencode2_await_array (asked, error);

  for (guint i = 0; i < ags_json_length (page); i++)
    if (ags_json_string (ags_json_object_at (page, i), "id") != NULL)
      g_array_append_vals (
          self->ahead,
          &(Entry){ json_object_ref (ags_json_object_at (page, i)), g_strdup (self->pager.cursor) },
          1);

  self->is_exhausted =
      ags_json_length (page) < size
      || !ags_pager_advance (&self->pager,
                             ags_json_string (ags_http_await_object (asked, NULL), "cursor.next"));
}

/* Counted from the newest that has not been given out. NULL past the oldest, or after an error. */
static JsonObject *
peek (AgsOpencode2Walk *self, guint index, GError **error)
{
  while (index >= self->ahead->len && !self->is_exhausted)
    turn_page (self, error);

  return *error == NULL && index < self->ahead->len
             ? g_array_index (self->ahead, Entry, index).message
             : NULL;
}

/* Returns whether it came to that message, which is then the next. */
static gboolean
skip_to (AgsOpencode2Walk *self, const char *id, GError **error)
{
  JsonObject *message;

  while ((message = peek (self, 0, error)) != NULL && !ags_json_is (message, "id", id))
    g_array_remove_index (self->ahead, 0);

  return message != NULL;
}

/* Notes in *@has_passed whether the message @start_id was among them. */
static void
skip_undone (AgsOpencode2Walk *self, const char *start_id, gboolean *has_passed, GError **error)
{
  const char *undone = ags_opencode2_session_get_undone (self->session);
  gboolean is_last = FALSE;
  JsonObject *message;

  /* A message that is not there would hide all the others. */
  if (undone == NULL
      || !ags_opencode2_finish (
          ags_opencode2_get_message (self->backend, ags_json_string (self->session, "id"), undone),
          error))
    {
      ags_error_excuse (error, AGS_ERROR_GONE);
      return;
    }

  while (!is_last && (message = peek (self, 0, error)) != NULL)
    {
      if (ags_opencode2_message_opens_turn (message))
        g_ptr_array_add (self->undone, g_strdup (ags_json_string (message, "id")));
      *has_passed |= ags_json_is (message, "id", start_id);
      is_last = ags_json_is (message, "id", undone);
      g_array_remove_index (self->ahead, 0);
    }
}

/* A position that was stored under version 1 is a count, a colon, and JSON in base64. Going by its
 * time alone gives some turns again, and leaves none out. */
static void
skip_to_old_position (AgsOpencode2Walk *self, GError **error)
{
  g_autofree char *text = ags_opencode_decode_base64 ((strchr (self->start, ':') ?: ":") + 1);
  g_autoptr (JsonObject) cursor = text != NULL ? ags_json_parse_object (text, -1, NULL) : NULL;
  JsonObject *message;

  while ((message = peek (self, 0, error)) != NULL
         && ags_json_int (message, "time.created", 0) > ags_json_int (cursor, "time", G_MAXINT64))
    g_array_remove_index (self->ahead, 0);
}

static void
begin (AgsOpencode2Walk *self, GError **error)
{
  g_auto (GStrv) words = g_strsplit (self->start ?: "", " ", 3);
  gboolean is_ours = g_strv_length (words) == 3 && g_str_equal (words[0], MARK);
  gboolean has_passed = FALSE;

  self->undone = g_ptr_array_new_with_free_func (g_free);
  self->ahead = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_set_clear_func (self->ahead, clear_entry);

  if (is_ours && ags_opencode2_session_get_undone (self->session) == NULL
      && ags_pager_advance (&self->pager, words[2]))
    {
      if (skip_to (self, words[1], error) || *error != NULL)
        return;

      /* The cursor names a later message, which a revert may have deleted. */
      ags_pager_clear (&self->pager);
      self->pager = (AgsPager){ 0 };
      self->is_exhausted = FALSE;
    }

  skip_undone (self, is_ours ? words[1] : NULL, &has_passed, error);
  if (*error == NULL && is_ours && !has_passed)
    skip_to (self, words[1], error);
  else if (*error == NULL && !is_ours && self->start != NULL)
    skip_to_old_position (self, error);
}

static gboolean
is_landmark (JsonObject *message)
{
  return ags_opencode2_message_opens_turn (message)
         || ags_opencode2_message_is (message, "assistant")
         || ags_opencode2_message_is (message, "idle");
}

static guint
find_landmark (AgsOpencode2Walk *self, guint index, GError **error)
{
  JsonObject *message;

  while ((message = peek (self, index, error)) != NULL && !is_landmark (message))
    index++;
  return index;
}

/* Of the next turn. What comes before the first prompt counts as a turn too. */
static guint
count_messages (AgsOpencode2Walk *self, GError **error)
{
  guint count = 0, before;
  JsonObject *message;

  while ((message = peek (self, count, error)) != NULL
         && !ags_opencode2_message_opens_turn (message))
    count++;
  if (message == NULL)
    return count;

  before = find_landmark (self, count + 1, error);
  if (ags_opencode2_message_may_be_expansion (message)
      && ags_opencode2_message_is_herald (peek (self, before, error)))
    return before + 1;
  return count + 1;
}

static gboolean
ends_its_run (GPtrArray *turn, gboolean is_newest)
{
  gboolean has_rested = FALSE;

  for (guint i = 0; i < turn->len; i++)
    {
      if (has_rested && ags_opencode2_message_is (turn->pdata[i], "assistant"))
        return FALSE;
      has_rested |= ags_opencode2_message_is (turn->pdata[i], "idle");
    }

  return has_rested || is_newest;
}

GPtrArray *
ags_opencode2_walk_next (AgsOpencode2Walk *self, GError **error)
{
  gboolean is_first = self->ahead == NULL;
  JsonObject *before;
  guint count;

  if (is_first)
    begin (self, error);
  count = *error == NULL ? count_messages (self, error) : 0;
  if (count == 0 || *error != NULL)
    return NULL;

  g_clear_pointer (&self->turn, g_ptr_array_unref);
  self->turn = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  for (guint i = count; i > 0; i--)
    g_ptr_array_add (self->turn, json_object_ref (peek (self, i - 1, error)));
  g_array_remove_range (self->ahead, 0, count);

  before = peek (self, find_landmark (self, 0, error), error);
  self->is_whole_run =
      (before == NULL || ags_opencode2_message_is (before, "idle"))
      && ends_its_run (self->turn, is_first && self->start == NULL && self->undone->len == 0);
  return *error == NULL ? self->turn : NULL;
}

char *
ags_opencode2_walk_dup_position (AgsOpencode2Walk *self)
{
  for (guint i = 0; self->ahead != NULL && i < self->ahead->len; i++)
    if (is_landmark (g_array_index (self->ahead, Entry, i).message))
      {
        const Entry *next = &g_array_index (self->ahead, Entry, 0);

        return g_strconcat (MARK " ", ags_json_string (next->message, "id"), " ", next->cursor,
                            NULL);
      }

  return NULL;
}

void
ags_opencode2_walk_clear (AgsOpencode2Walk *self)
{
  g_clear_pointer (&self->undone, g_ptr_array_unref);
  g_clear_pointer (&self->turn, g_ptr_array_unref);
  g_clear_pointer (&self->ahead, g_array_unref);
  ags_pager_clear (&self->pager);
}
