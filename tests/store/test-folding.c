/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "store/ags-needle.h"

static const GNormalizeMode forms[] = { G_NORMALIZE_NFC, G_NORMALIZE_NFD };

/* Composed or not, and whether the text is read or compared in folded form, as an index does. */
static void
assert_match (const char *query, const char *text, const char *expected)
{
  g_test_message ("%s in %s", query, text);
  for (guint i = 0; i < 4; i++)
    {
      g_autofree char *typed = g_utf8_normalize (query, -1, forms[i / 2]);
      g_autofree char *written = g_utf8_normalize (text, -1, forms[i % 2]);
      g_autofree char *wanted = expected ? g_utf8_normalize (expected, -1, forms[i % 2]) : NULL;
      g_autofree char *folded_query = ags_fold_text (typed);
      g_autofree char *folded_text = ags_fold_text (written);
      g_autoptr (AgsNeedle) needle = ags_needle_new (typed);
      const char *end, *start = ags_needle_find (needle, written, &end);
      g_autofree char *found = start != NULL ? g_strndup (start, end - start) : NULL;

      g_assert_cmpstr (found, ==, wanted);
      g_assert_cmpint (strstr (folded_text, folded_query) != NULL, ==, expected != NULL);
    }
}

static void
test_marks_are_optional (void)
{
  static const char *const pairs[][2] = {
    { "grosse", "größe" },
    { "große", "größe" },
    { "GRÖSSE", "größe" },
    { "GRÖẞE", "größe" },
    { "resume", "résumé" },
    { "tieng viet duoc", "Tiếng Việt được" },
    { "ελληνικος", "Ἑλληνικός" },
    { "lodz", "Łódź" },
    { "istanbul isik", "İstanbul ışık" },
    { "oeuvre aero", "Œuvre Ærø" },
    { "احمد كتب", "أَحْمَد كَتَـــبَ" },
    { "لا", "ﻻ" },
    { "שלום", "שָׁלוֹם" },
    { "еще замок", "ещё за\u0301мок" },
    { "file", "ﬁle" },
    { "ガイド gtk", "ｶﾞｲﾄﾞ\u3000ＧＴＫ" },
    { "⚠", "⚠\ufe0f" },
    { "한글", "한글" },
    { "a ≠ b", "a ≠ b" },
    { "≠", "≠" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autofree char *sentence = g_strconcat ("(", pairs[i][1], ")", NULL);

      assert_match (pairs[i][0], sentence, pairs[i][1]);
      assert_match (pairs[i][1], pairs[i][0], pairs[i][0]);
    }
}

static void
test_other_letters_stay_apart (void)
{
  static const char *const pairs[][2] = {
    { "か", "が" },   { "ば", "ぱ" },  { "ｶ", "ｶﾞ" },  { "कल", "कुल" },
    { "कि", "का" },   { "பல", "பால" }, { "ปา", "ป่า" }, { "하", "한" },
    { "мои", "мой" }, { "і", "ї" },    { "=", "≠" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      assert_match (pairs[i][0], pairs[i][1], NULL);
      assert_match (pairs[i][1], pairs[i][0], NULL);
    }
}

static void
test_matches_cover_whole_characters (void)
{
  g_autoptr (AgsNeedle) needle = ags_needle_new ("s");

  assert_match ("gros", "größe", "größ");
  assert_match ("se", "größe", "ße");
  g_assert_cmpuint (ags_needle_count (needle, "Straße"), ==, 2);
}

static void
test_formatting_is_skipped (void)
{
  assert_match ("شغل ./run.sh الان", "شغل \u2066./run.sh\u2069\u200f الآن",
                "شغل \u2066./run.sh\u2069\u200f الآن");
  assert_match ("C++", "\u200e\u2066C++\u2069", "C++");
  assert_match ("donau", "Do\u00adnau", "Do\u00adnau");
  g_assert_null (ags_needle_new ("\u2066\u0301 \u2069"));
}

static void
test_every_character_finds_its_other_forms (void)
{
  for (gunichar c = 0x80; c < 0x30000; c++)
    {
      gunichar pieces[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
      gsize n_pieces = g_unichar_fully_decompose (c, FALSE, pieces, G_N_ELEMENTS (pieces));

      if (pieces[0] != c)
        {
          g_autofree char *whole = g_ucs4_to_utf8 (&c, 1, NULL, NULL, NULL);
          g_autofree char *apart = g_ucs4_to_utf8 (pieces, n_pieces, NULL, NULL, NULL);
          g_autofree char *first = ags_fold_text (whole);
          g_autofree char *second = ags_fold_text (apart);

          g_assert_cmpstr (first, ==, second);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/folding/marks-are-optional", test_marks_are_optional);
  g_test_add_func ("/folding/other-letters-stay-apart", test_other_letters_stay_apart);
  g_test_add_func ("/folding/matches-cover-whole-characters", test_matches_cover_whole_characters);
  g_test_add_func ("/folding/formatting-is-skipped", test_formatting_is_skipped);
  g_test_add_func ("/folding/every-character-finds-its-other-forms",
                   test_every_character_finds_its_other_forms);

  return g_test_run ();
}
