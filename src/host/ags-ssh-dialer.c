/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-dialer.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "host/ags-ssh-bootstrap.h"
#include "host/ags-ssh-client.h"
#include "host/ags-ssh-destination.h"
#include "net/ags-error.h"

#define DEADLINE_MS 15000
/* Somebody who is there may be busy with a phone, or with their SSH agent’s own dialog. */
#define SIGN_IN_DEADLINES 8

struct _AgsSshDialer
{
  GObject parent_instance;

  char *destination;
  char *name;
  gboolean may_copy;
  guint n_copying;
  guint deadline_ms;
  GHashTable *secrets; /* by AgsSshPrompt.memory */
};

G_DEFINE_FINAL_TYPE (AgsSshDialer, ags_ssh_dialer, G_TYPE_OBJECT)

/* One dial. It lasts until all its fibers have ended: one for the bootstrap, and one a question. */
typedef struct
{
  AgsSshDialer *dialer;
  AgsSshAskFunc ask;
  AgsSshPassFunc passed;
  gpointer user_data;

  AgsSshBootstrap *bootstrap;
  AgsSshClient *client;
  AgsSshLog *log;
  GCancellable *over;
  guint n_fibers;
  AgsFuture *ended;
  guint n_questions; /* that the user has before them */
  guint deadline_source;
  AgsSshStep n_passed;

  GHashTable *topics;   /* that were asked about */
  char *password;       /* the name of the last that a server was given */
  char *password_asker; /* and of the ssh that gave it */
  int n_refusals;       /* until then */
  gboolean was_unasked; /* ssh went on without something that the user could have given */
  gboolean was_declined;
  gboolean is_copying;

  GError *error;
  AgsSshStep broken_step;
} Attempt;

typedef struct
{
  Attempt *attempt;
  AgsSshPrompt *prompt;
} Errand;

static void
free_secret (gpointer secret)
{
  explicit_bzero (secret, strlen (secret));
  g_free (secret);
}

typedef char Secret;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Secret, free_secret)

/* Takes @error. The first reason counts. */
static void
fail (Attempt *self, AgsSshStep step, GError *error)
{
  if (self->error != NULL)
    {
      g_error_free (error);
      return;
    }

  self->error = error;
  self->broken_step = step;
  g_cancellable_cancel (self->over);
}

static GError *
make_refusal (void)
{
  return g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("Signing in was cancelled."));
}

static GError *
make_plea (Attempt *self)
{
  return g_error_new (AGS_ERROR, AGS_ERROR_AUTH, _ ("“%s” needs you to sign in."),
                      self->dialer->name);
}

static gboolean
deadline_cb (gpointer data)
{
  Attempt *self = data;
  AgsSshStep step = ags_ssh_log_get_step (self->log);

  self->deadline_source = 0;
  fail (self, step,
        self->was_unasked && step == AGS_SSH_STEP_SIGN_IN
            ? make_plea (self)
            : ags_ssh_log_explain_silence (self->log));
  return G_SOURCE_REMOVE;
}

static void
renew_deadline (Attempt *self)
{
  gboolean is_attended =
      self->ask != NULL && ags_ssh_log_get_step (self->log) == AGS_SSH_STEP_SIGN_IN;

  g_clear_handle_id (&self->deadline_source, g_source_remove);
  if (self->n_questions == 0)
    self->deadline_source = g_timeout_add (
        self->dialer->deadline_ms * (is_attended ? SIGN_IN_DEADLINES : 1), deadline_cb, self);
}

static void
tell_progress (Attempt *self, AgsSshStep n_passed)
{
  while (self->passed != NULL && !g_cancellable_is_cancelled (self->over)
         && self->n_passed < n_passed)
    {
      g_autofree char *detail = ags_ssh_log_describe_step (self->log, self->n_passed);

      self->passed (self->n_passed++, detail, self->user_data);
    }
}

static void
advanced_cb (Attempt *self)
{
  renew_deadline (self);
  tell_progress (self, ags_ssh_log_get_own_step (self->log));
}

static void
distrusted_cb (Attempt *self, const GError *error)
{
  fail (self, AGS_SSH_STEP_HOST_KEY, g_error_copy (error));
}

static void
leave (Attempt *self)
{
  if (--self->n_fibers == 0)
    ags_future_settle (self->ended, NULL, NULL);
}

