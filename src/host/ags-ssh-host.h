/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A machine that the system's ssh reaches. One connection, with the relay at its other end, carries
 * all that is done there. Every process that it spawns is an AgsKeptProcess. */

#pragma once

#include "host/ags-ssh-link.h"

G_BEGIN_DECLS

#define AGS_TYPE_SSH_HOST (ags_ssh_host_get_type ())
G_DECLARE_FINAL_TYPE (AgsSshHost, ags_ssh_host, AGS, SSH_HOST, AgsHost)

/* The one host for @machine, which is from ags_ssh_destination_parse (); or this computer, for
 * NULL. No reference. It connects to nothing yet. */
AgsHost *ags_get_host (const char *machine);

AgsSshDialer *ags_ssh_host_get_dialer (AgsSshHost *self);
/* Where the relay and its journals are; NULL until it has been reached once. */
const char *ags_ssh_host_get_relay_folder (AgsSshHost *self);

/* For fibers, and only at the user's wish. As ags_host_reach (), but it may ask. */
gboolean ags_ssh_host_sign_in (AgsSshHost *self, AgsSshAskFunc ask, gpointer user_data,
                               GError **error);
/* Ends its link and any attempt. What the relay keeps there goes on. */
void ags_ssh_host_disconnect (AgsSshHost *self);

/* For tests, in place of its dialer and of real time. It disconnects and starts afresh. @clock may
 * be NULL. */
void ags_ssh_host_set_means (AgsSshHost *self, AgsClock *clock, AgsSshDialFunc dial, gpointer data);

G_END_DECLS
