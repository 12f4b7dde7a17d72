/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib/gstdio.h>

#include "ags-test-machine.h"
#include "ags-test-window.h"
#include "sync/ags-engine-private.h"
#include "sync/ags-machines.h"
#include "ui/ags-command-line.h"
#include "ui/machines/ags-folder-browser.h"
#include "ui/machines/ags-ssh-question.h"
#include "ui/setup/ags-form-dialog.h"
#include "ui/widgets/ags-folder-names.h"

#define WAIT_UNTIL(condition)                                                                      \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, TRUE)

typedef struct
{
  Desk *desk;
  AgsSshQuestion question;
  char *answer;
  gboolean is_done;
} Asking;

/* In whichever window a dialog is. */
static GtkWidget *
find_anywhere (const char *type, const char *text)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  GtkWidget *found = NULL;

  for (GList *l = windows; found == NULL && l != NULL; l = l->next)
    if (gtk_widget_get_visible (l->data))
      found = text != NULL ? find_text (l->data, text) : find_type (l->data, type);
  return found;
}

static void
press (const char *label)
{
  g_signal_emit_by_name (gtk_widget_get_ancestor (find_anywhere (NULL, label), GTK_TYPE_BUTTON),
                         "clicked");
}

static void
run_asking (gpointer data)
{
  Asking *self = data;

  self->answer = ags_ssh_question_ask (&self->question, "box", self->desk->window);
  self->is_done = TRUE;
}

static void
ask (Asking *self, GCancellable *cancellable, AgsSshQuestion question)
{
  g_clear_pointer (&self->answer, g_free);
  *self = (Asking){ self->desk, question };
  ags_fiber_start (cancellable, run_asking, self);
  desk_pass (self->desk, 0);
}

/* As with Enter. */
static void
take_the_default (Asking *self, GtkWidget *inside)
{
  gtk_widget_activate_default (inside);
  WAIT_UNTIL (self->is_done);
}

static void
test_secrets (Desk *desk, gconstpointer data)
{
  Asking asking = { desk };
  GtkWidget *field;

  ask (&asking, NULL, (AgsSshQuestion){ AGS_SSH_ASK_PASSWORD, .subject = "ada@gate" });
  field = find_anywhere ("GtkPasswordEntry", NULL);
  g_assert_nonnull (find_anywhere (NULL, "Enter the password of “ada@gate”."));
  g_assert_true (gtk_widget_is_ancestor (gtk_root_get_focus (gtk_widget_get_root (field)), field));
  gtk_editable_set_text (GTK_EDITABLE (field), " grün ");
  take_the_default (&asking, field);
  g_assert_cmpstr (asking.answer, ==, " grün ");

  ask (&asking, NULL, (AgsSshQuestion){ AGS_SSH_ASK_PASSPHRASE, NULL, "/key", TRUE });
  g_assert_nonnull (find_anywhere (NULL, "That passphrase does not unlock the key."));
  gtk_editable_set_text (GTK_EDITABLE (find_anywhere ("GtkPasswordEntry", NULL)), "typed");
  press ("Cancel");
  g_assert_true (asking.is_done);
  g_assert_null (asking.answer);
}

static void
test_a_servers_words_stay_small_and_plain (Desk *desk, gconstpointer data)
{
  g_autofree char *flood = g_strnfill (100000, 'W');
  g_autofree char *words = g_strconcat ("<b>Code</b>\n\n\n\n", flood, NULL);
  Asking asking = { desk };
  GtkWidget *extras;
  const char *shown;

  ask (&asking, NULL, (AgsSshQuestion){ AGS_SSH_ASK_SECRET, words, .host = "gate" });
  g_assert_nonnull (find_anywhere (NULL, "“gate” asks:"));
  extras = gtk_widget_get_parent (find_anywhere ("GtkPasswordEntry", NULL));
  shown = gtk_label_get_text (GTK_LABEL (find_type (extras, "GtkLabel")));
  g_assert_true (g_str_has_prefix (shown, "<b>Code</b>"));
  g_assert_cmpuint (strlen (shown), <, 3000);
  g_assert_cmpint (gtk_widget_get_height (extras), <, 400);
  g_assert_cmpint (gtk_widget_get_width (extras), <, 600);
  press ("Cancel");
}

static void
test_enter_agrees_to_nothing (Desk *desk, gconstpointer data)
{
  static const AgsSshAsking kinds[] = { AGS_SSH_ASK_HOST_KEY, AGS_SSH_ASK_CONFIRM,
                                        AGS_SSH_ASK_RELAY };
  Asking asking = { desk };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      ask (&asking, NULL, (AgsSshQuestion){ kinds[i], "Sure?", "ED25519 SHA256:abcdefg" });
      take_the_default (&asking, find_anywhere (NULL, "Cancel"));
      g_assert_null (asking.answer);
    }
}

