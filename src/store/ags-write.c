/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-write.h"

#include "model/ags-conceal.h"
#include "store/ags-erasure.h"
#include "store/ags-index.h"

#define THE_SESSION "(SELECT key FROM sessions WHERE server = ?1 AND id = ?2)"
#define THE_EXECUTION "(SELECT key FROM executions WHERE session = " THE_SESSION " AND id = ?3)"
#define THE_OUTGOING "(SELECT key FROM outbox WHERE session = " THE_SESSION " AND id = ?3)"
#define SESSION_KEY(session) ags_session_get_server_id (session), ags_session_get_id (session)

/* Sessions come by the thousand, and a copy costs the main thread far less than parameters do. */
typedef struct
{
  char *server_id;
  AgsSessionRecord record;
  AgsSessionPresence presence;
  AgsSessionMarks marks;
} SessionCopy;

typedef struct
{
  char *server_id;
  char *session_id;
  guint position;
  AgsPartRecord record;
  char *gaps;
} PartCopy;

/* What holds an agent's words is kept as a copy, and masked on the store's thread. */
typedef struct
{
  const char *statement;
  GVariant *parameters;
  SessionCopy *session; /* in place of those */
  PartCopy *part;       /* likewise */
  gboolean is_masked;   /* its parameters are to be */
} Step;

struct _AgsWrite
{
  GArray *steps;
  AgsJobFlags flags;
};

static void
clear_step (gpointer data)
{
  Step *step = data;

  g_clear_pointer (&step->parameters, g_variant_unref);
  if (step->session != NULL)
    {
      g_free (step->session->server_id);
      ags_session_record_clear (&step->session->record);
      g_free (step->session);
    }
  if (step->part != NULL)
    {
      g_free (step->part->server_id);
      g_free (step->part->session_id);
      ags_part_record_clear (&step->part->record);
      g_free (step->part->gaps);
      g_free (step->part);
    }
}

static void
free_write (gpointer data)
{
  AgsWrite *self = data;

  g_array_unref (self->steps);
  g_free (self);
}

void
ags_write_add (AgsWrite *self, const char *statement, const char *format, ...)
{
  Step step = { statement };
  va_list arguments;

  va_start (arguments, format);
  step.parameters = g_variant_ref_sink (g_variant_new_va (format, NULL, &arguments));
  va_end (arguments);

  g_array_append_val (self->steps, step);
}

static char *
print_variant (GVariant *value)
{
  return value != NULL ? g_variant_print (value, TRUE) : NULL;
}

static GVariant *
describe_session (SessionCopy *copy, const char *const *secrets)
{
  const AgsSessionRecord *record = &copy->record;

  ags_conceal_text (record->title, secrets);
  return g_variant_new ("(ssmsmsmsxububbub)", copy->server_id, record->id, record->title,
                        record->folder, record->model, record->updated_at, copy->presence,
                        record->is_workflow, record->shelf, copy->marks.is_pinned,
                        copy->marks.is_unread, copy->marks.noted_status, copy->marks.is_inherited);
}

static GVariant *
describe_part (PartCopy *copy, const char *const *secrets)
{
  AgsPartRecord *record = &copy->record;
  g_autofree char *details = NULL;

  ags_part_record_conceal (record, secrets);
  details = print_variant (record->details);
  return g_variant_new ("(ssssuuuuxxmsmsmsmsmsmsmssms)", copy->server_id, copy->session_id,
                        record->execution_id, record->id, copy->position, record->kind,
                        record->state, record->tool, record->started_at, record->ended_at,
                        record->name, record->title, record->link, details, copy->gaps,
                        record->input, record->diff, record->text, record->folder);
}

static gpointer
run_steps (AgsSql *sql, gpointer data)
{
  const char *const *secrets = ags_sql_get_secrets (sql);
  AgsWrite *self = data;

  for (guint i = 0; i < self->steps->len; i++)
    {
      Step *step = &g_array_index (self->steps, Step, i);

      if (step->is_masked)
        {
          g_autoptr (GVariant) plain = step->parameters;

          step->parameters = ags_conceal_variant (plain, secrets);
        }
      ags_sql_run (sql, step->statement,
                   step->session != NULL ? describe_session (step->session, secrets)
                   : step->part != NULL  ? describe_part (step->part, secrets)
                                         : step->parameters);
    }

  return NULL;
}

