/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-fake-changes.h"

#include "../ags-fake-conversation.h"
#include "base/ags-property.h"
#include "sync/conversation/ags-checkpoints.h"

void
ags_fake_changes_set (AgsConversation *conversation, const char *diff, GIOErrorEnum code)
{
  g_object_set_data_full (G_OBJECT (conversation), "diff", g_strdup (diff), g_free);
  g_object_set_data (G_OBJECT (conversation), "code", GINT_TO_POINTER (code));
}

void
ags_changes_list_async (AgsConversation *self, const char *execution_id, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  const char *diff = g_object_get_data (G_OBJECT (self), "diff");
  int code = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (self), "code"));

  g_string_append_printf (self->calls, "changes %s\n", execution_id ?: "session");
  if (diff != NULL)
    g_task_return_pointer (task, g_strdup (diff), g_free);
  else
    g_task_return_new_error (task, G_IO_ERROR, code ?: G_IO_ERROR_NOT_SUPPORTED, "<Refused>");
}

char *
ags_changes_list_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

/* Its folder is on another computer. */

struct _AgsWorkplace
{
  GObject parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsWorkplace, ags_workplace, G_TYPE_OBJECT)

static void
ags_workplace_class_init (AgsWorkplaceClass *klass)
{
  AGS_SIGNAL (klass, "changed", 0);
  AGS_SIGNAL (klass, "reached", 0);
}

static void
ags_workplace_init (AgsWorkplace *self)
{
}

static gpointer
get_part (AgsConversation *self, GType type)
{
  if (g_object_get_qdata (G_OBJECT (self), g_type_qname (type)) == NULL)
    g_object_set_qdata_full (G_OBJECT (self), g_type_qname (type), g_object_new (type, NULL),
                             g_object_unref);
  return g_object_get_qdata (G_OBJECT (self), g_type_qname (type));
}

/* clang-format off */
AgsWorkplace *ags_conversation_get_workplace (AgsConversation *self) { return get_part (self, AGS_TYPE_WORKPLACE); }
AgsReviewNotes *ags_conversation_get_notes (AgsConversation *self) { return get_part (self, AGS_TYPE_REVIEW_NOTES); }
AgsCheckpoints *ags_conversation_get_checkpoints (AgsConversation *self) { return NULL; }
gboolean ags_conversation_is_busy (AgsConversation *self) { return FALSE; }
gboolean ags_conversation_say (AgsConversation *self, const char *text, AgsWrite *write, GError **error) { g_assert_not_reached (); }
gboolean ags_changes_send_comments (AgsConversation *self, GError **error) { g_assert_not_reached (); }
void ags_checkpoints_catch_up (AgsCheckpoints *self) {}
gboolean ags_checkpoints_cover (AgsCheckpoints *self, const char *id, gboolean and_later) { return FALSE; }
AgsCheckout *ags_workplace_get_checkout (AgsWorkplace *self) { return NULL; }
AgsCheckout *ags_workplace_locate (AgsWorkplace *self) { return NULL; }
const char *ags_workplace_get_prefix (AgsWorkplace *self) { return NULL; }
const GError *ags_workplace_get_problem (AgsWorkplace *self) { return NULL; }
AgsHost *ags_workplace_get_host (AgsWorkplace *self) { return NULL; }
char *ags_workplace_list_checkout (AgsWorkplace *self, gboolean is_branch, GError **error) { g_assert_not_reached (); }
AgsRemoteShell *ags_workplace_run_shell (AgsWorkplace *self, GError **error) { g_assert_not_reached (); }
GBytes *ags_workplace_read_file (AgsWorkplace *self, const char *path, char **whole, GError **error) { g_assert_not_reached (); }
GBytes *ags_workplace_read_own_file (AgsWorkplace *self, const char *path, GError **error) { g_assert_not_reached (); }
/* clang-format on */
