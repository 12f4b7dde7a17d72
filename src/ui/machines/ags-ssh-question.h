/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The dialog for each thing that has to be asked on the way to a machine. */

#pragma once

#include <adwaita.h>

#include "host/ags-ssh-dialer.h"

G_BEGIN_DECLS

/* For fibers. Gives what an AgsSshAskFunc does. @machine is its name. The dialog goes if the fiber
 * is cancelled. */
char *ags_ssh_question_ask (const AgsSshQuestion *question, const char *machine, GtkWidget *parent);

G_END_DECLS
