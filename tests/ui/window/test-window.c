/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-window.h"
#include "ui/sidebar/ags-age-label.h"
#include "ui/widgets/ags-folder-names.h"
#include "ui/widgets/ags-widget-util.h"

#define MINUTE G_GINT64_CONSTANT (60000)
#define HOUR (60 * MINUTE)

static AgsSession *
get_shown (Desk *desk)
{
  return ags_window_get_session (AGS_WINDOW (desk->window));
}

static void
show (Desk *desk, guint server)
{
  ags_window_show_session (AGS_WINDOW (desk->window), desk->sessions[server]);
  desk_pass (desk, 0);
}

static void
test_sidebar_holds_still (Desk *desk, gconstpointer data)
{
  GtkWidget *list = find_type (find_type (desk->window, "AgsSidebar"), "GtkListView");
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (list));

  for (guint i = 0; i < 40; i++)
    {
      g_autofree char *id = g_strdup_printf ("%u", i);
      g_autoptr (AgsSession) session =
          ags_session_new (ags_server_get_id (desk->servers[2]), &(AgsSessionRecord){ id, id });

      ags_keyed_list_append (ags_server_get_sessions (desk->servers[2]), session);
    }

  for (guint i = 0; i < 2; i++)
    {
      double top;

      /* At the top, and then at the foot of the view. */
      ags_window_show_session (
          AGS_WINDOW (desk->window),
          i == 0 ? desk->sessions[0]
                 : ags_keyed_list_lookup (ags_server_get_sessions (desk->servers[2]), "30"));
      for (int n = 0; n < 3; n++)
        desk_pass (desk, 0);
      g_assert_cmpint (gtk_adjustment_get_value (adjustment) > 0, ==, i);
      top = get_place (list).origin.y - gtk_adjustment_get_value (adjustment);
      desk_ask (desk, i, "ls");
      g_assert_cmpfloat (get_place (list).origin.y - gtk_adjustment_get_value (adjustment), ==,
                         top);
    }

  g_assert_nonnull (find_text (gtk_widget_get_next_sibling (gtk_widget_get_parent (list)), "2"));
}

static void
test_next_waiting (Desk *desk, gconstpointer data)
{
  static const guint order[] = { 2, 1, 2 };

  show (desk, 0);
  gtk_widget_activate_action (desk->window, "win.next-waiting", NULL);
  g_assert_nonnull (find_text (desk->window, "No session is waiting"));

  desk_ask (desk, 2, "ls");
  desk_ask (desk, 1, "ls");
  for (gsize i = 0; i < G_N_ELEMENTS (order); i++)
    {
      gtk_widget_activate_action (desk->window, "win.next-waiting", NULL);
      g_assert_true (get_shown (desk) == desk->sessions[order[i]]);
    }

  gtk_widget_activate_action (desk->window, "win.show-inbox", NULL);
  g_assert_null (get_shown (desk));
  gtk_widget_activate_action (desk->window, "win.focus-composer", NULL);
  g_assert_true (get_shown (desk) == desk->sessions[2]);
  g_assert_null (find_type (desk->window, "AgsInboxPage"));
}

static void
test_rows_name_agent_and_age (Desk *desk, gconstpointer data)
{
  GtkWidget *row = find_type (desk->window, "AgsServerRow");

  g_assert_cmpfloat (get_place (find_text (row, "Fake")).origin.x, <,
                     get_place (find_text (row, "host0.invalid")).origin.x);
  ags_connection_rename (ags_engine_get_connection (desk->engine, desk->servers[0]), "Laptop");
  desk_pass (desk, 0);
  g_assert_cmpfloat (get_place (find_text (row, "Laptop")).origin.x, <,
                     get_place (find_text (row, "Fake")).origin.x);

  row = find_type (desk->window, "AgsSessionRow");
  ags_session_update (desk->sessions[0],
                      &(AgsSessionRecord){ .updated_at = ags_clock_get_date (desk->clock) });
  g_assert_nonnull (find_text (row, "now"));
  desk_pass (desk, 2 * MINUTE);
  g_assert_nonnull (find_text (row, "1 min"));
}

static void
count (guint *n)
{
  (*n)++;
}

