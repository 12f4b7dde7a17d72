/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A machine on which programs run. Whatever starts a program goes through one. */

#pragma once

#include "host/ags-process.h"

G_BEGIN_DECLS

typedef struct
{
  GStrv argv;      /* the first is an absolute path, or a name to look for where users install */
  GStrv folders;   /* it runs in the first that exists */
  GStrv variables; /* NAME=VALUE, beside those that the host gives it; or NULL */
  gboolean takes_input;
} AgsLaunch;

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
  /* Adds the words that, run here, run @argv there. */
  void (*add_command) (AgsHost *self, GStrvBuilder *command, const char *const *argv);
};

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
