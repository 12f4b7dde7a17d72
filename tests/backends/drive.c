/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lets tests call a backend: `drive KIND GENERATION ADDRESS` reads one JSON command a line, and
 * answers each with a line that holds "result" or "error". tests/support/drive.py is the other end.
 */

#include "config.h"

#include "backends/ags-protocols.h"
#include "host/ags-sandbox.h"
#include "host/ags-ssh-host.h"
#include "net/ags-error.h"
#include "net/ags-http.h"
#include "net/ags-json.h"
#include "view.h"

#include <gio/gunixinputstream.h>
#include <stdio.h>
#include <unistd.h>

typedef struct
{
  AgsBackend *backend;
  guint generation;
  GHashTable *views;
  gboolean has_ended;

  /* Of the command in hand. */
  JsonObject *arguments;
  AgsTopic topic;
  GVariant *options;
  GVariant *attachments;
  JsonObject *reply;
  GError *error;
} Drive;

static const char *
argument (Drive *self, const char *name)
{
  return ags_json_string (self->arguments, name);
}

static View *
get_view (Drive *self)
{
  const char *name = argument (self, "view");

  if (!g_hash_table_contains (self->views, name))
    g_hash_table_insert (self->views, g_strdup (name),
                         view_new (ags_backend_get_protocol (self->backend)->uses_pipes));

  return g_hash_table_lookup (self->views, name);
}

static const AgsTopic *
get_topic_or_list (Drive *self)
{
  return self->topic.id != NULL ? &self->topic : NULL;
}

static AgsPromptRecord
get_prompt (Drive *self)
{
  return (AgsPromptRecord){
    .id = argument (self, "id"),
    .text = argument (self, "text"),
    .after = argument (self, "after"),
    .receipt = argument (self, "receipt"),
    .steers = ags_json_boolean (self->arguments, "steers"),
    .options = self->options,
    .attachments = self->attachments,
  };
}

static GVariant *
read_variant (Drive *self, const char *name, const GVariantType *type)
{
  g_autofree char *signature = g_variant_type_dup_string (type);

  if (!ags_json_has (self->arguments, name))
    return NULL;

  return g_variant_ref_sink (
      json_gvariant_deserialize (ags_json_node (self->arguments, name), signature, NULL));
}

/* Their bytes come in base64. */
static GVariant *
read_attachments (Drive *self)
{
  g_autoptr (GVariant) encoded = read_variant (self, "attachments", G_VARIANT_TYPE ("a(sss)"));
  const char *name, *media_type, *base64;
  GVariantBuilder builder;
  GVariantIter iter;

  if (encoded == NULL)
    return NULL;

  g_variant_builder_init (&builder, AGS_ATTACHMENTS_TYPE);
  g_variant_iter_init (&iter, encoded);
  while (g_variant_iter_next (&iter, "(&s&s&s)", &name, &media_type, &base64))
    {
      gsize size;
      g_autofree guchar *bytes = g_base64_decode (base64, &size);

      g_variant_builder_add (&builder, "(ss@ay)", name, media_type,
                             g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bytes, size, 1));
    }

  return g_variant_ref_sink (g_variant_builder_end (&builder));
}

static void
reply_with_strings (Drive *self, GStrv strings)
{
  JsonArray *result = ags_json_ensure_array (self->reply, "result");

  for (guint i = 0; strings != NULL && strings[i] != NULL; i++)
    json_array_add_string_element (result, strings[i]);
  g_strfreev (strings);
}

static void
add_to_result (Drive *self, const char *name, GVariant *value)
{
  if (value != NULL)
    json_object_set_member (ags_json_object (self->reply, "result"), name,
                            json_gvariant_serialize (value));
}

static void
reply_with_string (Drive *self, char *string)
{
  ags_json_set_string (self->reply, "result", string);
  g_free (string);
}

static void
reply_with_boolean (Drive *self, gboolean value)
{
  ags_json_set_boolean (self->reply, "result", value);
}

static void
do_set_secret (Drive *self)
{
  AgsEndpoint endpoint = *ags_backend_get_endpoint (self->backend);

  endpoint.access.secret = (char *) argument (self, "secret");
  ags_backend_set_endpoint (self->backend, &endpoint);
}

/* Goes on with a new backend, as a new run of the app would, whose processes are kept on this
 * computer or on a machine that ssh reaches. The views stay, as a store does. */
