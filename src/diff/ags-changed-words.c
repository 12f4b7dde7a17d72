/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-changed-words.h"

/* Past this many comparisons, all between the common start and end counts as changed. */
#define MAX_TABLE_SIZE 20000
#define MIN_COMMON_PERCENT 35

typedef struct
{
  const char *text;
  guint length;
  gboolean is_common;
} Word;

typedef enum
{
  CLASS_SINGLE,
  CLASS_LETTER,
  CLASS_SPACE,
} CharacterClass;

/* Chinese and Japanese have no spaces, so each of their characters is a word. */
static CharacterClass
classify (const char *text)
{
  gunichar character = g_utf8_get_char (text);

  if (character == ' ' || character == '\t')
    return CLASS_SPACE;

  return character == '_' || (g_unichar_isalnum (character) && !g_unichar_iswide (character))
             ? CLASS_LETTER
             : CLASS_SINGLE;
}

static GArray *
split_words (const char *text)
{
  GArray *words = g_array_new (FALSE, FALSE, sizeof (Word));

  while (*text != '\0')
    {
      CharacterClass class = classify (text);
      const char *end = g_utf8_next_char (text);

      while ((class != CLASS_SINGLE && classify (end) == class)
             || g_unichar_ismark (g_utf8_get_char (end)))
        end = g_utf8_next_char (end);

      g_array_append_vals (words, &(Word){ text, end - text }, 1);
      text = end;
    }

  return words;
}

static gboolean
is_same (const Word *a, const Word *b)
{
  return a->length == b->length && memcmp (a->text, b->text, a->length) == 0;
}

static gboolean
match (Word *a, Word *b)
{
  return a->is_common = b->is_common = is_same (a, b);
}

/* Their longest common subsequence. */
static void
match_middle (Word *a, guint n_a, Word *b, guint n_b)
{
  gsize stride = n_b + 1;
  g_autofree guint16 *lengths = g_new0 (guint16, (n_a + 1) * stride);

  for (guint i = n_a; i-- > 0;)
    for (guint j = n_b; j-- > 0;)
      {
        guint16 *cell = &lengths[i * stride + j];

        *cell = is_same (&a[i], &b[j]) ? cell[stride + 1] + 1 : MAX (cell[stride], cell[1]);
      }

  for (guint i = 0, j = 0; i < n_a && j < n_b;)
    if (match (&a[i], &b[j]))
      i++, j++;
    else if (lengths[(i + 1) * stride + j] >= lengths[i * stride + j + 1])
      i++;
    else
      j++;
}

static void
match_words (GArray *before, GArray *after)
{
  Word *a = (Word *) (gpointer) before->data, *b = (Word *) (gpointer) after->data;
  guint n_a = before->len, n_b = after->len;

  while (n_a > 0 && n_b > 0 && match (a, b))
    a++, b++, n_a--, n_b--;
  while (n_a > 0 && n_b > 0 && match (&a[n_a - 1], &b[n_b - 1]))
    n_a--, n_b--;

  if (n_a > 0 && n_b > 0 && (guint64) n_a * n_b <= MAX_TABLE_SIZE)
    match_middle (a, n_a, b, n_b);
}

static void
weigh (GArray *words, gsize *common, gsize *total)
{
  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = &g_array_index (words, Word, i);
      guint weight = classify (word->text) != CLASS_SPACE ? word->length : 0;

      *common += word->is_common ? weight : 0;
      *total += weight;
    }
}

GArray *
ags_find_changed_words (const char *before, const char *after, gboolean in_after)
{
  g_autoptr (GArray) old_words = split_words (before);
  g_autoptr (GArray) new_words = split_words (after);
  GArray *words = in_after ? new_words : old_words;
  const char *text = in_after ? after : before;
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (AgsTextRange));
  gsize common = 0, total = 0;
  AgsTextRange *last = NULL;

  match_words (old_words, new_words);
  weigh (old_words, &common, &total);
  weigh (new_words, &common, &total);
  if (common * 100 < total * MIN_COMMON_PERCENT)
    return ranges;

  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = &g_array_index (words, Word, i);
      AgsTextRange range = { word->text - text, word->text - text + word->length };

      if (word->is_common)
        continue;

      /* One mark runs on over the space between two words. */
      if (last != NULL && last->end + strspn (text + last->end, " \t") >= range.start)
        last->end = range.end;
      else
        {
          g_array_append_val (ranges, range);
          last = &g_array_index (ranges, AgsTextRange, ranges->len - 1);
        }
    }

  return ranges;
}
