/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* An agent’s form, which is a JSON schema, as questions; and their answers as its content. */

/* Floating, of AGS_QUESTIONS_TYPE. */
GVariant *ags_acp_form_read (JsonObject *request);
/* @answers is AGS_ANSWERS_TYPE, or NULL to decline. NULL if one does not fit its field. */
JsonObject *ags_acp_form_answer (JsonObject *request, GVariant *answers, GError **error);

G_END_DECLS
