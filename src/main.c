/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>

#include "net/ags-http.h"
#include "ui/ags-application.h"
#include "ui/widgets/ags-compat.h"

#define LAUNCH_SECONDS 3
#define SECRET_VARIABLE "AGENT_SHELL_TOKEN"

/* Keeps the secret from the programs that we start, and from those that read /proc. */
static char *
take_secret (void)
{
  char *value = getenv (SECRET_VARIABLE);
  char *secret;

  if (value == NULL)
    return NULL;

  secret = *value != '\0' ? g_strdup (value) : NULL;
  explicit_bzero (value, strlen (value));
  g_unsetenv (SECRET_VARIABLE);
  return secret;
}

/* Reading styles, templates and history leaves megabytes free amid the heap. */
static gboolean
return_free_memory (gpointer user_data)
{
#ifdef __GLIBC__
  malloc_trim (0);
#endif
  return G_SOURCE_REMOVE;
}

int
main (int argc, char **argv)
{
  g_autoptr (AgsApplication) application = NULL;
  g_autofree char *secret = NULL;

  /* The environment can be changed safely only before there are threads. */
  ags_http_set_up ();
  secret = take_secret ();

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_application_name (_ ("Agent Shell"));

  application = ags_application_new (secret);
  g_signal_connect (application, "startup", G_CALLBACK (ags_compat_mend_accessibility), NULL);
  g_timeout_add_seconds (LAUNCH_SECONDS, return_free_memory, NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
