/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <locale.h>

#include "ags-test-markdown.h"

#define LINK(address, text) "<a href=\"" address "\" title=\"" address "\">" text "</a>"
#define BARE(address) LINK (address, address)
#define PATH(path, text) "<a href=\"ags-file:" path "#\" title=\"" path "\">" text "</a>"
#define ISOLATED(markup) "\xE2\x81\xA6" markup "\xE2\x81\xA9"
#define MARKED(word) "\xE2\x80\x8E" word "\xE2\x80\x8E"
#define RLM "\xE2\x80\x8F"
#define FILLER "A paragraph that is long enough for the text before it to be finished with."

/* With no blocks, the source is one paragraph that must show as it was written. */
typedef struct
{
  const char *source;
  const char *blocks;
} Case;

static const Case unspaced[] = {
  { "**注意：**请先备份。这叫**「回滚」**操作。",
    "<b>注意：</b>请先备份。这叫<b>「回滚」</b>操作。\n" },
  { "这是*（可选）*项，~~旧的。~~新的", "这是<i>（可选）</i>项，<s>旧的。</s>新的\n" },
  { "用~~「甲」~~或***《乙》***吧", "用<s>「甲」</s>或<i><b>《乙》</b></i>吧\n" },
  { "__注意：__请_「甲」_吧", "<b>注意：</b>请<i>「甲」</i>吧\n" },
  { "运行**`make`**命令，**50%**以上", "运行<b><tt>make</tt></b>命令，<b>50%</b>以上\n" },
  { "见**[文档](https://a.org)**了解", "见<b>" LINK ("https://a.org", "文档") "</b>了解\n" },
  { "用Git**“变基”**吧", "用Git<b>“变基”</b>吧\n" },
  { "**注意：**Git は**「速い」**です", "<b>注意：</b>Git は<b>「速い」</b>です\n" },
  { "**굵게(bold)**는 API**를**", "<b>굵게(bold)</b>는 API<b>를</b>\n" },
  { "**หมายเหตุ(1)**ดู", "<b>หมายเหตุ(1)</b>ดู\n" },
  { "**第1**步，**Note:**text", "<b>第1</b>步，<b>Note:</b>text\n" },
  { "用户_名称_字段" },
  { NULL },
};

static const Case addresses[] = {
  { "见https://a.org/b。然后", "见" BARE ("https://a.org/b") "。然后\n" },
  { "（https://a.org），「www.b.org」",
    "（" BARE ("https://a.org") "），「" LINK ("http://www.b.org", "www.b.org") "」\n" },
  { "https://a.org/b了解 https://a.org을",
    BARE ("https://a.org/b") "了解 " BARE ("https://a.org") "을\n" },
  { "https://a.org/中文、",
    LINK ("https://a.org/%E4%B8%AD%E6%96%87", "https://a.org/中文") "、\n" },
  { "**https://a.org**和~~https://b.org~~",
    "<b>" BARE ("https://a.org") "</b>和<s>" BARE ("https://b.org") "</s>\n" },
  { "(https://a.org/b_(c)_*d*e).", "(" BARE ("https://a.org/b_(c)_*d*e") ").\n" },
  { "[https://a.org](https://b.org)", LINK ("https://b.org", "https://a.org") "\n" },
  { "<https://a.org> Kim <k@a.org>",
    BARE ("https://a.org") " Kim &lt;" LINK ("mailto:k@a.org", "k@a.org") "&gt;\n" },
  { "[a](https://b \"<c>\")",
    "<a href=\"https://b\" title=\"https://b&#10;&amp;lt;c&amp;gt;\">a</a>\n" },
  { "[a](ssh://b) [](vscode://c) [d](#e 'g') [f/](f/)", "a (ssh://b) vscode://c d (#e g) f/\n" },
  { "[a](C:\\b\\_c)", "a (C:\\b\\_c)\n" },
  { "So[1].\n\n[1]: https://a.org",
    "So" LINK ("https://a.org", "[1]") ".\n[1]: " BARE ("https://a.org") "\n" },
  { "a[^1]\n\n[^1]: b/c.md", "a[^1]\n[^1]: b/c.md\n" },
  { "[ERROR]: failed\n[WARN]: \"slow\"\n[ERROR] again" },
  { "[a\n[]: b" },
  { "ftp://a.org/*b and awww.*c" },
  { NULL },
};

