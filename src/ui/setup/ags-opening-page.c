/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-opening-page.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "sync/ags-agents.h"
#include "sync/sessions/ags-task.h"
#include "ui/machines/ags-machine-sign-in.h"
#include "ui/servers/ags-certificate-view.h"
#include "ui/setup/ags-command-view.h"
#include "ui/setup/ags-connect-dialog.h"
#include "ui/setup/ags-opening-failure.h"
#include "ui/widgets/ags-folder-names.h"

/* Most requests end sooner than this, and progress would only flash. */
#define PROGRESS_DELAY_MS 300

/* The server is the demo's, the named agent's or the one at the address, until it is known. */
typedef struct
{
  gboolean demo;
  char *machine;
  gboolean is_signed_in; /* to that, in the latest try */
  char *agent;
  char *address;
  AgsAccess access;
  char *offered_certificate;
  AgsConnectFlags flags;
  AgsServer *server;
  char *session_id;
  char *folder;
  gboolean in_worktree;
  gboolean trusts_folder;
} Request;

struct _AgsOpeningPage
{
  AdwBin parent_instance;

  GtkWidget *progress_page;
  GtkSpinner *spinner;
  GtkLabel *progress;
  GtkWidget *instructions;
  AgsCommandView *command;
  AgsOpeningFailure *failure;

  AgsEngine *engine;
  Request request;
  GCancellable *cancellable; /* of the latest try; NULL with no request */
  guint progress_source;
};

G_DEFINE_FINAL_TYPE (AgsOpeningPage, ags_opening_page, ADW_TYPE_BIN)

static guint started_signal;
static guint opened_signal;
static guint abandoned_signal;

/* A step's answer may be on its way already when the step is cancelled. */
typedef struct
{
  AgsOpeningPage *page;
  GCancellable *cancellable;
} Step;

static Step *
step_new (AgsOpeningPage *self)
{
  Step step = { g_object_ref (self), g_object_ref (self->cancellable) };

  return g_memdup2 (&step, sizeof step);
}

static void
step_free (Step *step)
{
  g_object_unref (step->page);
  g_object_unref (step->cancellable);
  g_free (step);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Step, step_free)

/* NULL for neither. */
static void
show_child (AgsOpeningPage *self, gpointer child)
{
  g_clear_handle_id (&self->progress_source, g_source_remove);
  gtk_spinner_set_spinning (self->spinner, child == self->progress_page);
  gtk_widget_set_visible (self->progress_page, child == self->progress_page);
  gtk_widget_set_visible (GTK_WIDGET (self->failure), child == self->failure);
}

static void
show_progress_cb (gpointer user_data)
{
  show_child (user_data, AGS_OPENING_PAGE (user_data)->progress_page);
}

/* NULL for an agent that we start. */
static const char *
get_address (const Request *request)
{
  const AgsServerRecord *record =
      request->server != NULL ? ags_server_get_record (request->server) : NULL;

  if (record == NULL)
    return request->address;

  return record->origin == AGS_ORIGIN_REMOTE ? record->address : NULL;
}

static void
show_failure (AgsOpeningPage *self, const GError *error)
{
  Request *request = &self->request;
  gboolean connecting = request->machine != NULL
                            ? !request->is_signed_in
                            : request->address != NULL && request->server == NULL;

  ags_set_string (&request->offered_certificate, ags_error_get_certificate (error));
  show_child (self, self->failure);
  ags_opening_failure_show (self->failure, error,
                            connecting               ? AGS_OPENING_CONNECTION
                            : request->demo          ? AGS_OPENING_DEMO
                            : request->agent != NULL ? AGS_OPENING_AGENT
                                                     : AGS_OPENING_SESSION,
                            get_address (request) != NULL);
}

static void
finish (AgsOpeningPage *self, AgsSession *session)
{
  ags_opening_page_cancel (self);
  g_signal_emit (self, opened_signal, 0, session);
}

/* The user’s shell has usually replaced “~” before the app sees it. */
static void
explain_tilde (Request *request, GError *error)
{
  const char *folder = request->folder ?: "";
  g_autofree char *meant = ags_folder_abbreviate (folder, g_get_home_dir ());
  g_autofree char *advice = NULL, *whole = NULL;

  if (request->machine == NULL || *meant != '~' || *folder == '~'
      || strstr (error->message, folder) == NULL)
    return;

  /* Translators: %s is a path that starts with ~. */
  advice = g_strdup_printf (_ ("For a folder in your home there, put it in quotes: '%s'"), meant);
  whole = g_strjoin (" ", error->message, advice, NULL);
  ags_set_string (&error->message, whole);
}

