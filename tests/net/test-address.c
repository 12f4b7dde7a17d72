/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-address.h"
#include "net/ags-error.h"

#include <string.h>

static GUri *
parse (const char *text, char **user, char **password)
{
  g_autoptr (GError) error = NULL;
  GUri *address = ags_address_parse (text, user, password, &error);

  g_test_message ("%s", text);
  g_assert_no_error (error);
  return address;
}

static void
test_normalizes (void)
{
  static const char *const cases[][2] = {
    { "localhost:4096", "http://localhost:4096" },
    { "HTTP://LocalHost:4096/", "http://localhost:4096" },
    { " \t\u200b\ufeffhttps://Example.ORG:443//\u00a0\u200e\r\n", "https://example.org" },
    { "http://example.org:80", "http://example.org" },
    { "example.org", "https://example.org" },
    { "example.org:443", "https://example.org" },
    { "example.org:8080", "http://example.org:8080" },
    { "example.org/Agent/v%2F1/", "https://example.org/Agent/v%2F1" },
    { "example.org/my agent/é", "https://example.org/my%20agent/%C3%A9" },
    { "example.org/a?next=http://b#c", "https://example.org/a" },
    { "Bücher.example", "https://xn--bcher-kva.example" },
    { "desk", "http://desk" },
    { "Desk.Local", "http://desk.local" },
    { "192.0.2.1", "http://192.0.2.1" },
    { "192.0.2.1:443", "https://192.0.2.1" },
    { "[::1]:4096", "http://[::1]:4096" },
    { "::1", "http://[::1]" },
    { "::1:4096", "http://[::1]:4096" },
    { "2001:DB8:0::1/agent", "http://[2001:db8::1]/agent" },
    { "https://[2001:db8::1]", "https://[2001:db8::1]" },
    { "[fe80::1%25eth0]:4096", "http://[fe80::1%eth0]:4096" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GUri) address = parse (cases[i][0], NULL, NULL);
      g_autofree char *url = ags_address_to_base_url (address);
      g_autoptr (GUri) again = parse (url, NULL, NULL);
      g_autofree char *url_again = ags_address_to_base_url (again);

      g_assert_cmpstr (url, ==, cases[i][1]);
      g_assert_cmpstr (url_again, ==, url);
    }
}

static void
test_keeps_query_and_fragment (void)
{
  g_autoptr (GUri) address = parse ("127.0.0.1:4170/session/s1/?a=b%26c#token=T", NULL, NULL);

  g_assert_cmpstr (g_uri_get_path (address), ==, "/session/s1");
  g_assert_cmpstr (g_uri_get_query (address), ==, "a=b%26c");
  g_assert_cmpstr (g_uri_get_fragment (address), ==, "token=T");
}

static void
test_takes_credentials_out (void)
{
  static const char *const cases[][3] = {
    { "http://me:p%C3%A4ss%2F@desk", "me", "päss/" },
    { "me:a:b @c@desk", "me", "a:b @c" },
    { "http://:100%@desk", NULL, "100%" },
    { "http://me@desk", "me", NULL },
    { "@desk", NULL, NULL },
    { "desk", NULL, NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *user = NULL;
      g_autofree char *password = NULL;
      g_autoptr (GUri) address = parse (cases[i][0], &user, &password);
      g_autofree char *whole = g_uri_to_string (address);

      g_assert_cmpstr (whole, ==, "http://desk");
      g_assert_cmpstr (user, ==, cases[i][1]);
      g_assert_cmpstr (password, ==, cases[i][2]);
    }
}

static void
test_names_the_cause (void)
{
  static const char *const cases[][2] = {
    { " \u200b", "Enter" },
    { "ftp://desk", "must start" },
    { "file:///etc", "must start" },
    { "http:/desk", "must start" },
    { "http://", "does not name" },
    { ":4096", "does not name" },
    { "/home/me", "does not name" },
    { "desk:0", "port" },
    { "desk:65536", "port" },
    { "desk:", "port" },
    { "me:hunter2/x@desk", "port" },
    { "4096", "valid server name" },
    { "192.0.2.300", "valid server name" },
    { "my desk", "valid server name" },
    { "a..b", "valid server name" },
    { ".", "valid server name" },
    { "[::1", "valid server name" },
    { "desk\\x", "valid server name" },
    { "de\xffsk", "valid server name" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_test_message ("case %zu", i);
      g_assert_null (ags_address_parse (cases[i][0], NULL, NULL, &error));
      g_assert_error (error, AGS_ERROR, AGS_ERROR_BAD_ADDRESS);
      g_assert_nonnull (strstr (error->message, cases[i][1]));
      g_assert_null (strstr (error->message, "hunter2"));
    }
}

static void
test_exposure (void)
{
  static const struct
  {
    const char *text;
    gboolean loopback;
    gboolean in_the_clear;
  } cases[] = {
    { "localhost", TRUE, FALSE },
    { "agent.localhost", TRUE, FALSE },
    { "127.8.0.1", TRUE, FALSE },
    { "0.0.0.0:4096", TRUE, FALSE },
    { "[::1]", TRUE, FALSE },
    { "[::ffff:127.0.0.1]", TRUE, FALSE },
    { "http://localhost.example.org", FALSE, TRUE },
    { "http://127.0.0.1.example.org", FALSE, TRUE },
    { "http://localhost@example.org", FALSE, TRUE },
    { "192.0.2.1", FALSE, TRUE },
    { "https://192.0.2.1", FALSE, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GUri) address = parse (cases[i].text, NULL, NULL);

      g_assert_cmpint (ags_address_is_loopback (address), ==, cases[i].loopback);
      g_assert_cmpint (ags_address_is_in_the_clear (address), ==, cases[i].in_the_clear);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/address/normalizes", test_normalizes);
  g_test_add_func ("/address/keeps-query-and-fragment", test_keeps_query_and_fragment);
  g_test_add_func ("/address/takes-credentials-out", test_takes_credentials_out);
  g_test_add_func ("/address/names-the-cause", test_names_the_cause);
  g_test_add_func ("/address/exposure", test_exposure);

  return g_test_run ();
}
