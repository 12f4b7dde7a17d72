/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-draft.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "sync/conversation/ags-attachment.h"

/* Of one prompt. Servers repeat attachments in their history, which must still fit a response. */
#define MAX_ATTACHMENTS 20
#define MAX_TOTAL_MIB 40

struct _AgsDraft
{
  GObject parent_instance;

  AgsSession *session;
  AgsHistory *history; /* saves the text, with the transcript */
  AgsSupervisor *supervisor;
  AgsStore *store;
  GCancellable *cancellable;

  GPtrArray *attachments;
  guint n_readings;
};

/* The worker has it to itself until it returns. */
typedef struct
{
  AgsRecipient server;
  GSList *files;
  char *name; /* of the bytes */
  GBytes *bytes;

  GPtrArray *attachments;
  GString *refusals; /* a line for each */
  GString *remarks;  /* likewise */
} Reading;

G_DEFINE_FINAL_TYPE (AgsDraft, ags_draft, G_TYPE_OBJECT)

static GPtrArray *
new_list (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
}

static void
free_reading (gpointer data)
{
  Reading *reading = data;

  g_slist_free_full (reading->files, g_object_unref);
  g_free (reading->name);
  g_clear_pointer (&reading->bytes, g_bytes_unref);
  g_ptr_array_unref (reading->attachments);
  g_string_free (reading->refusals, TRUE);
  g_string_free (reading->remarks, TRUE);
  g_free (reading);
}

/* Takes @attachment. Returns whether @list had room for it. */
static gboolean
add_if_room (GPtrArray *list, GVariant *attachment, GString *refusals)
{
  gsize total = g_variant_get_size (attachment);
  g_autofree char *name = NULL;

  for (guint i = 0; i < list->len; i++)
    total += g_variant_get_size (list->pdata[i]);

  if (list->len < MAX_ATTACHMENTS && total <= (gsize) MAX_TOTAL_MIB << 20)
    {
      g_ptr_array_add (list, attachment);
      return TRUE;
    }

  g_variant_get_child (attachment, 0, "s", &name);
  g_string_append_printf (
      refusals,
      /* Translators: %1$s is the name of a file; the numbers are 20 and 40. */
      _ ("There is no room from “%1$s” on: a message takes %2$d files, of %3$d MiB in all."), name,
      MAX_ATTACHMENTS, MAX_TOTAL_MIB);
  g_string_append_c (refusals, '\n');
  g_variant_unref (attachment);
  return FALSE;
}

/* Takes @attachment, or else the error. Returns whether there is room for more. */
static gboolean
note_outcome (Reading *reading, GVariant *attachment, GError **error)
{
  if (attachment != NULL)
    return add_if_room (reading->attachments, attachment, reading->refusals);

  g_string_append_printf (reading->refusals, "%s\n", (*error)->message);
  g_clear_error (error);
  return TRUE;
}

static void
read_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Reading *reading = data;
  GError *error = NULL;

  if (reading->bytes != NULL)
    note_outcome (reading,
                  ags_attachment_new (&reading->server, reading->name, reading->bytes,
                                      reading->remarks, &error),
                  &error);

  for (GSList *file = reading->files; file != NULL; file = file->next)
    if (!note_outcome (reading,
                       ags_attachment_read (&reading->server, file->data, reading->remarks,
                                            cancellable, &error),
                       &error))
      break;

  g_task_return_boolean (task, TRUE);
}

static GVariant *
pack (GPtrArray *list)
{
  if (list->len == 0)
    return NULL;

  return g_variant_ref_sink (g_variant_new_array (NULL, (GVariant **) list->pdata, list->len));
}

static void
tell_session (AgsDraft *self)
{
  ags_session_set_has_draft (self->session, self->attachments->len > 0
                                                || !ags_is_empty (ags_draft_get_text (self)));
}

static void
save_attachments (AgsDraft *self)
{
  g_autoptr (GVariant) attachments = pack (self->attachments);
  AgsWrite *write;

  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  write = ags_write_new ();
  ags_write_session (write, self->session);
  ags_write_attachments (write, self->session, NULL, attachments);
  ags_write_commit (write, self->store, NULL, NULL, NULL);
  tell_session (self);
}

static void
attachments_changed (AgsDraft *self)
{
  save_attachments (self);
  g_object_notify (G_OBJECT (self), "attachments");
}

static void
prepend (AgsDraft *self, GVariant *attachments)
{
  for (gsize i = 0; i < g_variant_n_children (attachments); i++)
    g_ptr_array_insert (self->attachments, (int) i, g_variant_get_child_value (attachments, i));
}

static void
read_done (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsDraft *self = g_task_get_source_object (task);
  Reading *reading = g_task_get_task_data (G_TASK (result));
  guint n_before = self->attachments->len;

  self->n_readings--;
  for (guint i = 0; i < reading->attachments->len; i++)
    if (!add_if_room (self->attachments, g_variant_ref (reading->attachments->pdata[i]),
                      reading->refusals))
      break;
  if (self->attachments->len > n_before)
    attachments_changed (self);
  ags_notify_changes (self);

  g_task_set_task_data (task, g_strchomp (g_strdup (reading->remarks->str)), g_free);
  if (reading->refusals->len > 0)
    g_task_return_error (task, g_error_new_literal (AGS_ERROR, AGS_ERROR_REFUSED,
                                                    g_strchomp (reading->refusals->str)));
  else
    g_task_return_boolean (task, TRUE);
}

static AgsRecipient
get_recipient (AgsBackend *backend)
{
  const AgsTraits *traits = ags_backend_get_traits (backend);

  return (AgsRecipient){ ags_backend_get_protocol (backend)->name, traits->max_attachment_size,
                         traits->accepts_media_type };
}

