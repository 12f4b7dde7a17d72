/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One connection to a server, as its protocol sees it: requests out, batches of changes in.
 *
 * A stored cursor may be from an earlier generation, so a later one marks its own.
 *
 * A backend never retries, keeps no timers for recovery, and never touches the model. It does
 * take the steps that its protocol prescribes, such as loading a stored session first. Errors are
 * AgsErrors; AGS_ERROR_GONE means that the thing is gone for good. */

#pragma once

#include "backends/ags-folder-gate.h"
#include "backends/ags-revert-plan.h"
#include "backends/ags-sign-in.h"
#include "backends/ags-stream.h"
#include "base/ags-fiber.h"
#include "host/ags-remote-shell.h"
#include "model/ags-session.h"
#include "net/ags-access.h"
#include "net/ags-route.h"

G_BEGIN_DECLS

/* A session; or, as a NULL pointer, the server's list of sessions (without sub-agents' ones). */
typedef struct
{
  const char *id;
  const char *folder; /* NULL if only the id is known: the first batch then describes the session */
  gboolean is_log;    /* see ags_session_is_log () */
  const char *cursor; /* for a fetch: how far the caller has come in a log */
  gboolean is_at_work; /* the caller holds a turn of it that is live */
} AgsTopic;

/* It borrows the session's strings. */
static inline AgsTopic
ags_topic_of (AgsSession *session)
{
  const AgsSessionRecord *record = ags_session_get_record (session);

  return (AgsTopic){ record->id, record->folder, ags_session_is_log (session) };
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
  const char *reason; /* for a refusal, in the user’s words; or NULL */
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

typedef enum
{
  AGS_CAN_STREAM_SESSION_LIST = 1 << 0, /* otherwise the list is polled */
  AGS_CAN_PAUSE = 1 << 1,               /* and resume */
  AGS_CAN_RECOVER = 1 << 2,
  AGS_CAN_ARCHIVE = 1 << 3,
  AGS_CAN_DELETE = 1 << 4,
  AGS_CAN_FORK = 1 << 5,
  AGS_CAN_REVERT = 1 << 6,
  AGS_CAN_COMPACT = 1 << 7,
  AGS_CAN_STEER = 1 << 8,
  AGS_CAN_ATTACH = 1 << 9,
  AGS_CAN_FIND_FILES = 1 << 10,
  AGS_CAN_LIST_CHANGES = 1 << 11,
  AGS_CAN_MEASURE = 1 << 12,
  AGS_CAN_TRACK_COMMANDS = 1 << 13, /* otherwise the changes are those of its editing tools */
  AGS_CAN_SETTLE = 1 << 14,
  AGS_CAN_CHANGE_ASKING = 1 << 15, /* of a turn that runs; otherwise it keeps its level */
  AGS_CAN_UNDO_REVERT = 1 << 16,
  AGS_CAN_PEEK = 1 << 17, /* otherwise the server asks for trust in a folder itself */
  AGS_CAN_ALWAYS_CHANGE_ASKING = 1 << 18, /* of its sub-agents too, and of a session at rest */
  AGS_CAN_LIST_CHECKOUT = 1 << 19,
  AGS_CAN_MAKE_WORKTREES = 1 << 20,
  AGS_CAN_RUN_SHELLS = 1 << 21,
  AGS_CAN_TAKE_REASONS = 1 << 22, /* a refusal’s reason reaches the model with the answer */
} AgsCapabilities;

typedef enum
{
  AGS_COMMAND_PAUSE,
  AGS_COMMAND_RESUME,
  AGS_COMMAND_RECOVER, /* takes a failed execution up again */
  AGS_COMMAND_RUN,     /* for AGS_PHASE_NOT_RUN, which is all the capability that it needs */
} AgsCommand;

/* What a server is like. Its strings are static or interned. */
typedef struct
{
  AgsCapabilities capabilities;
  gint64 heartbeat; /* the longest silence of a healthy stream, in milliseconds; 0 for any */
  /* For a server on which nothing can void a request that may still be on its way: how long to
   * wait for one before asking whether it arrived, in milliseconds. */
  gint64 patience;
  /* The value of AGS_OPTION_ASKING that asks before every act, if it has that option. */
  const char *strict_asking;
  /* The value of that option, or of AGS_OPTION_MODE, under which it only plans; or NULL. */
  const char *plan_only;
  /* In bytes, where the server’s limit on one attachment is lower than ours; else 0. */
  gsize max_attachment_size;
  /* Whether it can take an attachment of this type; NULL if it takes any. */
  gboolean (*accepts_media_type) (const char *media_type);
  /* Our store is the record: the list and the snapshots name only what the backend has seen. */
  gboolean keeps_no_history;
  gboolean cannot_rename;
  /* A prompt that has the agent sum the session up, even before it has listed its commands; or
   * NULL. And whether it heeds instructions after that. */
  const char *compact_command;
  gboolean heeds_compact_instructions;
} AgsTraits;

/* Where a server is, and what it takes to be let in. */
typedef struct
{
  char *address; /* NULL while an agent of ours is starting */
  AgsAccess access;
  /* These are NULL unless we start the agent. If it uses pipes, its address is the command, if the
   * user gave that. */
  AgsHost *host;
  AgsFolderGate *gate; /* the demo has none */
  char *owner;         /* of its kept processes: the server's id. NULL if none is to be kept */
  char *socket;        /* the path through which the address is reached, on another machine */
} AgsEndpoint;

#define AGS_TYPE_BACKEND (ags_backend_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsBackend, ags_backend, AGS, BACKEND, GObject)

struct _AgsBackendClass
{
  GObjectClass parent_class;

  /* About whatever carries the protocol. Each may be NULL; their wrappers say what they do. */
  void (*set_endpoint) (AgsBackend *self, const AgsEndpoint *endpoint);
  void (*wake) (AgsBackend *self);
  void (*leave) (AgsBackend *self);
  GStrv (*dup_secrets) (AgsBackend *self);
  gint64 (*get_clock_offset) (AgsBackend *self);
  AgsRoute *(*new_route) (AgsBackend *self);

  /* UUIDs by default. */
  char *(*new_session_id) (void);
  char *(*new_prompt_id) (void);

  AgsStream *(*open_stream) (AgsBackend *self, const AgsTopic *topic, const char *cursor);

  /* Each of the rest runs in a fiber, and its arguments last until it returns. */

  /* Whether a server of this generation answers and accepts the secret. The cheapest request that
   * can tell, on a fresh connection. AGS_ERROR_AUTH only if the refusal looks like this kind's.
   * This is where a backend sets the traits that it has to learn. */
  gboolean (*ping) (AgsBackend *self, GError **error);
  /* For a protocol that pairs: the secret that the server gives for @code, which is used up. */
  char *(*pair) (AgsBackend *self, const char *code, GError **error);

  /* A snapshot, with a cursor if streams can resume; or the page that @older names. Of a log:
   * a live batch with what follows the topic's cursor. */
  AgsBatch *(*fetch) (AgsBackend *self, const AgsTopic *topic, const char *older, GError **error);

  /* The folders that the server knows, its default one first. */
  GStrv (*list_folders) (AgsBackend *self, GError **error);
  /* The server's own spelling of a folder that sessions can use, or an error that says why not. */
  char *(*check_folder) (AgsBackend *self, const char *folder, GError **error);
  /* The topic's id is NULL for a session that is not yet created. */
  AgsSetup *(*describe) (AgsBackend *self, const AgsTopic *topic, GError **error);

  /* Optional, for an agent that runs only when there is work. Has it ready for a prompt with
   * @options, which may be NULL, and sends none. The topic is as for describe; with no topic, it
   * looks for sessions. Its errors are those of send, but never leave a doubt. */
  gboolean (*prepare) (AgsBackend *self, const AgsTopic *topic, GVariant *options, GError **error);
  /* Optional. Starts the reads with which it would begin to send @prompt, so that they travel
   * beside the checkpoint. It does not wait, and may be called twice. Until @is_admitted, it must
   * not have the agent open the topic's folder. */
  void (*look_ahead) (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                      gboolean is_admitted);
  /* Of an agent that uses pipes. The first also shows whether it can be started at all. */
  AgsSignIn *(*describe_sign_in) (AgsBackend *self, GError **error);
  gboolean (*sign_in) (AgsBackend *self, const char *method, GError **error);
  /* The id under which the session now exists, and asks before commands and edits. That is the
   * topic's, unless the agent chooses ids itself. Safe to repeat. */
  char *(*create_session) (AgsBackend *self, const AgsTopic *topic, GError **error);
  /* The id of the execution that will run the prompt. After an error for which
   * ags_error_is_doubtful () holds, it is called again only once find_prompt has said no. It first
   * makes sure of the prompt's level of asking. If the prompt itself would escape that, the error
   * is AGS_ERROR_UNASKED, until AGS_OPTION_CONSENT holds its message. */
  char *(*send) (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                 GError **error);
  gboolean (*find_prompt) (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                           AgsArrival *arrival, GError **error);
  /* Once that execution has been told to stop, or has already ended. Never stops another.
   * AGS_ERROR_RESYNC if it should be asked again in a moment. */
  gboolean (*stop) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                    GError **error);
  /* AGS_ERROR_GONE if the server no longer holds the request. */
  gboolean (*answer) (AgsBackend *self, const AgsTopic *topic, const AgsAnswer *answer,
                      GError **error);
  gboolean (*rename) (AgsBackend *self, const AgsTopic *topic, const char *title, GError **error);

  /* These are called only if the capabilities name them. */

  gboolean (*command) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                       AgsCommand command, GError **error);
  /* The text of the file at @path, or the names in it, a line each, if that ends in a slash; "" if
   * there is none. It opens no folder for the agent. Without AGS_CAN_PEEK it may read only files in
   * the server’s own folders, or be NULL. */
  char *(*peek) (AgsBackend *self, const char *path, GError **error);
  /* Once the running turn asks at that level. */
  gboolean (*set_asking) (AgsBackend *self, const AgsTopic *topic, const char *value,
                          GError **error);
  /* The list of sessions holds archived ones too. */
  gboolean (*archive) (AgsBackend *self, const AgsTopic *topic, gboolean archived, GError **error);
  gboolean (*settle) (AgsBackend *self, const AgsTopic *topic, gboolean settled, GError **error);
  /* It succeeds also if the session was gone already. */
  gboolean (*remove) (AgsBackend *self, const AgsTopic *topic, GError **error);
  /* The id of a new session, with all that came before that execution. */
  char *(*fork) (AgsBackend *self, const AgsTopic *topic, const char *execution_id, GError **error);
  /* Its error is the one that the revert would end in. */
  AgsRevertPlan *(*plan_revert) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                                 GError **error);
  /* Once that execution and the later ones are gone, and files restored by a fresh plan. */
  gboolean (*revert) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                      AgsRevertReach reach, GError **error);
  /* Once what the revert to that execution took is back. */
  gboolean (*undo_revert) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                           GError **error);
  /* Once the server has begun to sum the session up. */
  gboolean (*compact) (AgsBackend *self, const AgsTopic *topic, GError **error);
  /* Paths in the topic’s folder, the best match first. The topic’s id may be NULL. */
  GStrv (*find_files) (AgsBackend *self, const AgsTopic *topic, const char *query, GError **error);
  /* One unified diff, with a section for each file: the net changes of that execution or, for
   * NULL, of the session. */
  char *(*list_changes) (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                         GError **error);
  gboolean (*measure) (AgsBackend *self, const AgsTopic *topic, AgsUsage *usage, GError **error);

  /* These stand in for our own Git and terminal, where the folder is on another computer. The
   * topic’s id may be NULL. */

  /* A unified diff of what is uncommitted in its folder, or of its whole branch. */
  char *(*list_checkout) (AgsBackend *self, const AgsTopic *topic, gboolean is_branch,
                          GError **error);
  /* The folder of a new worktree of that folder’s repository. */
  char *(*make_worktree) (AgsBackend *self, const AgsTopic *topic, GError **error);
  AgsRemoteShell *(*run_shell) (AgsBackend *self, const AgsTopic *topic, GError **error);
};

