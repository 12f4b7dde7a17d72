/* SPDX-License-Identifier: GPL-3.0-or-later */

/* libFuzzer’s entry points. AGS_FUZZ_TARGET names the target. */

#include "ags-fuzz.h"

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *bytes, gsize length);

static const struct
{
  const char *name;
  void (*run) (const char *bytes, gsize length);
} targets[] = {
  { "address", ags_fuzz_address },   { "connect", ags_fuzz_connect },
  { "diff", ags_fuzz_diff },         { "json", ags_fuzz_json },
  { "markdown", ags_fuzz_markdown }, { "opencode", ags_fuzz_opencode },
  { "qwen", ags_fuzz_qwen },         { "sse", ags_fuzz_sse },
  { "stigmer", ags_fuzz_stigmer },   { "t3", ags_fuzz_t3 },
};

static gsize chosen;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  while (g_strcmp0 (targets[chosen].name, g_getenv ("AGS_FUZZ_TARGET")) != 0)
    if (++chosen == G_N_ELEMENTS (targets))
      g_error ("AGS_FUZZ_TARGET names no target");

  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, gsize length)
{
  if (length > 0)
    targets[chosen].run ((const char *) bytes, length);
  return 0;
}
