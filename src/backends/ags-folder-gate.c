/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-folder-gate.h"

#include "backends/ags-folder-trust.h"
#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"

struct _AgsFolderGate
{
  GObject parent_instance;

  AgsHost *host;
  const AgsProtocol *kind;
  GStrv trusted;
  GHashTable *refused; /* folders, by the question that they were refused with */
};

G_DEFINE_FINAL_TYPE (AgsFolderGate, ags_folder_gate, G_TYPE_OBJECT)

static void
ags_folder_gate_finalize (GObject *object)
{
  g_object_unref (AGS_FOLDER_GATE (object)->host);
  g_strfreev (AGS_FOLDER_GATE (object)->trusted);
  g_hash_table_unref (AGS_FOLDER_GATE (object)->refused);

  G_OBJECT_CLASS (ags_folder_gate_parent_class)->finalize (object);
}

static void
ags_folder_gate_class_init (AgsFolderGateClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_folder_gate_finalize;

  AGS_SIGNAL (klass, "trusted", 0);
  AGS_SIGNAL (klass, "cleared", 0);
}

static void
ags_folder_gate_init (AgsFolderGate *self)
{
  self->refused = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

AgsFolderGate *
ags_folder_gate_new_for_host (AgsHost *host, const AgsProtocol *kind, GStrv trusted)
{
  AgsFolderGate *self = g_object_new (AGS_TYPE_FOLDER_GATE, NULL);

  self->host = g_object_ref (host);
  self->kind = kind;
  self->trusted = g_strdupv (trusted);
  return self;
}

GStrv
ags_folder_gate_get_trusted (AgsFolderGate *self)
{
  return self->trusted;
}

gboolean
ags_folder_gate_is_trusted (AgsFolderGate *self, const char *folder)
{
  return folder != NULL && ags_strv_has (self->trusted, folder);
}

void
ags_folder_gate_trust (AgsFolderGate *self, const char *folder)
{
  if (ags_folder_gate_is_trusted (self, folder))
    return;

  ags_strv_add (&self->trusted, folder);
  g_signal_emit_by_name (self, "trusted");
}

void
ags_folder_gate_accept (AgsFolderGate *self, const char *question)
{
  const char *folder = question != NULL ? g_hash_table_lookup (self->refused, question) : NULL;

  if (folder != NULL)
    ags_folder_gate_trust (self, folder);
}

static gboolean
is_about (gpointer question, gpointer folder, gpointer wanted)
{
  return g_str_equal (folder, wanted);
}

static void
look_again (gpointer data)
{
  g_autoptr (AgsFolderGate) self = g_object_ref (data);
  g_auto (GStrv) folders = NULL;
  GHashTableIter iter;
  gpointer folder;

  g_hash_table_iter_init (&iter, self->refused);
  while (g_hash_table_iter_next (&iter, NULL, &folder))
    if (!ags_folder_gate_is_trusted (self, folder) && !ags_strv_has (folders, folder))
      ags_strv_add (&folders, folder);

  for (GStrv next = folders; next != NULL && *next != NULL; next++)
    {
      g_autoptr (GError) doubt = NULL;

      if (ags_folder_inspect_on_host (self->kind, self->host, *next, &doubt)
          && g_hash_table_foreach_remove (self->refused, is_about, *next) > 0)
        g_signal_emit_by_name (self, "cleared");
    }
}

void
ags_folder_gate_look_again (AgsFolderGate *self)
{
  if (g_hash_table_size (self->refused) > 0)
    ags_fiber_start (NULL, look_again, self);
}

gboolean
ags_folder_gate_ask (AgsFolderGate *self, const char *folder, const char *question,
                     const char *consent, GError **error)
{
  if (g_strcmp0 (question, consent) == 0)
    ags_folder_gate_trust (self, folder);
  if (ags_folder_gate_is_trusted (self, folder))
    return TRUE;

  g_hash_table_insert (self->refused, g_strdup (question), g_strdup (folder));
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_UNASKED, question);
  return FALSE;
}

gboolean
ags_folder_gate_pass (AgsFolderGate *gate, const char *given, const char *consent, GError **error)
{
  g_autoptr (AgsFolderGate) self = gate != NULL ? g_object_ref (gate) : NULL;
  g_autofree char *folder = g_strdup (given);
  g_autoptr (GError) doubt = NULL;

  if (self == NULL || folder == NULL || ags_folder_gate_is_trusted (self, folder)
      || ags_folder_inspect_on_host (self->kind, self->host, folder, &doubt))
    return TRUE;

  if (g_error_matches (doubt, AGS_ERROR, AGS_ERROR_UNASKED))
    return ags_folder_gate_ask (self, folder, doubt->message, consent, error);

  g_propagate_error (error, g_steal_pointer (&doubt));
  return FALSE;
}
