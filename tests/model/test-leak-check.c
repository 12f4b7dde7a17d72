/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The leak checker passes over what libraries allocate as they load, and over nothing else. */

#include "config.h"

#include <glib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

static void
test_outgrown_quarks_are_no_leak (void)
{
  for (guint i = 0; i < 2048; i++)
    {
      g_autofree char *name = g_strdup_printf ("quark-%u", i);

      g_quark_from_string (name);
    }

  g_assert_false (__lsan_do_recoverable_leak_check ());
}

static gpointer
leak (gpointer data)
{
  g_assert_nonnull (g_malloc (16384));
  return NULL;
}

static void
test_our_leak_is_found (void)
{
  if (g_test_subprocess ())
    {
      g_thread_join (g_thread_new ("leak", leak, NULL));
      __lsan_do_leak_check ();
      return;
    }

  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_stderr ("*leak of 16384 byte*");
}
#endif

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
#ifdef __SANITIZE_ADDRESS__
  g_test_add_func ("/leak-check/outgrown-quarks-are-no-leak", test_outgrown_quarks_are_no_leak);
  g_test_add_func ("/leak-check/our-leak-is-found", test_our_leak_is_found);
#endif
  return g_test_run ();
}
