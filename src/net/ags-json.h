/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>
#include <json-glib/json-glib.h>

G_BEGIN_DECLS

#define AGS_JSON_MAX_DEPTH 256

/* Parsing. Every string in the result is valid UTF-8: invalid bytes, lone surrogates and U+0000
 * become U+FFFD. Fails with AGS_ERROR_LIMIT when nested too deeply, AGS_ERROR_DROPPED when the text
 * stops in mid-value, and otherwise AGS_ERROR_SERVER. A @length of -1 means NUL-terminated. */
JsonNode *ags_json_parse (const char *text, gssize length, GError **error);
JsonObject *ags_json_parse_object (const char *text, gssize length, GError **error);

/* Uses a worker thread when the document is large enough to delay a frame. */
void ags_json_parse_async (GBytes *text, GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data);
JsonNode *ags_json_parse_finish (GAsyncResult *result, GError **error);

/* Reading. A path is member names joined by dots, as in "state.metadata.diff"; the last name may
 * itself hold dots. A NULL container, a missing member and one of another type all give NULL,
 * FALSE, 0 or @fallback. Results belong to the container. */
JsonNode *ags_json_node (JsonObject *object, const char *path);
/* Whether the member is there and not null. */
gboolean ags_json_has (JsonObject *object, const char *path);
const char *ags_json_string (JsonObject *object, const char *path);
/* Whether the member is the string @value. */
gboolean ags_json_is (JsonObject *object, const char *path, const char *value);
/* Also reads a decimal string, and drops a fraction. Out of range gives @fallback. */
gint64 ags_json_int (JsonObject *object, const char *path, gint64 fallback);
/* Also reads a decimal string. Never infinite. */
double ags_json_double (JsonObject *object, const char *path, double fallback);
/* An ISO 8601 date, as milliseconds since the epoch. */
gint64 ags_json_date (JsonObject *object, const char *path);
gboolean ags_json_boolean (JsonObject *object, const char *path);
JsonObject *ags_json_object (JsonObject *object, const char *path);
JsonArray *ags_json_array (JsonObject *object, const char *path);

guint ags_json_length (JsonArray *array);
JsonObject *ags_json_object_at (JsonArray *array, guint index);
const char *ags_json_string_at (JsonArray *array, guint index);
/* The first object whose @key is the string @value. */
JsonObject *ags_json_find (JsonArray *array, const char *key, const char *value);

const char *ags_json_as_string (JsonNode *node);
JsonObject *ags_json_as_object (JsonNode *node);
JsonArray *ags_json_as_array (JsonNode *node);

/* Building. Here every dot in a path separates, and the objects on the way are made as needed:
 *
 *   g_autoptr (JsonObject) body = json_object_new ();
 *   ags_json_set_string (body, "model.id", model);
 *   ags_json_set_string (ags_json_append_object (body, "parts"), "text", text);
 */
/* A NULL @value sets nothing. */
void ags_json_set_string (JsonObject *object, const char *path, const char *value);
void ags_json_set_int (JsonObject *object, const char *path, gint64 value);
void ags_json_set_boolean (JsonObject *object, const char *path, gboolean value);
/* The array at @path, made empty if there was none. */
JsonArray *ags_json_ensure_array (JsonObject *object, const char *path);
/* A new object at the end of that array. */
JsonObject *ags_json_append_object (JsonObject *object, const char *path);

/* Writing. NULL gives NULL. */
char *ags_json_to_string (JsonNode *node, gboolean pretty);
char *ags_json_object_to_string (JsonObject *object, gboolean pretty);

G_END_DECLS
