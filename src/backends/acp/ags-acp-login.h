/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-agent.h"

G_BEGIN_DECLS

/* Signing in, which is the agent’s own business: we only ask it to, and never see a credential. */

/* For fibers. Each starts a process of its own, which reads the credentials as they are now. */
AgsSignIn *ags_acp_describe_sign_in (AgsAcpAgent *agent, AgsHost *host, GError **error);
gboolean ags_acp_sign_in (AgsAcpAgent *agent, const char *method, GError **error);

G_END_DECLS