AgsSetup *ags_setup_copy (const AgsSetup *setup);
void ags_setup_free (AgsSetup *setup);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsSetup, ags_setup_free)

/* It asks the network for nothing until it is used. */
AgsBackend *ags_backend_new (GType type, const AgsProtocol *protocol);
const AgsProtocol *ags_backend_get_protocol (AgsBackend *self);

/* Until a ping has been answered, what is usual for its generation. */
const AgsTraits *ags_backend_get_traits (AgsBackend *self);
gboolean ags_backend_can (AgsBackend *self, AgsCapabilities capability);
gboolean ags_backend_reads_files (AgsBackend *self);

/* For subclasses. */
void ags_backend_set_traits (AgsBackend *self, const AgsTraits *traits);

const AgsEndpoint *ags_backend_get_endpoint (AgsBackend *self);
/* Applies to later requests. */
void ags_backend_set_endpoint (AgsBackend *self, const AgsEndpoint *endpoint);
/* Makes it distrust what it holds open, after a suspend for instance. */
void ags_backend_wake (AgsBackend *self);
/* For an agent that uses pipes, on the way out: the turns that are live, or may be, go on without
 * us. It does not wait. An endpoint with no host follows, and ends the other processes. */
void ags_backend_leave (AgsBackend *self);
/* Each credential that it sends, in each form that that takes, to keep them out of other text. */
GStrv ags_backend_dup_secrets (AgsBackend *self);
/* What to add to our clock to get the server's, in milliseconds. */
gint64 ags_backend_get_clock_offset (AgsBackend *self);
/* The way to its server, for finding where that fails. NULL if it has no address. */
AgsRoute *ags_backend_new_route (AgsBackend *self);

