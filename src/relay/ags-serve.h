/* SPDX-License-Identifier: GPL-3.0-or-later */

/* agent-shell-relay serve [--patience MILLISECONDS] [--login-patience MILLISECONDS]
 *
 * The far end of a trunk, on its standard input and output. It ends when the app hangs up or has
 * long been silent, once the commands that it runs have. */

#pragma once

int ags_serve_main (int argc, char **argv);
