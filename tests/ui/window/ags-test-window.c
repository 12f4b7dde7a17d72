/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-window.h"

#include <glib/gstdio.h>

#include "ags-test-store.h"
#include "sync/ags-engine-private.h"

static void
set_flag (gboolean *flag)
{
  *flag = TRUE;
}

static void
wait_for_frame (Desk *self)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (self->window);
  gboolean painted = FALSE;
  gulong id = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (set_flag), &painted);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (!painted)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handler_disconnect (clock, id);
}

static void
add_server (Desk *self, guint index)
{
  g_autofree char *address = g_strdup_printf ("http://host%u.invalid", index);
  g_autoptr (AgsConnection) connection = ags_engine_new_connection (
      self->engine, &(AgsServerRecord){ .kind = (char *) ags_fake_protocol.kind,
                                        .name = address + strlen ("http://"),
                                        .address = address });
  char title[] = { (char) ('a' + index), '\0' };

  self->servers[index] = ags_connection_get_server (connection);
  self->fakes[index] = AGS_FAKE_BACKEND (ags_connection_get_backend (connection));
  ags_fake_backend_start (self->fakes[index], self->clock);
  ags_engine_adopt (self->engine, connection);
  ags_connection_start (connection);
  ags_fake_clock_advance (self->clock, 0);

  self->sessions[index] =
      ags_keyed_list_lookup (ags_server_get_sessions (self->servers[index]), "s");
  ags_session_update (self->sessions[index],
                      &(AgsSessionRecord){ .title = title, .folder = "/srv/project" });
  self->conversations[index] = ags_connection_open (connection, self->sessions[index]);
}

static void
set_up (Desk *self, gconstpointer data)
{
  g_autoptr (GAsyncResult) result = NULL;

  self->directory = g_dir_make_tmp ("ags-window-XXXXXX", NULL);
  self->clock = ags_fake_clock_new ();
  self->engine = ags_engine_new_with_clock (self->directory, self->clock);
  ags_fake_clock_set_store (self->clock, ags_engine_get_store (self->engine));
  ags_engine_load_async (self->engine, ags_test_keep_result, &result);
  ags_engine_load_finish (self->engine, ags_test_wait (&result));
  self->attention = ags_engine_new_attention (self->engine);
  for (guint i = 0; i < N_SERVERS; i++)
    add_server (self, i);

  self->window = GTK_WIDGET (ags_window_new (NULL, NULL));
  ags_window_set_engine (AGS_WINDOW (self->window), self->engine, self->attention);
  gtk_window_present (GTK_WINDOW (self->window));
  desk_pass (self, 2000);
}

static void
remove_directory (const char *path)
{
  g_autoptr (GDir) directory = g_dir_open (path, 0, NULL);
  const char *name;

  while ((name = g_dir_read_name (directory)) != NULL)
    {
      g_autofree char *file = g_build_filename (path, name, NULL);

      g_remove (file);
    }
  g_assert_no_errno (g_rmdir (path));
}

static void
tear_down (Desk *self, gconstpointer data)
{
  gtk_window_destroy (GTK_WINDOW (self->window));
  for (guint i = 0; i < N_SERVERS; i++)
    {
      ags_engine_close (self->engine, self->conversations[i]);
      g_object_ref (self->fakes[i]);
    }

  ags_fake_clock_advance (self->clock, 0);
  ags_engine_shut_down (self->engine);
  for (guint i = 0; i < N_SERVERS; i++)
    {
      ags_fake_backend_close (self->fakes[i]);
      g_object_unref (self->fakes[i]);
    }

  ags_fake_clock_advance (self->clock, 0);
  ags_fake_clock_set_store (self->clock, NULL);
  g_assert_finalize_object (self->attention);
  g_assert_finalize_object (self->engine);
  g_object_unref (self->clock);
  remove_directory (self->directory);
  g_free (self->directory);
}

static void
test_without_display (void)
{
  g_test_skip ("There is no display");
}

static gboolean
start_toolkit (void)
{
  g_autoptr (GtkCssProvider) style = NULL;

  /* Probing for OpenGL loads a driver, which leaks. */
  g_setenv ("GDK_DEBUG", "gl-disable", FALSE);
  if (!gtk_init_check ())
    return FALSE;

  adw_init ();
  g_object_set (gtk_settings_get_default (), "gtk-cursor-blink", FALSE, "gtk-enable-animations",
                FALSE, "gtk-decoration-layout", ":close", NULL);
  style = gtk_css_provider_new ();
  gtk_css_provider_load_from_resource (style, "/org/example/AgentShell/style.css");
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (style),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  ags_protocols_add (&ags_fake_protocol, ags_fake_backend_get_type ());
  return TRUE;
}

void
desk_add_test (const char *path, void (*test) (Desk *, gconstpointer))
{
  static gboolean has_display;

  has_display = has_display || start_toolkit ();
  if (has_display)
    g_test_add (path, Desk, NULL, set_up, test, tear_down);
  else
    g_test_add_func (path, test_without_display);
}

void
desk_pass (Desk *self, gint64 milliseconds)
{
  ags_fake_clock_advance (self->clock, milliseconds);
  /* What a frame leaves for the main loop shows in the next. */
  wait_for_frame (self);
  wait_for_frame (self);
}

void
desk_resize (Desk *self, int width, int height)
{
  int before = gtk_widget_get_width (self->window);

  gtk_window_set_default_size (GTK_WINDOW (self->window), width, height);
  while (gtk_widget_get_width (self->window) == before)
    wait_for_frame (self);
  desk_pass (self, 0);
}

void
desk_put (Desk *self, guint server, AgsPhase phase, const AgsPartRecord *part)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  GPtrArray *streams = self->fakes[server]->streams;
  AgsPartRecord whole = *part;

  whole.execution_id = "e";
  ags_batch_put_execution (batch, &(AgsExecutionRecord){ .id = "e", .phase = phase });
  ags_batch_put_part (batch, &whole);
  ags_stream_emit_batch (streams->pdata[streams->len - 1], batch);
  desk_pass (self, 0);
}

void
desk_ask (Desk *self, guint server, const char *command)
{
  g_autoptr (GVariant) choices = g_variant_ref_sink (ags_new_usual_choices ("yes", "no", TRUE));

  desk_put (self, server, AGS_PHASE_RUNNING,
            &(AgsPartRecord){ .id = command,
                              .kind = AGS_PART_APPROVAL,
                              .state = AGS_PART_STATE_ACTIVE,
                              .tool = AGS_TOOL_COMMAND,
                              .input = command,
                              .details = choices });
}

static GtkWidget *
find (GtkWidget *widget, const char *type, const char *text)
{
  GtkWidget *found = NULL;

  if (g_str_equal (G_OBJECT_TYPE_NAME (widget), type)
      && (text == NULL || g_str_equal (gtk_label_get_text (GTK_LABEL (widget)), text)))
    return widget;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_visible (child))
      found = find (child, type, text);

  return found;
}

GtkWidget *
find_type (GtkWidget *within, const char *name)
{
  return find (within, name, NULL);
}

GtkWidget *
find_text (GtkWidget *within, const char *text)
{
  return find (within, "GtkLabel", text);
}

graphene_rect_t
get_place (GtkWidget *widget)
{
  graphene_rect_t place;

  g_assert_true (
      gtk_widget_compute_bounds (widget, GTK_WIDGET (gtk_widget_get_root (widget)), &place));
  return place;
}
