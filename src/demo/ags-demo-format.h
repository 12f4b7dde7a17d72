/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "demo/ags-demo-script.h"

G_BEGIN_DECLS

/* The ways in which agents speak to a model. */

/* One reply on its way out. */
typedef struct
{
  GString *events; /* that have yet to be sent */
  char *id;
  gint64 input_tokens;
  gint64 output_tokens;
  gboolean called_tool;
  gboolean is_cut;
  /* Where steps of one kind form a block: how many have ended, and the open one. */
  guint n_blocks;
  AgsDemoStepKind block_kind;
  GString *block;
} AgsDemoWriter;

typedef struct
{
  const char *path;
  void (*read) (AgsDemoRequest *request, JsonObject *body, const char *path);
  void (*begin) (AgsDemoWriter *writer); /* may be NULL */
  /* A step that is text, a thought or a call. */
  void (*write) (AgsDemoWriter *writer, const AgsDemoStep *step);
  /* May be NULL. Comes before a step of another kind, and before the end. */
  void (*end_block) (AgsDemoWriter *writer);
  void (*end) (AgsDemoWriter *writer);
  /* The answer to a request for no stream. */
  GVariant *(*make_whole) (AgsDemoWriter *writer, const char *text);
} AgsDemoFormat;

extern const AgsDemoFormat ags_demo_chat_format;      /* OpenAI’s Chat Completions */
extern const AgsDemoFormat ags_demo_responses_format; /* OpenAI’s Responses */
extern const AgsDemoFormat ags_demo_messages_format;  /* Anthropic’s Messages */
extern const AgsDemoFormat ags_demo_gemini_format;

/* Consumes a floating @value. */
char *ags_demo_serialize (GVariant *value);
/* The rest is as for g_variant_new_parsed(), and gives a dictionary. @type, unless NULL, becomes
 * both the event’s name and its member “type”. */
void ags_demo_write_event (AgsDemoWriter *self, const char *type, const char *format, ...);

G_END_DECLS
