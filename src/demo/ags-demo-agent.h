/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Starts `opencode serve` on the model at @model_address, with the sample project and a home of
 * its own under @folder. It shares our standard output, and so announces its own address.
 * @command is the path of OpenCode, or of a program that runs it and then its arguments. */
GSubprocess *ags_demo_agent_start (GStrv command, const char *folder, const char *model_address,
                                   GError **error);

G_END_DECLS
