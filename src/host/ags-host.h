/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A machine on which programs run. Whatever starts a program goes through one.
 *
 * One that is not this computer is at the end of a link. What needs that fails with one of
 * AgsError's transport errors while it is down, and only ags_host_reach () brings it up.
 *
 * Signals:
 *   reached ()        There is a new link.
 *   lost (GError *)   There is none any more, and all that used it has failed. A link that is
 *                     replaced gives one signal after the other. */

#pragma once

#include "host/ags-process.h"
#include "host/ags-remote-shell.h"

G_BEGIN_DECLS

typedef struct
{
  GStrv argv;      /* the first is an absolute path, or a name to look for where users install */
  GStrv folders;   /* it runs in the first that exists */
  GStrv variables; /* NAME=VALUE, beside those that the host gives it; or NULL */
  gboolean takes_input;
  /* With an owner, the process is an AgsKeptProcess, which a later run of the app can find under
   * that name. Letters, digits and dashes. */
  char *owner;
  gboolean is_log; /* its output may be dropped when the journal is full, rather than wait */
} AgsLaunch;

typedef struct
{
  int status; /* as a shell gives it */
  GString *output;
  GString *errors;
} AgsOutcome;

/* For one that owns its strings. */
void ags_launch_clear (AgsLaunch *launch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsLaunch, ags_launch_clear)

#define AGS_TYPE_HOST (ags_host_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsHost, ags_host, AGS, HOST, GObject)

struct _AgsHostClass
{
  GObjectClass parent_class;

  char *(*find_program) (AgsHost *self, const char *name);
  AgsProcess *(*spawn) (AgsHost *self, const AgsLaunch *launch, GError **error);
  GIOStream *(*open_relay) (AgsHost *self, const char *const *arguments, gboolean needs_login,
                            GError **error);

  /* Of this computer. Adds the words that, run here, run @argv there. */
  void (*add_command) (AgsHost *self, GStrvBuilder *command, const char *const *argv);

  /* Of a host at the end of a link. The first is for ags_command_run (). */
  gboolean (*run) (AgsHost *self, const char *const *argv, const GString *input,
                   AgsOutcome *outcome, GError **error);
  gboolean (*reach) (AgsHost *self, GError **error);
  gboolean (*is_reached) (AgsHost *self);
  gboolean (*check) (AgsHost *self, GError **error);
  void (*wake) (AgsHost *self);
  void (*forget_refusal) (AgsHost *self);
  GIOStream *(*connect) (AgsHost *self, const char *address, guint16 port, GError **error);
  AgsRemoteShell *(*open_shell) (AgsHost *self, const char *const *argv, GError **error);
  const char *(*get_name) (AgsHost *self);
  const char *(*get_machine) (AgsHost *self);
  const char *(*get_home) (AgsHost *self);
  const char *(*get_data_folder) (AgsHost *self);
};

/* As shown to people; NULL for this computer. */
const char *ags_host_get_name (AgsHost *self);
/* As it is stored, and as ags_get_host () takes it. */
static inline const char *
ags_host_get_machine (AgsHost *self)
{
  return (AGS_HOST_GET_CLASS (self)->get_machine ?: ags_host_get_name) (self);
}
/* The user's home folder there, and the one for what the app keeps there. Both are NULL until it
 * has been reached once. */
const char *ags_host_get_home (AgsHost *self);
const char *ags_host_get_data_folder (AgsHost *self);

/* For fibers. Returns at once if the link is up; otherwise all who call share one attempt, which
 * asks the user nothing. AGS_ERROR_AUTH if that would be needed. */
gboolean ags_host_reach (AgsHost *self, GError **error);
gboolean ags_host_is_reached (AgsHost *self);
/* For fibers. One round trip. A link that leaves anything unanswered is replaced. */
gboolean ags_host_check (AgsHost *self, GError **error);
/* Makes it distrust its link, after a suspend for instance. */
void ags_host_wake (AgsHost *self);
/* For the user's Retry: the next attempt is really made, though the last one was refused. */
void ags_host_forget_refusal (AgsHost *self);

/* None of these three waits: what is written travels right behind the request, and a failure at the
 * other end shows as the end of the stream or of the shell. */

/* The input and output of the relay, run there with @arguments, and with the variables of the
 * user's login if it @needs_login. Closing the stream closes its input. */
GIOStream *ags_host_open_relay (AgsHost *self, const char *const *arguments, gboolean needs_login,
                                GError **error);
/* Only for a host with a name. @address is numeric, and one of its loopback. */
GIOStream *ags_host_connect (AgsHost *self, const char *address, guint16 port, GError **error);
/* Likewise. Runs @argv in a terminal there. */
AgsRemoteShell *ags_host_open_shell (AgsHost *self, const char *const *argv, GError **error);

/* For fibers. The path of an installed program, or NULL. */
char *ags_host_find_program (AgsHost *self, const char *name);

/* The error is a sentence: G_IO_ERROR_NOT_FOUND for a missing program or folder. A host that finds
 * that out only later has the process say so on standard error, and exit with this status. */
#define AGS_EXIT_CANNOT_RUN 127
AgsProcess *ags_host_spawn (AgsHost *self, const AgsLaunch *launch, GError **error);

/* The words that, run here, run @argv there with their input and output. */
GStrv ags_host_wrap_command (AgsHost *self, const char *const *argv);

/* For fibers. The output of a program that needs what ags_host_spawn () gives it. It is ended after
 * half a minute. The error has its last words. */
char *ags_host_capture (AgsHost *self, const AgsLaunch *launch, GError **error);

G_END_DECLS
