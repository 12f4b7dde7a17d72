/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <libsoup/soup.h>

#include "demo/ags-demo-format.h"

G_BEGIN_DECLS

typedef struct
{
  gboolean open;
  guint n_arrivals;
  GPtrArray *waiting;
} AgsDemoGate;

/* A table of gates by name, in which a gate comes to be, shut, when it is first asked for. */
GHashTable *ags_demo_gates_new (void);
AgsDemoGate *ags_demo_gates_get (GHashTable *gates, const char *name);
void ags_demo_gate_open (AgsDemoGate *gate);

/* Both answer @message with @reply, which they take: as it is played, or at once and whole. */
void ags_demo_stream_reply (SoupServerMessage *message, const AgsDemoFormat *format,
                            AgsDemoReply *reply, gsize request_size, GHashTable *gates);
void ags_demo_send_reply (SoupServerMessage *message, const AgsDemoFormat *format,
                          AgsDemoReply *reply, gsize request_size);

/* Consumes a floating @body. */
void ags_demo_send_json (SoupServerMessage *message, guint status, GVariant *body);

G_END_DECLS
