/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-credentials.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "store/ags-keyring.h"
#include "store/ags-write.h"

/* How long requests wait for a keyring that may be asking for its password. */
#define PATIENCE_MS 5000
/* Between the names and values of headers, none of which can contain it. */
#define SEPARATOR "\n"

typedef struct
{
  char *text;
  gboolean is_known; /* otherwise the keyring may know better */
  gboolean must_read;
  gboolean must_write;
  gboolean was_saved; /* the keyring holds a version of it, perhaps an old one */
} Item;

struct _AgsCredentials
{
  GObject parent_instance;

  AgsServer *server;
  AgsStore *store; /* NULL once it has ended */
  Item items[AGS_KEYRING_N_ITEMS];

  /* One call at a time, so that they take effect in order and the user is asked once. */
  gboolean is_busy;
  AgsKeyringItem current;
  AgsClock *clock;
  AgsTimer patience;
  gboolean has_failed_to_read;
};

G_DEFINE_FINAL_TYPE (AgsCredentials, ags_credentials, G_TYPE_OBJECT)

static guint read_signal;
static guint problem_signal;

static void proceed (AgsCredentials *self);

static gboolean
is_recorded (AgsCredentials *self, AgsKeyringItem which)
{
  const AgsServerRecord *record = ags_server_get_record (self->server);

  return which == AGS_KEYRING_SECRET ? record->has_secret : record->has_headers;
}

/* Whether the keyring is to be asked at the next launch. Only a write that succeeded turns that on,
 * so that what it keeps for an earlier address is never read. */
static void
set_recorded (AgsCredentials *self, AgsKeyringItem which, gboolean recorded)
{
  AgsServerRecord record = *ags_server_get_record (self->server);

  if (self->store == NULL || is_recorded (self, which) == recorded)
    return;

  *(which == AGS_KEYRING_SECRET ? &record.has_secret : &record.has_headers) = recorded;
  ags_server_set_record (self->server, &record);

  ags_write_commit_server (self->server, self->store);
}

static void
report (AgsCredentials *self, const char *problem)
{
  g_signal_emit (self, problem_signal, 0, problem);
}

static gboolean
is_reading (AgsCredentials *self)
{
  return self->items[AGS_KEYRING_SECRET].must_read || self->items[AGS_KEYRING_HEADERS].must_read;
}

static void
end_wait (AgsCredentials *self)
{
  ags_timer_stop (&self->patience);
  g_signal_emit (self, read_signal, 0);
}

static void
lose_patience (gpointer user_data)
{
  report (user_data, _ ("Waiting for the keyring to be unlocked"));
  end_wait (user_data);
}

/* Anyone can edit the keyring. */
static gboolean
is_usable (AgsKeyringItem which, const char *text)
{
  g_auto (AgsAccess) access = { 0 };

  if (text != NULL && which == AGS_KEYRING_HEADERS)
    access.headers = g_strsplit (text, SEPARATOR, -1);
  return text != NULL && ags_access_check_headers (&access, NULL);
}

static void
looked_up (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsCredentials) self = user_data;
  g_autofree char *text = ags_keyring_look_up_finish (result);
  Item *item = &self->items[self->current];
  gboolean is_wanted = item->must_read;

  item->must_read = FALSE;
  if (is_wanted && is_usable (self->current, text))
    {
      item->is_known = TRUE;
      ags_set_string (&item->text, text);
    }
  else if (is_wanted)
    {
      /* Whoever declined to unlock it is not asked again for the other item. */
      for (guint i = 0; i < AGS_KEYRING_N_ITEMS; i++)
        self->items[i].must_read = FALSE;
      if (!self->has_failed_to_read)
        report (self, _ ("Saved password not read: the keyring is locked or missing"));
      self->has_failed_to_read = TRUE;
    }

  self->is_busy = FALSE;
  if (is_wanted && !is_reading (self))
    end_wait (self);
  proceed (self);
}

static void
report_unwritten (AgsCredentials *self)
{
  gboolean is_kept = FALSE, is_left = FALSE;

  self->items[self->current].must_write = TRUE;
  for (guint i = 0; i < AGS_KEYRING_N_ITEMS; i++)
    {
      Item *item = &self->items[i];

      if (!item->must_write)
        continue;

      is_kept |= item->text != NULL;
      is_left |= item->was_saved;
      item->must_write = FALSE;
    }

  if (is_kept)
    report (self, _ ("Password kept until you quit: the keyring is locked or missing"));
  else if (is_left)
    report (self, _ ("Saved password not deleted: the keyring is locked or missing"));
}

