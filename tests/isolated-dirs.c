/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For tests that use G_TEST_OPTION_ISOLATE_DIRS, with which GLib leaks the folders' names on
 * purpose. Only the slow unwinder sees far enough into GLib to tell those leaks from ours. It
 * takes most of their time, so it stops early: for longer traces, raise malloc_context_size in
 * ASAN_OPTIONS. */

#include "config.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

const char *
__asan_default_options (void)
{
  /* The last is the test server's, whose own options give way to these. */
  return "fast_unwind_on_malloc=0:malloc_context_size=8:intercept_tls_get_addr=0";
}

const char *
__lsan_default_suppressions (void)
{
  return "leak:g_set_user_dirs";
}
#endif