static void
do_keep (Drive *self)
{
  AgsEndpoint endpoint = *ags_backend_get_endpoint (self->backend);
  const AgsProtocol *protocol = ags_backend_get_protocol (self->backend);
  AgsBackend *backend = ags_protocols_new_backend (protocol, self->generation);

  endpoint.owner = (char *) "drive";
  endpoint.host = ags_get_host (argument (self, "machine"));
  if (AGS_IS_SSH_HOST (endpoint.host))
    ags_ssh_dialer_set_may_copy (ags_ssh_host_get_dialer (AGS_SSH_HOST (endpoint.host)), TRUE);
  ags_backend_set_endpoint (backend, &endpoint);

  if (ags_json_boolean (self->arguments, "leave"))
    ags_backend_leave (self->backend);
  ags_backend_set_endpoint (self->backend, &(AgsEndpoint){ 0 });
  g_object_unref (self->backend);
  self->backend = backend;
}

static void
do_reach (Drive *self)
{
  AgsHost *host = ags_backend_get_endpoint (self->backend)->host;

  reply_with_boolean (self,
                      ags_host_reach (host, &self->error) && ags_host_check (host, &self->error));
}

static void
do_wake (Drive *self)
{
  ags_backend_wake (self->backend);
}

static void
do_new_session_id (Drive *self)
{
  reply_with_string (self, ags_backend_new_session_id (self->backend));
}

static void
do_new_prompt_id (Drive *self)
{
  reply_with_string (self, ags_backend_new_prompt_id (self->backend));
}

static void
do_get_capabilities (Drive *self)
{
  ags_json_set_int (self->reply, "result", ags_backend_get_traits (self->backend)->capabilities);
}

static void
do_accepts (Drive *self)
{
  const AgsTraits *traits = ags_backend_get_traits (self->backend);

  ags_json_set_boolean (self->reply, "result",
                        traits->accepts_media_type == NULL
                            || traits->accepts_media_type (argument (self, "media_type")));
}

static void
do_ping (Drive *self)
{
  reply_with_boolean (self, ags_backend_ping (self->backend, &self->error));
}

static void
do_list_folders (Drive *self)
{
  reply_with_strings (self, ags_backend_list_folders (self->backend, &self->error));
}

static void
do_check_folder (Drive *self)
{
  reply_with_string (self,
                     ags_backend_check_folder (self->backend, self->topic.folder, &self->error));
}

static void
do_describe (Drive *self)
{
  g_autoptr (AgsSetup) setup = NULL;

  setup = ags_backend_describe (self->backend, &self->topic, &self->error);
  if (setup == NULL)
    return;

  ags_json_set_string (self->reply, "result.model", setup->model);
  ags_json_set_string (self->reply, "result.provider", setup->provider);
  ags_json_set_string (self->reply, "result.exceptions", setup->exceptions);
  ags_json_set_boolean (self->reply, "result.hosted_fallback", setup->hosted_fallback);
  add_to_result (self, "options", setup->options);
  add_to_result (self, "commands", setup->commands);
}

static void
do_prepare (Drive *self)
{
  reply_with_boolean (
      self, ags_backend_prepare (self->backend, &self->topic, self->options, &self->error));
}

static void
do_rename (Drive *self)
{
  reply_with_boolean (self, ags_backend_rename (self->backend, &self->topic,
                                                argument (self, "title"), &self->error));
}

static void
do_create_session (Drive *self)
{
  reply_with_string (self, ags_backend_create_session (self->backend, &self->topic, &self->error));
}

static void
do_send (Drive *self)
{
  AgsPromptRecord prompt = get_prompt (self);

  reply_with_string (self, ags_backend_send (self->backend, &self->topic, &prompt, &self->error));
}

static void
do_find_prompt (Drive *self)
{
  AgsPromptRecord prompt = get_prompt (self);
  AgsArrival arrival = AGS_ARRIVAL_UNKNOWN;

  ags_backend_find_prompt (self->backend, &self->topic, &prompt, &arrival, &self->error);
  ags_json_set_int (self->reply, "result", arrival);
}

static void
do_stop (Drive *self)
{
  reply_with_boolean (self, ags_backend_stop (self->backend, &self->topic,
                                              argument (self, "execution"), &self->error));
}

static void
do_answer (Drive *self)
{
  g_autoptr (GVariant) answers = read_variant (self, "answers", AGS_ANSWERS_TYPE);
  AgsAnswer answer = { .execution_id = argument (self, "execution"),
                       .request_id = argument (self, "request"),
                       .choice = argument (self, "choice") };

  answer.kind = answer.choice != NULL ? AGS_PART_APPROVAL : AGS_PART_QUESTION;
  answer.answers = answers;
  reply_with_boolean (self,
                      ags_backend_answer (self->backend, &self->topic, &answer, &self->error));
}

