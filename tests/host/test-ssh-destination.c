/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "base/ags-fiber.h"
#include "host/ags-ssh-destination.h"
#include "net/ags-error.h"

static void
test_spellings (void)
{
  static const struct
  {
    const char *typed;
    const char *stored;
    const char *arguments;
  } cases[] = {
    { "box", "box", "--|box" },
    { "ssh", "ssh", "--|ssh" },
    { "bücher.example", "bücher.example", "--|bücher.example" },
    { " \u00a0me@box\n", "me@box", "-l|me|--|box" },
    { "me@corp.example@box", "me@corp.example@box", "-l|me@corp.example|--|box" },
    { "CORP\\me@box", "CORP\\me@box", "-l|CORP\\me|--|box" },
    { "box:2222", "box:2222", "-p|2222|--|box" },
    { "SSH://me%40corp@box:22/", "me@corp@box:22", "-p|22|-l|me@corp|--|box" },
    { "::1", "::1", "--|::1" },
    { "[::1]", "::1", "--|::1" },
    { "me@fe80::1%eth0", "me@fe80::1%eth0", "-l|me|--|fe80::1%eth0" },
    { "ssh://[fe80::1%25eth0]:2", "[fe80::1%eth0]:2", "-p|2|--|fe80::1%eth0" },
    { "ssh box -p2222 -l me", "me@box:2222", "-p|2222|-l|me|--|box" },
    { "-p 2222 box", "box:2222", "-p|2222|--|box" },
    { "/usr/bin/ssh -- box", "box", "--|box" },
    { "`$ ssh \\\n  box`", "box", "--|box" },
    { "“ssh box”", "box", "--|box" },
    { "# 'ssh box'", "box", "--|box" },
    { "ssh -l first -p 1 second@box:2", "first@box:1", "-p|1|-l|first|--|box" },
    { "ssh -o User=me -o 'port 2' box", "me@box:2", "-p|2|-l|me|--|box" },
    { "ssh -tvN -L 80:localhost:80 -o ControlMaster=auto box", "box", "--|box" },
    { "$ ssh -p 2222 -i key -J jump me@box", "ssh -i key -J jump me@box:2222",
      "-i|key|-J|jump|-p|2222|-l|me|--|box" },
    { "ssh -4Ai \"it's \\$(x)\" box", "ssh -4 -A -i 'it'\\''s $(x)' box",
      "-4|-A|-i|it's $(x)|--|box" },
    { "ssh -oProxyJump=a@b:1,[::1]:2 -o 'IdentitiesOnly yes' [::1]:3",
      "ssh -J 'a@b:1,[::1]:2' -o IdentitiesOnly=yes '[::1]:3'",
      "-J|a@b:1,[::1]:2|-o|IdentitiesOnly=yes|-p|3|--|::1" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *stored = ags_ssh_destination_parse (cases[i].typed, &error);
      g_autofree char *again = ags_ssh_destination_parse (cases[i].stored, NULL);
      g_auto (GStrv) arguments = ags_ssh_destination_get_arguments (cases[i].stored, NULL);
      g_autofree char *joined = g_strjoinv ("|", arguments);

      g_assert_no_error (error);
      g_assert_cmpstr (stored, ==, cases[i].stored);
      g_assert_cmpstr (again, ==, stored);
      g_assert_cmpstr (joined, ==, cases[i].arguments);
    }
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { " ", "Give the name" },
    { "me@", "Give the name" },
    { "ssh -p 22", "Give the name" },
    { "-oProxyCommand=x", "belongs in ~/.ssh/config" },
    { "ssh -o 'proxycommand nc %h %p' box", "belongs in ~/.ssh/config" },
    { "ssh box -oKnownHostsCommand=x", "runs a program" },
    { "ssh -I library.so box", "runs a program" },
    { "ssh -o '\"ProxyCommand\" x' box", "cannot be used here" },
    { "ssh -o Include=x box", "cannot be used here" },
    { "ssh -W a:1 box", "cannot be used here" },
    { "ssh -F 'a;b' box", "cannot be used here" },
    { "ssh -é box", "“-é” cannot be used here" },
    { "ssh -- -oProxyCommand=x", "cannot begin with" },
    { "me@-oProxyCommand=x", "cannot begin with" },
    { "ssh://-oProxyCommand=x", "cannot begin with" },
    { "ssh -J -oProxyCommand=x box", "cannot begin with" },
    { "ssh -J 'a,$(x)' box", "not the name of a machine" },
    { "ssh -o 'HostName=`x`' box", "not the name of a machine" },
    { "box;x", "not the name of a machine" },
    { "[box", "not the name of a machine" },
    { "1:2:3", "not the name of a machine" },
    { "ssh://a%0Ab", "not the name of a machine" },
    { "$(x)@box", "not the name of a user" },
    { "ssh -l -x box", "not the name of a user" },
    { "ssh://me:hunter2@box", "Leave the password out" },
    { "https://me:hunter2@box", "begins with “ssh://”" },
    { "box:0", "not a port" },
    { "box:65536", "not a port" },
    { "me@box:/srv/app", "Leave the folder out" },
    { "ssh box tmux attach", "without “tmux”" },
    { "ssh box -p", "needs a value" },
    { "ssh 'box", "quotation mark" },
    { "box\xff", "cannot be shown" },
    { "ssh -i 'a\nb' box", "cannot be shown" },
    { "a\033b", "cannot be shown" },
  };
  g_autofree char *endless = g_strnfill (5000, 'a');

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_test_message ("Case %zu", i);
      g_assert_null (ags_ssh_destination_parse (cases[i][0], &error));
      g_assert_error (error, AGS_ERROR, AGS_ERROR_BAD_ADDRESS);
      g_assert_cmpstr (strstr (error->message, cases[i][1]) ? NULL : error->message, ==, NULL);
      g_assert_null (strstr (error->message, "hunter2"));
      g_assert_null (ags_ssh_destination_get_arguments (cases[i][0], NULL));
    }

  g_assert_null (ags_ssh_destination_parse (endless, NULL));
}

