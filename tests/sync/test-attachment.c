/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "sync/conversation/ags-attachment.h"

#include <glib/gstdio.h>
#include <sys/stat.h>

#define BYTES(literal) literal, sizeof (literal) - 1

static gboolean
accepts (const char *media_type)
{
  return g_str_equal (media_type, "text/plain") || g_str_has_prefix (media_type, "image/");
}

static const AgsRecipient server = { .name = "Agent",
                                     .max_attachment_size = 1024,
                                     .accepts_media_type = accepts };

static GString *remarks;

static GFile *
get_file (const char *name)
{
  g_assert_cmpint (g_mkdir_with_parents (g_get_user_data_dir (), 0700), ==, 0);
  return g_file_new_build_filename (g_get_user_data_dir (), name, NULL);
}

static GFile *
write_file (const char *name, const char *data, gsize size)
{
  GFile *file = get_file (name);

  g_assert_true (g_file_set_contents (g_file_peek_path (file), data, (gssize) size, NULL));
  return file;
}

/* These take the file. */
static void
assert_attached (GFile *taken, const char *name, const char *media_type, const char *data,
                 gsize size)
{
  g_autoptr (GFile) file = taken;
  g_autoptr (GError) error = NULL;
  g_autoptr (GVariant) attachment = ags_attachment_read (&server, file, remarks, NULL, &error);
  g_autoptr (GVariant) bytes = NULL;
  const char *its_name, *its_type;

  g_assert_no_error (error);
  g_variant_get (attachment, "(&s&s@ay)", &its_name, &its_type, &bytes);
  g_assert_cmpstr (its_name, ==, name);
  g_assert_cmpstr (its_type, ==, media_type);
  g_assert_cmpmem (g_variant_get_data (bytes), g_variant_get_size (bytes), data, size);
}

static void
assert_refused (const AgsRecipient *recipient, GFile *taken, const char *cause)
{
  g_autoptr (GFile) file = taken;
  g_autofree char *name = g_file_get_basename (file);
  g_autoptr (GError) error = NULL;

  g_assert_null (ags_attachment_read (recipient, file, remarks, NULL, &error));
  g_assert_nonnull (strstr (error->message, name));
  g_assert_nonnull (strstr (error->message, cause));
}

static void
test_text_becomes_utf8 (void)
{
  static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE",
                                           "UTF-32BE" };

  assert_attached (write_file ("a.png", BYTES ("Grün\r\n")), "a.png", "text/plain",
                   BYTES ("Grün\r\n"));

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      gsize size;
      g_autofree char *data =
          g_convert ("\ufeffGrün 茶 🍵\r\n", -1, encodings[i], "UTF-8", NULL, &size, NULL);

      assert_attached (write_file ("A.TXT", data, size), "A.TXT", "text/plain",
                       BYTES ("Grün 茶 🍵\r\n"));
    }
}

static void
test_text_from_windows (void)
{
  g_autofree char *rows = g_strnfill (900, '\n');
  g_autofree char *saved = g_strconcat (rows, "S\xf8ren;\x93tea\x94;5 \x80\r\n", NULL);
  g_autofree char *meant = g_strconcat (rows, "Søren;“tea”;5 €\r\n", NULL);

  g_string_truncate (remarks, 0);
  assert_attached (write_file ("unicode.csv", meant, strlen (meant)), "unicode.csv", "text/plain",
                   meant, strlen (meant));
  assert_attached (write_file ("a.csv", saved, strlen (saved)), "a.csv", "text/plain", meant,
                   strlen (meant));
  g_assert_cmpstr (remarks->str, ==, "“a.csv” was read as Windows-1252.\n");
}

static void
test_empty_files_are_taken (void)
{
  assert_attached (write_file ("nothing", BYTES ("")), "nothing", "text/plain", NULL, 0);
  assert_attached (write_file ("mark", BYTES ("\xef\xbb\xbf")), "mark", "text/plain", NULL, 0);
}

static void
test_images_are_known_by_content (void)
{
  assert_attached (write_file ("shot", BYTES ("\x89PNG\r\n\x1a\n\0")), "shot", "image/png",
                   BYTES ("\x89PNG\r\n\x1a\n\0"));
  assert_attached (write_file ("A.TXT", BYTES ("\xff\xd8\xff\0")), "A.TXT", "image/jpeg",
                   BYTES ("\xff\xd8\xff\0"));
}

static void
test_odd_names_stay (void)
{
  assert_attached (write_file ("%s <b>\"茶\"\n#?", BYTES ("x")), "%s <b>\"茶\"\n#?", "text/plain",
                   BYTES ("x"));
  assert_attached (write_file ("gr\xfcn", BYTES ("x")), "gr\ufffdn", "text/plain", BYTES ("x"));
}

static void
test_refusals_name_their_cause (void)
{
  GFile *folder = get_file ("folder");
  GFile *pipe = get_file ("pipe");

  g_assert_true (g_file_make_directory (folder, NULL, NULL));
  g_assert_no_errno (mkfifo (g_file_peek_path (pipe), 0600));

  assert_refused (&server, folder, "is a folder");
  assert_refused (&server, pipe, "not an ordinary file");
  assert_refused (&server, get_file ("missing"), "cannot be read");
  assert_refused (&server, write_file ("other", BYTES ("\x81\x8d")), "unknown encoding");
  assert_refused (&server, write_file ("packed", BYTES ("\1\2\xfc\x9c")), "does not take");
  assert_refused (&server, write_file ("paper", BYTES ("%PDF-1.7")),
                  "Agent does not take (application/pdf)");
  assert_refused (&server, write_file ("blob", BYTES ("\1\0\2\0\xff")), "does not take");
}

static void
test_the_lower_limit_holds (void)
{
  g_autofree char *filler = g_strnfill ((20 << 20) + 1, 'x');

  assert_attached (write_file ("full", filler, 1024), "full", "text/plain", filler, 1024);
  assert_refused (&server, write_file ("over", filler, 1025), "KiB");
  assert_refused (&(AgsRecipient){ .name = "Agent" }, write_file ("huge", filler, (20 << 20) + 1),
                  "MiB");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  remarks = g_string_new (NULL);

  g_test_add_func ("/attachment/text-becomes-utf8", test_text_becomes_utf8);
  g_test_add_func ("/attachment/text-from-windows", test_text_from_windows);
  g_test_add_func ("/attachment/empty-files-are-taken", test_empty_files_are_taken);
  g_test_add_func ("/attachment/images-are-known-by-content", test_images_are_known_by_content);
  g_test_add_func ("/attachment/odd-names-stay", test_odd_names_stay);
  g_test_add_func ("/attachment/refusals-name-their-cause", test_refusals_name_their_cause);
  g_test_add_func ("/attachment/the-lower-limit-holds", test_the_lower_limit_holds);

  return g_test_run ();
}