static void
end_step (gpointer user_data, GObject *engine, GAsyncResult *result,
          AgsSession *(*get_session) (AgsEngine *, GAsyncResult *, GError **) )
{
  g_autoptr (Step) step = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsSession) session = get_session (AGS_ENGINE (engine), result, &error);

  if (g_cancellable_is_cancelled (step->cancellable))
    return;

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_REFUSED))
    explain_tilde (&step->page->request, error);
  if (session != NULL)
    finish (step->page, session);
  else
    show_failure (step->page, error);
}

static void
started_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  end_step (user_data, engine, result, ags_engine_start_finish);
}

static void
session_found_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  end_step (user_data, engine, result, ags_engine_find_session_finish);
}

static void
session_made_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  end_step (user_data, engine, result, ags_engine_new_session_finish);
}

static void
ask_server (AgsOpeningPage *self)
{
  const Request *request = &self->request;

  if (request->session_id != NULL)
    ags_engine_find_session_async (self->engine, request->server, request->session_id,
                                   self->cancellable, session_found_cb, step_new (self));
  else
    ags_engine_new_session_async (self->engine, request->server, request->folder,
                                  request->trusts_folder, self->cancellable, session_made_cb,
                                  step_new (self));
}

static AgsServer *
get_last_server (AgsEngine *engine)
{
  AgsSession *last = ags_engine_get_last_session (engine);

  return ags_keyed_list_lookup (ags_engine_get_servers (engine),
                                last != NULL ? ags_session_get_server_id (last) : NULL);
}

static void
connected_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Step) step = user_data;
  g_autoptr (GError) error = NULL;
  g_autofree char *linked = NULL;
  g_autoptr (AgsServer) server =
      ags_engine_connect_finish (AGS_ENGINE (engine), result, &linked, &error);
  AgsOpeningPage *self = step->page;

  if (g_cancellable_is_cancelled (step->cancellable))
    return;

  if (server == NULL)
    {
      show_failure (self, error);
      return;
    }

  g_set_object (&self->request.server, server);
  if (self->request.session_id == NULL)
    self->request.session_id = g_steal_pointer (&linked);

  if (self->request.session_id == NULL && get_last_server (self->engine) == server)
    finish (self, ags_engine_get_last_session (self->engine));
  else
    ask_server (self);
}

static gpointer
start_task (gpointer engine, gpointer place, GError **error)
{
  return ags_engine_start_task (engine, place, NULL, "", error);
}

static void
start_agent (AgsOpeningPage *self)
{
  const Request *request = &self->request;
  AgsLocalAgent *agent = ags_engine_find_agent (self->engine, request->machine, request->agent);
  g_autoptr (GError) error = NULL;

  if (agent != NULL && request->in_worktree)
    {
      ags_fiber_run_async (self->engine, start_task,
                           &(AgsTaskPlace){ NULL, agent, request->folder, request->trusts_folder },
                           g_object_unref, self->cancellable, started_cb, step_new (self));
      return;
    }
  if (agent != NULL)
    {
      ags_engine_start_local_async (self->engine, agent, request->folder, request->trusts_folder,
                                    self->cancellable, started_cb, step_new (self));
      return;
    }

  g_set_error (&error, AGS_ERROR, AGS_ERROR_GONE, _ ("There is no agent called “%s”."),
               request->agent);
  show_failure (self, error);
}

static void
abandon_cb (AgsOpeningPage *self)
{
  ags_opening_page_cancel (self);
  g_signal_emit (self, abandoned_signal, 0);
}

static void
choose_cb (AgsOpeningPage *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.choose-agent", "(sss)",
                              self->request.machine ?: "", self->request.agent ?: "",
                              self->request.folder ?: "");
  abandon_cb (self);
}

static void
reach_machine (gpointer data)
{
  AgsOpeningPage *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsMachine) machine =
      ags_sign_in_to_machine (GTK_WIDGET (self), self->engine, self->request.machine, &error);

  if (ags_fiber_is_cancelled ())
    return;

  self->request.is_signed_in = machine != NULL;
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    abandon_cb (self);
  else if (machine == NULL)
    show_failure (self, error);
  else if (self->request.agent == NULL)
    choose_cb (self);
  else
    {
      gtk_label_set_text (self->progress, _ ("Starting the Agent…"));
      start_agent (self);
    }
}

