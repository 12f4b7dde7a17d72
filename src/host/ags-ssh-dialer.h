/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gets from a destination to a running relay, through the system's ssh. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef enum
{
  AGS_SSH_STEP_NAME,
  AGS_SSH_STEP_PORT,
  AGS_SSH_STEP_HOST_KEY,
  AGS_SSH_STEP_SIGN_IN,
  AGS_SSH_STEP_RELAY,
  AGS_SSH_N_STEPS
} AgsSshStep;

typedef enum
{
  AGS_SSH_ASK_PASSWORD,   /* of the subject, user@host, which may be a jump host */
  AGS_SSH_ASK_PASSPHRASE, /* of the key whose path is the subject */
  AGS_SSH_ASK_SECRET,     /* any other, such as a one-time code; the prompt says which */
  AGS_SSH_ASK_HOST_KEY,   /* whether to trust a new one; the subject is its type and fingerprint */
  AGS_SSH_ASK_CONFIRM,    /* any other yes or no */
  AGS_SSH_ASK_NOTICE,     /* nothing, but the user has to act, as by touching a key */
  AGS_SSH_ASK_RELAY,      /* whether the relay may be copied to the folder that is the subject */
} AgsSshAsking;

typedef struct
{
  AgsSshAsking kind;
  const char *prompt;  /* the words of ssh or of a server, as valid text; or NULL */
  const char *subject; /* or NULL */
  gboolean is_repeat;  /* the last answer to it was refused */
  const char *host;    /* whose key it is, or who gets the answer; NULL if that stays here */
} AgsSshQuestion;

/* For fibers. The secret, or anything for yes; NULL for no. The fiber is cancelled if the question
 * lapses. */
typedef char *(*AgsSshAskFunc) (const AgsSshQuestion *question, gpointer user_data);

#define AGS_TYPE_SSH_DIALER (ags_ssh_dialer_get_type ())
G_DECLARE_FINAL_TYPE (AgsSshDialer, ags_ssh_dialer, AGS, SSH_DIALER, GObject)

AgsSshDialer *ags_ssh_dialer_new (const char *destination);

/* Whether the user has agreed to the relay being copied there. Saying yes when asked sets it. */
void ags_ssh_dialer_set_may_copy (AgsSshDialer *self, gboolean may_copy);
/* Whether any dial is copying it now. */
gboolean ags_ssh_dialer_is_copying (AgsSshDialer *self);
/* For each step, and for each piece of a copy; 15 s unless this is called. */
void ags_ssh_dialer_set_deadline (AgsSshDialer *self, guint milliseconds);
/* Passwords and passphrases are kept in memory, for reconnecting, until one is refused or this is
 * called. */
void ags_ssh_dialer_forget_secrets (AgsSshDialer *self);

/* For fibers; several may dial at once. The input and output of “agent-shell-relay serve” there,
 * from its first byte, and pollable; ssh ends with the stream, and with the app. With no @ask,
 * nobody is asked. Time at a question does not count against its deadline.
 *
 * @broken_step, if not NULL, is set with an error. That is a transport error where waiting may
 * help; AGS_ERROR_AUTH where asking may; and AGS_ERROR_REFUSED where neither can, as for a changed
 * host key or another architecture. It is G_IO_ERROR_CANCELLED if the user said no. */
GIOStream *ags_ssh_dialer_dial (AgsSshDialer *self, AgsSshAskFunc ask, gpointer user_data,
                                AgsSshStep *broken_step, GError **error);

/* @detail is in our own words. This must not wait, and is not called once the fiber is cancelled.
 */
typedef void (*AgsSshPassFunc) (AgsSshStep step, const char *detail, gpointer user_data);

/* For fibers. Dials without asking, tells of each step that passes, and hangs up. Behind a jump
 * host that fails, none has passed. */
gboolean ags_ssh_dialer_probe (AgsSshDialer *self, AgsSshPassFunc passed, gpointer user_data,
                               AgsSshStep *broken_step, GError **error);

G_END_DECLS
