/* SPDX-License-Identifier: GPL-3.0-or-later */

/* libFuzzer’s entry points. AGS_FUZZ_TARGET names the target. */

#include "ags-fuzz.h"

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *bytes, gsize length);

static AgsFuzzTarget target;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  target = ags_fuzz_find (g_getenv ("AGS_FUZZ_TARGET") ?: "");
  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, gsize length)
{
  if (length > 0)
    target ((const char *) bytes, length);
  return 0;
}