static const Case literals[] = {
  { "C:\\Users\\kim\\.config\\_old\\app.ini" },
  { "D:\\_old, C:\\ and C:\\$Recycle.Bin\\[a]\\(b)\\#c\\" },
  { "C:\\Program Files\\_a\\\nb" },
  { "\\\\server\\share\\_a or \\\\server or \\\\?\\C:\\b" },
  { "HKLM\\SOFTWARE\\Classes\\*\\shell\\.txt\\{A}" },
  { ".\\_a ..\\..\\_b %TEMP%\\_c ~\\.ssh" },
  { "src\\__init__.py and tests\\__pycache__" },
  { "4111-****-****-1111, ***-**-1234, ***.***.0.1 and 5500-****-****-0004" },
  { "Takes char **argv and returns char** or NULL" },
  { "***a***-***b***, an int **must** be **an int**",
    "<i><b>a</b></i>-<i><b>b</b></i>, an int <b>must</b> be <b>an int</b>\n" },
  { "<script> is *slow*.\n\n<?php\n\n<br>\n# a",
    "&lt;script&gt; is <i>slow</i>.\n&lt;?php\n&lt;br&gt;\nh1 a\n" },
  { "<style>\n* { a }\n</style> b\n\n# c", "&lt;style&gt;\n* { a }\n&lt;/style&gt; b\nh1 c\n" },
  { "C:\\a\\*.txt and C:\\b\\*.log" },
  { "**C:\\a\\** b", "<b>C:\\a\\</b> b\n" },
  { "^\\d+\\.\\d*\\[a\\]\\$ and a\\.b\\+ and s/\\(a\\)/\\1/" },
  { "^a.*b.*$ or [a-z]*[0-9]* or [0-9](\\.\\d+)? or (a|b)*(c)*" },
  { "src/*.c, lib/*.h, *.test.*, test_*.py, a_*_b" },
  { "**/*.ts, a/**/b, **/dist/** and c/**" },
  { "/* a */ b /* c */ COUNT(*), SUM(*), '*' or '*'" },
  { "__init__.py, __name__ == __main__, __FILE__, a.__b__() and a/_c/d_" },
  { "a*b*c, 2*3*4, x**2 + y**2, 2**n + 3**n, (a+b)*(c+d)*(e), (a)**2 + (b)**2" },
  { "*args, **kwargs and void *p = (char*) q" },
  { "List<T>, Vec<std::string>, Map<K, V> and <a href=\"*b*\">" },
  { "handlers[name](event) and [x](y)" },
  { "a && b, AT&T, ?a=1&copy=2, ~/a ~b~ ~~~c~~~" },
  { "make \\\nall" },
  { ">= 5 and\n>100 ms" },
  { ">>> 1 + 1" },
  { "&lt;T&gt; &copy; \\*a\\* b\\_c \\\\\\\\d\\\\e\\\n1\\. f",
    "&lt;T&gt; © *a* b_c \\\\d\\e\n1. f\n" },
  { "**A**pp Hyper**T**ext *a*/*b* **.env** **src/** **/api** __Two words__ _c_",
    "<b>A</b>pp Hyper<b>T</b>ext <i>a</i>/<i>b</i> <b>.env</b> <b>src/</b> <b>/api</b> <b>Two "
    "words</b> <i>c</i>\n" },
  { "**All *.c and x**2** ***a*", "<b>All *.c and x**2</b> **<i>a</i>\n" },
  { "```\n>= 1\n<details>\n[a]|\n```", "code() >= 1\n<details>\n[a]|\n" },
  { "a\1\2\3\4b", "a␁␂␃␄b\n" },
  { "2. a\n5. " FILLER "\n5. c\n1. d", "2. ^a\n5. ^" FILLER "\n6. ^c\n1. ^d\n" },
  { NULL },
};

