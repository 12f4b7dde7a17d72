/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-markdown.h"

#define TEX(source) AGS_FORMULA_TAG source "</span>"
#define FILLER "A paragraph that is long enough for the text before it to be finished with."

static void
test_display (void)
{
  static const char *const cases[][2] = {
    { "$$a_1 * b_2 * c$$", "code(math) a_1 * b_2 * c\n" },
    { "So:\n$$\na\n=\n\n- x \\\\\n# y\n$$\nDone", "So:\ncode(math) a\n=\n\n- x \\\\\n# y\nDone\n" },
    { "\\[\n\\{a\\} \\\\[2pt] \\\\]\n\\]", "code(math) \\{a\\} \\\\[2pt] \\\\]\n" },
    { "\\[ x \\]", "code(math) x\n" },
    { "$$\\begin{a}\nb\n\\end{a}$$", "code(math) \\begin{a}\nb\n\\end{a}\n" },
    { "1. a\n   $$\n   b\n\n   - c\n   $$\n2. d", "1. ^a\n_ ^code(math) b\n\n- c\n2. ^d\n" },
    { "- a\n      \\[\n      b\n      \\]", "* ^a\n_ ^code(math) b\n" },
    { "> $$\n> a\n>\n> > b\n> $$", "> code(math) a\n\n> b\n" },
    { "```math\na\n```", "code(math) a\n" },
    { "$$\na\n$$ where " FILLER "\nb\n\nc", "code(math) a\nwhere " FILLER "\nb\nc\n" },
    { "$$\na\n$", "open code(math) a\n" },
    { "> $$\n> a\n\nb", "> code(math) a\nb\n" },
    { "```\n$$\n```\na", "code() $$\na\n" },
    { "So $$\na=b\n$$\nc", "So " TEX ("$$\na=b\n$$") "\nc\n" },
    { "So $$\na=b\n+ c\n$$\n\n# d", "So " TEX ("$$\na=b\n+ c\n$$") "\nh1 d\n" },
    { "- So \\[a^2\n  - b\n  =\n  c\\]\n- d", "* ^So " TEX ("\\[a^2\n- b\n=\nc\\]") "\n* ^d\n" },
    { "> So $$a=b\n> * c$$\n> - d", "> So " TEX ("$$a=b\n* c$$") "\n| * ^d\n" },
    { "Price: $$\n- a=b", "Price: $$\n* ^a=b\n" },
    { "$$ is the pid\n\na", "$$ is the pid\na\n" },
    { "\\[1\\]\n\\[2\\] Kim", "[1]\n[2] Kim\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    ags_test_assert_reads (cases[i][0], cases[i][1]);
}

static void
test_inline (void)
{
  static const char *const cases[][2] = {
    { "$a*b$ and $c*d<e$.", TEX ("$a*b$") " and " TEX ("$c*d&lt;e$") ".\n" },
    { "\\(x\\), \\( \\{a\\} \\)", TEX ("\\(x\\)") ", " TEX ("\\( \\{a\\} \\)") "\n" },
    { "a $$x$$ b \\[y^2\\]", "a " TEX ("$$x$$") " b " TEX ("\\[y^2\\]") "\n" },
    { "# $O(n log n)$", "h1 " TEX ("$O(n log n)$") "\n" },
    { "$a$|b\n-|-", "table ll / " TEX ("$a$") "|b\n" },
    { "**$2x$**, $n$th", "<b>" TEX ("$2x$") "</b>, " TEX ("$n$") "th\n" },
    { "设$x$为$ y^2 $。", "设" TEX ("$x$") "为" TEX ("$ y^2 $") "。\n" },
    { "$v_{平均}$", TEX ("$v_{平均}$") "\n" },
    { "3$\\times$ H$_2$O", "3" TEX ("$\\times$") " H" TEX ("$_2$") "O\n" },
    { "$\\sim$90$^\\circ$", TEX ("$\\sim$") "90" TEX ("$^\\circ$") "\n" },
    { "$5 for $x$", "$5 for " TEX ("$x$") "\n" },
    { "`$a$` \\$b\\$", "<tt>$a$</tt> $b$\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    ags_test_assert_reads (cases[i][0], cases[i][1]);
}

static void
test_not_maths (void)
{
  static const char *const texts[] = {
    "$5 and $10",
    "$5-$10",
    "US$ 20 or US$ 30",
    "5$ or 10$",
    "$5 or 10$",
    "$5，或10$",
    "$HOME and $PATH",
    "$HOME/$USER",
    "$PATH:$HOME",
    "$1 $2 $1$2",
    "${x}${y} ${z}",
    "$(cmd) $(a)$(b)",
    "$a$b",
    "$@ or $? or $#",
    "$ ls $ pwd",
    "kill $$ and echo $$",
    "a.$$ and b.$$",
    "$, $$ or $$$",
    "$a=$b",
    "$x and foo$",
    "C$\\Windows or D$\\Data",
    "$_.Name$x",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *blocks = g_strconcat (texts[i], "\n", NULL);

      ags_test_assert_reads (texts[i], blocks);
    }
}

static void
count_cb (guint *count)
{
  (*count)++;
}

/* At some lengths the code is a run, and at some of those its fence is alone in the last piece. */
static void
test_closes (void)
{
  static const char *const fences[] = { "```\n", "$$\n" };

  for (int i = 0; i < 2 * 135; i++)
    {
      g_autoptr (AgsMarkdown) markdown = ags_test_parse (fences[i % 2]);
      g_autofree char *blocks = NULL;
      guint n_changes = 0;

      for (int line = 0; line < i / 2; line++)
        ags_markdown_append (markdown, "a\n", -1);
      for (guint j = 0; j < g_list_model_get_n_items (G_LIST_MODEL (markdown)); j++)
        g_assert_true (ags_block_is_open (ags_test_get_block (markdown, j)));

      g_signal_connect_swapped (ags_test_get_block (markdown, 0), "changed", G_CALLBACK (count_cb),
                                &n_changes);
      ags_markdown_append (markdown, fences[i % 2], -1);
      blocks = ags_test_describe (markdown);
      g_assert_null (strstr (blocks, "open"));
      g_assert_cmpuint (n_changes, >, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  g_test_add_func ("/markdown/maths/display", test_display);
  g_test_add_func ("/markdown/maths/inline", test_inline);
  g_test_add_func ("/markdown/maths/not-maths", test_not_maths);
  g_test_add_func ("/markdown/maths/closes", test_closes);

  return g_test_run ();
}
