/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The subcommands that deal with keepers. wire/ags-keeping.h says what they read and write. */

#pragma once

int ags_attach_main (int argc, char **argv);
int ags_list_main (int argc, char **argv);
int ags_delete_main (int argc, char **argv);
