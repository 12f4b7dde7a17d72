/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-keyring.h"

#include <glib/gi18n.h>
#include <libsecret/secret.h>

static const SecretSchema schemas[AGS_KEYRING_N_ITEMS] = {
  [AGS_KEYRING_SECRET] = { .name = APP_ID ".Server",
                           .attributes = { { "server", SECRET_SCHEMA_ATTRIBUTE_STRING } } },
  [AGS_KEYRING_HEADERS] = { .name = APP_ID ".Headers",
                            .attributes = { { "server", SECRET_SCHEMA_ATTRIBUTE_STRING } } },
};

static char *
make_label (AgsServer *server, AgsKeyringItem item)
{
  const char *address = ags_server_get_record (server)->address;

  if (item == AGS_KEYRING_HEADERS)
    /* Translators: the name of an entry in the keyring; %s is a server's address. */
    return g_strdup_printf (_ ("Agent Shell: headers for %s"), address);

  /* Translators: the name of an entry in the keyring; %s is a server's address. */
  return g_strdup_printf (_ ("Agent Shell: %s"), address);
}

static void
stored_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  g_task_return_boolean (task, secret_password_store_finish (result, NULL));
}

static void
cleared_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  g_task_return_boolean (task, secret_password_clear_finish (result, NULL));
}

static void
found_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  GList *items = secret_password_search_finish (result, &error);

  if (items == NULL)
    g_task_return_boolean (task, error == NULL);
  else
    secret_password_clear (g_task_get_task_data (task), NULL, cleared_cb, g_object_ref (task),
                           "server", ags_server_get_id (g_task_get_source_object (task)), NULL);

  g_list_free_full (items, g_object_unref);
}

void
ags_keyring_save_async (AgsServer *server, AgsKeyringItem item, const char *text,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (server, NULL, callback, user_data);
  g_autofree char *label = make_label (server, item);

  g_task_set_source_tag (task, ags_keyring_save_async);
  g_task_set_task_data (task, (gpointer) &schemas[item], NULL);

  if (text != NULL)
    secret_password_store (&schemas[item], SECRET_COLLECTION_DEFAULT, label, text, NULL, stored_cb,
                           task, "server", ags_server_get_id (server), NULL);
  else
    /* Clearing alone would pass over a locked item in silence. */
    secret_password_search (&schemas[item], SECRET_SEARCH_UNLOCK, NULL, found_cb, task, "server",
                            ags_server_get_id (server), NULL);
}

gboolean
ags_keyring_save_finish (GAsyncResult *result)
{
  return g_task_propagate_boolean (G_TASK (result), NULL);
}

void
ags_keyring_look_up_async (AgsServer *server, AgsKeyringItem item, GAsyncReadyCallback callback,
                           gpointer user_data)
{
  secret_password_lookup (&schemas[item], NULL, callback, user_data, "server",
                          ags_server_get_id (server), NULL);
}

char *
ags_keyring_look_up_finish (GAsyncResult *result)
{
  char *secure = secret_password_lookup_finish (result, NULL);
  char *text = g_strdup (secure);

  secret_password_free (secure);
  return text;
}