static void
test_names (void)
{
  g_autofree char *stored = ags_ssh_destination_parse ("ssh -i ~/key -p 2 me@::1", NULL);
  g_autofree char *name = ags_ssh_destination_get_name (stored);
  g_autofree char *origin = ags_ssh_destination_get_origin (stored);
  g_autofree char *key = g_build_filename (g_get_home_dir (), "key", NULL);

  g_assert_nonnull (strstr (stored, key));
  g_assert_cmpstr (name, ==, "me@[::1]:2");
  g_assert_cmpstr (origin, ==, "ssh://[::1]:2");
}

static void
write_file (const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
list_hosts (gpointer joined)
{
  g_auto (GStrv) hosts = ags_ssh_list_configured ();

  *(char **) joined = g_strjoinv (" ", hosts);
}

static void
expect_hosts (const char *expected)
{
  g_autofree char *joined = NULL;

  ags_fiber_start (NULL, list_hosts, &joined);
  while (joined == NULL)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpstr (joined, ==, expected);
}

static void
test_configured (void)
{
  g_autofree char *ran = g_build_filename (g_get_home_dir (), ".ssh", "ran", NULL);
  g_autofree char *absolute = g_strdup_printf ("Include \"%s/far away\"", g_get_home_dir ());

  g_setenv ("HOME", g_get_home_dir (), TRUE);
  expect_hosts ("");

  write_file (".ssh/config", "# Host comment\n"
                             "Host first \"second\" *.example !third web? -x # Host fourth\r\n"
                             "  HostName other\n"
                             "Include conf.d/* ~/near missing config '$(touch ran)'\n"
                             "Match host matched\n"
                             "Host \xff\n"
                             "\thOST = last first");
  write_file (".ssh/conf.d/a", "Host a");
  write_file (".ssh/conf.d/b c", "Host b\nInclude conf.d/*");
  write_file ("near", absolute);
  write_file ("far away", "Host=far");
  expect_hosts ("first second a b far last");
  g_assert_false (g_file_test (ran, G_FILE_TEST_EXISTS));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  g_test_add_func ("/ssh-destination/spellings", test_spellings);
  g_test_add_func ("/ssh-destination/refusals", test_refusals);
  g_test_add_func ("/ssh-destination/names", test_names);
  g_test_add_func ("/ssh-destination/configured", test_configured);
  return g_test_run ();
}
