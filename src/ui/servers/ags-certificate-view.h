/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A self-signed certificate, as the user meets it. */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* In a few short lines. NULL if @pem is NULL or cannot be read. */
char *ags_certificate_format_fingerprint (const char *pem);

/* Shows its fingerprint, and asks whether to trust it, perhaps in place of another. The dialog that
 * is returned emits "response::confirm" if so. */
GObject *ags_certificate_review (GtkWidget *parent, const char *pem, gboolean has_changed);
/* The one that it showed. */
const char *ags_certificate_review_get_pem (GObject *review);

G_END_DECLS