static void
test_a_notice_goes_by_itself (Desk *desk, gconstpointer data)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Asking asking = { desk };

  /* Before it has even been drawn. */
  asking.question = (AgsSshQuestion){ AGS_SSH_ASK_NOTICE, "Confirm user presence" };
  ags_fiber_start (cancellable, run_asking, &asking);
  g_assert_nonnull (find_anywhere (NULL, "Confirm user presence"));
  g_cancellable_cancel (cancellable);
  WAIT_UNTIL (asking.is_done && find_anywhere (NULL, "Confirm user presence") == NULL);
}

/* The first server then seems to be on it. It is never reached. */
static AgsTestMachine *
add_box (Desk *desk)
{
  AgsServerRecord *record = (AgsServerRecord *) ags_server_get_record (desk->servers[0]);
  AgsTestMachine *box = ags_test_machine_new ("box", desk->clock);

  box->needs_asking = TRUE;
  record->origin = AGS_ORIGIN_LOCAL;
  record->machine = g_strdup ("box");
  ags_server_set_home (desk->servers[0], "/srv");
  ags_engine_restore_machine (desk->engine, "box", "/srv");
  g_object_notify (G_OBJECT (desk->servers[0]), "name");
  return box;
}

static void
test_two_clicks_ask_once (Desk *desk, gconstpointer data)
{
  g_autoptr (AgsTestMachine) box = add_box (desk);
  AgsMachine *machine = ags_engine_find_machine (desk->engine, "box");

  for (guint i = 0; i < 2; i++)
    gtk_widget_activate_action (desk->window, "win.sign-in", "s",
                                ags_server_get_id (desk->servers[0]));
  WAIT_UNTIL (find_anywhere (NULL, "Sign In to “box”") != NULL);
  press ("Cancel");
  g_assert_cmpuint (ags_machine_get_state (machine), !=, AGS_MACHINE_CONNECTING);
  g_assert_cmpuint (box->n_dials, ==, 1);
}

static void
test_new_session_asks_only_on_a_click (Desk *desk, gconstpointer data)
{
  g_autoptr (AgsTestMachine) box = add_box (desk);
  GtkWidget *dialog, *field;

  gtk_widget_activate_action (desk->window, "win.start-on-machine", "s", "box");
  dialog = find_anywhere ("AgsLocalDialog", NULL);
  gtk_editable_set_text (GTK_EDITABLE (find_type (dialog, "AgsFolderEntry")), "loom");
  WAIT_UNTIL (find_text (dialog, "Sign in.") != NULL && find_text (dialog, "Checking…") == NULL);
  g_assert_nonnull (find_text (dialog, "Not connected"));
  g_assert_false (gtk_widget_is_sensitive (find_text (dialog, "Start")));
  g_assert_null (find_anywhere ("GtkPasswordEntry", NULL));

  WAIT_UNTIL (gtk_widget_get_mapped (dialog));
  g_signal_emit_by_name (gtk_widget_get_parent (find_text (dialog, "Sign In")), "clicked");
  WAIT_UNTIL ((field = find_anywhere ("GtkPasswordEntry", NULL)) && gtk_widget_get_mapped (field));
  desk_pass (desk, 0);

  /* The question goes with whoever asked for it. */
  ags_form_dialog_close (AGS_FORM_DIALOG (dialog));
  WAIT_UNTIL (find_anywhere ("GtkPasswordEntry", NULL) == NULL && box->n_dialing == 0);
  desk_pass (desk, 0);
}

static void
test_a_session_names_its_machine (Desk *desk, gconstpointer data)
{
  G_GNUC_UNUSED g_autoptr (AgsTestMachine) box = add_box (desk);
  g_autofree char *here = g_build_filename (g_get_home_dir (), "loom", NULL);
  g_autofree char *label = NULL;
  GtkWidget *needy;

  ags_engine_restore_machine (desk->engine, "spare", NULL);
  desk_ask (desk, 0, "make");
  desk_pass (desk, 2000);

  g_assert_nonnull (find_text (find_type (desk->window, "AgsServerRow"), "box"));
  g_assert_nonnull (find_text (find_type (desk->window, "AgsMachineRow"), "spare"));
  needy = gtk_widget_get_prev_sibling (
      gtk_widget_get_ancestor (find_text (desk->window, "Needs You"), GTK_TYPE_BUTTON));
  g_assert_nonnull (find_text (needy, "box"));

  gtk_widget_activate_action (desk->window, "win.show-inbox", NULL);
  desk_pass (desk, 0);
  g_assert_nonnull (find_text (desk->window, "project · host0.invalid on box"));

  ags_window_show_session (AGS_WINDOW (desk->window), desk->sessions[0]);
  g_assert_nonnull (find_text (desk->window, "box · ~/project"));
  label = ags_folder_get_label (desk->servers[0], here);
  g_assert_cmpstr (label, ==, here);

  gtk_widget_activate_action (desk->window, "win.switch-session", NULL);
  gtk_editable_set_text (
      GTK_EDITABLE (find_type (find_anywhere ("AgsPicker", NULL), "GtkSearchEntry")), "box");
  WAIT_UNTIL (find_anywhere (NULL, "host0.invalid on box · project") != NULL);
}

