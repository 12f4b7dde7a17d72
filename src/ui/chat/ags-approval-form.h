/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What an approval asks for, and its choices. Activates "request.answer" with a choice's id and
 * the reason for it. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_APPROVAL_FORM (ags_approval_form_get_type ())
G_DECLARE_FINAL_TYPE (AgsApprovalForm, ags_approval_form, AGS, APPROVAL_FORM, GtkBox)

GtkWidget *ags_approval_form_new (AgsRow *row);

/* Each returns whether there is such a choice. */
gboolean ags_approval_form_choose (AgsApprovalForm *self, AgsChoiceKind kind);
gboolean ags_approval_form_ask_reason (AgsApprovalForm *self);

G_END_DECLS
