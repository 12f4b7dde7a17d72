/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the one thing that the user should know about the connection, and hides if there is none.
 * Its button activates "chat.retry" or "chat.sign-in".
 *
 * Properties: notice, to be written. */

#pragma once

#include <gtk/gtk.h>

#include "sync/link/ags-notice.h"

G_BEGIN_DECLS

#define AGS_TYPE_NOTICE_BANNER (ags_notice_banner_get_type ())
G_DECLARE_FINAL_TYPE (AgsNoticeBanner, ags_notice_banner, AGS, NOTICE_BANNER, GtkBox)

void ags_notice_banner_set_notice (AgsNoticeBanner *self, const AgsNotice *notice);

const char *ags_notice_get_title (AgsNoticeKind kind);

G_END_DECLS
