/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "fixture.h"

void
fixture_set_up (Fixture *f, gconstpointer data)
{
  f->directory = g_build_filename (g_get_user_data_dir (), "agent-shell", NULL);
  f->path = g_build_filename (f->directory, "store.db", NULL);
  f->store = ags_store_new (f->directory);
  f->server = ags_server_new (&(AgsServerRecord){ (char *) "s", (char *) "kind", (char *) "Name" });
  f->session = ags_session_new (
      "s", &(AgsSessionRecord){ "one", "'); DROP TABLE sessions; --", "/f", .updated_at = 5 });
  f->transcript = ags_transcript_new ();
  f->unsaved = ags_unsaved_new (f->transcript);
}

void
fixture_tear_down (Fixture *f, gconstpointer data)
{
  g_assert_finalize_object (f->store);
  g_object_unref (f->server);
  g_object_unref (f->session);
  ags_unsaved_free (f->unsaved);
  g_object_unref (f->transcript);
  g_free (f->directory);
  g_free (f->path);
}

void
fixture_reopen (Fixture *f)
{
  ags_store_close (f->store);
  g_object_unref (f->store);
  f->store = ags_store_new (f->directory);
}
