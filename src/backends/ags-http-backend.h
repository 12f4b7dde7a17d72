/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The base of backends whose server is reached over HTTP. */

#pragma once

#include "backends/ags-backend.h"
#include "net/ags-http.h"

G_BEGIN_DECLS

#define AGS_TYPE_HTTP_BACKEND (ags_http_backend_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsHttpBackend, ags_http_backend, AGS, HTTP_BACKEND, AgsBackend)

struct _AgsHttpBackendClass
{
  AgsBackendClass parent_class;

  /* The Authorization header for a secret. By default, that is a bearer token. */
  char *(*authorize) (const char *secret);
};

/* @self is an AgsHttpBackend. */
AgsHttp *ags_backend_get_http (gpointer self);

G_END_DECLS
