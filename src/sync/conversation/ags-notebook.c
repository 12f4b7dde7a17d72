/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-notebook.h"

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "store/ags-write.h"
#include "sync/link/ags-timing.h"

struct _AgsNotebook
{
  GObject parent_instance;

  AgsSession *session;
  AgsStore *store;
  AgsClock *clock;
  AgsReviewNotes *notes;
  char *message; /* as last seen */
  AgsTimer save_timer;
};

G_DEFINE_FINAL_TYPE (AgsNotebook, ags_notebook, G_TYPE_OBJECT)

static void
save_now (gpointer data)
{
  AgsNotebook *self = data;
  g_autoptr (GVariant) notes = ags_review_notes_serialize (self->notes);
  AgsWrite *write = ags_write_new ();

  ags_timer_stop (&self->save_timer);
  ags_write_notes (write, self->session, notes);
  ags_write_commit (write, self->store, NULL, NULL, NULL);
}

/* Only typing waits. What has been sent or committed must not come back after a crash. */
static void
changed_cb (AgsNotebook *self)
{
  const char *message = ags_review_notes_get_message (self->notes);

  if (!ags_set_string (&self->message, message) || *message == '\0')
    save_now (self);
  else if (!ags_timer_is_running (&self->save_timer))
    ags_timer_start (&self->save_timer, AGS_SAVE_DELAY);
}

static void
ags_notebook_finalize (GObject *object)
{
  AgsNotebook *self = AGS_NOTEBOOK (object);

  ags_timer_stop (&self->save_timer);
  g_free (self->message);
  g_object_unref (self->notes);
  g_object_unref (self->clock);
  g_object_unref (self->store);
  g_object_unref (self->session);

  G_OBJECT_CLASS (ags_notebook_parent_class)->finalize (object);
}

static void
ags_notebook_class_init (AgsNotebookClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_notebook_finalize;
}

static void
ags_notebook_init (AgsNotebook *self)
{
  self->notes = ags_review_notes_new ();
}

AgsNotebook *
ags_notebook_new (AgsSession *session, AgsStore *store, AgsClock *clock)
{
  AgsNotebook *self = g_object_new (AGS_TYPE_NOTEBOOK, NULL);

  self->session = g_object_ref (session);
  self->store = g_object_ref (store);
  self->clock = g_object_ref (clock);
  ags_timer_init (&self->save_timer, clock, save_now, self);
  return self;
}

AgsReviewNotes *
ags_notebook_get_notes (AgsNotebook *self)
{
  return self->notes;
}

void
ags_notebook_open (AgsNotebook *self, GVariant *stored)
{
  ags_review_notes_restore (self->notes, stored);
  self->message = g_strdup (ags_review_notes_get_message (self->notes));
  AGS_WATCH (self, self->notes, "changed", changed_cb);
  AGS_WATCH (self, self->store, "replaced", save_now);
}

void
ags_notebook_close (AgsNotebook *self, gboolean save)
{
  if (save && ags_timer_is_running (&self->save_timer))
    save_now (self);
  ags_timer_stop (&self->save_timer);
  g_signal_handlers_disconnect_by_data (self->notes, self);
  g_signal_handlers_disconnect_by_data (self->store, self);
}
