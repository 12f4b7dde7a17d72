/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Making and naming sessions, and their options. What we call a folder is an organization here. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

#define AGS_STIGMER_OPTION_AGENT "agent"

GStrv ags_stigmer_list_organizations (AgsBackend *backend, GError **error);
char *ags_stigmer_check_organization (AgsBackend *backend, const char *name, GError **error);
AgsSetup *ags_stigmer_describe (AgsBackend *backend, const AgsTopic *topic, GError **error);
char *ags_stigmer_create_session (AgsBackend *backend, const AgsTopic *topic, GError **error);
gboolean ags_stigmer_rename (AgsBackend *backend, const AgsTopic *topic, const char *title,
                             GError **error);

G_END_DECLS