static void
do_set_asking (Drive *self)
{
  reply_with_boolean (self, ags_backend_set_asking (self->backend, &self->topic,
                                                    argument (self, "value"), &self->error));
}

static void
do_run (Drive *self)
{
  reply_with_boolean (self, ags_backend_command (self->backend, &self->topic,
                                                 argument (self, "execution"), AGS_COMMAND_RUN,
                                                 &self->error));
}

static void
do_peek (Drive *self)
{
  reply_with_string (self, ags_backend_peek (self->backend, argument (self, "path"), &self->error));
}

static void
do_archive (Drive *self)
{
  reply_with_boolean (self, ags_backend_archive (self->backend, &self->topic,
                                                 ags_json_boolean (self->arguments, "archived"),
                                                 &self->error));
}

static void
do_remove (Drive *self)
{
  reply_with_boolean (self, ags_backend_remove (self->backend, &self->topic, &self->error));
}

static void
do_fork (Drive *self)
{
  reply_with_string (self, ags_backend_fork (self->backend, &self->topic,
                                             argument (self, "execution"), &self->error));
}

static void
do_plan_revert (Drive *self)
{
  g_autoptr (AgsRevertPlan) plan = NULL;

  plan = ags_backend_plan_revert (self->backend, &self->topic, argument (self, "execution"),
                                  &self->error);
  if (plan == NULL)
    return;

  ags_json_set_boolean (self->reply, "result.has_unnamed", plan->has_unnamed);
  ags_json_ensure_array (self->reply, "result.own");
  ags_json_ensure_array (self->reply, "result.others");
  for (guint i = 0; i < plan->own->len; i++)
    json_array_add_string_element (ags_json_array (self->reply, "result.own"), plan->own->pdata[i]);
  for (guint i = 0; i < plan->others->len; i++)
    json_array_add_string_element (ags_json_array (self->reply, "result.others"),
                                   plan->others->pdata[i]);
}

static void
do_revert (Drive *self)
{
  reply_with_boolean (self,
                      ags_backend_revert (self->backend, &self->topic, argument (self, "execution"),
                                          g_strcmp0 (argument (self, "reach"), "all") == 0
                                              ? AGS_REVERT_ALL_FILES
                                              : AGS_REVERT_OWN_FILES,
                                          &self->error));
}

static void
do_undo_revert (Drive *self)
{
  reply_with_boolean (self, ags_backend_undo_revert (self->backend, &self->topic,
                                                     argument (self, "execution"), &self->error));
}

static void
do_compact (Drive *self)
{
  reply_with_boolean (self, ags_backend_compact (self->backend, &self->topic, &self->error));
}

static void
do_find_files (Drive *self)
{
  reply_with_strings (self, ags_backend_find_files (self->backend, &self->topic,
                                                    argument (self, "query"), &self->error));
}

static void
do_list_changes (Drive *self)
{
  reply_with_string (self, ags_backend_list_changes (self->backend, &self->topic,
                                                     argument (self, "execution"), &self->error));
}

static void
do_measure (Drive *self)
{
  AgsUsage usage = { 0 };

  if (!ags_backend_measure (self->backend, &self->topic, &usage, &self->error))
    return;

  ags_json_set_int (self->reply, "result.context_used", usage.context_used);
  ags_json_set_int (self->reply, "result.context_size", usage.context_size);
  json_object_set_double_member (ags_json_object (self->reply, "result"), "cost", usage.cost);
}

static void
do_fetch (Drive *self)
{
  g_autoptr (AgsBatch) batch = NULL;

  batch = ags_backend_fetch (self->backend, get_topic_or_list (self), argument (self, "older"),
                             &self->error);
  if (batch != NULL)
    view_apply (get_view (self), batch);
}

static void
do_open_stream (Drive *self)
{
  g_autoptr (AgsStream) stream = NULL;

  view_follow (get_view (self), NULL);
  stream =
      ags_backend_open_stream (self->backend, get_topic_or_list (self), argument (self, "cursor"));
  view_follow (get_view (self), stream);
}

static void
do_close_stream (Drive *self)
{
  view_follow (get_view (self), NULL);
}

