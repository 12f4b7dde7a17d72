/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Everything below the window: the store and a connection for each server.
 *
 * Properties:
 *   storage-problem         What the user should know about the disk, or NULL.
 * Signals:
 *   waiting (const char *)  It cannot load for now, for this reason, and will try again.
 *   problem (const char *)  Trouble with the keyring. */

#pragma once

#include "backends/ags-protocols.h"
#include "host/ags-sandbox.h"
#include "sync/ags-connection.h"
#include "sync/ags-invitation.h"
#include "sync/ags-local-agent.h"
#include "sync/link/ags-policy.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_CONNECT_REMEMBER_SECRET = 1 << 0,      /* in the keyring; otherwise for this run only */
  AGS_CONNECT_ALLOW_CLEARTEXT = 1 << 1,      /* the user has been warned */
  AGS_CONNECT_ALLOW_NEW_ORIGIN = 1 << 2,     /* likewise */
  AGS_CONNECT_CERTIFICATE_REVIEWED = 1 << 3, /* for this address, not only for an earlier one */
} AgsConnectFlags;

#define AGS_CONSENT_ERROR (ags_consent_error_quark ())

/* Nothing was sent, because the user has to be asked first. */
typedef enum
{
  AGS_CONSENT_ERROR_CLEARTEXT,  /* a credential would cross a network unencrypted */
  AGS_CONSENT_ERROR_NEW_ORIGIN, /* one would follow a server to another scheme, host or port */
} AgsConsentError;

GQuark ags_consent_error_quark (void);

#define AGS_TYPE_ENGINE (ags_engine_get_type ())
G_DECLARE_FINAL_TYPE (AgsEngine, ags_engine, AGS, ENGINE, GObject)

AgsEngine *ags_engine_new (const char *data_directory);
AgsEngine *ags_engine_new_with_clock (const char *data_directory, AgsClock *clock);

/* Reads servers and sessions from the disk, and asks the network for nothing first. Call nothing
 * else before it finishes. It never goes on without them: it could send what has been sent. */
void ags_engine_load_async (AgsEngine *self, GAsyncReadyCallback callback, gpointer user_data);
void ags_engine_load_finish (AgsEngine *self, GAsyncResult *result);
/* Whether there are changes that the disk has refused so far. */
gboolean ags_engine_has_unsaved (AgsEngine *self);
/* Whether there are damaged databases, which go with anything that is erased. */
gboolean ags_engine_has_set_aside (AgsEngine *self);
/* Writes what is unsaved, and stops our own agents. Blocks briefly: for the way out. */
void ags_engine_shut_down (AgsEngine *self);

AgsClock *ags_engine_get_clock (AgsEngine *self);
AgsPolicy *ags_engine_get_policy (AgsEngine *self);
AgsDefaults *ags_engine_get_defaults (AgsEngine *self);

/* Of AgsServer, oldest first. */
AgsKeyedList *ags_engine_get_servers (AgsEngine *self);
/* NULL once the server has been removed. */
AgsConnection *ags_engine_get_connection (AgsEngine *self, AgsServer *server);

/* Adds the server at @address, as typed or pasted, once it has answered and accepted @access.
 * Unless the secret is to be remembered, a server that we know is returned with no request; if it
 * is, that server's own headers and certificate stand in for any that are NULL.
 * @session_id is set if the address was the link of one session.
 * Errors are AgsErrors, AgsConsentErrors, or those of ags_access_check_headers (). */
void ags_engine_connect_async (AgsEngine *self, const char *address, const AgsAccess *access,
                               AgsConnectFlags flags, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data);
AgsServer *ags_engine_connect_finish (AgsEngine *self, GAsyncResult *result, char **session_id,
                                      GError **error);
/* The server at @address, as typed or pasted, or NULL. No reference. */
AgsServer *ags_engine_find_server (AgsEngine *self, const char *address);
/* Changes a server that somebody else started, and finishes like the above. Only a new name or a
 * forgotten certificate is not checked with the server first. An empty @name is its address. */
