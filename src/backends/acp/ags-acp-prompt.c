/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-prompt.h"

#include "net/ags-json.h"

typedef struct
{
  JsonObject *params;
  GVariant *attachments;
  gboolean can_embed;
} Attaching;

static void
add_text (JsonObject *block, const char *name, GVariant *bytes, gboolean can_embed)
{
  g_autofree char *text = g_strndup (g_variant_get_data (bytes) ?: "", g_variant_get_size (bytes));
  g_autofree char *escaped = g_uri_escape_string (name, NULL, TRUE);
  g_autofree char *uri = g_strconcat ("attachment:", escaped, NULL);
  g_autofree char *named = can_embed ? NULL : g_strconcat (uri, "\n\n", text, NULL);

  ags_json_set_string (block, "type", can_embed ? "resource" : "text");
  ags_json_set_string (block, "text", named);
  if (!can_embed)
    return;

  ags_json_set_string (block, "resource.uri", uri);
  ags_json_set_string (block, "resource.mimeType", "text/plain");
  ags_json_set_string (block, "resource.text", text);
}

static gboolean
has_only_text (GVariant *attachments)
{
  const char *media_type;
  GVariantIter iter;

  g_variant_iter_init (&iter, attachments);
  while (g_variant_iter_next (&iter, "(&s&s@ay)", NULL, &media_type, NULL))
    if (!ags_acp_accepts_text (media_type))
      return FALSE;

  return TRUE;
}

static gpointer
add_attachments (gpointer data)
{
  Attaching *attaching = data;
  /* Gemini CLI drops the pictures of a prompt that embeds a file. */
  gboolean embeds = attaching->can_embed && has_only_text (attaching->attachments);

  for (gsize i = 0; i < g_variant_n_children (attaching->attachments); i++)
    {
      JsonObject *block = ags_json_append_object (attaching->params, "prompt");
      g_autoptr (GVariant) bytes = NULL;
      g_autofree char *base64 = NULL;
      const char *name, *media_type;

      g_variant_get_child (attaching->attachments, i, "(&s&s@ay)", &name, &media_type, &bytes);
      if (ags_acp_accepts_text (media_type))
        {
          add_text (block, name, bytes, embeds);
          continue;
        }

      base64 = g_base64_encode (g_variant_get_data (bytes), g_variant_get_size (bytes));
      ags_json_set_string (block, "type", "image");
      ags_json_set_string (block, "mimeType", media_type);
      ags_json_set_string (block, "data", base64);
    }

  return NULL;
}

AgsFuture *
ags_acp_prompt_start (AgsAcpPeer *peer, const char *session_id, const AgsPromptRecord *prompt)
{
  g_autoptr (JsonObject) params = ags_acp_new_params (session_id, NULL);

  /* No idempotencyKey: only the user sends a prompt again, and a repeat would get no turn. */

  if (*prompt->text != '\0' || prompt->attachments == NULL)
    {
      JsonObject *block = ags_json_append_object (params, "prompt");

      ags_json_set_string (block, "type", "text");
      ags_json_set_string (block, "text", prompt->text);
    }

  if (prompt->attachments != NULL)
    ags_fiber_run_in_thread (add_attachments,
                             &(Attaching){ params, prompt->attachments,
                                           ags_acp_peer_can (peer, "prompt.embeddedContext") });
  return ags_rpc_start (ags_acp_peer_get_rpc (peer), "session/prompt", params,
                        prompt->attachments != NULL);
}

gboolean
ags_acp_accepts_text (const char *media_type)
{
  return g_str_equal (media_type, "text/plain");
}

gboolean
ags_acp_accepts_text_and_images (const char *media_type)
{
  static const char *const images[] = { "image/gif", "image/jpeg", "image/png", "image/webp",
                                        NULL };

  return ags_acp_accepts_text (media_type) || g_strv_contains (images, media_type);
}
