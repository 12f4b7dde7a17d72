/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How far “ssh -v” has come, and why it stopped, from what it says. */

#pragma once

#include "host/ags-ssh-dialer.h"

G_BEGIN_DECLS

typedef struct _AgsSshLog AgsSshLog;

/* @name is the machine’s, for messages. */
AgsSshLog *ags_ssh_log_new (const char *name);
void ags_ssh_log_free (AgsSshLog *self);

/* Both return whether that was a step forward. The first is for the log of our own ssh; the second
 * for its standard error, where jump hosts’ logs, banners and the remote command’s errors meet. */
gboolean ags_ssh_log_take_own (AgsSshLog *self, const char *line);
gboolean ags_ssh_log_take_other (AgsSshLog *self, const char *line);

/* The step that is under way, at a jump host or at the machine; and at the machine alone. */
AgsSshStep ags_ssh_log_get_step (AgsSshLog *self);
AgsSshStep ags_ssh_log_get_own_step (AgsSshLog *self);
/* What a step before the latter found, in our own words. */
char *ags_ssh_log_describe_step (AgsSshLog *self, AgsSshStep step);
/* What a server has said, since the last call, to go with its next prompt; or NULL. */
char *ags_ssh_log_steal_instruction (AgsSshLog *self);

/* Fails if any host’s key has changed or is revoked, even where ssh is told to go on. */
gboolean ags_ssh_log_check_keys (AgsSshLog *self, GError **error);
/* Grows whenever a server turns down a way of signing in. */
int ags_ssh_log_count_refusals (AgsSshLog *self);
/* Whether a server has turned down all that ssh had to sign in with. */
gboolean ags_ssh_log_is_denied (AgsSshLog *self);
/* @status is that of ssh, as a shell gives it. */
GError *ags_ssh_log_explain_exit (AgsSshLog *self, int status);
GError *ags_ssh_log_explain_silence (AgsSshLog *self);

/* @host is spelled as in the file of known hosts. */
GError *ags_ssh_error_new_changed_key (const char *host);

/* @words as valid text, with no controls or blank lines, and cut to a length that a dialog can
 * show. */
char *ags_ssh_clean_words (const char *words);

G_END_DECLS
