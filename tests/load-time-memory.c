/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Linked into every unit test. Libraries allocate memory as they are loaded, and may let go of it
 * on purpose, as GLib does when it outgrows its first table of quarks. The leak checker is off from
 * before the first library's constructor until just before ours, so it misses nothing of ours. */

#include "config.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

static void
begin_loading (void)
{
  __lsan_disable ();
}

__attribute__ ((section (".preinit_array"),
                used)) static void (*const first) (void) = begin_loading;

__attribute__ ((constructor (101))) static void
end_loading (void)
{
  __lsan_enable ();
}
#endif
