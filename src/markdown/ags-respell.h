/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes the text of a block again, so that cmark reads in it what the model meant. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What cmark has no spelling for is left to our extension. The first two go before and after the
 * source of a node. */
#define AGS_RAW_MARK '\1'
#define AGS_ADDRESS_MARK '\2'
/* These show nothing. They stand beside emphasis, where cmark takes them for a letter and a space.
 */
#define AGS_SILENT_LETTER '\3'
#define AGS_SILENT_SPACE '\f'

/* @text is valid UTF-8. Returns NULL if it has no signs at all. */
char *ags_respell (const char *text, gboolean is_cell);

G_END_DECLS
