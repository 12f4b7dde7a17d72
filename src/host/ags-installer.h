/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

/* Installs a program from npm into the app’s own folder, with none of its package’s scripts. */

typedef struct
{
  const char *package; /* with its version */
  const char *program;
  guint node_version; /* the oldest that it runs on */
  /* Told how many packages have come so far. */
  void (*progressed) (guint n_packages, gpointer user_data);
  gpointer user_data;
} AgsInstallation;

/* For fibers. Until it succeeds, nothing is installed. The error is a sentence. */
gboolean ags_install (AgsHost *host, const AgsInstallation *installation, GError **error);

G_END_DECLS
