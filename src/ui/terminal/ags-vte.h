/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* What the app needs of VTE. That is in a module, which is loaded with the first terminal: its
 * libraries would add to every launch. Its view has the signals of a VteTerminal. */

#define AGS_VTE_MODULE "libagent-shell-vte.so"
#define AGS_VTE_SYMBOL "ags_vte"

typedef struct
{
  GtkWidget *(*new_view) (void);
  /* A program that only stands in for another must leave the terminal for that one to take. If it
   * cannot be started, the view says why, and emits "child-exited". */
  void (*spawn) (GtkWidget *view, GStrv argv, gboolean stands_in);
  void (*feed) (GtkWidget *view, const char *text, gsize length);
  void (*get_size) (GtkWidget *view, guint *n_columns, guint *n_rows);
  void (*set_dark) (GtkWidget *view, gboolean is_dark);
  /* NULL if there is none. */
  char *(*dup_selection) (GtkWidget *view);
  void (*paste) (GtkWidget *view);
} AgsVte;

G_END_DECLS