static void
test_an_age_wakes_only_to_change (Desk *desk, gconstpointer data)
{
  g_autoptr (AgsClock) clock = ags_fake_clock_new ();
  GtkWidget *age = ags_age_label_new (clock);
  GtkWidget *window = g_object_new (GTK_TYPE_WINDOW, "child", age, NULL);
  guint n_late = 0;

  /* The clock tells when a timer fell due while it slept. */
  g_signal_connect_swapped (clock, "woke", G_CALLBACK (count), &n_late);
  ags_age_label_set_date (AGS_AGE_LABEL (age), MINUTE);
  ags_fake_clock_sleep (clock, 2 * HOUR);
  gtk_window_present (GTK_WINDOW (window));
  ags_fake_clock_sleep (clock, 40 * MINUTE);
  g_assert_nonnull (find_text (age, "2 h"));
  g_assert_cmpuint (n_late, ==, 0);

  ags_fake_clock_advance (clock, 5 * MINUTE);
  g_assert_nonnull (find_text (age, "3 h"));
  ags_fake_clock_advance (clock, 24 * HOUR * 30);
  g_assert_nonnull (find_text (age, "1 mo"));
  ags_age_label_set_date (AGS_AGE_LABEL (age), G_MAXINT64);
  g_assert_nonnull (find_text (age, "now"));
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
test_a_narrow_title_has_room (Desk *desk, gconstpointer data)
{
  static const char title[] = "Make the timer pause whenever the lid is closed";
  GtkWidget *label;

  ags_session_update (desk->sessions[0], &(AgsSessionRecord){ .title = title });
  show (desk, 0);
  label = find_text (
      gtk_widget_get_parent (gtk_widget_get_parent (find_type (desk->window, "AgsChatView"))),
      title);
  desk_resize (desk, 400, 600);
  desk_pass (desk, 0);
  g_assert_cmpint (gtk_widget_get_width (label), >=, 200);
}

static void
test_toasts_spare_the_composer (Desk *desk, gconstpointer data)
{
  graphene_rect_t toast;

  show (desk, 0);
  ags_window_show_toast (AGS_WINDOW (desk->window), "Saved");
  desk_pass (desk, 0);
  toast = get_place (find_type (desk->window, "AdwToastWidget"));
  g_assert_cmpfloat (toast.origin.y + toast.size.height, <=,
                     get_place (find_type (desk->window, "AgsComposer")).origin.y);
}

static void
test_names_cannot_reorder (Desk *desk, gconstpointer data)
{
  g_autoptr (GString) text = g_string_new ("“a");
  g_autofree char *folder = NULL;
  GtkWidget *label = g_object_ref_sink (gtk_label_new (NULL));

  g_string_append_unichar (text, 0x202E);
  g_string_append (text, "b”");
  folder = ags_folder_get_name (text->str);
  g_assert_cmpstr (folder, ==, "“ab”");

  ags_label_show_text (GTK_LABEL (label), text->str);
  g_assert_nonnull (find_text (label, "“ab”"));
  g_object_unref (label);

  ags_window_show_toast (AGS_WINDOW (desk->window), text->str);
  g_assert_nonnull (find_text (desk->window, "“ab”"));
}

static gboolean
has_underscore (GtkWidget *widget)
{
  gboolean found =
      GTK_IS_LABEL (widget) && strchr (gtk_label_get_text (GTK_LABEL (widget)), '_') != NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    found |= has_underscore (child);
  return found;
}

static void
test_keys_have_plain_names (Desk *desk, gconstpointer data)
{
  g_autoptr (GList) windows = NULL;
  GtkWidget *page = NULL;

  gtk_widget_activate_action (desk->window, "win.show-help-overlay", NULL);
  desk_pass (desk, 0);
  windows = gtk_window_list_toplevels ();
  for (GList *l = windows; page == NULL && l != NULL; l = l->next)
    page = find_type (l->data, "AdwPreferencesPage");

  g_assert_nonnull (find_text (page, "Page Down"));
  g_assert_nonnull (find_text (page, "Next Waiting Session"));
  g_assert_null (find_text (page, "Return"));
  g_assert_false (has_underscore (page));
}

static void
test_a_local_agent_is_no_server (Desk *desk, gconstpointer data)
{
  ((AgsServerRecord *) ags_server_get_record (desk->servers[0]))->origin = AGS_ORIGIN_LOCAL;
  ags_session_set_presence (desk->sessions[0], AGS_SESSION_GONE);
  desk_pass (desk, 1000);

  g_assert_nonnull (find_text (desk->window, "No Longer With the Agent"));
  gtk_test_accessible_assert_property (
      gtk_widget_get_parent (find_type (desk->window, "AgsSessionRow")),
      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, "No longer with the agent");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  desk_add_test ("/window/sidebar-holds-still", test_sidebar_holds_still);
  desk_add_test ("/window/next-waiting", test_next_waiting);
  desk_add_test ("/window/rows", test_rows_name_agent_and_age);
  desk_add_test ("/window/age", test_an_age_wakes_only_to_change);
  desk_add_test ("/window/narrow-title", test_a_narrow_title_has_room);
  desk_add_test ("/window/toasts", test_toasts_spare_the_composer);
  desk_add_test ("/window/names", test_names_cannot_reorder);
  desk_add_test ("/window/keys", test_keys_have_plain_names);
  desk_add_test ("/window/local-agent", test_a_local_agent_is_no_server);

  return g_test_run ();
}
