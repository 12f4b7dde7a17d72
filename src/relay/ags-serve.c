/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "relay/ags-serve.h"

#include <stdlib.h>

int
ags_serve_main (int argc, char **argv)
{
  return EXIT_FAILURE;
}
