/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-protocols.h"

#include "backends/acp/ags-acp-backend.h"
#include "backends/acp/ags-acp-profile.h"
#include "backends/opencode/ags-opencode-protocol.h"
#include "backends/opencode/v1/ags-opencode1-backend.h"
#include "backends/opencode/v2/ags-opencode2-backend.h"
#include "backends/qwen/ags-qwen-backend.h"
#include "backends/stigmer/ags-stigmer-backend.h"
#include "backends/t3/ags-t3-backend.h"

typedef struct
{
  const AgsProtocol *protocol;
  guint generation;
  GType type;
} Entry;

static GArray *
get_table (void)
{
  static GArray *table;

  if (table == NULL)
    {
      table = g_array_new (FALSE, FALSE, sizeof (Entry));
      for (guint i = 0; ags_acp_get_protocol (i) != NULL; i++)
        ags_protocols_add (ags_acp_get_protocol (i), ags_acp_backend_get_type ());
      ags_protocols_add (&ags_opencode_protocol, ags_opencode1_backend_get_type ());
      ags_protocols_add (&ags_opencode_protocol, ags_opencode2_backend_get_type ());
      ags_protocols_add (&ags_qwen_protocol, ags_qwen_backend_get_type ());
      ags_protocols_add (&ags_t3_protocol, ags_t3_backend_get_type ());
      ags_protocols_add (&ags_stigmer_protocol, ags_stigmer_backend_get_type ());
    }

  return table;
}

static const Entry *
get_entry (guint index)
{
  return index < get_table ()->len ? &g_array_index (get_table (), Entry, index) : NULL;
}

void
ags_protocols_add (const AgsProtocol *protocol, GType type)
{
  Entry added = { protocol, 1, type };
  const Entry *entry;

  for (guint i = 0; (entry = get_entry (i)) != NULL; i++)
    added.generation += entry->protocol == protocol;
  g_array_append_val (get_table (), added);
}

const AgsProtocol *
ags_protocols_get (guint index)
{
  const Entry *entry;

  for (guint i = 0; (entry = get_entry (i)) != NULL; i++)
    if (entry->generation == 1 && index-- == 0)
      return entry->protocol;

  return NULL;
}

const AgsProtocol *
ags_protocols_find (const char *kind)
{
  const Entry *entry;

  for (guint i = 0; (entry = get_entry (i)) != NULL; i++)
    if (g_str_equal (entry->protocol->kind, kind))
      return entry->protocol;

  return NULL;
}

const AgsProtocol *
ags_protocol_of (AgsServer *server)
{
  return ags_protocols_find (ags_server_get_record (server)->kind);
}

AgsBackend *
ags_protocols_new_backend (const AgsProtocol *protocol, guint generation)
{
  const Entry *entry;

  for (guint i = 0; (entry = get_entry (i)) != NULL; i++)
    if (entry->protocol == protocol && entry->generation == generation)
      return ags_backend_new (entry->type, protocol);

  return NULL;
}

guint
ags_protocols_get_generation (AgsBackend *backend)
{
  const Entry *entry;

  for (guint i = 0; (entry = get_entry (i)) != NULL; i++)
    if (entry->protocol == ags_backend_get_protocol (backend)
        && entry->type == G_OBJECT_TYPE (backend))
      return entry->generation;

  return 1;
}