static void
keep_path (GObject *browser, const char *path, char **slot)
{
  *slot = g_strdup (path);
}

static void
test_browsing (Desk *desk, gconstpointer data)
{
  static const char *const names[] = { "Loom/<b>&", "Loom", "mill", ".hidden", "" };
  g_autofree char *top = g_dir_make_tmp ("ags-browser-XXXXXX", NULL);
  g_autofree char *typed = g_build_filename (top, "lo", NULL);
  g_autofree char *wanted = g_build_filename (top, names[0], NULL);
  /* This computer stands in for it. */
  g_autoptr (AgsMachine) machine = ags_machine_new (NULL, NULL);
  g_autofree char *chosen = NULL;
  GtkWidget *browser, *entry;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_build_filename (top, names[i], NULL);

      g_assert_no_errno (g_mkdir_with_parents (path, 0700));
    }

  browser = GTK_WIDGET (ags_folder_browser_present (desk->window, machine, top));
  entry = find_type (browser, "GtkEntry");
  g_signal_connect (browser, "chosen", G_CALLBACK (keep_path), &chosen);
  WAIT_UNTIL (find_text (browser, "mill") != NULL);
  g_assert_null (find_text (browser, ".hidden"));

  gtk_editable_set_text (GTK_EDITABLE (entry), "/no/such/");
  WAIT_UNTIL (find_text (browser, "Can’t Open the Folder") != NULL);
  g_assert_false (gtk_widget_is_sensitive (find_text (browser, "Select")));

  gtk_editable_set_text (GTK_EDITABLE (entry), typed);
  WAIT_UNTIL (find_text (browser, "Loom") != NULL);
  g_assert_null (find_text (browser, "mill"));
  g_signal_emit_by_name (entry, "activate");
  WAIT_UNTIL (find_text (browser, "<b>&") != NULL);
  g_signal_emit_by_name (find_type (browser, "GtkListView"), "activate", 0);
  WAIT_UNTIL (find_text (browser, "No Folders Inside") != NULL);
  press ("Select");
  g_assert_cmpstr (chosen, ==, wanted);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_build_filename (top, names[i], NULL);

      g_assert_no_errno (g_rmdir (path));
    }
}

static char *complaint;

static void
keep_complaint (const char *text)
{
  complaint = g_strdup (text);
}

/* The folder that goes to the first instance, or else what is wrong. */
static void
assert_prepared (const char *given, const char *expected)
{
  g_autoptr (GVariant) parsed = g_variant_ref_sink (g_variant_new_parsed (given));
  g_autoptr (GVariantDict) options = g_variant_dict_new (parsed);
  GPrintFunc usual = g_set_printerr_handler (keep_complaint);
  int status = ags_command_line_prepare (options, NULL);
  const char *folder = "";

  g_set_printerr_handler (usual);
  g_assert_cmpint (status, ==, complaint != NULL ? 2 : -1);
  g_variant_dict_lookup (options, "folder", "&s", &folder);
  if (complaint != NULL)
    g_assert_nonnull (strstr (complaint, expected));
  else
    g_assert_cmpstr (folder, ==, expected);
  g_clear_pointer (&complaint, g_free);
}

static void
test_options (void)
{
  assert_prepared ("{'host': <'box'>}", "");
  assert_prepared ("{'host': <'box'>, 'agent': <'codex'>}", "~");
  assert_prepared ("{'host': <'box'>, 'agent': <'codex'>, 'folder': <b'src/..'>}", "src/..");
  assert_prepared ("{'host': <'box'>, 'agent': <'codex'>, 'folder': <b'~/src'>}", "~/src");
  assert_prepared ("{'host': <'box'>, 'folder': <b'src'>}", "needs --agent");
  assert_prepared ("{'host': <''>}", "needs the name");
  assert_prepared ("{'host': <'box'>, 'demo': <true>}", "cannot be used");
  assert_prepared ("{'host': <'box'>, 'server': <'a'>}", "cannot be used");
  assert_prepared ("{'host': <'-oProxyCommand=x'>}", "ProxyCommand");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/machines/options", test_options);
  desk_add_test ("/machines/secrets", test_secrets);
  desk_add_test ("/machines/servers-words", test_a_servers_words_stay_small_and_plain);
  desk_add_test ("/machines/safe-defaults", test_enter_agrees_to_nothing);
  desk_add_test ("/machines/notice", test_a_notice_goes_by_itself);
  desk_add_test ("/machines/two-clicks", test_two_clicks_ask_once);
  desk_add_test ("/machines/asks-on-a-click", test_new_session_asks_only_on_a_click);
  desk_add_test ("/machines/names", test_a_session_names_its_machine);
  desk_add_test ("/machines/browsing", test_browsing);

  return g_test_run ();
}
