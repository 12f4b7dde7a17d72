/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One server, as its protocol sees it: requests out, batches of changes in.
 *
 * A backend never retries, keeps no timers for recovery, and never touches the model. It does
 * take the steps that its protocol prescribes, such as loading a stored session first. Errors are
 * AgsErrors; AGS_ERROR_GONE means that the thing is gone for good. */

#pragma once

#include "backends/ags-hooks.h"
#include "backends/ags-revert-plan.h"
#include "backends/ags-stream.h"
#include "model/ags-session.h"
#include "net/ags-http.h"

G_BEGIN_DECLS

/* A session; or, as a NULL pointer, the server's list of sessions (without sub-agents' ones). */
typedef struct
{
  const char *id;
  const char *folder; /* NULL if only the id is known: the first batch then describes the session */
  gboolean is_workflow;
  const char *cursor; /* for a fetch: how far the caller has come in a workflow's log */
} AgsTopic;

/* It borrows the session's strings. */
static inline AgsTopic
ags_topic_of (AgsSession *session)
{
  const AgsSessionRecord *record = ags_session_get_record (session);

  return (AgsTopic){ record->id, record->folder, record->is_workflow };
}

/* The copy owns its strings, until it is cleared. */
AgsTopic ags_topic_copy (const AgsTopic *topic);
void ags_topic_clear (AgsTopic *topic);

typedef struct
{
  const char *id; /* from ags_backend_new_prompt_id (), and the same for every try */
  const char *text;
  const char *after;   /* the session's last execution before the first try; NULL if it had none */
  const char *receipt; /* the execution that the server promised for it, if it answered */
  GVariant *options;   /* AGS_CHOSEN_TYPE, or NULL */
  GVariant *attachments; /* AGS_ATTACHMENTS_TYPE, or NULL */
  /* It is for the turn that runs now; if that is over, it starts one. It shows up either as an
   * execution like any other, or as a prompt part that has this id. */
  gboolean steers;
} AgsPromptRecord;

typedef enum
{
  AGS_ARRIVAL_UNKNOWN,
  AGS_ARRIVAL_NO,  /* it has not run and will not: sending it again is safe */
  AGS_ARRIVAL_YES, /* it is queued, runs or has run */
} AgsArrival;

typedef struct
{
  const char *request_id; /* the id of the approval or question part */
  AgsPartKind kind;
  const char *choice; /* of an approval */
  GVariant *answers;  /* of a question: AGS_ANSWERS_TYPE, or NULL to decline it */
  const char *execution_id;
} AgsAnswer;

/* What the next prompt would run on. */
typedef struct
{
  char *model;    /* as shown to people; NULL if no provider works */
  char *provider; /* likewise, if known */
  /* Nobody signed in to a provider, so the agent fell back on a hosted model of its makers. */
  gboolean hosted_fallback;
  GVariant *options;  /* AGS_OPTIONS_TYPE, or NULL */
  GVariant *commands; /* AGS_SLASH_COMMANDS_TYPE, or NULL. One is sent as a prompt’s text. */
  char *exceptions;   /* what acts unasked even at the level that asks most, or NULL */
} AgsSetup;

/* Each is 0 where the server does not say. */
typedef struct
{
  gint64 context_used; /* tokens */
  gint64 context_size;
  double cost; /* of the session and its sub-agents, in US dollars */
} AgsUsage;

/* What a pasted address names. */
typedef struct
{
  char *base_url;
  char *session_id;
  char *secret;
} AgsLink;

typedef enum
{
  AGS_CAN_STREAM_SESSION_LIST = 1 << 0, /* otherwise the list is polled */
  AGS_CAN_USE_ANY_FOLDER = 1 << 1,      /* otherwise only those that list_folders names */
  AGS_CAN_PAUSE = 1 << 2,               /* and resume */
  AGS_CAN_RECOVER = 1 << 3,
  AGS_CAN_ARCHIVE = 1 << 4,
  AGS_CAN_DELETE = 1 << 5,
  AGS_CAN_FORK = 1 << 6,
  AGS_CAN_REVERT = 1 << 7,
  AGS_CAN_COMPACT = 1 << 8,
  AGS_CAN_STEER = 1 << 9,
  AGS_CAN_ATTACH = 1 << 10,
  AGS_CAN_FIND_FILES = 1 << 11,
  AGS_CAN_LIST_CHANGES = 1 << 12,
  AGS_CAN_MEASURE = 1 << 13,
  AGS_CAN_TRACK_COMMANDS = 1 << 14, /* otherwise the changes are those of its editing tools */
  AGS_CAN_SETTLE = 1 << 15,
  AGS_CAN_CHANGE_ASKING = 1 << 16, /* of a turn that runs; otherwise it keeps its level */
  AGS_CAN_UNDO_REVERT = 1 << 17,
} AgsCapabilities;