static Secret *
ask_user (Attempt *self, const AgsSshQuestion *question)
{
  char *answer;

  self->n_questions++;
  renew_deadline (self);
  answer = self->ask (question, self->user_data);
  self->n_questions--;
  renew_deadline (self);
  return answer;
}

static void
forget_password (Attempt *self)
{
  if (self->password != NULL)
    g_hash_table_remove (self->dialer->secrets, self->password);
}

/* Returns whether the last answer to it was refused. */
static gboolean
note_prompt (Attempt *self, AgsSshPrompt *prompt)
{
  gboolean is_repeat = !g_hash_table_add (self->topics, g_strdup (prompt->topic));
  gboolean follows_password =
      prompt->kind == AGS_SSH_ASK_PASSWORD && g_strcmp0 (self->password_asker, prompt->asker) == 0;

  if (is_repeat && prompt->memory != NULL)
    g_hash_table_remove (self->dialer->secrets, prompt->memory);

  /* A second factor may call itself a password too. */
  if (follows_password && ags_ssh_log_count_refusals (self->log) == self->n_refusals)
    {
      prompt->kind = AGS_SSH_ASK_SECRET;
      g_clear_pointer (&prompt->memory, g_free);
      return FALSE;
    }

  /* A server that turns one down may ask for the next in another way. */
  if (follows_password)
    forget_password (self);

  if (prompt->kind == AGS_SSH_ASK_PASSWORD)
    {
      ags_set_string (&self->password, prompt->memory);
      ags_set_string (&self->password_asker, prompt->asker);
      self->n_refusals = ags_ssh_log_count_refusals (self->log);
    }

  return (is_repeat || follows_password) && prompt->kind != AGS_SSH_ASK_NOTICE;
}

/* ssh would send an empty answer to the server, which would count that as a failed sign-in. */
static void
do_without_user (Attempt *self, AgsSshPrompt *prompt)
{
  self->was_unasked = TRUE;

  if (prompt->kind == AGS_SSH_ASK_HOST_KEY)
    fail (self, AGS_SSH_STEP_HOST_KEY,
          g_error_new (AGS_ERROR, AGS_ERROR_AUTH,
                       _ ("The host key of “%s” is new to this computer. Sign in to check it."),
                       prompt->host));
  else if (prompt->kind == AGS_SSH_ASK_PASSWORD || prompt->kind == AGS_SSH_ASK_SECRET)
    fail (self, AGS_SSH_STEP_SIGN_IN, make_plea (self));
  else if (prompt->kind != AGS_SSH_ASK_NOTICE)
    ags_ssh_prompt_answer (prompt, prompt->kind == AGS_SSH_ASK_CONFIRM ? "no" : "");
}

static void
pass_to_user (Attempt *self, AgsSshPrompt *prompt, const char *instruction, gboolean is_repeat)
{
  g_autofree char *words = g_strjoin ("\n", instruction ?: "", prompt->words, NULL);
  g_autoptr (Secret) answer =
      ask_user (self, &(AgsSshQuestion){ prompt->kind, g_strstrip (words), prompt->subject,
                                         is_repeat, prompt->host });

  if (ags_fiber_is_cancelled ())
    return;

  if (prompt->kind == AGS_SSH_ASK_CONFIRM)
    {
      self->was_declined |= answer == NULL;
      ags_ssh_prompt_answer (prompt, answer != NULL ? "yes" : "no");
    }
  else if (answer == NULL)
    fail (self, prompt->kind == AGS_SSH_ASK_HOST_KEY ? AGS_SSH_STEP_HOST_KEY : AGS_SSH_STEP_SIGN_IN,
          make_refusal ());
  else if (prompt->kind != AGS_SSH_ASK_NOTICE)
    ags_ssh_prompt_answer (prompt, prompt->kind == AGS_SSH_ASK_HOST_KEY ? "yes" : answer);

  if (answer != NULL && prompt->memory != NULL)
    g_hash_table_insert (self->dialer->secrets, g_strdup (prompt->memory), g_strdup (answer));
}