/* Takes @reading. */
static void
start_reading (AgsDraft *self, Reading *reading, GAsyncReadyCallback callback, gpointer user_data)
{
  /* It has no source object, which its thread might be the last to let go of. */
  g_autoptr (GTask) worker =
      g_task_new (NULL, self->cancellable, read_done, g_task_new (self, NULL, callback, user_data));

  reading->server = get_recipient (ags_supervisor_get_backend (self->supervisor));
  reading->attachments = new_list ();
  reading->refusals = g_string_new (NULL);
  reading->remarks = g_string_new (NULL);

  self->n_readings++;
  g_task_set_task_data (worker, reading, free_reading);
  g_task_run_in_thread (worker, read_in_thread);
  ags_notify_changes (self);
}

static void
ags_draft_finalize (GObject *object)
{
  AgsDraft *self = AGS_DRAFT (object);

  g_object_unref (self->session);
  g_object_unref (self->history);
  g_object_unref (self->supervisor);
  g_object_unref (self->store);
  g_object_unref (self->cancellable);
  g_ptr_array_unref (self->attachments);

  G_OBJECT_CLASS (ags_draft_parent_class)->finalize (object);
}

static void
ags_draft_class_init (AgsDraftClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_draft_finalize;

  AGS_PROPERTY (klass, "text", G_TYPE_STRING, ags_draft_get_text);
  AGS_PROPERTY (klass, "attachments", G_TYPE_POINTER, ags_draft_get_attachments);
  AGS_DERIVED_PROPERTY (klass, "reading", G_TYPE_BOOLEAN, ags_draft_is_reading);
  AGS_DERIVED_PROPERTY (klass, "can-attach", G_TYPE_BOOLEAN, ags_draft_can_attach);
}

static void
ags_draft_init (AgsDraft *self)
{
  self->attachments = new_list ();
}

AgsDraft *
ags_draft_new (AgsSession *session, AgsHistory *history, AgsSupervisor *supervisor, AgsStore *store,
               GCancellable *cancellable)
{
  AgsDraft *self = g_object_new (AGS_TYPE_DRAFT, NULL);

  self->session = g_object_ref (session);
  self->history = g_object_ref (history);
  self->supervisor = g_object_ref (supervisor);
  self->store = g_object_ref (store);
  self->cancellable = g_object_ref (cancellable);
  AGS_WATCH (self, store, "replaced", save_attachments);
  return self;
}

void
ags_draft_restore (AgsDraft *self, AgsStoredSession *stored)
{
  gboolean has_early_attachments = self->attachments->len > 0;

  if (!ags_is_empty (stored->draft))
    g_object_notify (G_OBJECT (self), "text");
  if (stored->attachments == NULL)
    return;

  prepend (self, stored->attachments);
  if (has_early_attachments)
    save_attachments (self);
  g_object_notify (G_OBJECT (self), "attachments");
}

const char *
ags_draft_get_text (AgsDraft *self)
{
  return ags_history_get_draft (self->history);
}

void
ags_draft_set_text (AgsDraft *self, const char *text)
{
  gboolean is_new = !g_str_equal (text, ags_draft_get_text (self));

  ags_history_set_draft (self->history, text);
  tell_session (self);
  if (is_new)
    g_object_notify (G_OBJECT (self), "text");
}

GPtrArray *
ags_draft_get_attachments (AgsDraft *self)
{
  return self->attachments;
}

gboolean
ags_draft_can_attach (AgsDraft *self)
{
  return ags_backend_can (ags_supervisor_get_backend (self->supervisor), AGS_CAN_ATTACH);
}

void
ags_draft_attach_files_async (AgsDraft *self, GSList *files, GAsyncReadyCallback callback,
                              gpointer user_data)
{
  Reading *reading = g_new0 (Reading, 1);

  reading->files = g_slist_copy_deep (files, (GCopyFunc) (GCallback) g_object_ref, NULL);
  start_reading (self, reading, callback, user_data);
}

void
ags_draft_attach_bytes_async (AgsDraft *self, const char *name, GBytes *bytes,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  Reading *reading = g_new0 (Reading, 1);

  reading->name = g_strdup (name);
  reading->bytes = g_bytes_ref (bytes);
  start_reading (self, reading, callback, user_data);
}

gboolean
ags_draft_attach_finish (AgsDraft *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

const char *
ags_draft_get_remarks (AgsDraft *self, GAsyncResult *result)
{
  g_return_val_if_fail (g_task_is_valid (result, self), "");

  return g_task_get_task_data (G_TASK (result));
}

gboolean
ags_draft_is_reading (AgsDraft *self)
{
  return self->n_readings > 0;
}

void
ags_draft_detach (AgsDraft *self, GVariant *attachment)
{
  if (g_ptr_array_remove (self->attachments, attachment))
    attachments_changed (self);
}

GVariant *
ags_draft_take (AgsDraft *self, AgsWrite *write)
{
  GVariant *attachments = pack (self->attachments);

  /* Or a save that is still due would bring the text back. */
  ags_history_save (self->history);
  ags_write_session (write, self->session);
  ags_write_draft (write, self->session, "");
  if (attachments != NULL)
    ags_write_attachments (write, self->session, NULL, NULL);

  g_ptr_array_set_size (self->attachments, 0);
  return attachments;
}

void
ags_draft_note_taken (AgsDraft *self, GVariant *attachments)
{
  ags_draft_set_text (self, "");
  if (attachments != NULL)
    g_object_notify (G_OBJECT (self), "attachments");
}

void
ags_draft_attach_again (AgsDraft *self, GVariant *attachments)
{
  if (attachments == NULL)
    return;

  prepend (self, attachments);
  attachments_changed (self);
}
