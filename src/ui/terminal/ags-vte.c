/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/terminal/ags-vte.h"

#include <vte/vte.h>

#define SCROLLBACK_LINES 10000
#define N_COLORS 16

/* From GNOME’s palette, in shades that can be read on a light view and on a dark one. */
static const char *const palettes[2][N_COLORS + 1] = {
  { "#241f31", "#c01c28", "#1b8553", "#9c6e03", "#1a5fb4", "#813d9c", "#107c8c", "#9a9996",
    "#5e5c64", "#e01b24", "#26a269", "#c64600", "#1c71d8", "#9141ac", "#0f8f9f", "#77767b",
    "#241f31" },
  { "#3d3846", "#f66151", "#57e389", "#f5c211", "#62a0ea", "#c061cb", "#33c7de", "#deddda",
    "#9a9996", "#ff7b63", "#8ff0a4", "#f8e45c", "#99c1f1", "#dc8add", "#93ddc2", "#ffffff",
    "#f6f5f4" },
};

static GtkWidget *
new_view (void)
{
  return g_object_new (VTE_TYPE_TERMINAL, "scrollback-lines", SCROLLBACK_LINES, "audible-bell",
                       FALSE, "hexpand", TRUE, "vexpand", TRUE, "font-scale", 0.9, NULL);
}

static void
spawned_cb (VteTerminal *view, GPid pid, GError *error, gpointer data)
{
  if (view == NULL || error == NULL)
    return;

  vte_terminal_feed (view, error->message, -1);
  g_signal_emit_by_name (view, "child-exited", 1);
}

static void
spawn (GtkWidget *view, GStrv argv, gboolean stands_in)
{
  vte_terminal_spawn_async (VTE_TERMINAL (view), stands_in ? VTE_PTY_NO_CTTY : VTE_PTY_DEFAULT, "/",
                            argv, NULL,
                            G_SPAWN_SEARCH_PATH | (GSpawnFlags) VTE_SPAWN_NO_SYSTEMD_SCOPE, NULL,
                            NULL, NULL, -1, NULL, spawned_cb, NULL);
}

static void
feed (GtkWidget *view, const char *text, gsize length)
{
  vte_terminal_feed (VTE_TERMINAL (view), text, (gssize) length);
}

static void
get_size (GtkWidget *view, guint *n_columns, guint *n_rows)
{
  *n_columns = vte_terminal_get_column_count (VTE_TERMINAL (view));
  *n_rows = vte_terminal_get_row_count (VTE_TERMINAL (view));
}

static void
set_dark (GtkWidget *view, gboolean is_dark)
{
  GdkRGBA colors[N_COLORS + 1], background;

  for (int i = 0; i <= N_COLORS; i++)
    gdk_rgba_parse (&colors[i], palettes[is_dark][i]);
  gdk_rgba_parse (&background, is_dark ? "#1e1e1e" : "#ffffff");
  vte_terminal_set_colors (VTE_TERMINAL (view), &colors[N_COLORS], &background, colors, N_COLORS);
}

static char *
dup_selection (GtkWidget *view)
{
  return vte_terminal_get_has_selection (VTE_TERMINAL (view))
             ? vte_terminal_get_text_selected (VTE_TERMINAL (view), VTE_FORMAT_TEXT)
             : NULL;
}

static void
paste (GtkWidget *view)
{
  vte_terminal_paste_clipboard (VTE_TERMINAL (view));
}

G_MODULE_EXPORT const AgsVte ags_vte = { new_view, spawn,         feed, get_size,
                                         set_dark, dup_selection, paste };