typedef enum
{
  AGS_COMMAND_PAUSE,
  AGS_COMMAND_RESUME,
  AGS_COMMAND_RECOVER, /* takes a failed execution up again */
  AGS_COMMAND_RUN,     /* for AGS_PHASE_NOT_RUN, which is all the capability that it needs */
} AgsCommand;

#define AGS_TYPE_BACKEND (ags_backend_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsBackend, ags_backend, AGS, BACKEND, GObject)

/* A method that takes a GTask owns it, and returns on it what its comment says. Its other
 * arguments last only for the call. */
struct _AgsBackendClass
{
  GObjectClass parent_class;

  const char *kind; /* stored: never change it */
  const char *name;
  AgsCapabilities capabilities;
  gint64 heartbeat; /* the longest silence of a healthy stream, in milliseconds; 0 for any */
  /* For a server on which nothing can void a request that may still be on its way: how long to
   * wait for one before asking whether it arrived, in milliseconds. */
  gint64 patience;
  /* Whose settings in a folder it obeys. */
  AgsHookKinds hooks;
  /* The value of AGS_OPTION_ASKING that asks before every act, if it has that option. */
  const char *strict_asking;
  /* The value of that option, or of AGS_OPTION_MODE, under which it only plans; or NULL. */
  const char *plan_only;
  /* In bytes, where the server’s limit on one attachment is lower than ours; else 0. */
  gsize max_attachment_size;
  /* Whether it can take an attachment of this type; NULL if it takes any. */
  gboolean (*accepts_media_type) (const char *media_type);
  /* Why this backend is experimental, not yet translated; or NULL. */
  const char *caveat;
  /* What to do once the server no longer accepts the secret, likewise; NULL to enter it again. */
  const char *sign_in_advice;
  /* What a quiet turn may be waiting for that the server does not report, likewise; or NULL. */
  const char *unreported_waits;

  /* To start the agent on this computer, in its folder; NULL if it cannot be. Its last word is the
   * port. */
  const char *const *local_command;
  guint16 usual_port;
  const char *secret_variable;
  /* If its server checks a user name too: the variable that sets it, and its default. Any other is
   * part of the secret: see ags_secret_name_user (). */
  const char *user_variable;
  const char *usual_user;
  const char *install_command; /* what a person runs to get the program */
  const char *sign_in_command; /* what a person runs to sign in to a provider */

  /* The Authorization header for a secret. */
  char *(*authorize) (const char *secret);
  /* Whether @address is a link of this server's own web page; if so, fills in @link. */
  gboolean (*parse_link) (GUri *address, AgsLink *link);
  /* Optional. A reference to @address, or to the one that it stands for; NULL if that is invalid.
   */
  GUri *(*follow_link) (GUri *address);
  /* For a server that pairs: the one-time code that @secret holds, or NULL. */
  char *(*read_pairing_code) (const char *secret);
  /* The secret that the server gives for that code, which is then used up. */
  void (*pair) (AgsBackend *self, const char *code, GTask *task);
  char *(*new_session_id) (void);
  char *(*new_prompt_id) (void);

  /* TRUE if a server of this kind answers and accepts the secret. The cheapest request that can
   * tell, on a fresh connection. AGS_ERROR_AUTH only if the refusal looks like this kind's. */
  void (*ping) (AgsBackend *self, GTask *task);

  AgsStream *(*open_stream) (AgsBackend *self, const AgsTopic *topic, const char *cursor);
  /* An AgsBatch: a snapshot, with a cursor if streams can resume; or the page that @older names.
   * Of a workflow: a live batch with what follows the topic's cursor. */
  void (*fetch) (AgsBackend *self, const AgsTopic *topic, const char *older, GTask *task);

  /* A GStrv of the folders that the server knows, its default one first. */
  void (*list_folders) (AgsBackend *self, GTask *task);
  /* The server's own spelling of a folder that sessions can use, or an error that says why not. */
  void (*check_folder) (AgsBackend *self, const char *folder, GTask *task);
  /* The text of the file at @path, or the names in it, a line each, if that ends in a slash; "" if
   * there is none. It opens no folder for the agent. NULL for a server that asks for trust itself.
   */
  void (*peek) (AgsBackend *self, const char *path, GTask *task);
  /* An AgsSetup. The topic's id is NULL for a session that is not yet created. */
  void (*describe) (AgsBackend *self, const AgsTopic *topic, GTask *task);

