/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-kept-requests.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "host/ags-kept-channel.h"
#include "net/ags-error.h"

#define FIRST_RETRY_MS 10
#define MAX_FAILURES 10

typedef struct
{
  AgsHost *host;
  char *owner;
  char *name;
  char *client;
  gboolean marks;
} Deletion;

typedef struct
{
  AgsKeptChannel *channel;
  AgsFuture *done;
  GPtrArray *kept;
  int n_others;
} Answer;

static GHashTable *our_names;

void
ags_kept_set_ours (const char *name, gboolean is_ours)
{
  if (our_names == NULL)
    our_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (is_ours)
    g_hash_table_add (our_names, g_strdup (name));
  else
    g_hash_table_remove (our_names, name);
}

static gboolean
is_ours (const char *name)
{
  return our_names != NULL && g_hash_table_contains (our_names, name);
}

int
ags_kept_get_retry_delay (guint n_failures)
{
  return n_failures < MAX_FAILURES ? (FIRST_RETRY_MS << n_failures) - FIRST_RETRY_MS : -1;
}

static void
kept_free (gpointer data)
{
  AgsKept *kept = data;

  g_free (kept->name);
  g_clear_pointer (&kept->memo, g_bytes_unref);
  g_free (kept);
}

static void
add_kept (GPtrArray *all, AgsWireFrame *frame)
{
  AgsKept *kept = g_new0 (AgsKept, 1);
  const guint8 *memo;
  gboolean has_memo;
  gsize size;

  kept->name = ags_wire_dup_string (frame);
  kept->is_running = ags_wire_get_number (frame) != 0;
  has_memo = ags_wire_get_number (frame) != 0;
  memo = ags_wire_get_bytes (frame, &size);
  kept->memo = has_memo ? g_bytes_new (memo, size) : NULL;
  kept->memo_from = ags_wire_get_number (frame);

  if (frame->is_malformed || is_ours (kept->name))
    kept_free (kept);
  else
    g_ptr_array_add (all, kept);
}

/* Takes @error. */
static void
settle (Answer *answer, GError *error)
{
  g_signal_handlers_disconnect_by_data (answer->channel, answer);
  ags_future_settle (answer->done, NULL, error);
}

static void
frame_cb (Answer *answer, AgsWireFrame *frame)
{
  int code;

  if (frame->type == AGS_KEEPING_KEPT_ONE && answer->kept != NULL)
    add_kept (answer->kept, frame);
  if (frame->type != AGS_KEEPING_DONE)
    return;

  code = (int) ags_wire_get_number (frame);
  answer->n_others = (int) (ags_wire_get_number (frame) & G_MAXINT);
  settle (answer, code == 0
                      ? NULL
                      : g_error_new (AGS_ERROR, AGS_ERROR_REFUSED,
                                     _ ("The relay cannot use its folder: %s"), g_strerror (code)));
}

static void
broken_cb (Answer *answer, const GError *error)
{
  settle (answer, error != NULL ? g_error_copy (error)
                                : g_error_new_literal (AGS_ERROR, AGS_ERROR_DROPPED,
                                                       _ ("The relay did not answer.")));
}

/* Lists @owner's, unless there is a @deletion. */
static gboolean
ask (AgsHost *host, const char *owner, const Deletion *deletion, Answer *answer, GError **error)
{
  AgsKeptChannel *channel =
      ags_kept_channel_open (host, deletion != NULL ? "delete" : "list", FALSE, error);
  g_autoptr (AgsFuture) done = ags_future_new (NULL, NULL);
  AgsWireBuffer *out;
  gboolean is_done;

  if (channel == NULL)
    return FALSE;

  out = ags_kept_channel_begin_request (
      channel, deletion != NULL ? AGS_KEEPING_DELETE : AGS_KEEPING_LIST, host, owner);
  if (deletion != NULL)
    {
      ags_wire_put_string (out, deletion->name ?: "");
      ags_wire_put_string (out, deletion->client ?: "");
      ags_wire_put_number (out, deletion->marks);
    }
  ags_kept_channel_send (channel);

  answer->channel = channel;
  answer->done = done;
  g_signal_connect_swapped (channel, "frame", G_CALLBACK (frame_cb), answer);
  g_signal_connect_swapped (channel, "broken", G_CALLBACK (broken_cb), answer);
  is_done = ags_future_await (done, NULL, error);
  ags_kept_channel_close (channel);
  return is_done;
}

/* Whether we can see without the relay that it has nothing of @owner's to tell of. */
static gboolean
is_plainly_empty (AgsHost *host, const char *owner, gboolean counts_ours)
{
  g_autofree char *root = ags_kept_dup_local_root ();
  g_autofree char *path = g_build_filename (root, AGS_KEEPING_KEPT, owner, NULL);
  g_autoptr (GDir) folder = NULL;
  const char *entry;

  if (ags_host_get_name (host) != NULL)
    return FALSE;

  folder = g_dir_open (path, 0, NULL);
  while (folder != NULL && (entry = g_dir_read_name (folder)) != NULL)
    {
      g_autofree char *name = g_strndup (entry, strcspn (entry, "."));

      if (counts_ours || !is_ours (name))
        return FALSE;
    }

  return TRUE;
}

GPtrArray *
ags_kept_list (AgsHost *host, const char *owner, GError **error)
{
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func (kept_free);

  return is_plainly_empty (host, owner, FALSE)
                 || ask (host, owner, NULL, &(Answer){ .kept = kept }, error)
             ? g_steal_pointer (&kept)
             : NULL;
}

int
ags_kept_count_others (AgsHost *host, const char *owner, GError **error)
{
  Answer answer = { 0 };

  return ask (host, owner, NULL, &answer, error) ? answer.n_others : -1;
}

gboolean
ags_kept_end_all (AgsHost *host, const char *owner, GError **error)
{
  return is_plainly_empty (host, owner, TRUE)
         || ask (host, owner, &(Deletion){ 0 }, &(Answer){ 0 }, error);
}

static void
reached_cb (AgsFuture *reached)
{
  ags_future_settle (reached, NULL, NULL);
}

static void
await_link (AgsHost *host)
{
  g_autoptr (AgsFuture) reached = ags_future_new (NULL, NULL);
  gulong handler = g_signal_connect_swapped (host, "reached", G_CALLBACK (reached_cb), reached);

  ags_future_await (reached, NULL, NULL);
  g_signal_handler_disconnect (host, handler);
}

static void
run_deletion (gpointer data)
{
  Deletion self = *(Deletion *) data;
  guint n_failures = 0;
  int delay = 0;

  while (delay >= 0)
    if (!ags_host_is_reached (self.host))
      {
        await_link (self.host);
        n_failures = 0;
      }
    else if (ask (self.host, self.owner, &self, &(Answer){ 0 }, NULL))
      break;
    else if ((delay = ags_kept_get_retry_delay (n_failures++)) >= 0)
      ags_fiber_sleep (delay, NULL);

  g_object_unref (self.host);
  g_free (self.owner);
  g_free (self.name);
  g_free (self.client);
}

void
ags_kept_delete (AgsHost *host, const char *owner, const char *name, const char *client,
                 gboolean is_start_on_its_way)
{
  ags_fiber_start (NULL, run_deletion,
                   &(Deletion){ g_object_ref (host), g_strdup (owner), g_strdup (name),
                                g_strdup (client), is_start_on_its_way });
}
