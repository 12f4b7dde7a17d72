/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The JavaScript that makes SVG of a source. It is all among the program's resources. */

#pragma once

#include <jsc/jsc.h>

#include "base/ags-drawing-protocol.h"

G_BEGIN_DECLS

JSCContext *ags_scripts_new (void);

/* Fills in the status and size of @reply. Returns the SVG, or else the detail of the failure. */
char *ags_scripts_draw (JSCContext *context, const AgsDrawingRequest *request, const char *source,
                        AgsDrawingReply *reply);

G_END_DECLS
