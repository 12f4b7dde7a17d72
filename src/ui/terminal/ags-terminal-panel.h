/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* The terminal of the session that is shown. Each session keeps its own for as long as the panel
 * lasts, and whether it is open. It relies on the actions "chat.quote" and "chat.focus-composer".
 */

#define AGS_TYPE_TERMINAL_PANEL (ags_terminal_panel_get_type ())
G_DECLARE_FINAL_TYPE (AgsTerminalPanel, ags_terminal_panel, AGS, TERMINAL_PANEL, GtkBox)

gboolean ags_conversation_has_terminal (AgsConversation *conversation);

/* NULL for none. */
void ags_terminal_panel_set_conversation (AgsTerminalPanel *self, AgsConversation *conversation);

/* Opens it, or gives it the focus, or if it has that hides it. */
void ags_terminal_panel_toggle (AgsTerminalPanel *self);
void ags_terminal_panel_hide (AgsTerminalPanel *self);

/* Shows a command of the session’s host, until that has gone well. The session’s own shell waits
 * behind it. Returns what emits "ended" (gboolean), or NULL. */
GObject *ags_terminal_panel_run (AgsTerminalPanel *self, const char *title, const char *command);

G_END_DECLS
