/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One run of the system’s ssh, as the input and output of a command on the machine. It ends when
 * the stream is closed or dropped, and with the app.
 *
 * Signals, until it is settled:
 *   advanced ()             A step has passed.
 *   distrusted (GError *)   A host’s key has changed.
 *   asked (AgsSshPrompt *)  The one handler takes it. */

#pragma once

#include "host/ags-ssh-log.h"
#include "host/ags-ssh-prompt.h"

G_BEGIN_DECLS

#define AGS_TYPE_SSH_CLIENT (ags_ssh_client_get_type ())
G_DECLARE_FINAL_TYPE (AgsSshClient, ags_ssh_client, AGS, SSH_CLIENT, GIOStream)

AgsSshClient *ags_ssh_client_new (const char *destination, const char *command, GError **error);

/* With all that ssh has said by now. */
AgsSshLog *ags_ssh_client_read_log (AgsSshClient *self);
/* For fibers. */
gboolean ags_ssh_client_await_exit (AgsSshClient *self, int *status, GError **error);
/* From now on ssh gets no answers, and what it says is dropped. */
void ags_ssh_client_settle (AgsSshClient *self);

G_END_DECLS
