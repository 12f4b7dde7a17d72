/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The base of the backend: the state that its methods and streams share, and their requests.
 *
 * Requests are for fibers. An answer belongs to the caller, and is NULL only with an error: one
 * that is no object comes as an empty one. No @error in this folder may be NULL. */

#pragma once

#include "backends/ags-http-backend.h"
#include "backends/t3/ags-t3-directory.h"
#include "backends/t3/ags-t3-rpc.h"

G_BEGIN_DECLS

#define AGS_T3_TURNS_PER_PAGE 20

#define AGS_TYPE_T3_CLIENT (ags_t3_client_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsT3Client, ags_t3_client, AGS, T3_CLIENT, AgsHttpBackend)

struct _AgsT3ClientClass
{
  AgsHttpBackendClass parent_class;
};

AgsT3Rpc *ags_t3_get_rpc (AgsBackend *backend);
AgsT3Directory *ags_t3_get_directory (AgsBackend *backend);

JsonObject *ags_t3_http (AgsBackend *backend, const AgsHttpRequest *request, GError **error);
/* @payload may be NULL. */
JsonObject *ags_t3_call (AgsBackend *backend, const char *method, JsonObject *payload,
                         GError **error);

/* The projects, and the threads that are not archived. */
JsonObject *ags_t3_get_list (AgsBackend *backend, GError **error);
/* Tells the directory of those projects. */
gboolean ags_t3_learn_projects (AgsBackend *backend, GError **error);
JsonObject *ags_t3_get_archive (AgsBackend *backend, GError **error);
JsonObject *ags_t3_get_config (AgsBackend *backend, GError **error);
/* The newest @n_turns of a thread, or those before @cursor. AGS_ERROR_GONE if it is archived too.
 */
JsonObject *ags_t3_get_thread (AgsBackend *backend, const char *id, guint n_turns,
                               const char *cursor, GError **error);
/* If @error is that the server did not find the thread, has it say whether that is archived. */
void ags_t3_explain_missing_thread (AgsBackend *backend, const char *id, GError **error);

/* The server runs commands with the same @id once. With NULL, it gets a new one. */
JsonObject *ags_t3_command_new (const char *type, const char *id, const char *thread_id);
gboolean ags_t3_dispatch (AgsBackend *backend, JsonObject *command, GError **error);

G_END_DECLS