static const Case tables[] = {
  { "a|b\n-|-\n|1|2 | 3|4|", "table ll / a|b / 1|2 | 3|4\n" },
  { "`a|b`|c\n-|-\n`d||e`|`f\\|g`", "table ll / <tt>a|b</tt>|c / <tt>d||e</tt>|<tt>f|g</tt>\n" },
  { "a|b\n-|-\n$|x|$|$\\|y\\|$",
    "table ll / a|b / " AGS_FORMULA_TAG "$|x|$</span>|" AGS_FORMULA_TAG "$\\|y\\|$</span>\n" },
  { "a|b\n-|-\n`|`", "table ll / a|b / `|`\n" },
  { "a<br>b|c<BR/>**d<br />e**\n-|-\n`<br>`|<i>",
    "table ll / a\u2028b|c\u2028<b>d\u2028e</b> / <tt>&lt;br&gt;</tt>|&lt;i&gt;\n" },
  { "a|b\n-|-\n<T>|c", "table ll / a|b / &lt;T&gt;|c\n" },
  { "a<br>b" },
  { NULL },
};

static const Case pictures[] = {
  { "![](out/chart.png)", PATH ("out/chart.png", "out/chart.png") " picture(out/chart.png)\n" },
  { "A ![Plot](a.png) ![](file:///b.png)",
    "A " PATH ("a.png", "Plot (a.png)") " " PATH ("/b.png",
                                                  "/b.png") " picture(a.png) picture(/b.png)\n" },
  { "![](a b.png)",
    "<a href=\"ags-file:a%20b.png#\" title=\"a b.png\">a b.png</a> picture(a b.png)\n" },
  { "![](https://a.org/b.png) ![c](//a.org/d.png) ![](sandbox:/e.png)",
    BARE ("https://a.org/b.png") " c (//a.org/d.png) sandbox:/e.png\n" },
  { "|![](a.png)|\n|-|", "table l / " PATH ("a.png", "a.png") " picture(a.png)\n" },
  { NULL },
};

static const Case alerts[] = {
  { "> [!NOTE]\n> a\n\n> [!TIP]\n> b\n\n> [!IMPORTANT]\n> c\n\n> [!WARNING]\n> d\n\n> "
    "[!CAUTION]\n> e",
    "NOTE> a\nTIP> b\nIMPORTANT> c\nWARNING> d\nCAUTION> e\n" },
  { "> [!tip] **a**", "TIP> <b>a</b>\n" },
  { "> [!TIP]\n> - " FILLER "\n>\n> " FILLER "\n>\n> > b\n\n> c",
    "TIP> \nTIP| * ^" FILLER "\nTIP| " FILLER "\nTIP| > b\n> c\n" },
  { "> [!TIP]**ab**", "TIP> <b>ab</b>\n" },
  { "- > [!NOTE]\n  > a", "* NOTE> ^a\n" },
  { "> [!OTHER]\n\n> \\[!NOTE]\n\n> a\n> [!NOTE]", "> [!OTHER]\n> [!NOTE]\n> a\n[!NOTE]\n" },
  { NULL },
};

static const Case details[] = {
  { "<details>\n<summary>**a**</summary>\n\n" FILLER "\n\n- c\n</details>\nd",
    "▶<b>a</b>\n: " FILLER "\n: * c\nd\n" },
  { "a <details open><summary>b</summary>c</details> d", "a\n▼b\n: c\nd\n" },
  { "<details>\n  <summary>\n    a\n  </summary>\n  <details>\n    <summary>b</summary>\n    c\n  "
    "</details>\n  d\n</details>",
    "▶a\n: ▶b\n: : c\n: d\n" },
  { "<details>\n\n<summary>a</summary>\n```\n</details>\n```\n</details>\n---",
    "▶a\n: code() </details>\nrule\n" },
  { "<details>\n\na|b\n-|-\n</details>\nc", "▶\n: table ll / a|b\nc\n" },
  { "<details>\n<summary>a</summary>\n<p>b</p>\n</details>\n\nc",
    "▶a\n: &lt;p&gt;b&lt;/p&gt;\nc\n" },
  { "- <details><summary>a</summary>\n\n  " FILLER "\n- c", "* ^▶a\n_ : " FILLER "\n* ^c\n" },
  { "<details>\n<summary>a", "▶a\n" },
  { "<details> is an element, as is <details>" },
  { "<summary>a</summary> </details>" },
  { NULL },
};

