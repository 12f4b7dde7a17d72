/* SPDX-License-Identifier: GPL-3.0-or-later */

/* “agent-shell-relay serve”: the far end of a trunk, on its standard input and output. */

#pragma once

int ags_serve_main (int argc, char **argv);
