/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Another computer, which SSH reaches, and whether it is in reach now.
 *
 * Properties: destination, name, host, home, state, problem. */

#pragma once

#include "host/ags-ssh-host.h"
#include "model/ags-server.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_MACHINE_IDLE, /* nothing has needed it yet */
  AGS_MACHINE_CONNECTING,
  AGS_MACHINE_ONLINE,
  AGS_MACHINE_SIGNED_OUT, /* it cannot be reached without asking the user */
  AGS_MACHINE_FAILED,
} AgsMachineState;

#define AGS_TYPE_MACHINE (ags_machine_get_type ())
G_DECLARE_FINAL_TYPE (AgsMachine, ags_machine, AGS, MACHINE, GObject)

/* @destination is from ags_ssh_destination_parse (). @home is as it was last seen, or NULL. */
AgsMachine *ags_machine_new (const char *destination, const char *home);

const char *ags_machine_get_destination (AgsMachine *self);
const char *ags_machine_get_name (AgsMachine *self);
AgsHost *ags_machine_get_host (AgsMachine *self);
const char *ags_machine_get_home (AgsMachine *self);
AgsMachineState ags_machine_get_state (AgsMachine *self);
/* Why it is signed out or has failed; otherwise NULL. */
const char *ags_machine_get_problem (AgsMachine *self);

/* Whether an attempt that may ask the user is under way. */
gboolean ags_machine_is_signing_in (AgsMachine *self);
/* For fibers. With no @ask, nobody is asked. */
gboolean ags_machine_reach (AgsMachine *self, AgsSshAskFunc ask, gpointer user_data,
                            GError **error);
/* Ends its link, and forgets its secrets and the consent for its relay. */
void ags_machine_let_go (AgsMachine *self);

/* For fibers. The names of the folders in @folder, which is a whole path there, in no order. Only
 * the first few thousand, and only those that are text. */
GStrv ags_machine_list_folders (AgsMachine *self, const char *folder, GError **error);

/* That of the machine on which the app runs @server; NULL for this computer, and for a server that
 * somebody else started. */
const char *ags_server_get_machine_name (AgsServer *server);
/* The server’s name, with that of its machine if it has one. */
char *ags_server_dup_full_name (AgsServer *server);

/* The whole path for one that may start with “~”, or from @base. It looks at no disk. */
char *ags_expand_folder (const char *typed, const char *home, const char *base);

G_END_DECLS
