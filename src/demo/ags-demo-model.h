/* SPDX-License-Identifier: GPL-3.0-or-later */

/*
 * The scripted model: a server on loopback, for each format in ags-demo-format.h.
 *
 *   POST to a format’s path     plays the prompt's script (see ags-demo-script.h), or the tour
 *   GET /requests               [{prompt, side, results, status}] for each completion so far;
 *                               a run of a prompt starts with side false, results 0, status 200
 *   GET /given                  [{texts, images, tools}] for the last few of them
 *   GET /gates/NAME             {open, arrivals}
 *   POST, DELETE /gates/NAME    opens it, shuts it again
 */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#define AGS_TYPE_DEMO_MODEL (ags_demo_model_get_type ())
G_DECLARE_FINAL_TYPE (AgsDemoModel, ags_demo_model, AGS, DEMO_MODEL, GObject)

/* Port 0 is any free one. */
AgsDemoModel *ags_demo_model_new (guint port, GError **error);
const char *ags_demo_model_get_address (AgsDemoModel *self);

G_END_DECLS