static void
try_request (AgsOpeningPage *self)
{
  const Request *request = &self->request;
  g_autofree char *command = request->demo ? ags_engine_get_demo_command (self->engine) : NULL;

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  self->cancellable = g_cancellable_new ();

  gtk_label_set_text (self->progress, request->demo ? _ ("Starting the Demo…")
                                      : request->agent != NULL && request->machine == NULL
                                          ? _ ("Starting the Agent…")
                                          : _ ("Connecting…"));
  gtk_widget_set_visible (GTK_WIDGET (self->spinner), command == NULL);
  gtk_widget_set_visible (self->instructions, command != NULL);
  if (command != NULL)
    {
      gtk_label_set_text (self->progress, _ ("Start the Demo’s Agent"));
      ags_command_view_set_command (self->command, command);
    }

  show_child (self, NULL);
  self->progress_source = g_timeout_add_once (PROGRESS_DELAY_MS, show_progress_cb, self);
  g_signal_emit (self, started_signal, 0);

  if (request->demo)
    ags_engine_start_demo_async (self->engine, self->cancellable, started_cb, step_new (self));
  else if (request->machine != NULL)
    ags_fiber_start (self->cancellable, reach_machine, self);
  else if (request->agent != NULL)
    start_agent (self);
  else if (request->server != NULL)
    ask_server (self);
  else if (request->address != NULL)
    ags_engine_connect_async (self->engine, request->address, &request->access, request->flags,
                              self->cancellable, connected_cb, step_new (self));
  else
    {
      g_autoptr (GError) error = g_error_new_literal (
          AGS_ERROR, AGS_ERROR_GONE,
          _ ("No server is known yet. Name the session’s server with --server."));

      show_failure (self, error);
    }
}

/* Takes the members of @request. */
static void
begin (AgsOpeningPage *self, Request request)
{
  ags_opening_page_cancel (self);
  self->request = request;
  try_request (self);
}

static void
signed_in_cb (AgsOpeningPage *self, AgsServer *server, const char *linked)
{
  if (!ags_opening_page_is_active (self))
    return;

  g_set_object (&self->request.server, server);
  if (self->request.session_id == NULL)
    self->request.session_id = g_strdup (linked);
  try_request (self);
}

static void
sign_in_cb (AgsOpeningPage *self)
{
  AgsFormDialog *dialog = ags_connect_dialog_new (self->engine, get_address (&self->request));

  if (self->request.server == NULL)
    ags_connect_dialog_set_certificate (AGS_CONNECT_DIALOG (dialog),
                                        self->request.access.certificate);
  AGS_WATCH (self, dialog, "connected", signed_in_cb);
  ags_form_dialog_present (dialog, GTK_WIDGET (self));
}

static void
trusted_cb (AgsOpeningPage *self, const char *response, GObject *review)
{
  Request *request = &self->request;
  AgsConnection *connection =
      request->server != NULL ? ags_engine_get_connection (self->engine, request->server) : NULL;

  /* A second launch may have replaced the request meanwhile. */
  if (g_strcmp0 (ags_certificate_review_get_pem (review), request->offered_certificate) != 0)
    return;

  if (connection != NULL)
    ags_connection_trust (connection, request->offered_certificate);
  else
    ags_set_string (&request->access.certificate, request->offered_certificate);
  try_request (self);
}

static void
review_cb (AgsOpeningPage *self)
{
  const Request *request = &self->request;
  const char *trusted = request->server != NULL
                            ? ags_server_get_record (request->server)->certificate
                            : request->access.certificate;
  GObject *review =
      ags_certificate_review (GTK_WIDGET (self), request->offered_certificate, trusted != NULL);

  AGS_WATCH (self, review, "response::confirm", trusted_cb);
}

static void
allow_cleartext_cb (AgsOpeningPage *self)
{
  self->request.flags |= AGS_CONNECT_ALLOW_CLEARTEXT;
  try_request (self);
}

static void
trust_cb (AgsOpeningPage *self)
{
  self->request.trusts_folder = TRUE;
  try_request (self);
}

static void
servers_changed_cb (AgsOpeningPage *self)
{
  if (self->request.server != NULL
      && ags_engine_get_connection (self->engine, self->request.server) == NULL)
    abandon_cb (self);
}

static AgsServer *
guess_server (AgsEngine *engine, const char *session_id)
{
  AgsKeyedList *servers = ags_engine_get_servers (engine);
  AgsServer *last = get_last_server (engine);

  for (guint i = 0; i < ags_keyed_list_get_size (servers); i++)
    if (ags_keyed_list_lookup (ags_server_get_sessions (ags_keyed_list_get (servers, i)),
                               session_id))
      return ags_keyed_list_get (servers, i);

  return last != NULL ? last : ags_keyed_list_get (servers, 0);
}

