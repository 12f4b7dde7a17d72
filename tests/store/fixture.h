/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A store that has yet to open its file, and a server and a session that are not in it. */

#pragma once

#include "ags-test-store.h"

typedef struct
{
  char *directory;
  char *path;
  AgsStore *store;
  AgsServer *server;
  AgsSession *session;
  AgsTranscript *transcript;
  AgsUnsaved *unsaved;
} Fixture;

void fixture_set_up (Fixture *f, gconstpointer data);
void fixture_tear_down (Fixture *f, gconstpointer data);

void fixture_reopen (Fixture *f);