static const Case right_to_left[] = {
  { "شغل `./run.sh` و `C++`.",
    "شغل " ISOLATED (PATH ("./run.sh", "<tt>./run.sh</tt>")) " و " ISOLATED (
        "<tt>C++</tt>") ".\n" },
  { "`a` שלום\n`b` c", RLM ISOLATED ("<tt>a</tt>") " שלום\n" ISOLATED ("<tt>b</tt>") " c\n" },
  { "שלום $-x$ https://a.org/",
    "שלום " ISOLATED (AGS_FORMULA_TAG "$-x$</span>") " " ISOLATED (BARE ("https://a.org/")) "\n" },
  { "שלום [עולם `a`](https://b)",
    "שלום " LINK ("https://b", "עולם " ISOLATED ("<tt>a</tt>")) "\n" },
  { "שלום /etc/a, (C++) ב-Git f().",
    "שלום " MARKED ("/etc/a") ", (" MARKED ("C++") ") ב-Git " MARKED ("f()") ".\n" },
  { "Git هو نظام", RLM "Git هو نظام\n" },
  { "|שם `a`|`b`|\n|-|-|", "table ll / שם " ISOLATED ("<tt>a</tt>") "|<tt>b</tt>\n" },
  { "The word שלום is Hebrew" },
  { NULL },
};

static void
test_cases (gconstpointer data)
{
  for (const Case *test = data; test->source != NULL; test++)
    {
      g_autofree char *unchanged = g_markup_printf_escaped ("%s\n", test->source);

      ags_test_assert_reads (test->source, test->blocks ?: unchanged);
    }
}

/* Whatever the signs around them do, each word shows, or is in a tooltip. */
static void
test_no_word_is_lost (void)
{
  static const char *const signs[] = {
    "*",          "**",
    "_",          "__",
    "~~",         "`",
    "\\",         "$",
    "$$",         "\\(",
    "\\)",        "\\[",
    "\\]",        "[",
    "]",          "](",
    "![",         ")",
    "]: ",        "<",
    ">",          "|",
    "\n-|-\n",    "\n",
    "\n\n",       "\n> ",
    "\n- ",       " ",
    " ",          "\"",
    "/",          ".",
    "=",          "。",
    "א",          "https://",
    "www.",       "\n<details>\n",
    "<summary>",  "</summary>",
    "</details>", "[!TIP]",
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int round = 0; round < (g_test_slow () ? 60000 : 3000); round++)
    {
      g_autoptr (GString) source = g_string_new (NULL);
      g_autoptr (AgsMarkdown) markdown = NULL;
      g_autofree char *blocks = NULL;
      g_autofree char *written = NULL;
      int n_words = 0;

      for (int i = 0; i < 30; i++)
        if (g_rand_int_range (rand, 0, 3) == 0)
          g_string_append_printf (source, "k%dq", n_words++);
        else
          g_string_append (source, signs[g_rand_int_range (rand, 0, G_N_ELEMENTS (signs))]);
      g_string_append_c (source, '\n');

      markdown = ags_test_parse (source->str);
      blocks = ags_test_describe (markdown);
      written = ags_test_write (markdown, 0, G_MAXUINT, 0, G_MAXSIZE);
      for (int i = 0; i < n_words; i++)
        {
          g_autofree char *word = g_strdup_printf ("k%dq", i);

          if (strstr (blocks, word) == NULL || strstr (written, word) == NULL
              || strstr (blocks, "&#x") != NULL)
            {
              g_test_message ("%s\nreads as:\n%sand is written as:\n%s", source->str, blocks,
                              written);
              g_test_fail ();
              break;
            }
        }
      ags_test_assert_streams (source->str, 20);
    }
}

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  g_test_add_data_func ("/markdown/dialect/unspaced-scripts", unspaced, test_cases);
  g_test_add_data_func ("/markdown/dialect/addresses", addresses, test_cases);
  g_test_add_data_func ("/markdown/dialect/literals", literals, test_cases);
  g_test_add_data_func ("/markdown/dialect/tables", tables, test_cases);
  g_test_add_data_func ("/markdown/dialect/pictures", pictures, test_cases);
  g_test_add_data_func ("/markdown/dialect/alerts", alerts, test_cases);
  g_test_add_data_func ("/markdown/dialect/details", details, test_cases);
  g_test_add_data_func ("/markdown/dialect/right-to-left", right_to_left, test_cases);
  g_test_add_func ("/markdown/dialect/no-word-is-lost", test_no_word_is_lost);

  return g_test_run ();
}
