/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An agent as a product: its name, its links, and how to install and start it. What is said to it
 * is the business of a backend, of which it has one type for each generation. */

#pragma once

#include "backends/ags-hooks.h"
#include "host/ags-daemon.h"

G_BEGIN_DECLS

/* What a pasted address names. */
typedef struct
{
  char *base_url;
  char *session_id;
  char *secret;
} AgsLink;

/* Its sentences are not yet translated. */
typedef struct
{
  const char *kind; /* stored: never change it */
  const char *name;
  const char *caveat;           /* why it is experimental, or NULL */
  const char *sign_in_advice;   /* for a secret that is refused; NULL to enter it again */
  const char *unreported_waits; /* what a quiet turn may be waiting for, or NULL */
  gboolean any_folder;          /* otherwise sessions can use only those that the server lists */
  AgsHookKinds hooks;           /* whose settings in a folder it obeys */

  /* It has no server: its backend starts it when there is work, and speaks over its pipes. */
  gboolean uses_pipes;
  /* To start the agent on this computer, in its folder; NULL if it cannot be, or if the user gives
   * the command. A server's last word is the port. */
  const char *const *local_command;
  guint16 usual_port;
  const char *secret_variable;
  const char *newer_secret_variable; /* which later generations read first; or NULL */
  AgsFindServerFunc find_service;    /* optional: one that the user keeps in the background */
  AgsAwaitServerFunc await_service;  /* goes with that */
  /* If its server checks a user name too: the variable that sets it, and its default. Any other is
   * part of the secret: see ags_secret_name_user (). */
  const char *user_variable;
  const char *usual_user;
  const char *package;         /* on npm, with the version that the app installs; or NULL */
  guint node_version;          /* the oldest that this runs on */
  const char *install_command; /* what a person runs to get one that has no package */
  const char *sign_in_command; /* what a person runs to sign in to a provider */

  /* Optional. Whether @address is a link of its own web page; if so, fills in @link. */
  gboolean (*parse_link) (GUri *address, AgsLink *link);
  /* Optional. A reference to @address, or to the one that it stands for; NULL if that is invalid.
   */
  GUri *(*follow_link) (GUri *address);
  /* For a server that pairs: the one-time code that @secret holds, or NULL. */
  char *(*read_pairing_code) (const char *secret);
} AgsProtocol;

/* What @address names if a server of this protocol is behind it. */
void ags_protocol_read_link (const AgsProtocol *self, GUri *address, AgsLink *link);

/* NULL if @secret, which may be NULL, holds none, or the server does not pair. */
char *ags_protocol_read_pairing_code (const AgsProtocol *self, const char *secret);
void ags_link_clear (AgsLink *link);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsLink, ags_link_clear)

G_END_DECLS