static void
serve_prompt (Attempt *self, AgsSshPrompt *prompt)
{
  gboolean is_repeat = note_prompt (self, prompt);
  g_autofree char *instruction =
      prompt->is_from_server ? ags_ssh_log_steal_instruction (self->log) : NULL;
  const char *known =
      prompt->memory != NULL ? g_hash_table_lookup (self->dialer->secrets, prompt->memory) : NULL;

  if (prompt->has_other_key)
    fail (self, AGS_SSH_STEP_HOST_KEY, ags_ssh_error_new_changed_key (prompt->host));
  else if (known != NULL)
    ags_ssh_prompt_answer (prompt, known);
  else if (self->ask != NULL)
    pass_to_user (self, prompt, instruction, is_repeat);
  else
    do_without_user (self, prompt);
}

static void
run_errand (gpointer data)
{
  Errand errand = *(Errand *) data;

  serve_prompt (errand.attempt, errand.prompt);
  ags_ssh_prompt_free (errand.prompt);
  leave (errand.attempt);
}

static void
asked_cb (Attempt *self, AgsSshPrompt *prompt)
{
  ags_ssh_client_read_log (self->client);
  if (g_cancellable_is_cancelled (self->over))
    {
      ags_ssh_prompt_free (prompt);
      return;
    }

  g_signal_connect_object (self->over, "cancelled", G_CALLBACK (g_cancellable_cancel),
                           prompt->lapsed, G_CONNECT_SWAPPED);
  self->n_fibers++;
  ags_fiber_start (prompt->lapsed, run_errand, &(Errand){ self, prompt });
}

static gboolean
get_consent (const char *folder, gpointer data, GError **error)
{
  Attempt *self = data;
  g_autoptr (Secret) answer = NULL;

  ags_ssh_client_read_log (self->client);
  if (g_cancellable_set_error_if_cancelled (self->over, error))
    return FALSE;
  if (self->dialer->may_copy)
    return TRUE;

  if (self->ask == NULL)
    {
      g_set_error (error, AGS_ERROR, AGS_ERROR_AUTH,
                   _ ("The relay is not on “%s” yet. Sign in to have it copied there."),
                   self->dialer->name);
      return FALSE;
    }

  answer = ask_user (self, &(AgsSshQuestion){ AGS_SSH_ASK_RELAY, .subject = folder });
  if (answer == NULL)
    g_propagate_error (error, make_refusal ());
  else
    self->dialer->may_copy = TRUE;
  return answer != NULL;
}

static void
copy_advanced (gpointer data)
{
  Attempt *self = data;

  self->dialer->n_copying += !self->is_copying;
  self->is_copying = TRUE;
  renew_deadline (self);
}

static GError *
explain_exit (Attempt *self)
{
  GError *error = NULL;
  int status;

  if (!ags_ssh_client_await_exit (self->client, &status, &error))
    return error;

  if (ags_ssh_log_is_denied (ags_ssh_client_read_log (self->client)))
    forget_password (self);

  error = ags_ssh_log_explain_exit (self->log, status);
  if (ags_error_is_transport (error) || !(self->was_declined || self->was_unasked)
      || ags_ssh_log_get_step (self->log) == AGS_SSH_STEP_RELAY)
    return error;

  g_error_free (error);
  return self->was_declined ? make_refusal () : make_plea (self);
}

static void
run_bootstrap (gpointer data)
{
  static const AgsSshBootstrapFuncs funcs = { get_consent, copy_advanced };
  Attempt *self = data;
  GError *error = NULL;

  if (ags_ssh_bootstrap_run (self->bootstrap, G_IO_STREAM (self->client), &funcs, self, &error))
    {
      /* The warning about a key may still be on its way to us. */
      ags_ssh_client_read_log (self->client);
      tell_progress (self, AGS_SSH_N_STEPS);
    }
  else if (error->domain == AGS_ERROR)
    {
      ags_ssh_client_read_log (self->client);
      fail (self, AGS_SSH_STEP_RELAY, error);
    }
  else
    {
      if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        {
          g_error_free (error);
          error = explain_exit (self);
        }
      fail (self, ags_ssh_log_get_step (self->log), error);
    }

  g_cancellable_cancel (self->over);
  leave (self);
}

static gboolean
await_end (gpointer data, GError **error)
{
  return ags_future_await (((Attempt *) data)->ended, NULL, error);
}

