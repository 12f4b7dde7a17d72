/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests of kept processes share. All of it is for fibers. */

#pragma once

#include "ags-test-link.h"
#include "base/ags-fiber.h"
#include "host/ags-kept-process.h"

#define OWNER "owner"

#define AWAIT_THAT(condition)                                                                      \
  for (int _i = 0; !(condition); _i++)                                                             \
    {                                                                                              \
      if (_i == 30000)                                                                             \
        g_error ("%s: never true: %s", G_STRLOC, #condition);                                      \
      ags_fiber_sleep (2, NULL);                                                                   \
    }

/* Runs @test in a fiber with a test link, or with @host; and ends what it leaves to OWNER. */
void add_kept_test (const char *path, void (*test) (AgsHost *host), AgsHost *host);

/* In the home folder, for OWNER. */
AgsKeptProcess *start_script (AgsHost *host, const char *script);
AgsKeptProcess *start_launch (AgsHost *host, const char *script, AgsLaunch launch);

void say (gpointer process, const char *text);
void add_memo (AgsKeptProcess *process, const char *text);
void flush (AgsKeptProcess *process);
/* Without its line feed; NULL at the end. */
char *read_line (gpointer process);
void expect_line (gpointer process, const char *line);
GPid read_pid (gpointer process);
GString *read_rest (gpointer process);
int await_status (gpointer process);
/* As “<input>output[memo]…”, with an ellipsis for a gap. */
char *read_past (AgsKeptProcess *process);
void expect_past (AgsKeptProcess *process, const char *past);

/* A zombie is not. */
gboolean is_alive (GPid pid);
gboolean is_in_home (const char *name);
/* Of OWNER's; NULL once there is none. */
char *find_kept_folder (const char *name);
gboolean has_journal (const char *name);
gsize measure_journal (AgsKeptProcess *process);
/* Returns a socket to its keeper. */
int connect_to_keeper (AgsKeptProcess *process);
GPid find_keeper (AgsKeptProcess *process);
