/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A host whose link can fail at any byte. It runs each subcommand of the real relay here, in the
 * test's cache, which has to be an isolated one. */

#pragma once

#include "host/ags-host.h"

#define AGS_TYPE_TEST_LINK (ags_test_link_get_type ())
G_DECLARE_FINAL_TYPE (AgsTestLink, ags_test_link, AGS, TEST_LINK, AgsHost)

/* It is reached. */
AgsHost *ags_test_link_new (void);

/* Only so many more bytes get there and back, until the link is cut or mended. */
void ags_test_link_silence (AgsHost *host, gsize n_there, gsize n_back);
/* The other end does not notice, and what was on its way stays so. */
void ags_test_link_cut (AgsHost *host);
void ags_test_link_mend (AgsHost *host);
/* The other end of links that were cut notices, after getting the rest if that @arrives. */
void ags_test_link_settle (AgsHost *host, gboolean arrives);
void ags_test_link_kill_bridges (AgsHost *host);

/* The next stream gives these bytes, and runs no relay. */
void ags_test_link_play (AgsHost *host, GBytes *answer);
/* Runs that in place of the relay. */
void ags_test_link_set_program (AgsHost *host, const char *program);
gsize ags_test_link_count_bytes_back (AgsHost *host);