char *ags_backend_new_session_id (AgsBackend *self);
char *ags_backend_new_prompt_id (AgsBackend *self);

AgsStream *ags_backend_open_stream (AgsBackend *self, const AgsTopic *topic, const char *cursor);
void ags_backend_look_ahead (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                             gboolean is_admitted);

/* Whether a server of ours would load a session's folder as soon as it is asked about it. An agent
 * that uses pipes minds its gate itself, when it has to start. */
gboolean ags_backend_is_gated (AgsBackend *self);
/* For fibers. Whether @folder passes the gate of such a server, as every call and stream asks
 * first. @consent is as for the gate. */
gboolean ags_backend_enter_folder (AgsBackend *self, const char *folder, const char *consent,
                                   GError **error);
/* Likewise, for work under way. A folder that this process of the server has been let into stays
 * open for that, or a turn that adds a program could not be followed or stopped. */
gboolean ags_backend_stay_in_folder (AgsBackend *self, const char *folder, GError **error);
/* One or the other, as the topic says. */
gboolean ags_backend_reach_topic (AgsBackend *self, const AgsTopic *topic, GError **error);

/* For fibers. Each calls the method of its name with copies of its arguments, so it is the caller's
 * to look again at what may have changed. None returns within the start of its fiber, and one may
 * succeed though that was cancelled. */
