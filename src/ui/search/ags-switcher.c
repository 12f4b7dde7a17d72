/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/search/ags-switcher.h"

#include <glib/gi18n.h>

#include "store/ags-needle.h"
#include "sync/ags-machine.h"
#include "ui/search/ags-picker.h"

#define MAX_RESULTS 20

typedef struct
{
  AgsServer *server;
  AgsSession *session;
  gint64 updated_at;
  /* Folded once, so that a key costs only a look at each. */
  char *title;
  char *place;
} Entry;

static void
clear_entry (gpointer data)
{
  Entry *entry = data;

  g_object_unref (entry->server);
  g_object_unref (entry->session);
  g_free (entry->title);
  g_free (entry->place);
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const Entry *first = a, *second = b;

  return (first->updated_at < second->updated_at) - (first->updated_at > second->updated_at);
}

static void
add_sessions (GArray *entries, AgsServer *server)
{
  AgsKeyedList *sessions = ags_server_get_sessions (server);
  g_autofree char *name = ags_server_dup_full_name (server);

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    {
      AgsSession *session = ags_keyed_list_get (sessions, i);
      const AgsSessionRecord *record = ags_session_get_record (session);
      g_autofree char *place = g_strjoin (" ", name, record->folder, NULL);
      Entry entry = { g_object_ref (server), g_object_ref (session), record->updated_at,
                      ags_fold_text (ags_session_get_title (session)), ags_fold_text (place) };

      g_array_append_val (entries, entry);
    }
}

/* How many of @words only its place has, or -1 if it lacks one. */
static int
count_words_in_place (const Entry *entry, char **words)
{
  int count = 0;

  for (; *words != NULL; words++)
    {
      if (strstr (entry->title, *words) != NULL)
        continue;
      if (strstr (entry->place, *words) == NULL)
        return -1;
      count++;
    }

  return count;
}

static void
filter (AgsPicker *picker, GArray *entries)
{
  g_autofree char *query = ags_fold_text (ags_picker_get_text (picker));
  g_auto (GStrv) words = g_strsplit (query, " ", -1);
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  g_autoptr (GPtrArray) by_place = g_ptr_array_new ();
  g_autofree char *remark = NULL;
  AgsPick picks[MAX_RESULTS];
  guint n_picks, n_more;

  for (guint i = 0; i < entries->len; i++)
    {
      Entry *entry = &g_array_index (entries, Entry, i);
      int count = count_words_in_place (entry, words);

      if (count >= 0)
        g_ptr_array_add (count == 0 ? found : by_place, entry);
    }
  g_ptr_array_extend (found, by_place, NULL, NULL);

  for (n_picks = 0; n_picks < MIN (found->len, MAX_RESULTS); n_picks++)
    {
      const Entry *entry = found->pdata[n_picks];

      picks[n_picks] = (AgsPick){ entry->server, entry->session, entry->updated_at,
                                  g_variant_new ("(ss)", ags_server_get_id (entry->server),
                                                 ags_session_get_id (entry->session)) };
    }

  n_more = found->len - n_picks;
  if (n_more > 0)
    remark = g_strdup_printf (ngettext ("%'u more session. Keep typing to find it.",
                                        "%'u more sessions. Keep typing to find them.", n_more),
                              n_more);
  ags_picker_set_results (picker, picks, n_picks, remark);
}

static void
free_entries (gpointer entries, GClosure *closure)
{
  g_array_unref (entries);
}

void
ags_switcher_present (GtkWidget *parent, AgsEngine *engine)
{
  AgsKeyedList *servers = ags_engine_get_servers (engine);
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  AgsPicker *picker = ags_picker_present (parent, _ ("Go to Session"),
                                          _ ("Title, folder or server"), "win.open-session");

  g_array_set_clear_func (entries, clear_entry);
  for (guint i = 0; i < ags_keyed_list_get_size (servers); i++)
    add_sessions (entries, ags_keyed_list_get (servers, i));
  g_array_sort (entries, compare_entries);

  ags_picker_set_empty_page (picker, _ ("No Sessions Found"), "");
  g_signal_connect_data (picker, "edited", G_CALLBACK (filter), entries, free_entries, 0);
  filter (picker, entries);
}
