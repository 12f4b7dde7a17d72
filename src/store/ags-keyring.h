/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each server's credentials, in the user's keyring. Any call may have the desktop ask the user to
 * unlock it, and then takes as long as they do. */

#pragma once

#include "model/ags-server.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_KEYRING_SECRET,
  AGS_KEYRING_HEADERS,
  AGS_KEYRING_N_ITEMS
} AgsKeyringItem;

/* A @text of NULL deletes the item. */
void ags_keyring_save_async (AgsServer *server, AgsKeyringItem item, const char *text,
                             GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_keyring_save_finish (GAsyncResult *result);

void ags_keyring_look_up_async (AgsServer *server, AgsKeyringItem item,
                                GAsyncReadyCallback callback, gpointer user_data);
/* NULL if the keyring is absent, stays locked or has no such item. */
char *ags_keyring_look_up_finish (GAsyncResult *result);

G_END_DECLS
