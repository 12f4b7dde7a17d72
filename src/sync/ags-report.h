/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "sync/ags-connection.h"

G_BEGIN_DECLS

/* Plain text about a connection, for a bug report. It is made of our own words and numbers only:
 * of the address just the origin, and no message that could quote the server. @toolkit names the
 * versions of the libraries above this layer. */
char *ags_report_write (AgsConnection *connection, AgsPolicy *policy, const char *toolkit);

G_END_DECLS