static void
written (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsCredentials) self = user_data;
  Item *item = &self->items[self->current];

  if (!ags_keyring_save_finish (result))
    report_unwritten (self);
  else if (item->must_write)
    item->was_saved = TRUE;
  else
    {
      item->was_saved = item->text != NULL;
      set_recorded (self, self->current, item->was_saved);
    }

  self->is_busy = FALSE;
  proceed (self);
}

static void
proceed (AgsCredentials *self)
{
  for (guint i = 0; i < AGS_KEYRING_N_ITEMS && !self->is_busy; i++)
    {
      Item *item = &self->items[i];

      self->current = i;
      self->is_busy = item->must_read || item->must_write;
      if (item->must_write)
        ags_keyring_save_async (self->server, i, item->text, written, g_object_ref (self));
      else if (item->must_read)
        ags_keyring_look_up_async (self->server, i, looked_up, g_object_ref (self));
      item->must_write = FALSE;
    }
}

static void
set_item (AgsCredentials *self, AgsKeyringItem which, const char *text, gboolean remember)
{
  Item *item = &self->items[which];
  gboolean is_current = self->is_busy && self->current == which;

  ags_set_string (&item->text, ags_is_empty (text) ? NULL : text);
  item->is_known = TRUE;
  item->must_read = FALSE;
  if (!is_reading (self))
    ags_timer_stop (&self->patience);
  if (!remember)
    return;

  item->must_write = item->text != NULL || item->was_saved || is_current;
  if (item->text == NULL)
    set_recorded (self, which, FALSE);
  proceed (self);
}

static void
ags_credentials_finalize (GObject *object)
{
  AgsCredentials *self = AGS_CREDENTIALS (object);

  ags_timer_stop (&self->patience);
  for (guint i = 0; i < AGS_KEYRING_N_ITEMS; i++)
    g_free (self->items[i].text);
  g_clear_object (&self->store);
  g_object_unref (self->clock);
  g_object_unref (self->server);

  G_OBJECT_CLASS (ags_credentials_parent_class)->finalize (object);
}

static void
ags_credentials_class_init (AgsCredentialsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_credentials_finalize;

  read_signal = AGS_SIGNAL (klass, "read", 0);
  problem_signal = AGS_SIGNAL (klass, "problem", 1, G_TYPE_STRING);
}

static void
ags_credentials_init (AgsCredentials *self)
{
}

AgsCredentials *
ags_credentials_new (AgsServer *server, AgsStore *store, AgsClock *clock)
{
  AgsCredentials *self = g_object_new (AGS_TYPE_CREDENTIALS, NULL);

  self->server = g_object_ref (server);
  self->store = g_object_ref (store);
  self->clock = g_object_ref (clock);
  ags_timer_init (&self->patience, clock, lose_patience, self);
  for (guint i = 0; i < AGS_KEYRING_N_ITEMS; i++)
    self->items[i].was_saved = is_recorded (self, i);
  return self;
}

void
ags_credentials_get (AgsCredentials *self, AgsAccess *access)
{
  const char *headers = self->items[AGS_KEYRING_HEADERS].text;

  *access = (AgsAccess){
    .secret = g_strdup (self->items[AGS_KEYRING_SECRET].text),
    .headers = headers != NULL ? g_strsplit (headers, SEPARATOR, -1) : NULL,
    .certificate = g_strdup (ags_server_get_record (self->server)->certificate),
  };
}

void
ags_credentials_read (AgsCredentials *self)
{
  if (is_reading (self))
    return;

  for (guint i = 0; i < AGS_KEYRING_N_ITEMS; i++)
    self->items[i].must_read = is_recorded (self, i) && !self->items[i].is_known;
  if (is_reading (self))
    ags_timer_start (&self->patience, PATIENCE_MS);
  proceed (self);
}

gboolean
ags_credentials_are_awaited (AgsCredentials *self)
{
  return ags_timer_is_running (&self->patience);
}

void
ags_credentials_set_secret (AgsCredentials *self, const char *secret, gboolean remember)
{
  set_item (self, AGS_KEYRING_SECRET, secret, remember);
}

void
ags_credentials_set_headers (AgsCredentials *self, const AgsAccess *access)
{
  g_autofree char *text = access->headers != NULL ? g_strjoinv (SEPARATOR, access->headers) : NULL;

  set_item (self, AGS_KEYRING_HEADERS, text, TRUE);
}

void
ags_credentials_disown (AgsCredentials *self)
{
  for (guint i = 0; i < AGS_KEYRING_N_ITEMS; i++)
    set_item (self, i, NULL, TRUE);
}

void
ags_credentials_end (AgsCredentials *self)
{
  ags_credentials_disown (self);
  g_clear_object (&self->store);
}
