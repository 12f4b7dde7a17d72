/* SPDX-License-Identifier: GPL-3.0-or-later */

/*
 * agent-shell-relay SUBCOMMAND [ARGUMENT…]
 *
 * What the app runs on a machine whose agents have to outlive it. It needs only libc.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "relay/ags-keeper-commands.h"
#include "relay/ags-serve.h"

#define EXIT_USAGE 2

static int
print_version (int argc, char **argv)
{
  return puts ("agent-shell-relay") < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* Each gets its own name as argv[0]. */
static const struct
{
  const char *name;
  int (*run) (int argc, char **argv);
} subcommands[] = {
  { "--version", print_version }, { "attach", ags_attach_main }, { "delete", ags_delete_main },
  { "list", ags_list_main },      { "serve", ags_serve_main },
};

int
main (int argc, char **argv)
{
  /* It runs itself as /proc/self/exe. */
  prctl (PR_SET_NAME, "agent-shell-relay");

  for (size_t i = 0; argc > 1 && i < sizeof subcommands / sizeof *subcommands; i++)
    if (strcmp (argv[1], subcommands[i].name) == 0)
      return subcommands[i].run (argc - 1, argv + 1);

  fputs ("agent-shell-relay is run by Agent Shell.\n", stderr);
  return EXIT_USAGE;
}
