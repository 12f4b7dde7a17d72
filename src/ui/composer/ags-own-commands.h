/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The slash commands that the app carries out itself, so that they mean the same with any agent. */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"
#include "ui/composer/ags-options-button.h"

G_BEGIN_DECLS

typedef struct
{
  const char *name;
  const char *description; /* not yet translated */
  /* If it fails, it has done nothing. @argument may be empty. */
  gboolean (*run) (AgsConversation *conversation, AgsOptionsButton *options, const char *argument,
                   GError **error);
  /* In place of that, for one that has to wait for the disk. */
  void (*run_async) (AgsConversation *conversation, const char *argument,
                     GAsyncReadyCallback callback, gpointer user_data);
  gboolean (*run_finish) (AgsConversation *conversation, GAsyncResult *result, GError **error);
} AgsOwnCommand;

/* NULL past the last. */
const AgsOwnCommand *ags_own_command_get (guint index);
/* The one whose slash and name are the first word of @text, or NULL. @argument gets the rest. */
const AgsOwnCommand *ags_own_command_parse (const char *text, char **argument);

G_END_DECLS