static char *
print_gaps (AgsPart *part)
{
  g_autoptr (GVariant) list = NULL;
  gsize n_gaps;
  const guint32 *gaps = ags_part_get_gaps (part, &n_gaps);

  if (n_gaps == 0)
    return NULL;

  list = g_variant_new_fixed_array (G_VARIANT_TYPE_UINT32, gaps, n_gaps, sizeof *gaps);
  return g_variant_print (list, FALSE);
}

static void
add_part (AgsWrite *self, AgsSession *session, AgsPart *part, guint position)
{
  Step step = {
    "REPLACE INTO parts (execution, id, position, kind, state, tool, started_at, ended_at,"
    "  name, title, link, details, gaps, input, diff, text, folder)"
    "VALUES (" THE_EXECUTION ", ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17,"
    "  ?18, ?19)",
    .part = g_new (PartCopy, 1),
  };

  *step.part =
      (PartCopy){ g_strdup (ags_session_get_server_id (session)),
                  g_strdup (ags_session_get_id (session)), position, .gaps = print_gaps (part) };
  ags_part_record_update (&step.part->record, ags_part_get_record (part));
  g_array_append_val (self->steps, step);
}

/* With no set of @unsaved parts, it replaces them all. */
static void
add_execution (AgsWrite *self, AgsSession *session, AgsExecution *execution, GHashTable *unsaved)
{
  const AgsExecutionRecord *record = ags_execution_get_record (execution);
  AgsKeyedList *parts = ags_execution_get_parts (execution);
  guint n_unsaved = unsaved != NULL ? g_hash_table_size (unsaved) : ags_keyed_list_get_size (parts);

  ags_write_add (
      self,
      "INSERT INTO executions (session, id, position, older, prompt_id, model, phase, started_at,"
      "  ended_at, input_tokens, output_tokens, cost, tokens)"
      "VALUES (" THE_SESSION ", ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)"
      "ON CONFLICT DO UPDATE SET position = ?4, older = ?5, prompt_id = ?6, model = ?7,"
      "  phase = ?8, started_at = ?9, ended_at = ?10, input_tokens = ?11, output_tokens = ?12,"
      "  cost = ?13, tokens = ?14",
      "(sssxmsmsmsuxxxxdx)", SESSION_KEY (session), record->id,
      ags_execution_get_position (execution), ags_execution_get_older (execution),
      record->prompt_id, record->model, record->phase, record->started_at, record->ended_at,
      record->input_tokens, record->output_tokens, record->cost, record->tokens);

  if (unsaved == NULL)
    ags_write_add (self, "DELETE FROM parts WHERE execution = " THE_EXECUTION, "(sss)",
                   SESSION_KEY (session), record->id);

  /* From the end, where nearly every change is. */
  for (guint i = ags_keyed_list_get_size (parts); i > 0 && n_unsaved > 0; i--)
    if (unsaved == NULL || g_hash_table_contains (unsaved, ags_keyed_list_get (parts, i - 1)))
      {
        add_part (self, session, ags_keyed_list_get (parts, i - 1), i - 1);
        n_unsaved--;
      }
}

static void
add_cursor (AgsWrite *self, AgsSession *session, const char *cursor)
{
  ags_write_add (self, "UPDATE sessions SET cursor = ?3 WHERE key = " THE_SESSION, "(ssms)",
                 SESSION_KEY (session), cursor);
}

AgsWrite *
ags_write_new (void)
{
  AgsWrite *self = g_new0 (AgsWrite, 1);

  self->steps = g_array_new (FALSE, FALSE, sizeof (Step));
  g_array_set_clear_func (self->steps, clear_step);
  self->flags = AGS_JOB_WRITES;
  return self;
}

