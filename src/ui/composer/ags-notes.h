/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the notes above the composer say, for its template. Each text is NULL if there is none. */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* What the user should know about the model before sending. @setup may be NULL. */
char *ags_note_describe_setup (GObject *composer, AgsServer *server, const AgsSetup *setup);
char *ags_note_choose_icon (GObject *composer, const AgsSetup *setup);
GStrv ags_note_choose_style (GObject *composer, const AgsSetup *setup);

/* That the running turn keeps another level of asking, or mode, than the one chosen. */
char *ags_note_describe_level (GObject *composer, AgsAgentSetup *setup, AgsExecution *live);

G_END_DECLS
