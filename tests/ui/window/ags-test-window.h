/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The real window and engine, on the fake clock and fake servers. Each server has the one session
 * "s", whose title is "a", "b" and so on. */

#pragma once

#include "ags-fake-backend.h"
#include "ags-fake-clock.h"
#include "ui/ags-window.h"

#define N_SERVERS 3

typedef struct
{
  char *directory;
  AgsClock *clock;
  AgsEngine *engine;
  AgsAttention *attention;
  AgsServer *servers[N_SERVERS];
  AgsSession *sessions[N_SERVERS];
  AgsFakeBackend *fakes[N_SERVERS];
  AgsConversation *conversations[N_SERVERS];
  GtkWidget *window;
} Desk;

void desk_add_test (const char *path, void (*test) (Desk *, gconstpointer));

/* Of the fake clock; and then the window is drawn. */
void desk_pass (Desk *self, gint64 milliseconds);
void desk_resize (Desk *self, int width, int height);
/* That server’s session asks to run @command, in a request with it as its id. */
void desk_ask (Desk *self, guint server, const char *command);
void desk_put (Desk *self, guint server, AgsPhase phase, const AgsPartRecord *part);

/* These find the first that is visible, by its type’s name or a label’s text, or NULL. */
GtkWidget *find_type (GtkWidget *within, const char *name);
GtkWidget *find_text (GtkWidget *within, const char *text);
graphene_rect_t get_place (GtkWidget *widget);