void
ags_write_make_durable (AgsWrite *self)
{
  self->flags |= AGS_JOB_DURABLE;
}

void
ags_write_server (AgsWrite *self, AgsServer *server)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  g_autoptr (GVariant) folders =
      record->trusted_folders != NULL
          ? g_variant_ref_sink (g_variant_new ("^aay", record->trusted_folders))
          : NULL;
  g_autofree char *trusted = print_variant (folders);

  ags_write_add (
      self,
      "INSERT INTO servers (id, kind, name, origin, address, folder, has_secret, has_headers,"
      "  certificate, is_removed, generation, trusted_folders, machine)"
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)"
      "ON CONFLICT DO UPDATE SET name = ?3, address = ?5, folder = ?6, has_secret = ?7,"
      "  has_headers = ?8, certificate = ?9, is_removed = ?10, generation = ?11,"
      "  trusted_folders = ?12",
      "(sssumsmsbbmsbumsms)", record->id, record->kind, record->name, record->origin,
      record->address, record->folder, record->has_secret, record->has_headers, record->certificate,
      record->is_removed, record->generation, trusted, record->machine);
}

void
ags_write_server_removal (AgsWrite *self, AgsServer *server)
{
  ags_write_add (self, "DELETE FROM servers WHERE id = ?1", "(s)", ags_server_get_id (server));
}

void
ags_write_machine (AgsWrite *self, const char *destination, const char *home)
{
  ags_write_add (self,
                 "INSERT INTO machines (destination, home) VALUES (?1, ?2)"
                 "ON CONFLICT DO UPDATE SET home = ?2",
                 "(sms)", destination,
                 home != NULL && g_utf8_validate (home, -1, NULL) ? home : NULL);
}

void
ags_write_machine_removal (AgsWrite *self, const char *destination)
{
  ags_write_add (self, "DELETE FROM machines WHERE destination = ?1", "(s)", destination);
}

void
ags_write_session (AgsWrite *self, AgsSession *session)
{
  Step step = {
    "INSERT INTO sessions (server, id, title, folder, model, updated_at, presence, is_workflow,"
    "  shelf, is_pinned, is_unread, noted_status, is_inherited)"
    "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)"
    "ON CONFLICT DO UPDATE SET title = ?3, folder = ?4, model = ?5, updated_at = ?6,"
    "  presence = ?7, shelf = ?9, is_pinned = ?10, is_unread = ?11, noted_status = ?12,"
    "  is_inherited = ?13",
    .session = g_new0 (SessionCopy, 1),
  };

  step.session->server_id = g_strdup (ags_session_get_server_id (session));
  ags_session_record_update (&step.session->record, ags_session_get_record (session));
  step.session->presence = ags_session_get_presence (session);
  step.session->marks = ags_session_get_marks (session);
  g_array_append_val (self->steps, step);
}

void
ags_write_session_removal (AgsWrite *self, AgsSession *session)
{
  ags_write_add (self, "DELETE FROM sessions WHERE key = " THE_SESSION, "(ss)",
                 SESSION_KEY (session));
}

void
ags_write_session_id (AgsWrite *self, AgsSession *session, const char *id,
                      AgsSessionPresence presence)
{
  ags_write_make_durable (self);
  ags_write_add (
      self, "UPDATE sessions SET id = ?3, presence = ?4, cursor = NULL WHERE key = " THE_SESSION,
      "(sssu)", SESSION_KEY (session), id, presence);
}

void
ags_write_opening (AgsWrite *self, AgsSession *session)
{
  ags_write_add (self,
                 "UPDATE sessions SET opened = 1 + (SELECT max(opened) FROM sessions)"
                 "WHERE key = " THE_SESSION,
                 "(ss)", SESSION_KEY (session));
}

void
ags_write_draft (AgsWrite *self, AgsSession *session, const char *draft)
{
  ags_write_add (self, "UPDATE sessions SET draft = ?3 WHERE key = " THE_SESSION, "(sss)",
                 SESSION_KEY (session), draft);
}

