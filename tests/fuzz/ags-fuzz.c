/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-fuzz.h"

static const struct
{
  const char *name;
  AgsFuzzTarget run;
} targets[] = {
  { "acp", ags_fuzz_acp },
  { "lines", ags_fuzz_lines },
  { "address", ags_fuzz_address },
  { "connect", ags_fuzz_connect },
  { "diff", ags_fuzz_diff },
  { "journal", ags_fuzz_journal },
  { "json", ags_fuzz_json },
  { "keeper", ags_fuzz_keeper },
  { "markdown", ags_fuzz_markdown },
  { "opencode", ags_fuzz_opencode },
  { "opencode2", ags_fuzz_opencode2 },
  { "qwen", ags_fuzz_qwen },
  { "sse", ags_fuzz_sse },
  { "stigmer", ags_fuzz_stigmer },
  { "t3", ags_fuzz_t3 },
  { "trunk", ags_fuzz_trunk },
};

AgsFuzzTarget
ags_fuzz_find (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    if (g_strcmp0 (targets[i].name, name) == 0)
      return targets[i].run;

  g_error ("No target is called “%s”", name);
}
