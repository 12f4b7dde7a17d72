/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"
#include "workspace/ags-checkout.h"

G_BEGIN_DECLS

/* Something that Git does for the user, who can watch it and cancel it. It goes on if the widget
 * that started it goes, and tells how it went in that widget’s window. */

#define AGS_TYPE_ERRAND_ROW (ags_errand_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsErrandRow, ags_errand_row, AGS, ERRAND_ROW, GtkBox)

typedef struct
{
  AgsConversation *conversation;
  AgsCheckout *checkout;
  GtkWidget *stage; /* as for ags_outcome_toast () */
  gpointer data;    /* lasts until the first wait */
} AgsErrand;

/* Runs @func in a fiber, unless one is running. The row is visible meanwhile, and says @doing. */
void ags_errand_row_run (AgsErrandRow *self, AgsConversation *conversation, const char *doing,
                         void (*func) (const AgsErrand *errand), gpointer data);

/* A toast that says @done, and offers all that Git @said. */
void ags_errand_succeed (const AgsErrand *errand, const char *done, const char *said);

G_END_DECLS
