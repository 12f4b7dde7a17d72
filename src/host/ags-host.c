/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-host.h"

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "net/ags-error.h"

#define CAPTURE_SECONDS 30

G_DEFINE_ABSTRACT_TYPE (AgsHost, ags_host, G_TYPE_OBJECT)

static const char *
get_home (AgsHost *self)
{
  return g_get_home_dir ();
}

static const char *
get_data_folder (AgsHost *self)
{
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), GETTEXT_PACKAGE, NULL);

  return g_intern_string (folder);
}

static void
ags_host_class_init (AgsHostClass *klass)
{
  klass->get_home = get_home;
  klass->get_data_folder = get_data_folder;

  AGS_SIGNAL (klass, "reached", 0);
  AGS_SIGNAL (klass, "lost", 1, G_TYPE_ERROR);
}

static void
ags_host_init (AgsHost *self)
{
}

const char *
ags_host_get_name (AgsHost *self)
{
  AgsHostClass *klass = AGS_HOST_GET_CLASS (self);

  return klass->get_name != NULL ? klass->get_name (self) : NULL;
}

const char *
ags_host_get_home (AgsHost *self)
{
  return AGS_HOST_GET_CLASS (self)->get_home (self);
}

const char *
ags_host_get_data_folder (AgsHost *self)
{
  return AGS_HOST_GET_CLASS (self)->get_data_folder (self);
}

gboolean
ags_host_reach (AgsHost *self, GError **error)
{
  if (ags_host_is_reached (self) || AGS_HOST_GET_CLASS (self)->reach (self, error))
    return TRUE;

  if (error != NULL)
    ags_error_blame_host (*error);
  return FALSE;
}

gboolean
ags_host_is_reached (AgsHost *self)
{
  AgsHostClass *klass = AGS_HOST_GET_CLASS (self);

  return klass->is_reached == NULL || klass->is_reached (self);
}

gboolean
ags_host_check (AgsHost *self, GError **error)
{
  AgsHostClass *klass = AGS_HOST_GET_CLASS (self);

  return klass->check == NULL || klass->check (self, error);
}

void
ags_host_wake (AgsHost *self)
{
  if (AGS_HOST_GET_CLASS (self)->wake != NULL)
    AGS_HOST_GET_CLASS (self)->wake (self);
}

void
ags_host_forget_refusal (AgsHost *self)
{
  if (AGS_HOST_GET_CLASS (self)->forget_refusal != NULL)
    AGS_HOST_GET_CLASS (self)->forget_refusal (self);
}

GIOStream *
ags_host_open_relay (AgsHost *self, const char *const *arguments, gboolean needs_login,
                     GError **error)
{
  return AGS_HOST_GET_CLASS (self)->open_relay (self, arguments, needs_login, error);
}

GIOStream *
ags_host_connect (AgsHost *self, const char *address, guint16 port, GError **error)
{
  return AGS_HOST_GET_CLASS (self)->connect (self, address, port, error);
}

AgsRemoteShell *
ags_host_open_shell (AgsHost *self, const char *const *argv, GError **error)
{
  return AGS_HOST_GET_CLASS (self)->open_shell (self, argv, error);
}

char *
ags_host_find_program (AgsHost *self, const char *name)
{
  return AGS_HOST_GET_CLASS (self)->find_program (self, name);
}

AgsProcess *
ags_host_spawn (AgsHost *self, const AgsLaunch *launch, GError **error)
{
  return AGS_HOST_GET_CLASS (self)->spawn (self, launch, error);
}

GStrv
ags_host_wrap_command (AgsHost *self, const char *const *argv)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  AGS_HOST_GET_CLASS (self)->add_command (self, builder, argv);
  return g_strv_builder_end (builder);
}

static gboolean
end_cb (gpointer process)
{
  ags_process_end (process);
  return G_SOURCE_CONTINUE;
}

char *
ags_host_capture (AgsHost *self, const AgsLaunch *launch, GError **error)
{
  g_autoptr (AgsProcess) process = ags_host_spawn (self, launch, error);
  g_autoptr (GOutputStream) output = g_memory_output_stream_new_resizable ();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM (output);
  g_autofree char *last_words = NULL;
  gboolean has_ended;
  guint deadline;
  int status;

  if (process == NULL)
    return NULL;

  deadline = g_timeout_add_seconds (CAPTURE_SECONDS, end_cb, process);
  has_ended = g_output_stream_splice_finish (
                  output,
                  AGS_AWAIT (g_output_stream_splice_async, output, ags_process_get_stdout (process),
                             G_OUTPUT_STREAM_SPLICE_NONE, G_PRIORITY_DEFAULT),
                  error)
                  >= 0
              && ags_process_await_exit (process, &status, error);
  g_source_remove (deadline);
  if (!has_ended)
    return NULL;
  if (status == 0)
    return g_utf8_make_valid (g_memory_output_stream_get_data (memory) ?: "",
                              (gssize) g_memory_output_stream_get_data_size (memory));

  last_words = ags_process_dup_last_words (process);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, last_words);
  return NULL;
}

void
ags_launch_clear (AgsLaunch *launch)
{
  g_clear_pointer (&launch->argv, g_strfreev);
  g_clear_pointer (&launch->folders, g_strfreev);
  g_clear_pointer (&launch->variables, g_strfreev);
  g_clear_pointer (&launch->owner, g_free);
}
