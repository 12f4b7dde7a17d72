/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Takes the text that is pasted or dropped into the message, and makes an attachment of a long one
 * before the text view has to hold it. */

#pragma once

#include "ui/composer/ags-attachment-tray.h"

G_BEGIN_DECLS

#define AGS_TYPE_PASTER (ags_paster_get_type ())
G_DECLARE_FINAL_TYPE (AgsPaster, ags_paster, AGS, PASTER, GObject)

/* It is let go of together with @text_view and @tray. */
AgsPaster *ags_paster_new (GtkTextView *text_view, AgsAttachmentTray *tray);
/* Forgets the pastes that are still being read. */
void ags_paster_cancel (AgsPaster *self);

G_END_DECLS