static void
do_check (Drive *self)
{
  AgsStream *stream = view_get_stream (get_view (self));
  gboolean behind;

  ags_stream_check_finish (stream, AGS_AWAIT (ags_stream_check_async, stream), &behind,
                           &self->error);
  ags_json_set_boolean (self->reply, "result", behind);
}

static void
do_fill_disk (Drive *self)
{
  view_set_disk_full (get_view (self), TRUE);
}

static void
do_make_room (Drive *self)
{
  view_set_disk_full (get_view (self), FALSE);
}

static void
do_state (Drive *self)
{
  json_object_set_object_member (self->reply, "result", view_describe (get_view (self)));
}

static const struct
{
  const char *name;
  void (*run) (Drive *self);
} commands[] = {
  { "set_secret", do_set_secret },
  { "keep", do_keep },
  { "reach", do_reach },
  { "wake", do_wake },
  { "new_session_id", do_new_session_id },
  { "new_prompt_id", do_new_prompt_id },
  { "get_capabilities", do_get_capabilities },
  { "accepts", do_accepts },
  { "ping", do_ping },
  { "list_folders", do_list_folders },
  { "check_folder", do_check_folder },
  { "describe", do_describe },
  { "prepare", do_prepare },
  { "rename", do_rename },
  { "create_session", do_create_session },
  { "send", do_send },
  { "find_prompt", do_find_prompt },
  { "stop", do_stop },
  { "answer", do_answer },
  { "set_asking", do_set_asking },
  { "run", do_run },
  { "peek", do_peek },
  { "archive", do_archive },
  { "remove", do_remove },
  { "fork", do_fork },
  { "plan_revert", do_plan_revert },
  { "revert", do_revert },
  { "undo_revert", do_undo_revert },
  { "compact", do_compact },
  { "find_files", do_find_files },
  { "list_changes", do_list_changes },
  { "measure", do_measure },
  { "fetch", do_fetch },
  { "open_stream", do_open_stream },
  { "close_stream", do_close_stream },
  { "check", do_check },
  { "fill_disk", do_fill_disk },
  { "make_room", do_make_room },
  { "state", do_state },
};

static void
run_command (Drive *self, const char *line)
{
  g_autoptr (JsonObject) arguments = ags_json_parse_object (line, -1, NULL);
  g_autoptr (JsonObject) reply = json_object_new ();
  g_autofree char *text = NULL;
  gsize i = 0;

  self->arguments = arguments;
  self->reply = reply;
  self->topic = (AgsTopic){ argument (self, "session"), argument (self, "folder") };
  self->options = read_variant (self, "options", AGS_CHOSEN_TYPE);
  self->attachments = read_attachments (self);

  while (!ags_json_is (arguments, "do", commands[i].name))
    if (++i == G_N_ELEMENTS (commands))
      g_error ("Unknown command: %s", line);
  commands[i].run (self);

  if (self->error != NULL)
    json_object_set_object_member (reply, "error", describe_error (self->error));
  g_clear_error (&self->error);
  g_clear_pointer (&self->options, g_variant_unref);
  g_clear_pointer (&self->attachments, g_variant_unref);

  text = ags_json_object_to_string (reply, FALSE);
  puts (text);
  fflush (stdout);
}

static void
serve (gpointer data)
{
  Drive *self = data;
  g_autoptr (GInputStream) input = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  g_autoptr (GDataInputStream) lines = g_data_input_stream_new (input);

  while (!self->has_ended)
    {
      g_autofree char *line = g_data_input_stream_read_line_finish (
          lines, AGS_AWAIT (g_data_input_stream_read_line_async, lines, G_PRIORITY_DEFAULT), NULL,
          NULL);

      self->has_ended = line == NULL;
      if (line != NULL)
        run_command (self, line);
    }
}

int
main (int argc, char **argv)
{
  Drive self = { 0 };

  ags_http_set_up ();
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  if (argc != 4 || ags_protocols_find (argv[1]) == NULL)
    g_error ("Usage: drive KIND GENERATION ADDRESS");

  self.generation = g_ascii_digit_value (*argv[2]);
  self.backend = ags_protocols_new_backend (ags_protocols_find (argv[1]), self.generation);
  ags_backend_set_endpoint (self.backend, &(AgsEndpoint){ argv[3], .host = ags_get_computer () });
  self.views = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) view_free);

  ags_fiber_start (NULL, serve, &self);
  while (!self.has_ended)
    g_main_context_iteration (NULL, TRUE);

  g_hash_table_unref (self.views);
  g_object_unref (self.backend);
  while (g_main_context_iteration (NULL, FALSE))
    continue;

  return 0;
}
