/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-http-private.h"
#include "net/ags-json.h"

struct _AgsHttpResponse
{
  guint status;
  SoupMessageHeaders *headers;
  JsonNode *json;
  GBytes *bytes;
};

static void
clear_response (gpointer data)
{
  AgsHttpResponse *self = data;

  soup_message_headers_unref (self->headers);
  g_clear_pointer (&self->json, json_node_unref);
  g_clear_pointer (&self->bytes, g_bytes_unref);
}

AgsHttpResponse *
ags_http_response_new (SoupMessage *message, JsonNode *json, GBytes *bytes)
{
  AgsHttpResponse *self = g_rc_box_new0 (AgsHttpResponse);

  self->status = soup_message_get_status (message);
  self->headers = soup_message_headers_ref (soup_message_get_response_headers (message));
  self->json = json != NULL ? json_node_ref (json) : NULL;
  self->bytes = bytes != NULL ? g_bytes_ref (bytes) : NULL;
  return self;
}

AgsHttpResponse *
ags_http_response_ref (AgsHttpResponse *self)
{
  return g_rc_box_acquire (self);
}

void
ags_http_response_unref (AgsHttpResponse *self)
{
  g_rc_box_release_full (self, clear_response);
}

guint
ags_http_response_get_status (AgsHttpResponse *self)
{
  return self->status;
}

const char *
ags_http_response_get_header (AgsHttpResponse *self, const char *name)
{
  return soup_message_headers_get_one (self->headers, name);
}

JsonNode *
ags_http_response_get_json (AgsHttpResponse *self)
{
  return self->json;
}

JsonObject *
ags_http_response_get_object (AgsHttpResponse *self)
{
  return ags_json_as_object (self->json);
}

JsonArray *
ags_http_response_get_array (AgsHttpResponse *self)
{
  return ags_json_as_array (self->json);
}

GBytes *
ags_http_response_get_bytes (AgsHttpResponse *self)
{
  return self->bytes;
}
