/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a turn changed, as far as its finished tool calls tell. */

#pragma once

#include "model/ags-execution.h"

G_BEGIN_DECLS

/* Whether @part is one of those calls. @path is then that of its file, or NULL. */
gboolean ags_part_is_edit (AgsPart *part, const char **path);
AgsTally ags_tally_edits (AgsExecution *execution);

G_END_DECLS