void
ags_write_attachments (AgsWrite *self, AgsSession *session, AgsOutgoing *outgoing,
                       GVariant *attachments)
{
  const char *id = outgoing != NULL ? ags_outgoing_get_id (outgoing) : NULL;

  ags_write_add (
      self, "DELETE FROM attachments WHERE session = " THE_SESSION " AND outgoing IS " THE_OUTGOING,
      "(ssms)", SESSION_KEY (session), id);

  for (gsize i = 0; attachments != NULL && i < g_variant_n_children (attachments); i++)
    {
      g_autoptr (GVariant) bytes = NULL;
      g_autofree char *name = NULL;
      g_autofree char *media_type = NULL;

      g_variant_get_child (attachments, i, "(ss@ay)", &name, &media_type, &bytes);
      ags_write_add (self,
                     "INSERT INTO attachments (session, outgoing, name, media_type, bytes)"
                     "VALUES (" THE_SESSION ", " THE_OUTGOING ", ?4, ?5, ?6)",
                     "(ssmsss@ay)", SESSION_KEY (session), id, name, media_type, bytes);
    }
}

void
ags_write_notes (AgsWrite *self, AgsSession *session, GVariant *notes)
{
  g_autofree char *text = print_variant (notes);

  ags_write_add (self, "UPDATE sessions SET notes = ?3 WHERE key = " THE_SESSION, "(ssms)",
                 SESSION_KEY (session), text);
}

void
ags_write_options (AgsWrite *self, AgsSession *session, GVariant *chosen)
{
  g_autofree char *text = print_variant (chosen);

  ags_write_add (self, "UPDATE sessions SET options = ?3 WHERE key = " THE_SESSION, "(ssms)",
                 SESSION_KEY (session), text);
}

void
ags_write_grants (AgsWrite *self, AgsSession *session, GVariant *grants)
{
  g_autofree char *text = print_variant (grants);

  ags_write_make_durable (self);
  ags_write_add (self, "UPDATE sessions SET grants = ?3 WHERE key = " THE_SESSION, "(ssms)",
                 SESSION_KEY (session), text);
  g_array_index (self->steps, Step, self->steps->len - 1).is_masked = TRUE;
}

void
ags_write_executions (AgsWrite *self, AgsSession *session, AgsUnsaved *unsaved)
{
  GHashTableIter iter;
  gpointer execution, parts;

  if (unsaved->stale_from < unsaved->stale_until)
    ags_write_add (self,
                   "DELETE FROM executions WHERE session = " THE_SESSION
                   " AND position >= ?3 AND position < ?4",
                   "(ssxx)", SESSION_KEY (session), unsaved->stale_from, unsaved->stale_until);

  for (guint i = 0; i < unsaved->removed->len; i++)
    ags_write_add (self, "DELETE FROM executions WHERE key = " THE_EXECUTION, "(sss)",
                   SESSION_KEY (session), unsaved->removed->pdata[i]);

  g_hash_table_iter_init (&iter, unsaved->changed);
  while (g_hash_table_iter_next (&iter, &execution, &parts))
    {
      add_execution (self, session, execution, parts);
      ags_session_note_history (session);
    }

  ags_unsaved_clear (unsaved);
}

void
ags_write_transcript (AgsWrite *self, AgsSession *session, AgsUnsaved *unsaved, const char *cursor)
{
  ags_write_executions (self, session, unsaved);
  add_cursor (self, session, cursor);
}

void
ags_write_outgoing (AgsWrite *self, AgsSession *session, AgsOutgoing *outgoing)
{
  const AgsOutgoingRecord *record = ags_outgoing_get_record (outgoing);
  g_autofree char *options = print_variant (record->options);

  ags_write_make_durable (self);
  ags_write_add (
      self,
      "INSERT INTO outbox (session, id, text, written_at, state, problem, in_doubt,"
      "  after_execution, receipt, options, steers)"
      "VALUES (" THE_SESSION ", ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)"
      "ON CONFLICT DO UPDATE SET written_at = ?5, state = ?6, problem = ?7, in_doubt = ?8,"
      "  after_execution = ?9, receipt = ?10, options = ?11, steers = ?12",
      "(ssssxumsbmsmsmsb)", SESSION_KEY (session), record->id, record->text, record->written_at,
      record->state, record->problem, record->in_doubt, record->after, record->receipt, options,
      record->steers);
}

