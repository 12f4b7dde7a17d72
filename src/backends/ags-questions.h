/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* Questions in the shape that several agents give them. */

/* A floating AGS_QUESTIONS_TYPE. Each takes an answer of the user’s own, unless its member
 * @own_answer_key, which may be NULL, is false. */
GVariant *ags_read_questions (JsonArray *questions, const char *own_answer_key);

G_END_DECLS
