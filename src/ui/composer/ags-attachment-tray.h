/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The draft’s attachments, the ways to add one, and why something was refused.
 *
 * Properties: idle, filled.
 *
 * Signals:
 *   unpacked (GBytes *)  The user wants this pasted text in the message after all. */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-draft.h"

G_BEGIN_DECLS

#define AGS_TYPE_ATTACHMENT_TRAY (ags_attachment_tray_get_type ())
G_DECLARE_FINAL_TYPE (AgsAttachmentTray, ags_attachment_tray, AGS, ATTACHMENT_TRAY, GtkBox)

/* NULL for none. */
void ags_attachment_tray_set_draft (AgsAttachmentTray *self, AgsDraft *draft);

void ags_attachment_tray_choose (AgsAttachmentTray *self);
void ags_attachment_tray_take_drops (AgsAttachmentTray *self, GtkWidget *area);
/* Of files and images. Links go to @text_view, which also gets the focus when a chip goes. */
void ags_attachment_tray_take_pastes (AgsAttachmentTray *self, GtkTextView *text_view);

/* Returns FALSE if the agent takes no attachments. */
gboolean ags_attachment_tray_attach_text (AgsAttachmentTray *self, GBytes *text);

/* Between these it is not idle, and stays alive. */
void ags_attachment_tray_hold (AgsAttachmentTray *self);
void ags_attachment_tray_release (AgsAttachmentTray *self);
/* Not while a file is still being read, which a prompt sent now would miss. */
gboolean ags_attachment_tray_is_idle (AgsAttachmentTray *self);
void ags_attachment_tray_show_refusal (AgsAttachmentTray *self, const char *reason);
void ags_attachment_tray_dismiss_refusal (AgsAttachmentTray *self);

G_END_DECLS