void ags_engine_edit_async (AgsEngine *self, AgsServer *server, const char *name,
                            const char *address, const AgsAccess *access, AgsConnectFlags flags,
                            GCancellable *cancellable, GAsyncReadyCallback callback,
                            gpointer user_data);
/* Keeps trying until the user has run the invitation's command, and finishes like the above. */
void ags_engine_await_async (AgsEngine *self, const AgsInvitation *invitation,
                             GCancellable *cancellable, GAsyncReadyCallback callback,
                             gpointer user_data);

/* Starts an agent on its machine, or the demo, and finishes when it is up. The session returned
 * is a new one in that folder, which may be given from the home there. Both reuse a server that we
 * already have for the purpose. Unless the user has said that the folder @is_trusted, one with
 * programs of its own gives AGS_ERROR_UNASKED.
 */
void ags_engine_start_local_async (AgsEngine *self, AgsLocalAgent *agent, const char *folder,
                                   gboolean is_trusted, GCancellable *cancellable,
                                   GAsyncReadyCallback callback, gpointer user_data);
void ags_engine_start_demo_async (AgsEngine *self, GCancellable *cancellable,
                                  GAsyncReadyCallback callback, gpointer user_data);
AgsSession *ags_engine_start_finish (AgsEngine *self, GAsyncResult *result, GError **error);
/* What the user has to run for the demo to start, or NULL if nothing. */
char *ags_engine_get_demo_command (AgsEngine *self);

/* Forgets the server and its credentials. Unless all that is stored of it is erased, that comes
 * back when the same address or folder is added again. */
void ags_engine_remove_server (AgsEngine *self, AgsServer *server, gboolean erase);

/* The folders to offer for a new session, the likeliest first. */
void ags_engine_list_folders_async (AgsEngine *self, AgsServer *server, GCancellable *cancellable,
                                    GAsyncReadyCallback callback, gpointer user_data);
GStrv ags_engine_list_folders_finish (AgsEngine *self, GAsyncResult *result, GError **error);

/* An empty session in @folder (NULL for the likeliest). The server is asked about the folder only
 * if none of its sessions uses it. One that is left with no prompt and no draft disappears. */
void ags_engine_new_session_async (AgsEngine *self, AgsServer *server, const char *folder,
                                   gboolean is_trusted, GCancellable *cancellable,
                                   GAsyncReadyCallback callback, gpointer user_data);
AgsSession *ags_engine_new_session_finish (AgsEngine *self, GAsyncResult *result, GError **error);

/* The session with the server's own @id, which the server is asked for if we do not hold it. */
void ags_engine_find_session_async (AgsEngine *self, AgsServer *server, const char *id,
                                    GCancellable *cancellable, GAsyncReadyCallback callback,
                                    gpointer user_data);
AgsSession *ags_engine_find_session_finish (AgsEngine *self, GAsyncResult *result, GError **error);

/* A view opens a session for as long as it shows it. Close gives up the reference from open. */
AgsConversation *ags_engine_open (AgsEngine *self, AgsSession *session);
void ags_engine_close (AgsEngine *self, AgsConversation *conversation);
/* The session that was opened last, in this run or the one before; or NULL. No reference. */
AgsSession *ags_engine_get_last_session (AgsEngine *self);

/* Call when the window gains focus: checks the streams, and cuts any wait short. */
void ags_engine_wake (AgsEngine *self);
/* The user's Retry for a whole server. Starts it, if it is ours to start. */
void ags_engine_retry (AgsEngine *self, AgsServer *server);
/* The user trusts the folder that @question is about: the cause of an AGS_NOTICE_UNTRUSTED, or of
 * an AGS_SERVER_UNTRUSTED. */
void ags_engine_trust_folder (AgsEngine *self, AgsServer *server, const char *question);

G_END_DECLS