static void
run_attempt (Attempt *self)
{
  g_autoptr (GHashTable) topics = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GCancellable) over = g_cancellable_new ();
  g_autoptr (AgsFuture) ended = ags_future_new (NULL, NULL);
  gulong handler = g_signal_connect_swapped (ags_fiber_get_cancellable (), "cancelled",
                                             G_CALLBACK (g_cancellable_cancel), over);

  self->topics = topics;
  self->over = over;
  self->ended = ended;
  self->log = ags_ssh_client_read_log (self->client);
  g_signal_connect_swapped (self->client, "advanced", G_CALLBACK (advanced_cb), self);
  g_signal_connect_swapped (self->client, "distrusted", G_CALLBACK (distrusted_cb), self);
  g_signal_connect_swapped (self->client, "asked", G_CALLBACK (asked_cb), self);
  renew_deadline (self);

  self->n_fibers = 1;
  ags_fiber_start (over, run_bootstrap, self);
  ags_fiber_run_to_end (await_end, self, NULL);

  g_signal_handler_disconnect (ags_fiber_get_cancellable (), handler);
  g_signal_handlers_disconnect_by_data (self->client, self);
  ags_ssh_client_settle (self->client);
  g_clear_handle_id (&self->deadline_source, g_source_remove);
  self->dialer->n_copying -= self->is_copying;
  g_free (self->password);
  g_free (self->password_asker);
}

static GIOStream *
dial (Attempt *self, AgsSshStep *broken_step, GError **error)
{
  g_autoptr (AgsSshDialer) dialer = g_object_ref (self->dialer);
  g_autoptr (AgsSshBootstrap) bootstrap = ags_ssh_bootstrap_new (dialer->name, &self->error);
  g_autofree char *command = bootstrap != NULL ? ags_ssh_bootstrap_get_command (bootstrap) : NULL;
  g_autoptr (AgsSshClient) client = NULL;

  self->bootstrap = bootstrap;
  if (bootstrap == NULL)
    self->broken_step = AGS_SSH_STEP_RELAY;
  else if (!ags_fiber_is_cancelled ())
    self->client = client = ags_ssh_client_new (dialer->destination, command, &self->error);
  if (client != NULL)
    run_attempt (self);

  if (ags_fiber_is_cancelled ())
    {
      g_clear_error (&self->error);
      g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), &self->error);
    }

  if (self->error == NULL)
    return G_IO_STREAM (g_steal_pointer (&client));

  if (broken_step != NULL)
    *broken_step = self->broken_step;
  g_propagate_error (error, self->error);
  return NULL;
}

static void
ags_ssh_dialer_finalize (GObject *object)
{
  AgsSshDialer *self = AGS_SSH_DIALER (object);

  g_free (self->destination);
  g_free (self->name);
  g_hash_table_unref (self->secrets);

  G_OBJECT_CLASS (ags_ssh_dialer_parent_class)->finalize (object);
}

static void
ags_ssh_dialer_class_init (AgsSshDialerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_ssh_dialer_finalize;
}

static void
ags_ssh_dialer_init (AgsSshDialer *self)
{
  self->deadline_ms = DEADLINE_MS;
  self->secrets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_secret);
}

AgsSshDialer *
ags_ssh_dialer_new (const char *destination)
{
  AgsSshDialer *self = g_object_new (AGS_TYPE_SSH_DIALER, NULL);

  self->destination = g_strdup (destination);
  self->name = ags_ssh_destination_get_name (destination);
  return self;
}

void
ags_ssh_dialer_set_may_copy (AgsSshDialer *self, gboolean may_copy)
{
  self->may_copy = may_copy;
}

void
ags_ssh_dialer_set_deadline (AgsSshDialer *self, guint milliseconds)
{
  self->deadline_ms = milliseconds;
}

gboolean
ags_ssh_dialer_is_copying (AgsSshDialer *self)
{
  return self->n_copying > 0;
}

void
ags_ssh_dialer_forget_secrets (AgsSshDialer *self)
{
  g_hash_table_remove_all (self->secrets);
}

GIOStream *
ags_ssh_dialer_dial (AgsSshDialer *self, AgsSshAskFunc ask, gpointer user_data,
                     AgsSshStep *broken_step, GError **error)
{
  return dial (&(Attempt){ self, .ask = ask, .user_data = user_data }, broken_step, error);
}

gboolean
ags_ssh_dialer_probe (AgsSshDialer *self, AgsSshPassFunc passed, gpointer user_data,
                      AgsSshStep *broken_step, GError **error)
{
  g_autoptr (GIOStream) stream =
      dial (&(Attempt){ self, .passed = passed, .user_data = user_data }, broken_step, error);

  return stream != NULL;
}
