/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The way to a server below HTTP, walked one step at a time to see which of them fails. It goes
 * through the system's proxy wherever a request would. The caller keeps the deadlines. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define AGS_TYPE_ROUTE (ags_route_get_type ())
G_DECLARE_FINAL_TYPE (AgsRoute, ags_route, AGS, ROUTE, GObject)

/* NULL if @base_url is NULL or invalid. @pinned is a trusted certificate as PEM, or NULL. */
AgsRoute *ags_route_new (const char *base_url, const char *pinned);

/* For fibers. In this order, each after the one before has succeeded. What was found is a sentence;
 * NULL with no error means that the step does not apply. Neither that nor an error's message holds
 * a credential or words of the server's. */
char *ags_route_resolve (AgsRoute *self, GError **error);
char *ags_route_connect (AgsRoute *self, GError **error);
char *ags_route_secure (AgsRoute *self, GError **error);

/* Known once resolving has begun to look for a name. */
gboolean ags_route_has_proxy (AgsRoute *self);

G_END_DECLS
