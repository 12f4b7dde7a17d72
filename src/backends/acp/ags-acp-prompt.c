/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-prompt.h"

#include "backends/acp/ags-acp-memo.h"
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

/* Its attachments are names and media types, and become whole ones. */
static gpointer
read_attachments (gpointer data)
{
  Attaching *attaching = data;
  JsonArray *blocks = ags_json_array (attaching->params, "prompt");
  guint n_files = g_variant_n_children (attaching->attachments);
  GVariantBuilder files;

  g_variant_builder_init (&files, AGS_ATTACHMENTS_TYPE);
  for (guint i = 0; i < n_files; i++)
    {
      JsonObject *block = ags_json_object_at (blocks, ags_json_length (blocks) - n_files + i);
      gsize size;
      g_autofree guchar *bytes = g_base64_decode (ags_json_string (block, "data") ?: "", &size);
      const char *name, *media_type;

      g_variant_get_child (attaching->attachments, i, "(&s&s)", &name, &media_type);
      g_variant_builder_add (&files, "(ss@ay)", name, media_type,
                             g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bytes, size, 1));
    }

  return g_variant_builder_end (&files);
}

static GVariant *
keep_variant (GVariant *variant)
{
  return variant != NULL ? g_variant_ref_sink (variant) : NULL;
}

static void
clear_prompt (gpointer data)
{
  AgsAcpPrompt *self = data;

  g_free ((char *) self->record.id);
  g_free ((char *) self->record.text);
  g_clear_pointer (&self->record.options, g_variant_unref);
  g_clear_pointer (&self->record.attachments, g_variant_unref);
  g_free (self->receipt);
}

AgsAcpPrompt *
ags_acp_prompt_new (const AgsPromptRecord *record)
{
  AgsAcpPrompt *self = g_rc_box_new0 (AgsAcpPrompt);

  self->record = (AgsPromptRecord){ g_strdup (record->id), g_strdup (record->text),
                                    .options = keep_variant (record->options),
                                    .attachments = keep_variant (record->attachments) };
  return self;
}

AgsAcpPrompt *
ags_acp_prompt_ref (AgsAcpPrompt *self)
{
  return g_rc_box_acquire (self);
}

void
ags_acp_prompt_unref (AgsAcpPrompt *self)
{
  g_rc_box_release_full (self, clear_prompt);
}

JsonObject *
ags_acp_prompt_new_params (AgsAcpPrompt *self, AgsAcpPeer *peer, const char *session_id)
{
  const AgsPromptRecord *prompt = &self->record;
  JsonObject *params = ags_acp_new_params (session_id, NULL);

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
  return params;
}

void
ags_acp_prompt_save (AgsAcpPrompt *self, GVariantDict *memo)
{
  const char *name, *media_type;
  GVariantBuilder files;
  GVariantIter iter;

  ags_acp_memo_set_string (memo, "prompt", self->record.id);
  if (self->record.attachments == NULL)
    return;

  g_variant_builder_init (&files, G_VARIANT_TYPE ("a(ss)"));
  g_variant_iter_init (&iter, self->record.attachments);
  while (g_variant_iter_next (&iter, "(&s&s@ay)", &name, &media_type, NULL))
    g_variant_builder_add (&files, "(ss)", name, media_type);
  g_variant_dict_insert_value (memo, "files", g_variant_builder_end (&files));
}

char *
ags_acp_prompt_dup_saved_id (GVariantDict *memo)
{
  return ags_acp_memo_dup_string (memo, "prompt");
}

AgsAcpPrompt *
ags_acp_prompt_new_from_memo (GVariantDict *memo, JsonObject *params)
{
  g_autofree char *id = ags_acp_prompt_dup_saved_id (memo);
  g_autoptr (GVariant) files =
      g_variant_dict_lookup_value (memo, "files", G_VARIANT_TYPE ("a(ss)"));
  JsonArray *blocks = ags_json_array (params, "prompt");
  AgsPromptRecord record = { id, "" };

  if (id == NULL)
    return NULL;

  if (files == NULL || ags_json_length (blocks) > g_variant_n_children (files))
    record.text = ags_json_string (ags_json_object_at (blocks, 0), "text") ?: "";
  if (files != NULL)
    record.attachments = ags_fiber_run_in_thread (read_attachments, &(Attaching){ params, files });
  return ags_acp_prompt_new (&record);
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
