/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-pane.h"

#include "ui/chat/ags-row-model.h"

typedef gboolean (*Predicate) (GtkWidget *widget, gconstpointer data);

GResource *ags_chat_get_resource (void);
GResource *ags_composer_get_resource (void);
GResource *ags_review_get_resource (void);
GResource *ags_search_get_resource (void);
GResource *ags_servers_get_resource (void);
GResource *ags_ui_get_resource (void);

static gboolean has_display;

static GtkWidget *
find (GtkWidget *widget, Predicate matches, gconstpointer data)
{
  GtkWidget *found = matches (widget, data) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_visible (child))
      found = find (child, matches, data);

  return found;
}

static gboolean
is_of_type (GtkWidget *widget, gconstpointer type)
{
  return G_TYPE_CHECK_INSTANCE_TYPE (widget, *(const GType *) type);
}

static gboolean
has_text (GtkWidget *widget, gconstpointer text)
{
  return GTK_IS_LABEL (widget) && g_str_equal (gtk_label_get_text (GTK_LABEL (widget)), text);
}

static gboolean
is_button (GtkWidget *widget, gconstpointer name)
{
  return GTK_IS_BUTTON (widget)
         && (g_strcmp0 (gtk_widget_get_tooltip_text (widget), name) == 0
             || find (widget, has_text, name) != NULL);
}

static void
set_up (Pane *self, gconstpointer data)
{
  self->conversation = ags_fake_conversation_new (AGS_ORIGIN_REMOTE);
  self->transcript = self->conversation->transcript;
  self->view = g_object_new (AGS_TYPE_CHAT_VIEW, NULL);
  self->window = g_object_new (GTK_TYPE_WINDOW, "child", self->view, "default-width", 360,
                               "default-height", 460, "decorated", FALSE, NULL);
  ags_chat_view_set_conversation (AGS_CHAT_VIEW (self->view), self->conversation);

  self->list = pane_find_type (self, GTK_TYPE_LIST_VIEW);
  self->adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->list));
  gtk_widget_grab_focus (self->view);
  gtk_window_present (GTK_WINDOW (self->window));
}

static void
tear_down (Pane *self, gconstpointer data)
{
  g_assert_cmpint (gtk_widget_get_width (self->window), <=, 360);

  gtk_window_destroy (GTK_WINDOW (self->window));
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_assert_finalize_object (self->conversation);
}

static void
test_without_display (void)
{
  g_test_skip ("There is no display");
}

void
pane_add_test (const char *path, void (*test) (Pane *, gconstpointer))
{
  /* Probing for OpenGL loads a driver, which leaks. */
  g_setenv ("GDK_DEBUG", "gl-disable", FALSE);
  has_display = gtk_init_check ();

  if (has_display)
    g_test_add (path, Pane, NULL, set_up, test, tear_down);
  else
    g_test_add_func (path, test_without_display);
}

int
pane_run_tests (void)
{
  g_autoptr (GtkCssProvider) style = NULL;

  if (!has_display)
    return g_test_run ();

  adw_init ();
  g_object_set (gtk_settings_get_default (), "gtk-cursor-blink", FALSE, "gtk-enable-animations",
                FALSE, NULL);
  g_resources_register (ags_chat_get_resource ());
  g_resources_register (ags_composer_get_resource ());
  g_resources_register (ags_review_get_resource ());
  g_resources_register (ags_search_get_resource ());
  g_resources_register (ags_servers_get_resource ());
  g_resources_register (ags_ui_get_resource ());
  style = gtk_css_provider_new ();
  gtk_css_provider_load_from_resource (style, "/org/example/AgentShell/style.css");
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (style),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  return g_test_run ();
}

static void
set_flag (gboolean *flag)
{
  *flag = TRUE;
}

void
pane_wait_for_frame (Pane *self)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (self->window);
  gboolean painted = FALSE;
  gulong id = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (set_flag), &painted);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (!painted)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handler_disconnect (clock, id);
}

void
pane_settle (Pane *self)
{
  GtkSelectionModel *selection = gtk_list_view_get_model (GTK_LIST_VIEW (self->list));
  AgsRowModel *rows = AGS_ROW_MODEL (gtk_no_selection_get_model (GTK_NO_SELECTION (selection)));

  do
    pane_wait_for_frame (self);
  while (ags_row_model_is_stale (rows));

  /* What a frame leaves for the main loop shows in the next. */
  pane_wait_for_frame (self);
  pane_wait_for_frame (self);
}

GtkWidget *
pane_find_type (Pane *self, GType type)
{
  return find (self->view, is_of_type, &type);
}

GtkWidget *
pane_find_text (Pane *self, const char *text)
{
  return find (self->view, has_text, text);
}

GtkWidget *
pane_find_button (Pane *self, const char *name)
{
  return find (self->view, is_button, name);
}

void
pane_click (Pane *self, const char *name)
{
  GtkWidget *button = pane_find_button (self, name);

  g_assert_nonnull (button);
  g_assert_true (gtk_widget_is_sensitive (button));
  g_signal_emit_by_name (button, "clicked");
}

void
pane_assert_calls (Pane *self, const char *calls)
{
  g_assert_cmpstr (self->conversation->calls->str, ==, calls);
  g_string_truncate (self->conversation->calls, 0);
}
