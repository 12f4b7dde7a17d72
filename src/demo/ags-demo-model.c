/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-model.h"

#include "demo/ags-demo-stream.h"
#include "demo/ags-demo-tour.h"
#include "net/ags-json.h"

#define GATES_PATH "/gates/"

#define MAX_GIVEN 16
#define SUMMARY "A conversation with a scripted model."
#define FIRST_HEADING "## Objective\n"

struct _AgsDemoModel
{
  GObject parent_instance;

  SoupServer *server;
  char *address;
  GPtrArray *log;
  GPtrArray *given;
  GHashTable *gates;
  GHashTable *failure_counts;
};

G_DEFINE_FINAL_TYPE (AgsDemoModel, ags_demo_model, G_TYPE_OBJECT)

static const AgsDemoFormat *const formats[] = { &ags_demo_chat_format, &ags_demo_responses_format,
                                                &ags_demo_messages_format,
                                                &ags_demo_gemini_format };

static void
send_error (SoupServerMessage *message, guint status, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  ags_demo_send_json (message, status, g_variant_new_parsed ("{'error': {'message': %s}}", valid));
}

/* OpenCode 2 takes a summary only under the headings that it gives. */
static gboolean
wants_headings (const AgsDemoRequest *request)
{
  return strstr (request->prompt, "<template>\n" FIRST_HEADING) != NULL;
}

/* Agents also ask for titles and summaries, and mostly offer no tools when they do. */
static gboolean
is_side_request (const AgsDemoRequest *request)
{
  return request->tools->len == 0 || wants_headings (request);
}

static AgsDemoReply *
make_reply (const AgsDemoRequest *request, GError **error)
{
  gboolean scripted = ags_demo_is_script (request->prompt);
  g_autofree char *text = NULL;

  if (request->wants_title)
    {
      text = scripted ? ags_demo_script_get_title (request->prompt) : NULL;
      return ags_demo_reply_new_for_text (scripted ? text : ags_demo_tour_get_title ());
    }

  if (is_side_request (request))
    return ags_demo_reply_new_for_text (wants_headings (request) ? FIRST_HEADING SUMMARY : SUMMARY);

  text = scripted ? g_strdup (request->prompt) : ags_demo_tour_get_script (request);
  return ags_demo_script_play (text, request, error);
}

static gboolean
take_failure (AgsDemoModel *self, const AgsDemoRequest *request, const AgsDemoReply *reply)
{
  char *key;
  guint count;

  if (reply->failure_status == 0 && reply->dropped_text == NULL)
    return FALSE;

  key = g_strdup_printf ("%u %s", request->results->len, request->prompt);
  count = GPOINTER_TO_UINT (g_hash_table_lookup (self->failure_counts, key));
  g_hash_table_insert (self->failure_counts, key, GUINT_TO_POINTER (count + 1));

  return count < reply->n_failures;
}

static void
answer (AgsDemoModel *self, SoupServerMessage *message, const AgsDemoFormat *format,
        const AgsDemoRequest *request)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsDemoReply) reply = make_reply (request, &error);
  gboolean is_failure = reply != NULL && take_failure (self, request, reply);

  if (error != NULL)
    {
      send_error (message, SOUP_STATUS_BAD_REQUEST, error->message);
    }
  else if (is_failure && reply->dropped_text != NULL)
    {
      AgsDemoReply *dropped = ags_demo_reply_new_for_text (reply->dropped_text);

      dropped->ends_early = TRUE;
      ags_demo_stream_reply (message, format, dropped, request->size, self->gates);
    }
  else if (is_failure)
    {
      g_autofree char *text = g_strdup_printf ("Scripted failure %u", reply->failure_status);
      g_autofree char *wait = g_strdup_printf ("%u", reply->retry_after);

      soup_message_headers_replace (soup_server_message_get_response_headers (message),
                                    "Retry-After", wait);
      send_error (message, reply->failure_status, text);
    }
  else if (request->wants_stream)
    {
      ags_demo_stream_reply (message, format, g_steal_pointer (&reply), request->size, self->gates);
    }
  else
    {
      ags_demo_send_reply (message, format, g_steal_pointer (&reply), request->size);
    }
}

static GVariant *
list_strings (GPtrArray *strings)
{
  return g_variant_new_strv ((const char *const *) strings->pdata, strings->len);
}

static void
remember_what_was_given (AgsDemoModel *self, const AgsDemoRequest *request)
{
  if (self->given->len == MAX_GIVEN)
    g_ptr_array_remove_index (self->given, 0);

  g_ptr_array_add (self->given,
                   g_variant_ref_sink (g_variant_new_parsed (
                       "{'texts': %v, 'images': %v, 'tools': %v}", list_strings (request->texts),
                       list_strings (request->images), list_strings (request->tools))));
}

