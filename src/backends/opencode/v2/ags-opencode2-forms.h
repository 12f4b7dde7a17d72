/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Forms as questions, one for each field that is not hidden. This does no I/O. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* Floating AGS_QUESTIONS_TYPE. */
GVariant *ags_opencode2_form_read (JsonObject *form);
/* The body of a reply, from an AGS_ANSWERS_TYPE. */
JsonObject *ags_opencode2_form_fill_in (JsonObject *form, GVariant *answers, GError **error);

G_END_DECLS
