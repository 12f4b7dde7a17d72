/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-protocol.h"
#include "host/ags-host.h"

G_BEGIN_DECLS

/* Keeps an agent that we run out of folders with programs of their own, until the user trusts
 * them. A folder may gain some at any time, so one that is not trusted is looked at each time.
 *
 * Signals:
 *   trusted ()  Its list of trusted folders has grown.
 *   cleared ()  A folder that it refused no longer has programs. */

#define AGS_TYPE_FOLDER_GATE (ags_folder_gate_get_type ())
G_DECLARE_FINAL_TYPE (AgsFolderGate, ags_folder_gate, AGS, FOLDER_GATE, GObject)

/* For folders on @host. @trusted may be NULL. */
AgsFolderGate *ags_folder_gate_new_for_host (AgsHost *host, const AgsProtocol *kind, GStrv trusted);
GStrv ags_folder_gate_get_trusted (AgsFolderGate *self);
gboolean ags_folder_gate_is_trusted (AgsFolderGate *self, const char *folder);
void ags_folder_gate_trust (AgsFolderGate *self, const char *folder);
/* Trusts the folder that was refused with this message, if any was. @question may be NULL. */
void ags_folder_gate_accept (AgsFolderGate *self, const char *question);
/* Looks in the background at those that it has refused. */
void ags_folder_gate_look_again (AgsFolderGate *self);

/* Unless @folder is trusted, refuses it with AGS_ERROR_UNASKED and @question. @consent is the
 * message of such an error that the user has accepted, or NULL. */
gboolean ags_folder_gate_ask (AgsFolderGate *self, const char *folder, const char *question,
                              const char *consent, GError **error);
/* For fibers. Likewise, but only if it has programs. A NULL gate lets all pass. A folder that
 * cannot be looked at does not pass, and the error is that of the host. */
gboolean ags_folder_gate_pass (AgsFolderGate *self, const char *folder, const char *consent,
                               GError **error);

G_END_DECLS
