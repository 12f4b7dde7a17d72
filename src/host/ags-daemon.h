/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

/*
 * Keeps an agent's server running on a host. It never brings the host's link up, but waits for it.
 *
 * "ready" (): it has printed a line with "listening on http://…". Comes again after each restart,
 *   perhaps with another address.
 * "failed" (GError *error): it is stopped, and stays so until it is started again. The error is
 *   G_IO_ERROR_NOT_FOUND for a missing program or folder, G_IO_ERROR_TIMED_OUT, or another for an
 *   agent that keeps dying. Its message is a sentence; the agent's last lines on standard error,
 *   if any, follow after an empty line.
 * "notify::reachable": whether its secret may be sent to its address now. That takes knowing that
 *   it is alive, on the present link.
 *
 * The first two are never emitted from within a call to this object.
 */
#define AGS_TYPE_DAEMON (ags_daemon_get_type ())
G_DECLARE_FINAL_TYPE (AgsDaemon, ags_daemon, AGS, DAEMON, GObject)

/* @argv and @folders are as in AgsLaunch. The agent is given its secret in the environment
 * variable @secret_variable. */
AgsDaemon *ags_daemon_new (AgsHost *host, const char *const *argv, const char *const *folders,
                           const char *secret_variable);

/* For messages, where @argv[0] only stands in for the agent. */
void ags_daemon_set_name (AgsDaemon *self, const char *name);
/* Its process is a kept one. If an earlier run of the app left one of @owner's, it takes that. */
void ags_daemon_set_owner (AgsDaemon *self, const char *owner);
/* Adds the home folder there, as the last of its folders. */
void ags_daemon_allow_home (AgsDaemon *self);
/* In place of what the agent would inherit. */
void ags_daemon_set_variable (AgsDaemon *self, const char *name, const char *value);

/* For fibers. Whether the user has a server of their own alive there, and how to reach it. */
typedef gboolean (*AgsFindServerFunc) (AgsHost *host, char **address, char **secret);

/* For fibers. Returns once there may be one, or after a while, and uses no link meanwhile. */
typedef void (*AgsAwaitServerFunc) (AgsHost *host);

/* One that @find finds is borrowed in place of our own, and is never stopped. */
void ags_daemon_set_finder (AgsDaemon *self, AgsFindServerFunc find, AgsAwaitServerFunc await);
gboolean ags_daemon_is_borrowed (AgsDaemon *self);
/* Nothing tells us that such a server has started, moved or ended. These look for it once, and
 * every second while our own runs. */
void ags_daemon_look_again (AgsDaemon *self);
void ags_daemon_set_watchful (AgsDaemon *self, gboolean is_watchful);

/* For fibers. Whether an agent may start in @folder. */
typedef gboolean (*AgsClearFolderFunc) (gpointer object, const char *folder, GError **error);

/* Before each start, @clear is asked about the first folder. If it refuses, the agent starts in one
 * of the others; with none, it fails with that error. */
void ags_daemon_set_folder_check (AgsDaemon *self, AgsClearFolderFunc clear, gpointer object);
/* How long a start may take: a minute, unless set; 0 for any time. */
void ags_daemon_set_start_timeout (AgsDaemon *self, guint milliseconds);

/* Both do nothing when it is already so. Disposing of the object stops it. */
void ags_daemon_start (AgsDaemon *self);
void ags_daemon_stop (AgsDaemon *self);
/* Stops, but a kept process that is listening goes on without us. */
void ags_daemon_leave (AgsDaemon *self);
/* Whether its process is one that an earlier run left. */
gboolean ags_daemon_is_adopted (AgsDaemon *self);

gboolean ags_daemon_is_reachable (AgsDaemon *self);
/* As ags_forward_get_socket (). */
const char *ags_daemon_get_socket (AgsDaemon *self);
/* On its host. NULL while the agent is not listening. */
const char *ags_daemon_get_address (AgsDaemon *self);
/* Of the one that is listening. All that this object starts have the same. */
const char *ags_daemon_get_secret (AgsDaemon *self);

/* 64 random hexadecimal digits. */
char *ags_make_secret (void);

G_END_DECLS