  /* TRUE once the session exists under the topic's id, and asks before commands and edits. Safe
   * to repeat. */
  void (*create_session) (AgsBackend *self, const AgsTopic *topic, GTask *task);
  /* The id of the execution that will run the prompt. After an error for which
   * ags_error_is_doubtful () holds, it is called again only once find_prompt has said no. It first
   * makes sure of the prompt's level of asking. If the prompt itself would escape that, the error
   * is AGS_ERROR_UNASKED, until AGS_OPTION_CONSENT holds its message. */
  void (*send) (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                GTask *task);
  /* An AgsArrival, as an int. */
  void (*find_prompt) (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                       GTask *task);
  /* TRUE once that execution has been told to stop, or has already ended. Never stops another.
   * AGS_ERROR_RESYNC if it should be asked again in a moment. */
  void (*stop) (AgsBackend *self, const AgsTopic *topic, const char *execution_id, GTask *task);
  /* TRUE; or AGS_ERROR_GONE if the server no longer holds the request. */
  void (*answer) (AgsBackend *self, const AgsTopic *topic, const AgsAnswer *answer, GTask *task);
  /* TRUE. Only for the commands that the capabilities name. */
  void (*command) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                   AgsCommand command, GTask *task);
  /* TRUE. */
  void (*rename) (AgsBackend *self, const AgsTopic *topic, const char *title, GTask *task);

  /* Each of the rest is called only if the capabilities name it. */

  /* TRUE once the running turn asks at that level. */
  void (*set_asking) (AgsBackend *self, const AgsTopic *topic, const char *value, GTask *task);
  /* TRUE. The list of sessions holds archived ones too. */
  void (*archive) (AgsBackend *self, const AgsTopic *topic, gboolean archived, GTask *task);
  /* TRUE. */
  void (*settle) (AgsBackend *self, const AgsTopic *topic, gboolean settled, GTask *task);
  /* TRUE, also if it was gone already. */
  void (*remove) (AgsBackend *self, const AgsTopic *topic, GTask *task);
  /* The id of a new session, with all that came before that execution. */
  void (*fork) (AgsBackend *self, const AgsTopic *topic, const char *execution_id, GTask *task);
  /* An AgsRevertPlan; or the error that the revert would end in. */
  void (*plan_revert) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                       GTask *task);
  /* TRUE once that execution and the later ones are gone, and files restored by a fresh plan. */
  void (*revert) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                  AgsRevertReach reach, GTask *task);
  /* TRUE once what the revert to that execution took is back. */
  void (*undo_revert) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                       GTask *task);
  /* TRUE once the server has begun to sum the session up. */
  void (*compact) (AgsBackend *self, const AgsTopic *topic, GTask *task);
  /* A GStrv of paths in the topic’s folder, the best match first. The topic’s id may be NULL. */
  void (*find_files) (AgsBackend *self, const AgsTopic *topic, const char *query, GTask *task);
  /* One unified diff, with a section for each file: the net changes of that execution or, for
   * NULL, of the session. */
  void (*list_changes) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                        GTask *task);
  /* An AgsUsage. */
  void (*measure) (AgsBackend *self, const AgsTopic *topic, GTask *task);
};

void ags_setup_free (AgsSetup *setup);
void ags_link_clear (AgsLink *link);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsSetup, ags_setup_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsLink, ags_link_clear)

AgsBackend *ags_backend_new (const AgsBackendClass *klass, const char *base_url);
AgsHttp *ags_backend_get_http (AgsBackend *self);
/* NULL or "" for none. */
void ags_backend_set_secret (AgsBackend *self, const char *secret);

char *ags_backend_new_session_id (AgsBackend *self);
char *ags_backend_new_prompt_id (AgsBackend *self);

AgsStream *ags_backend_open_stream (AgsBackend *self, const AgsTopic *topic, const char *cursor);

void ags_backend_ping_async (AgsBackend *self, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data);
void ags_backend_create_session_async (AgsBackend *self, const AgsTopic *topic,
                                       GCancellable *cancellable, GAsyncReadyCallback callback,
                                       gpointer user_data);
void ags_backend_stop_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                             GCancellable *cancellable, GAsyncReadyCallback callback,
                             gpointer user_data);
void ags_backend_answer_async (AgsBackend *self, const AgsTopic *topic, const AgsAnswer *answer,
                               GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer user_data);