gboolean ags_backend_ping (AgsBackend *self, GError **error);
char *ags_backend_pair (AgsBackend *self, const char *code, GError **error);
AgsBatch *ags_backend_fetch (AgsBackend *self, const AgsTopic *topic, const char *older,
                             GError **error);
GStrv ags_backend_list_folders (AgsBackend *self, GError **error);
char *ags_backend_check_folder (AgsBackend *self, const char *folder, GError **error);
AgsSetup *ags_backend_describe (AgsBackend *self, const AgsTopic *topic, GError **error);
gboolean ags_backend_prepare (AgsBackend *self, const AgsTopic *topic, GVariant *options,
                              GError **error);
AgsSignIn *ags_backend_describe_sign_in (AgsBackend *self, GError **error);
gboolean ags_backend_sign_in (AgsBackend *self, const char *method, GError **error);
char *ags_backend_create_session (AgsBackend *self, const AgsTopic *topic, GError **error);
char *ags_backend_send (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                        GError **error);
gboolean ags_backend_find_prompt (AgsBackend *self, const AgsTopic *topic,
                                  const AgsPromptRecord *prompt, AgsArrival *arrival,
                                  GError **error);
gboolean ags_backend_stop (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                           GError **error);
gboolean ags_backend_answer (AgsBackend *self, const AgsTopic *topic, const AgsAnswer *answer,
                             GError **error);
gboolean ags_backend_rename (AgsBackend *self, const AgsTopic *topic, const char *title,
                             GError **error);
gboolean ags_backend_command (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                              AgsCommand command, GError **error);
char *ags_backend_peek (AgsBackend *self, const char *path, GError **error);
gboolean ags_backend_set_asking (AgsBackend *self, const AgsTopic *topic, const char *value,
                                 GError **error);
gboolean ags_backend_archive (AgsBackend *self, const AgsTopic *topic, gboolean archived,
                              GError **error);
gboolean ags_backend_settle (AgsBackend *self, const AgsTopic *topic, gboolean settled,
                             GError **error);
gboolean ags_backend_remove (AgsBackend *self, const AgsTopic *topic, GError **error);
char *ags_backend_fork (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                        GError **error);
AgsRevertPlan *ags_backend_plan_revert (AgsBackend *self, const AgsTopic *topic,
                                        const char *execution_id, GError **error);
gboolean ags_backend_revert (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                             AgsRevertReach reach, GError **error);
gboolean ags_backend_undo_revert (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                                  GError **error);
gboolean ags_backend_compact (AgsBackend *self, const AgsTopic *topic, GError **error);
GStrv ags_backend_find_files (AgsBackend *self, const AgsTopic *topic, const char *query,
                              GError **error);
char *ags_backend_list_changes (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                                GError **error);
char *ags_backend_list_checkout (AgsBackend *self, const AgsTopic *topic, gboolean is_branch,
                                 GError **error);
char *ags_backend_make_worktree (AgsBackend *self, const AgsTopic *topic, GError **error);
AgsRemoteShell *ags_backend_run_shell (AgsBackend *self, const AgsTopic *topic, GError **error);
gboolean ags_backend_measure (AgsBackend *self, const AgsTopic *topic, AgsUsage *usage,
                              GError **error);

G_END_DECLS