static void
ags_opening_page_finalize (GObject *object)
{
  g_clear_object (&AGS_OPENING_PAGE (object)->engine);

  G_OBJECT_CLASS (ags_opening_page_parent_class)->finalize (object);
}

static void
ags_opening_page_class_init (AgsOpeningPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_opening_page_finalize;

  started_signal = AGS_SIGNAL (klass, "started", 0);
  opened_signal = AGS_SIGNAL (klass, "opened", 1, AGS_TYPE_SESSION);
  abandoned_signal = AGS_SIGNAL (klass, "abandoned", 0);

  g_type_ensure (AGS_TYPE_COMMAND_VIEW);
  g_type_ensure (AGS_TYPE_OPENING_FAILURE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-opening-page.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsOpeningPage, progress_page);
  gtk_widget_class_bind_template_child (widget_class, AgsOpeningPage, spinner);
  gtk_widget_class_bind_template_child (widget_class, AgsOpeningPage, progress);
  gtk_widget_class_bind_template_child (widget_class, AgsOpeningPage, instructions);
  gtk_widget_class_bind_template_child (widget_class, AgsOpeningPage, command);
  gtk_widget_class_bind_template_child (widget_class, AgsOpeningPage, failure);
  gtk_widget_class_bind_template_callback (widget_class, choose_cb);
  gtk_widget_class_bind_template_callback (widget_class, try_request);
  gtk_widget_class_bind_template_callback (widget_class, sign_in_cb);
  gtk_widget_class_bind_template_callback (widget_class, review_cb);
  gtk_widget_class_bind_template_callback (widget_class, allow_cleartext_cb);
  gtk_widget_class_bind_template_callback (widget_class, trust_cb);
  gtk_widget_class_bind_template_callback (widget_class, abandon_cb);
}

static void
ags_opening_page_init (AgsOpeningPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_opening_page_set_engine (AgsOpeningPage *self, AgsEngine *engine)
{
  g_set_object (&self->engine, engine);
  AGS_WATCH (self, ags_engine_get_servers (engine), "items-changed", servers_changed_cb);
}

void
ags_opening_page_open_address (AgsOpeningPage *self, const char *address, const char *secret,
                               const char *session_id)
{
  begin (self, (Request){ .address = g_strdup (address),
                          .access.secret = g_strdup (secret),
                          .session_id = g_strdup (session_id) });
}

void
ags_opening_page_open_session (AgsOpeningPage *self, AgsServer *server, const char *session_id)
{
  if (server == NULL)
    server = guess_server (self->engine, session_id);

  begin (self, (Request){ .server = server != NULL ? g_object_ref (server) : NULL,
                          .session_id = g_strdup (session_id) });
}

void
ags_opening_page_open_folder (AgsOpeningPage *self, AgsServer *server, const char *folder)
{
  begin (self, (Request){ .server = g_object_ref (server), .folder = g_strdup (folder) });
}

void
ags_opening_page_open_agent (AgsOpeningPage *self, const char *machine, const char *name,
                             const char *folder, gboolean in_worktree)
{
  begin (self, (Request){ .machine = g_strdup (machine),
                          .agent = g_strdup (name),
                          .folder = g_strdup (folder),
                          .in_worktree = in_worktree });
}

void
ags_opening_page_open_machine (AgsOpeningPage *self, const char *destination)
{
  AgsMachine *machine = ags_engine_find_machine (self->engine, destination);
  AgsSession *last = machine ? ags_engine_find_last_session_on (self->engine, machine) : NULL;

  if (last == NULL)
    {
      begin (self, (Request){ .machine = g_strdup (destination) });
      return;
    }

  /* What we hold needs no network. */
  finish (self, last);
  ags_start_signing_in (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))), self->engine, machine,
                        TRUE);
}

void
ags_opening_page_open_demo (AgsOpeningPage *self)
{
  begin (self, (Request){ .demo = TRUE });
}

gboolean
ags_opening_page_is_active (AgsOpeningPage *self)
{
  return self->cancellable != NULL;
}

void
ags_opening_page_cancel (AgsOpeningPage *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  show_child (self, NULL);

  g_free (self->request.machine);
  g_free (self->request.agent);
  g_free (self->request.address);
  ags_access_clear (&self->request.access);
  g_free (self->request.offered_certificate);
  g_clear_object (&self->request.server);
  g_free (self->request.session_id);
  g_free (self->request.folder);
  self->request = (Request){ 0 };
}