void ags_backend_command_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                                AgsCommand command, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data);
void ags_backend_rename_async (AgsBackend *self, const AgsTopic *topic, const char *title,
                               GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer user_data);
void ags_backend_peek_async (AgsBackend *self, const char *path, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data);
char *ags_backend_peek_finish (AgsBackend *self, GAsyncResult *result, GError **error);
void ags_backend_set_asking_async (AgsBackend *self, const AgsTopic *topic, const char *value,
                                   GCancellable *cancellable, GAsyncReadyCallback callback,
                                   gpointer user_data);
void ags_backend_archive_async (AgsBackend *self, const AgsTopic *topic, gboolean archived,
                                GCancellable *cancellable, GAsyncReadyCallback callback,
                                gpointer user_data);
void ags_backend_settle_async (AgsBackend *self, const AgsTopic *topic, gboolean settled,
                               GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer user_data);
void ags_backend_remove_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data);
void ags_backend_plan_revert_async (AgsBackend *self, const AgsTopic *topic,
                                    const char *execution_id, GCancellable *cancellable,
                                    GAsyncReadyCallback callback, gpointer user_data);
AgsRevertPlan *ags_backend_plan_revert_finish (AgsBackend *self, GAsyncResult *result,
                                               GError **error);
void ags_backend_undo_revert_async (AgsBackend *self, const AgsTopic *topic,
                                    const char *execution_id, GCancellable *cancellable,
                                    GAsyncReadyCallback callback, gpointer user_data);
void ags_backend_revert_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                               AgsRevertReach reach, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data);
void ags_backend_compact_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data);
/* Finishes any of the calls above. */
gboolean ags_backend_finish (AgsBackend *self, GAsyncResult *result, GError **error);

void ags_backend_pair_async (AgsBackend *self, const char *code, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data);
char *ags_backend_pair_finish (AgsBackend *self, GAsyncResult *result, GError **error);

void ags_backend_fetch_async (AgsBackend *self, const AgsTopic *topic, const char *older,
                              GCancellable *cancellable, GAsyncReadyCallback callback,
                              gpointer user_data);
AgsBatch *ags_backend_fetch_finish (AgsBackend *self, GAsyncResult *result, GError **error);

void ags_backend_list_folders_async (AgsBackend *self, GCancellable *cancellable,
                                     GAsyncReadyCallback callback, gpointer user_data);
GStrv ags_backend_list_folders_finish (AgsBackend *self, GAsyncResult *result, GError **error);

void ags_backend_check_folder_async (AgsBackend *self, const char *folder,
                                     GCancellable *cancellable, GAsyncReadyCallback callback,
                                     gpointer user_data);
char *ags_backend_check_folder_finish (AgsBackend *self, GAsyncResult *result, GError **error);

void ags_backend_describe_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                                 GAsyncReadyCallback callback, gpointer user_data);
AgsSetup *ags_backend_describe_finish (AgsBackend *self, GAsyncResult *result, GError **error);

void ags_backend_send_async (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                             GCancellable *cancellable, GAsyncReadyCallback callback,
                             gpointer user_data);
char *ags_backend_send_finish (AgsBackend *self, GAsyncResult *result, GError **error);

void ags_backend_find_prompt_async (AgsBackend *self, const AgsTopic *topic,
                                    const AgsPromptRecord *prompt, GCancellable *cancellable,
                                    GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_backend_find_prompt_finish (AgsBackend *self, GAsyncResult *result,
                                         AgsArrival *arrival, GError **error);

void ags_backend_fork_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                             GCancellable *cancellable, GAsyncReadyCallback callback,
                             gpointer user_data);
char *ags_backend_fork_finish (AgsBackend *self, GAsyncResult *result, GError **error);

void ags_backend_find_files_async (AgsBackend *self, const AgsTopic *topic, const char *query,
                                   GCancellable *cancellable, GAsyncReadyCallback callback,
                                   gpointer user_data);
GStrv ags_backend_find_files_finish (AgsBackend *self, GAsyncResult *result, GError **error);

void ags_backend_list_changes_async (AgsBackend *self, const AgsTopic *topic,
                                     const char *execution_id, GCancellable *cancellable,
                                     GAsyncReadyCallback callback, gpointer user_data);
char *ags_backend_list_changes_finish (AgsBackend *self, GAsyncResult *result, GError **error);

void ags_backend_measure_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data);
AgsUsage *ags_backend_measure_finish (AgsBackend *self, GAsyncResult *result, GError **error);

G_END_DECLS