static const AgsDemoFormat *
find_format (const char *path)
{
  /* Counting tokens lies under the same paths, and agents get by without it. */
  for (gsize i = 0; strstr (path, "count") == NULL && i < G_N_ELEMENTS (formats); i++)
    if (g_str_has_prefix (path, formats[i]->path))
      return formats[i];

  return NULL;
}

static void
completions_cb (SoupServer *server, SoupServerMessage *message, const char *path, GHashTable *query,
                gpointer data)
{
  AgsDemoModel *self = data;
  SoupMessageBody *body = soup_server_message_get_request_body (message);
  g_autoptr (JsonObject) root =
      ags_json_parse_object (body->length > 0 ? body->data : "", body->length, NULL);
  g_autoptr (AgsDemoRequest) request = ags_demo_request_new (body->length);
  const AgsDemoFormat *format = find_format (path);

  if (format == NULL)
    {
      send_error (message, SOUP_STATUS_NOT_FOUND, "The scripted model has no such call");
      return;
    }

  request->wants_stream = ags_json_boolean (root, "stream");
  format->read (request, root, path);
  if (request->texts->len + request->results->len == 0 && *request->prompt == '\0')
    {
      send_error (message, SOUP_STATUS_BAD_REQUEST,
                  "The request is not JSON with a list of messages");
      return;
    }

  answer (self, message, format, request);
  if (!is_side_request (request))
    remember_what_was_given (self, request);
  g_ptr_array_add (self->log, g_variant_ref_sink (g_variant_new_parsed (
                                  "{'prompt': <%s>, 'side': <%b>, 'results': <%u>, 'status': <%u>}",
                                  request->prompt, is_side_request (request), request->results->len,
                                  soup_server_message_get_status (message))));
}

static void
requests_cb (SoupServer *server, SoupServerMessage *message, const char *path, GHashTable *query,
             gpointer data)
{
  GPtrArray *log = data;

  ags_demo_send_json (
      message, SOUP_STATUS_OK,
      g_variant_new_array (G_VARIANT_TYPE_VARDICT, (GVariant **) log->pdata, log->len));
}

static void
gates_cb (SoupServer *server, SoupServerMessage *message, const char *path, GHashTable *query,
          gpointer data)
{
  AgsDemoModel *self = data;
  const char *method = soup_server_message_get_method (message);
  AgsDemoGate *gate;

  if (!g_str_has_prefix (path, GATES_PATH))
    {
      send_error (message, SOUP_STATUS_NOT_FOUND, "No gate is named");
      return;
    }

  gate = ags_demo_gates_get (self->gates, path + strlen (GATES_PATH));
  if (method == SOUP_METHOD_POST)
    ags_demo_gate_open (gate);
  else if (method == SOUP_METHOD_DELETE)
    gate->open = FALSE;

  ags_demo_send_json (
      message, SOUP_STATUS_OK,
      g_variant_new_parsed ("{'open': <%b>, 'arrivals': <%u>}", gate->open, gate->n_arrivals));
}

static void
ags_demo_model_finalize (GObject *object)
{
  AgsDemoModel *self = AGS_DEMO_MODEL (object);

  soup_server_disconnect (self->server);
  g_object_unref (self->server);
  g_free (self->address);
  g_ptr_array_unref (self->log);
  g_ptr_array_unref (self->given);
  g_hash_table_unref (self->gates);
  g_hash_table_unref (self->failure_counts);

  G_OBJECT_CLASS (ags_demo_model_parent_class)->finalize (object);
}

static void
ags_demo_model_class_init (AgsDemoModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_demo_model_finalize;
}

static void
ags_demo_model_init (AgsDemoModel *self)
{
  self->given = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  self->log = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  self->gates = ags_demo_gates_new ();
  self->failure_counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  self->server = soup_server_new (NULL, NULL);
  soup_server_add_handler (self->server, "/", completions_cb, self, NULL);
  soup_server_add_handler (self->server, "/requests", requests_cb, self->log, NULL);
  soup_server_add_handler (self->server, "/given", requests_cb, self->given, NULL);
  soup_server_add_handler (self->server, "/gates", gates_cb, self, NULL);
}

AgsDemoModel *
ags_demo_model_new (guint port, GError **error)
{
  g_autoptr (AgsDemoModel) self = g_object_new (AGS_TYPE_DEMO_MODEL, NULL);
  g_autoslist (GUri) uris = NULL;

  if (!soup_server_listen_local (self->server, port, SOUP_SERVER_LISTEN_IPV4_ONLY, error))
    return NULL;

  uris = soup_server_get_uris (self->server);
  self->address = g_strdup_printf ("http://127.0.0.1:%d", g_uri_get_port (uris->data));

  return g_steal_pointer (&self);
}

const char *
ags_demo_model_get_address (AgsDemoModel *self)
{
  return self->address;
}
