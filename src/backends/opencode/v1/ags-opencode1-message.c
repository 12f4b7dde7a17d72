/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-message.h"

#include "net/ags-json.h"

#define COMMAND_MARK "metadata.typed_command"

static gsize
count (GVariant *attachments)
{
  return attachments != NULL ? g_variant_n_children (attachments) : 0;
}

static char *
make_first_part_id (const char *message_id)
{
  return g_strconcat ("prt", strchr (message_id, '_') ?: message_id, NULL);
}

/* The server sorts parts by id. */
static JsonObject *
add_part (JsonObject *body, const char *message_id, const char *type)
{
  guint index = ags_json_length (ags_json_array (body, "parts"));
  g_autofree char *first = make_first_part_id (message_id);
  g_autofree char *later = g_strdup_printf ("%s%04x", first, index);
  JsonObject *part = ags_json_append_object (body, "parts");

  ags_json_set_string (part, "id", index == 0 ? first : later);
  ags_json_set_string (part, "type", type);
  return part;
}

/* Given the text in a file part, the server would add parts for the model under ids of its own,
 * and again for each repeat. So we add that ourselves, and the file part only names it. */
static void
add_text_for_model (JsonObject *body, const char *id, const char *name, const char *bytes,
                    gsize size)
{
  JsonObject *part = add_part (body, id, "text");
  g_autofree char *content = g_utf8_make_valid (size > 0 ? bytes : "", size);
  g_autofree char *text = g_strdup_printf (
      "The user attached the file \"%s\":\n<content>\n%s\n</content>", name, content);

  ags_json_set_string (part, "text", text);
  ags_json_set_boolean (part, "synthetic", TRUE);
}

static void
add_attachment (JsonObject *body, const char *id, GVariant *attachments, gsize index)
{
  g_autoptr (GVariant) content = NULL;
  g_autofree char *address = NULL;
  const char *name, *media_type;
  gconstpointer bytes;
  JsonObject *part;
  gsize size;

  g_variant_get_child (attachments, index, "(&s&s@ay)", &name, &media_type, &content);
  bytes = g_variant_get_fixed_array (content, &size, 1);
  if (g_str_equal (media_type, "text/plain"))
    add_text_for_model (body, id, name, bytes, size);
  else
    {
      g_autofree char *base64 = g_base64_encode (bytes, size);

      address = g_strconcat ("data:", media_type, ";base64,", base64, NULL);
    }

  part = add_part (body, id, "file");
  ags_json_set_string (part, "filename", name);
  ags_json_set_string (part, "mime", media_type);
  ags_json_set_string (part, "url", address ?: "about:blank");
}

void
ags_opencode1_message_add_parts (JsonObject *body, const char *id, const char *text,
                                 gboolean is_command, GVariant *attachments)
{
  JsonObject *part = add_part (body, id, "text");

  ags_json_set_string (part, "text", text);
  /* Some providers refuse an empty text. */
  if (is_command || *text == '\0')
    ags_json_set_boolean (part, "ignored", TRUE);
  if (is_command)
    ags_json_set_boolean (part, COMMAND_MARK, TRUE);

  for (gsize i = 0; i < count (attachments); i++)
    add_attachment (body, id, attachments, i);
}

gboolean
ags_opencode1_message_is_whole (JsonObject *message, GVariant *attachments)
{
  JsonArray *parts = ags_json_array (message, "parts");
  gsize n_files = 0;

  for (guint i = 0; i < ags_json_length (parts); i++)
    n_files += ags_json_is (ags_json_object_at (parts, i), "type", "file");

  return ags_json_length (parts) > 0 && n_files >= count (attachments);
}

gboolean
ags_opencode1_message_awaits_expansion (JsonObject *message)
{
  JsonArray *parts = ags_json_array (message, "parts");
  g_autofree char *ours = make_first_part_id (ags_json_string (message, "info.id") ?: "");

  for (guint i = 0; i < ags_json_length (parts); i++)
    if (!g_str_has_prefix (ags_json_string (ags_json_object_at (parts, i), "id") ?: "", ours))
      return FALSE;

  return ags_opencode1_part_is_typed_command (ags_json_object_at (parts, 0));
}

gboolean
ags_opencode1_part_is_typed_command (JsonObject *part)
{
  return ags_json_boolean (part, COMMAND_MARK);
}
