/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A chat view in a window, on a fake conversation. */

#pragma once

#include "ags-fake-conversation.h"
#include "ags-test-turns.h"
#include "ui/ags-chat-view.h"

G_BEGIN_DECLS

typedef struct
{
  AgsConversation *conversation;
  AgsTranscript *transcript;
  GtkWidget *window;
  GtkWidget *view;
  GtkWidget *list;
  GtkAdjustment *adjustment;
} Pane;

void pane_add_test (const char *path, void (*test) (Pane *, gconstpointer));
int pane_run_tests (void);

void pane_wait_for_frame (Pane *self);
/* Until the rows show the conversation, and have been drawn. */
void pane_settle (Pane *self);

/* These find the first widget that is shown, whether or not it is scrolled into view, or NULL. */
GtkWidget *pane_find_type (Pane *self, GType type);
GtkWidget *pane_find_text (Pane *self, const char *text);
/* By its label or tooltip. */
GtkWidget *pane_find_button (Pane *self, const char *name);

void pane_click (Pane *self, const char *name);
/* Checks and forgets what the conversation has been asked to do. */
void pane_assert_calls (Pane *self, const char *calls);

G_END_DECLS
