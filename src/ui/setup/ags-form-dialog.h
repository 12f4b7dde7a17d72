/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A dialog that asks for a few things, has the engine try them, and stays until that has worked.
 * A subclass's template sets "title", "submit-label", "form" and perhaps "subtitle". Those whose
 * outcome is a session emit "opened" (AgsSession); the others "connected" (AgsServer, the id of a
 * session or NULL). */

#pragma once

#include <adwaita.h>

#include "sync/ags-engine.h"

G_BEGIN_DECLS

#define AGS_TYPE_FORM_DIALOG (ags_form_dialog_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsFormDialog, ags_form_dialog, AGS, FORM_DIALOG, AdwBin)

struct _AgsFormDialogClass
{
  AdwBinClass parent_class;

  /* Starts the work, and reports its end with one of the last group of functions below. NULL
   * for a dialog that needs no button. */
  void (*submit) (AgsFormDialog *self, AgsEngine *engine, GCancellable *cancellable);
};

AgsFormDialog *ags_form_dialog_new (GType type, AgsEngine *engine);
void ags_form_dialog_present (AgsFormDialog *self, GtkWidget *parent);

/* The rest is for subclasses. */

AgsEngine *ags_form_dialog_get_engine (AgsFormDialog *self);
/* What has the focus at first. */
void ags_form_dialog_set_first_field (AgsFormDialog *self, GtkWidget *field);
void ags_form_dialog_focus_submit (AgsFormDialog *self);
/* Call when a field changes: it also takes away the last problem. */
void ags_form_dialog_set_complete (AgsFormDialog *self, gboolean complete);
void ags_form_dialog_set_destructive (AgsFormDialog *self);
/* Says what the work is doing, until it ends. */
void ags_form_dialog_show_progress (AgsFormDialog *self, const char *progress);
void ags_form_dialog_submit (AgsFormDialog *self);
/* Whether the user has closed the dialog, so that no outcome matters. */
gboolean ags_form_dialog_is_closed (AgsFormDialog *self);

/* Lets the user try again. @problem and @field, which is the one at fault, may be NULL. */
void ags_form_dialog_fail (AgsFormDialog *self, const char *problem, GtkWidget *field);
void ags_form_dialog_close (AgsFormDialog *self);
/* Whether the user has just said so, and the form is submitted again. */
gboolean ags_form_dialog_trusts_folder (AgsFormDialog *self);
/* Opens @session, or if that is NULL fails with @error, or asks for the trust that it wants. */
void ags_form_dialog_conclude (AgsFormDialog *self, AgsSession *session, const GError *error);
void ags_form_dialog_conclude_with_server (AgsFormDialog *self, AgsServer *server,
                                           const char *session_id);

G_END_DECLS