void
ags_write_outgoing_removal (AgsWrite *self, AgsSession *session, AgsOutgoing *outgoing)
{
  ags_write_make_durable (self);
  ags_write_add (self, "DELETE FROM outbox WHERE session = " THE_SESSION " AND id = ?3", "(sss)",
                 SESSION_KEY (session), ags_outgoing_get_id (outgoing));
}

void
ags_write_erasure (AgsWrite *self)
{
  ags_write_make_durable (self);
  ags_write_add (self, "INSERT OR IGNORE INTO erasure VALUES (?1), (?2)", "(uu)",
                 AGS_ERASURE_REWRITE, AGS_ERASURE_DELETE_SET_ASIDE);
}

void
ags_write_concealment (AgsWrite *self, const char *secret)
{
  g_autofree char *value = g_strconcat ("=", secret, "\n", NULL);
  g_autofree char *masked = g_strdup (value);
  g_autofree char *match = ags_index_build_query (value);

  /* Only as a variable's value: a password may be a common word, and this cannot be undone. */
  ags_conceal_text (masked, (const char *const[]){ secret, NULL });
  ags_write_add (
      self,
      "UPDATE parts SET text = replace(text, ?1, ?2) WHERE instr(text, ?1) AND key IN"
      "  (SELECT rowid FROM search WHERE search MATCH ?3 UNION ALL SELECT part FROM unindexed)",
      "(sss)", value, masked, match);
  ags_write_add (self, "INSERT OR IGNORE INTO erasure SELECT ?1 WHERE changes() > 0", "(u)",
                 AGS_ERASURE_REWRITE);
}

void
ags_write_commit (AgsWrite *self, AgsStore *store, GCancellable *cancellable,
                  GAsyncReadyCallback callback, gpointer user_data)
{
  ags_store_run_async (store, run_steps, self, free_write, NULL, self->flags, cancellable, callback,
                       user_data);
}

void
ags_write_commit_once (AgsWrite *self, AgsStore *store, GCancellable *cancellable,
                       GAsyncReadyCallback callback, gpointer user_data)
{
  self->flags |= AGS_JOB_ONCE;
  ags_write_commit (self, store, cancellable, callback, user_data);
}

gboolean
ags_write_commit_finish (AgsStore *store, GAsyncResult *result, GError **error)
{
  gboolean failed = g_task_had_error (G_TASK (result));

  ags_store_run_finish (store, result, error);
  return !failed;
}

void
ags_write_commit_session (AgsSession *session, AgsStore *store)
{
  AgsWrite *write = ags_write_new ();

  ags_write_session (write, session);
  ags_write_commit (write, store, NULL, NULL, NULL);
}

void
ags_write_commit_outgoing (AgsSession *session, AgsOutgoing *outgoing, AgsStore *store)
{
  AgsWrite *write = ags_write_new ();

  ags_write_session (write, session);
  ags_write_outgoing (write, session, outgoing);
  ags_write_commit (write, store, NULL, NULL, NULL);
}

void
ags_write_commit_place (AgsSession *session, AgsStore *store)
{
  g_autofree char *text = print_variant (ags_session_get_place (session));
  AgsWrite *self = ags_write_new ();

  ags_write_add (self, "UPDATE sessions SET place = ?3 WHERE key = " THE_SESSION, "(ssms)",
                 SESSION_KEY (session), text);
  ags_write_commit (self, store, NULL, NULL, NULL);
}

void
ags_write_commit_server (AgsServer *server, AgsStore *store)
{
  AgsWrite *write = ags_write_new ();

  ags_write_server (write, server);
  ags_write_commit (write, store, NULL, NULL, NULL);
}
