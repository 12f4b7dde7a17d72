/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <adwaita.h>
#include <glib/gstdio.h>

#include "markdown/ags-markdown.h"
#include "ui/blocks/ags-block-view.h"
#include "ui/drawings/ags-block-drawing.h"
#include "ui/drawings/ags-drawing-dialog.h"
#include "ui/drawings/ags-drawing-picture.h"
#include "ui/drawings/ags-texture-cache.h"
#include "ui/widgets/ags-compat.h"

#define FLOWCHART "graph LR\nAlpha-->Beta"
#define FENCED(source) "```mermaid\n" source "\n```\n"
#define WAIT_UNTIL(condition)                                                                      \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, TRUE)

typedef struct
{
  GtkWidget *window;
  GtkWidget *box;
  AgsMarkdown *markdown;
} Fixture;

static const char *renderer = RENDERER;

char *__wrap_ags_find_helper (const char *name);

char *
__wrap_ags_find_helper (const char *name)
{
  return g_strdup (renderer);
}

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                               GTK_ALIGN_START, NULL);
  fixture->window =
      g_object_new (GTK_TYPE_WINDOW, "default-width", 360, "default-height", 600, "child",
                    g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                  "child", fixture->box, NULL),
                    NULL);
  fixture->markdown = ags_markdown_new ();
  gtk_window_present (GTK_WINDOW (fixture->window));
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  gtk_window_destroy (GTK_WINDOW (fixture->window));
  g_object_unref (fixture->markdown);
}

/* In new widgets, as when rows come back into view. */
static void
show (Fixture *fixture, const char *text)
{
  GListModel *blocks = G_LIST_MODEL (fixture->markdown);

  for (GtkWidget *child; (child = gtk_widget_get_first_child (fixture->box)) != NULL;)
    gtk_box_remove (GTK_BOX (fixture->box), child);

  ags_markdown_set_text (fixture->markdown, text);
  for (guint i = 0; i < g_list_model_get_n_items (blocks); i++)
    {
      g_autoptr (AgsBlock) block = g_list_model_get_item (blocks, i);
      GtkWidget *view = ags_block_view_new ();

      gtk_box_append (GTK_BOX (fixture->box), view);
      ags_block_view_set_block (AGS_BLOCK_VIEW (view), block);
    }
}

/* The first that is visible. */
static gpointer
find (GtkWidget *widget, GType type)
{
  GtkWidget *found = G_TYPE_CHECK_INSTANCE_TYPE (widget, type) ? widget : NULL;

  if (!gtk_widget_get_visible (widget))
    return NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find (child, type);

  return found;
}

static guint
count_text (GtkWidget *widget, const char *part)
{
  g_autofree char *text = NULL;
  guint count;

  if (!gtk_widget_get_visible (widget))
    return 0;

  if (GTK_IS_LABEL (widget))
    text = g_strdup (gtk_label_get_text (GTK_LABEL (widget)));
  else if (GTK_IS_INSCRIPTION (widget))
    g_object_get (widget, "text", &text, NULL);
  else if (GTK_IS_TEXT_VIEW (widget))
    g_object_get (gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget)), "text", &text, NULL);

  count = text != NULL && strstr (text, part) != NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    count += count_text (child, part);

  return count;
}

static int
measure_height (GtkWidget *widget)
{
  int height;

  gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, 360, &height, NULL, NULL, NULL);
  return height;
}

static GtkWidget *
wait_for_picture (GtkWidget *parent)
{
  GtkWidget *picture;

  WAIT_UNTIL ((picture = find (parent, AGS_TYPE_DRAWING_PICTURE)) != NULL
              && gtk_widget_get_width (picture) > 0);
  return picture;
}

/* The pixels that @picture puts on the screen, if any yet. */
static GdkTexture *
peek_texture (GtkWidget *picture)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;

  GTK_WIDGET_GET_CLASS (picture)->snapshot (picture, snapshot);
  node = gtk_snapshot_free_to_node (snapshot);
  return node != NULL ? gsk_texture_node_get_texture (node) : NULL;
}

static GBytes *
download (GdkTexture *texture)
{
  gsize stride = gdk_texture_get_width (texture) * 4,
        length = stride * gdk_texture_get_height (texture);
  guchar *pixels = g_malloc (length);

  gdk_texture_download (texture, pixels, stride);
  return g_bytes_new_take (pixels, length);
}

/* From 0 to 1, of all that is drawn; or -1 if nothing is. */
static double
get_lightness (GdkTexture *texture)
{
  g_autoptr (GBytes) bytes = texture != NULL ? download (texture) : g_bytes_new (NULL, 0);
  gsize length;
  const guint32 *pixels = g_bytes_get_data (bytes, &length);
  double green = 0, alpha = 0;

  for (gsize i = 0; i < length / 4; i++)
    {
      green += pixels[i] >> 8 & 0xff;
      alpha += pixels[i] >> 24;
    }

  return alpha > 0 ? green / alpha : -1;
}

static void
painted_cb (GObject *drawing, GAsyncResult *result, gpointer out)
{
  *(GAsyncResult **) out = g_object_ref (result);
}

/* Releases @drawing. Gives its pixels, or else its problem. */
static GdkTexture *
paint (AgsDrawing *drawing, char **problem)
{
  g_autoptr (GAsyncResult) result = NULL;
  const AgsDrawingSize *size;
  GdkTexture *texture = NULL;

  WAIT_UNTIL ((size = ags_drawing_get_size (drawing)) != NULL
              || ags_drawing_get_problem (drawing) != NULL);
  if (size != NULL)
    {
      AgsDrawingCanvas canvas = {
        (guint32) (size->width * 12) + 1, (guint32) (size->height * 12) + 1, 0, 0, 12, FALSE,
        { 0xff, 0xffffffff, 0xffff }
      };

      ags_drawing_paint_async (drawing, &canvas, NULL, painted_cb, &result);
      WAIT_UNTIL (result != NULL);
      texture = ags_drawing_paint_finish (drawing, result);
    }

  *problem = g_strdup (ags_drawing_get_problem (drawing));
  ags_drawing_release (drawing);
  return texture;
}

static void
assert_problem (AgsDrawingKind kind, const char *source, const char *expected)
{
  g_autofree char *problem = NULL;
  g_autoptr (GdkTexture) texture = paint (ags_drawing_acquire (kind, source), &problem);

  g_assert_cmpstr (problem, ==, expected);
  g_assert_true ((texture == NULL) == (expected != NULL));
}

static gboolean
are_drawn_alike (AgsDrawingKind kind, const char *first, const char *second)
{
  const char *sources[] = { first, second };
  GBytes *pixels[2];
  gboolean are_equal;

  for (guint i = 0; i < 2; i++)
    {
      g_autofree char *problem = NULL;
      g_autoptr (GdkTexture) texture = paint (ags_drawing_acquire (kind, sources[i]), &problem);

      g_assert_cmpstr (problem, ==, NULL);
      pixels[i] = download (texture);
    }

  are_equal = g_bytes_equal (pixels[0], pixels[1]);
  g_bytes_unref (pixels[0]);
  g_bytes_unref (pixels[1]);
  return are_equal;
}

static gboolean
look_alike (const char *first, const char *second)
{
  return are_drawn_alike (AGS_DRAWING_DIAGRAM, first, second);
}

/* The lines and boxes that lie side by side at @level, from 0 at the top to 1. */
static guint
count_abreast (const char *source, double level)
{
  g_autofree char *problem = NULL;
  g_autoptr (GdkTexture) texture =
      paint (ags_drawing_acquire (AGS_DRAWING_DIAGRAM, source), &problem);
  g_autoptr (GBytes) bytes = download (texture);
  const guint32 *row = g_bytes_get_data (bytes, NULL);
  int width = gdk_texture_get_width (texture);
  guint count = 0;

  row += (int) (gdk_texture_get_height (texture) * level) * width;
  for (int x = 1; x < width; x++)
    count += row[x - 1] == 0 && row[x] != 0;

  return count;
}

static void
test_samples (Fixture *fixture, gconstpointer data)
{
  GListModel *blocks = G_LIST_MODEL (fixture->markdown);
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (SAMPLES, &text, NULL, NULL));
  ags_markdown_set_text (fixture->markdown, text);
  g_assert_cmpuint (g_list_model_get_n_items (blocks), >, 40);

  for (guint i = 1; i < g_list_model_get_n_items (blocks); i++)
    {
      g_autoptr (AgsBlock) block = g_list_model_get_item (blocks, i);
      g_autofree char *problem = NULL;
      g_autoptr (GdkTexture) texture = paint (ags_block_acquire_drawing (block), &problem);

      if (problem != NULL || get_lightness (texture) < 0)
        g_test_fail_printf ("%s: %s", ags_block_get_text (block), problem ?: "blank");
    }
}

/* The library alone gets each of these wrong, and says nothing. */
static void
test_nothing_is_dropped (Fixture *fixture, gconstpointer data)
{
  g_assert_true (look_alike ("graph TD;A-->B;B-->C", "graph TD\nA --> B\nB --> C"));
  g_assert_true (look_alike ("graph TD\nA --> B\nB[Late]", "graph TD\nA --> B[Late]"));
  g_assert_true (look_alike ("graph TD\nA[\"a[0]\"] --> B", "graph TD\nA[a#91;0#93;] --> B"));
  g_assert_true (look_alike ("graph TD\nÄ --> root", "graph TD\na[Ä] --> b[root]"));
  g_assert_true (look_alike ("sequenceDiagram\nparser->>b: x",
                             "sequenceDiagram\nparticipant a as parser\na->>b: x"));
  g_assert_true (look_alike ("classDiagram\nA<|--B", "classDiagram\nA <|-- B"));
  g_assert_true (look_alike ("classDiagram\nA : +Map~K, V~ m", "classDiagram\nA : +Map<K, V> m"));

  g_assert_false (look_alike ("graph TD\nA --> B", "graph TD\nA <--> B"));
  g_assert_false (look_alike ("graph TD\nsubgraph A long title, which ends in 1\nx\nend",
                              "graph TD\nsubgraph A long title, which ends in 2\nx\nend"));
  g_assert_false (look_alike ("sequenceDiagram\nloop 1\nopt wider\na->>b: x\nend\nend",
                              "sequenceDiagram\nloop 2\nopt wider\na->>b: x\nend\nend"));
  g_assert_false (look_alike ("sequenceDiagram\nNote over a: 1\na->>b: x",
                              "sequenceDiagram\nNote over a: 2\na->>b: x"));
  g_assert_false (look_alike ("stateDiagram\na --> b", "stateDiagram\na --> b\nb: Said later"));
  g_assert_false (look_alike ("stateDiagram\na --> b", "stateDiagram\na --> b\nnote left of a: x"));
  g_assert_false (look_alike ("classDiagram\nA -- B", "classDiagram\nA o-- B"));
  g_assert_false (look_alike ("classDiagram\nA -- B", "classDiagram\nA -- B\nnote for A \"x\""));
  g_assert_false (
      look_alike ("erDiagram\nA ||--|| B : x", "erDiagram\nA ||--|| B : x\nB }o--|| C : y"));
}

static void
test_edges_stay_apart (Fixture *fixture, gconstpointer data)
{
  g_assert_cmpuint (
      count_abreast ("graph TD\nWeb --> Auth & Orders\nAdmin --> Orders & Billing", 0.5), ==, 4);
  g_assert_cmpuint (count_abreast ("graph TD\nA --> B --> C\nA --> C", 0.5), ==, 2);
  assert_problem (AGS_DRAWING_DIAGRAM, "graph TD\na --> a\nb --> c\nb --> c\nd -->|yes| b", NULL);
}

static void
test_empty_groups (Fixture *fixture, gconstpointer data)
{
  g_assert_cmpuint (count_abreast ("graph TD\nsubgraph a [\" \"]\nend\nb", 0.5), ==, 2);
  g_assert_false (
      look_alike ("graph LR\nU --> C --> DB\nsubgraph C [A long title, ending in 1]\nend",
                  "graph LR\nU --> C --> DB\nsubgraph C [A long title, ending in 2]\nend"));
}

static void
test_class_links (Fixture *fixture, gconstpointer data)
{
  g_assert_false (look_alike ("classDiagram\nA -- B", "classDiagram\nA --> B"));
  g_assert_false (look_alike ("classDiagram\nA .. B", "classDiagram\nA -- B"));
  g_assert_false (look_alike ("classDiagram\nA .. B", "classDiagram\nA ..> B"));
}

static void
test_entities (Fixture *fixture, gconstpointer data)
{
  g_assert_cmpuint (count_abreast ("erDiagram\nA ||--|| A : manages", 0.35), ==, 2);
  g_assert_false (look_alike ("erDiagram\nA {\nid\n}", "erDiagram\nA {\nno\n}"));
  g_assert_false (look_alike ("erDiagram\nA {\ndouble precision x\n}",
                              "erDiagram\nA {\ndouble precision y\n}"));
  assert_problem (AGS_DRAWING_DIAGRAM, "erDiagram\nA {\nint x }\nB {\nint y\n}",
                  "Could not be drawn: int x }");
}

static void
test_labels (Fixture *fixture, gconstpointer data)
{
  /* What is written, and the same with no room for doubt. */
  static const char *const labels[][2] = {
    { "2<sup>32</sup> H<sub>2</sub>O e<sup>ix</sup>", "2³² H₂O e^(ix)" },
    { "/api/*/users/*", "/api/#42;/users/#42;" },
    { "w*h*3", "w#42;h#42;3" },
    { "a**2 + b**2", "a#42;#42;2 + b#42;#42;2" },
    { "Promise<span>", "Promise#lt;span>" },
    { "C:\\new", "C:#92;new" },
    { "PR #12; #fff;", "PR #35;12; #35;fff;" },
    { "**a**\\nb", "<b>a</b><br>b" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    {
      g_autofree char *written = g_strdup_printf ("graph TD\nA[\"%s\"]", labels[i][0]);
      g_autofree char *meant = g_strdup_printf ("graph TD\nA[\"%s\"]", labels[i][1]);

      if (!look_alike (written, meant))
        g_test_fail_printf ("%s is misread", labels[i][0]);
    }

  g_assert_false (look_alike ("graph TD\nA[Vec<U>]", "graph TD\nA[Vec]"));
  g_assert_true (look_alike ("stateDiagram\na --> b: 2<sup>8</sup>", "stateDiagram\na --> b: 2⁸"));
}

static void
test_percent (Fixture *fixture, gconstpointer data)
{
  g_assert_true (are_drawn_alike (AGS_DRAWING_FORMULA, "15% \\times 200", "15\\% \\times 200"));
  g_assert_true (are_drawn_alike (AGS_DRAWING_FORMULA, "a % b = 1", "a \\% b = 1"));
  g_assert_true (
      are_drawn_alike (AGS_DRAWING_FORMULA, "% Two rows\na \\\\ % and then\nb", "a \\\\ b"));
  assert_problem (AGS_DRAWING_FORMULA, "i % size", "Could not be drawn: i % size");
}

static void
test_charts (Fixture *fixture, gconstpointer data)
{
  g_assert_false (look_alike ("xychart\nx-axis [\"a, b\", c]\nbar [1, 2]",
                              "xychart\nx-axis [a, b, c]\nbar [1, 2]"));
  assert_problem (AGS_DRAWING_DIAGRAM, "xychart\nx-axis [a, b]\nbar [1,000, 2]",
                  "Could not be drawn: bar [1,000, 2]");
  assert_problem (AGS_DRAWING_DIAGRAM, "xychart\nbar [5k, 2M]", "Could not be drawn: bar [5k, 2M]");
  assert_problem (AGS_DRAWING_DIAGRAM, "xychart\ny-axis 0 --> 10\nline [3, 15]",
                  "Could not be drawn: line [3, 15]");
}

static void
test_problems (Fixture *fixture, gconstpointer data)
{
  g_autofree char *long_source = g_strnfill (AGS_DRAWING_MAX_SOURCE + 1, 'x');

  assert_problem (AGS_DRAWING_DIAGRAM, "gantt\ntitle x",
                  "Diagrams of the kind “gantt” are not drawn");
  assert_problem (AGS_DRAWING_DIAGRAM, "graph TD\nA --> B\nB -> C", "Could not be drawn: B -> C");
  assert_problem (AGS_DRAWING_DIAGRAM, "erDiagram\nA ||--|| B : x\nA has B",
                  "Could not be drawn: A has B");
  assert_problem (AGS_DRAWING_DIAGRAM, "sequenceDiagram\nloop on\na->>b: x",
                  "Could not be drawn: loop on");
  assert_problem (AGS_DRAWING_DIAGRAM, "graph TD", "Could not be drawn");
  assert_problem (AGS_DRAWING_FORMULA, "\\frac{1", "Could not be drawn: Missing close brace");
  assert_problem (AGS_DRAWING_FORMULA, "\\rule{9000em}{1em}", "Too large to draw");
  assert_problem (AGS_DRAWING_FORMULA, long_source, "Too large to draw");

  assert_problem (AGS_DRAWING_FORMULA, "\\newcommand{\\mine}{x}\\mine", NULL);
  assert_problem (AGS_DRAWING_FORMULA, "\\mine",
                  "Could not be drawn: Undefined control sequence \\mine");

  show (fixture, FENCED ("pie\n\"Dogs\": 3"));
  WAIT_UNTIL (count_text (fixture->box, "“pie” are not drawn") == 1);
  g_assert_nonnull (find (fixture->box, GTK_TYPE_TEXT_VIEW));
  g_assert_cmpuint (count_text (fixture->box, "Dogs"), ==, 1);
}

static void
test_waits_for_the_fence (Fixture *fixture, gconstpointer data)
{
  assert_problem (AGS_DRAWING_DIAGRAM, FLOWCHART, NULL);
  show (fixture, "```mermaid\n" FLOWCHART);
  g_assert_null (find (fixture->box, AGS_TYPE_DRAWING_PICTURE));
  g_assert_cmpuint (count_text (fixture->box, FLOWCHART), ==, 1);

  ags_markdown_append (fixture->markdown, "\n```\n", -1);
  gtk_test_accessible_assert_role (wait_for_picture (fixture->box), GTK_ACCESSIBLE_ROLE_IMG);
  gtk_test_accessible_assert_property (wait_for_picture (fixture->box),
                                       GTK_ACCESSIBLE_PROPERTY_LABEL, "Diagram");
  g_assert_null (find (fixture->box, GTK_TYPE_TEXT_VIEW));
  g_assert_cmpuint (count_text (fixture->box, FLOWCHART), ==, 1);
}

static void
test_run (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GString) text = g_string_new ("```mermaid\nsequenceDiagram\n");
  GtkWidget *last;

  for (guint i = 0; i < 100; i++)
    g_string_append_printf (text, "a->>b: step %u\n", i);
  show (fixture, g_string_append (text, "```\n")->str);
  last = gtk_widget_get_last_child (fixture->box);
  g_assert_true (last != gtk_widget_get_first_child (fixture->box));

  wait_for_picture (fixture->box);
  WAIT_UNTIL (measure_height (last) == 0);
  g_assert_cmpuint (count_text (fixture->box, "step 99"), ==, 1);

  gtk_widget_activate_action (wait_for_picture (fixture->box), "drawing.show-source", NULL);
  g_assert_null (find (fixture->box, AGS_TYPE_DRAWING_PICTURE));
  g_assert_cmpuint (count_text (last, "step 99"), ==, 1);

  gtk_widget_activate_action (find (fixture->box, GTK_TYPE_TEXT_VIEW), "code.draw", NULL);
  g_assert_nonnull (find (fixture->box, AGS_TYPE_DRAWING_PICTURE));
}

static void
test_height_comes_back (Fixture *fixture, gconstpointer data)
{
  const char *text =
      "A $\\dfrac{1}{\\dfrac{2}{3}}$ b\n\n$$\\sum_i^n x$$\n\n" FENCED ("graph TD\nx-->y");
  int as_source, drawn;

  show (fixture, text);
  as_source = measure_height (fixture->box);
  for (GtkWidget *view = gtk_widget_get_first_child (fixture->box); view != NULL;
       view = gtk_widget_get_next_sibling (view))
    wait_for_picture (view);
  drawn = measure_height (fixture->box);
  g_assert_cmpint (drawn, !=, as_source);

  show (fixture, "Something else");
  show (fixture, text);
  g_assert_cmpint (measure_height (fixture->box), ==, drawn);
}

static void
test_inline (Fixture *fixture, gconstpointer data)
{
  const char *text = "Take $\\alpha^2 < \\beta$ and $\\nope$.";
  GtkWidget *picture;
  GtkLabel *label;
  const AgsDrawingSize *size;
  PangoRectangle before, after;
  graphene_rect_t place;

  show (fixture, text);
  picture = wait_for_picture (fixture->box);
  label = find (fixture->box, GTK_TYPE_LABEL);
  g_assert_cmpstr (gtk_label_get_text (label), ==, text);
  g_assert_null (gtk_widget_get_next_sibling (picture));
  gtk_test_accessible_assert_property (picture, GTK_ACCESSIBLE_PROPERTY_LABEL, "Formula");

  size = ags_drawing_get_size (ags_drawing_picture_get_drawing (AGS_DRAWING_PICTURE (picture)));
  g_assert_true (gtk_widget_compute_bounds (picture, GTK_WIDGET (label), &place));
  pango_layout_index_to_pos (gtk_label_get_layout (label), 4, &before);
  pango_layout_index_to_pos (gtk_label_get_layout (label), (int) (strstr (text, " and") - text),
                             &after);
  g_assert_cmpfloat_with_epsilon (place.origin.x, PANGO_PIXELS (before.x + before.width), 1.5);
  g_assert_cmpfloat_with_epsilon (place.origin.x + place.size.width, PANGO_PIXELS (after.x), 1.5);
  g_assert_cmpfloat_with_epsilon (
      place.origin.y + (size->height - size->depth) * ags_get_em (picture),
      PANGO_PIXELS (pango_layout_get_baseline (gtk_label_get_layout (label))), 1.5);
}

static void
test_wide (Fixture *fixture, gconstpointer data)
{
  GtkWidget *picture;

  show (fixture, "So $a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+q+r+s+t+u+v$ holds.\n\n" FENCED (
                     "graph LR\na-->b-->c-->d-->e-->f-->g-->h-->i"));
  picture = wait_for_picture (gtk_widget_get_first_child (fixture->box));
  WAIT_UNTIL (gtk_widget_get_width (picture) <= gtk_widget_get_width (fixture->box));

  picture = wait_for_picture (gtk_widget_get_last_child (fixture->box));
  g_assert_cmpint (gtk_widget_get_width (picture), >, 360);
  g_assert_cmpfloat_with_epsilon (ags_drawing_picture_get_zoom (AGS_DRAWING_PICTURE (picture)), 0.7,
                                  0.02);
  g_assert_cmpint (gtk_widget_get_width (fixture->box), <=, 360);
}

static void
test_follows_style (Fixture *fixture, gconstpointer data)
{
  GtkWidget *picture;
  int width;

  show (fixture, "Take $x^2$.");
  picture = wait_for_picture (fixture->box);
  WAIT_UNTIL (peek_texture (picture) != NULL);
  g_assert_cmpfloat (get_lightness (peek_texture (picture)), <, 0.3);

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      ADW_COLOR_SCHEME_FORCE_DARK);
  WAIT_UNTIL (get_lightness (peek_texture (picture)) > 0.7);
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), ADW_COLOR_SCHEME_DEFAULT);

  width = gdk_texture_get_width (peek_texture (picture));
  gtk_widget_add_css_class (fixture->box, "title-1");
  WAIT_UNTIL (gdk_texture_get_width (peek_texture (picture)) > width * 1.5);
}

static void
test_follows_scale (Fixture *fixture, gconstpointer data)
{
  GtkWidget *picture;

  show (fixture, "Take $x + y + z$.");
  picture = wait_for_picture (fixture->box);
  WAIT_UNTIL (peek_texture (picture) != NULL);
  g_assert_cmpint (gdk_texture_get_width (peek_texture (picture)), >=,
                   2 * gtk_widget_get_width (picture));
}

static void
test_enlarge_and_copy (Fixture *fixture, gconstpointer data)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (fixture->window);
  GListModel *windows = gtk_window_get_toplevels ();
  g_auto (GValue) source = G_VALUE_INIT;
  GtkWidget *picture, *dialog = NULL;
  double zoom;

  show (fixture, FENCED (FLOWCHART));
  picture = wait_for_picture (fixture->box);

  gtk_widget_activate_action (picture, "drawing.copy-source", NULL);
  gdk_content_provider_get_value (gdk_clipboard_get_content (clipboard),
                                  g_value_init (&source, G_TYPE_STRING), NULL);
  g_assert_cmpstr (g_value_get_string (&source), ==, FLOWCHART);
  gtk_widget_activate_action (picture, "drawing.copy-image", NULL);
  WAIT_UNTIL (
      gdk_content_formats_contain_mime_type (gdk_clipboard_get_formats (clipboard), "image/png"));

  gtk_widget_activate_action (picture, "drawing.enlarge", NULL);
  for (guint i = 0; dialog == NULL; i = (i + 1) % g_list_model_get_n_items (windows))
    {
      g_autoptr (GtkWidget) window = g_list_model_get_item (windows, i);

      dialog = find (window, AGS_TYPE_DRAWING_DIALOG);
      g_main_context_iteration (NULL, FALSE);
    }

  picture = wait_for_picture (dialog);
  zoom = ags_drawing_picture_get_zoom (AGS_DRAWING_PICTURE (picture));
  g_assert_cmpfloat (zoom, >, 1);
  gtk_widget_activate_action (dialog, "drawing.zoom-in", NULL);
  WAIT_UNTIL (ags_drawing_picture_get_zoom (AGS_DRAWING_PICTURE (picture)) > zoom * 1.2);
  ags_compat_close_dialog (dialog);
}

static void
test_keyboard (Fixture *fixture, gconstpointer data)
{
  GtkRoot *root = GTK_ROOT (fixture->window);
  GtkWidget *picture;
  guint n_stops = 1;

  show (fixture, FENCED (FLOWCHART));
  picture = wait_for_picture (fixture->box);
  gtk_root_set_focus (root, NULL);
  gtk_widget_child_focus (fixture->box, GTK_DIR_TAB_FORWARD);
  while (n_stops < 10 && gtk_widget_child_focus (fixture->box, GTK_DIR_TAB_FORWARD))
    n_stops++;
  g_assert_cmpuint (n_stops, ==, 5);

  gtk_widget_grab_focus (picture);
  gtk_widget_activate_action (picture, "drawing.show-source", NULL);
  g_assert_cmpstr (gtk_widget_get_tooltip_text (gtk_root_get_focus (root)), ==, "Show Drawing");
  gtk_widget_activate_action (gtk_root_get_focus (root), "code.draw", NULL);
  g_assert_true (gtk_widget_is_visible (gtk_root_get_focus (root)));
}

static void
test_caches_are_bounded (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GBytes) pixel = g_bytes_new ("argb", 4);
  g_autoptr (GdkTexture) texture = gdk_memory_texture_new (1, 1, GDK_MEMORY_DEFAULT, pixel, 4);
  AgsDrawingCanvas third = { 1024, AGS_TEXTURE_CACHE_BYTES / 3 / 4096 };
  g_autofree char *source = g_strnfill (AGS_DRAWING_MAX_SOURCE, ' ');
  AgsDrawing *held = ags_drawing_acquire (AGS_DRAWING_FORMULA, "h");
  AgsDrawing *released = ags_drawing_acquire (AGS_DRAWING_FORMULA, "r");

  for (guint id = G_MAXINT; id > G_MAXINT - 4; id--)
    {
      ags_texture_cache_add (id, &third, texture);
      g_assert_nonnull (ags_texture_cache_find (G_MAXINT, &third));
    }
  g_assert_null (ags_texture_cache_find (G_MAXINT - 1, &third));

  g_object_add_weak_pointer (G_OBJECT (released), (gpointer *) &released);
  ags_drawing_release (released);
  for (guint i = 0; i < 100; i++)
    {
      source[i] = 'x';
      ags_drawing_release (ags_drawing_acquire (AGS_DRAWING_FORMULA, source));
    }
  WAIT_UNTIL (released == NULL);
  g_assert_true (ags_drawing_acquire (AGS_DRAWING_FORMULA, "h") == held);
  ags_drawing_release (held);
  ags_drawing_release (held);
}

static void
test_no_renderer (Fixture *fixture, gconstpointer data)
{
  renderer = "/nonexistent";
  show (fixture, "Take $x^2$.\n\n" FENCED (FLOWCHART));
  g_assert_null (ags_drawing_acquire (AGS_DRAWING_FORMULA, "x"));
  g_assert_cmpuint (count_text (fixture->box, "Take $x^2$."), ==, 1);
  g_assert_cmpuint (count_text (fixture->box, FLOWCHART), ==, 1);
  g_assert_cmpuint (count_text (fixture->box, "draw"), ==, 0);
}

static void
test_broken_renderer (Fixture *fixture, gconstpointer data)
{
  /* One that ends at once, and one whose reply makes no sense. */
  renderer = "/bin/true";
  assert_problem (AGS_DRAWING_FORMULA, "a", "Could not be drawn");
  renderer = "/usr/bin/yes";
  assert_problem (AGS_DRAWING_FORMULA, "b", "Could not be drawn");
  renderer = RENDERER;
  assert_problem (AGS_DRAWING_FORMULA, "c", NULL);
}

static void
test_earlier_jobs_do_not_count (Fixture *fixture, gconstpointer data)
{
  g_autofree char *path = NULL;
  /* It has the memory for one job with a source of one letter. */
  g_autofree char *script =
      g_strdup_printf ("#!/bin/sh\nhead -c %zu | '%s' \"$@\"\nhead -c 1 >/dev/null\nexit %d\n",
                       sizeof (AgsDrawingRequest) + 1, RENDERER, AGS_DRAWING_TOO_LARGE);

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  g_assert_true (g_file_set_contents (path, script, -1, NULL));
  g_assert_no_errno (g_chmod (path, 0700));
  renderer = path;

  assert_problem (AGS_DRAWING_FORMULA, "a", NULL);
  assert_problem (AGS_DRAWING_FORMULA, "bb", "Too large to draw");
  assert_problem (AGS_DRAWING_FORMULA, "c", NULL);
  g_assert_no_errno (g_remove (path));
}

/* What is found out once for a process, each of these finds out in its own. */
static void
test_apart (gconstpointer name)
{
  g_autofree char *path = g_strdup_printf ("/drawings/subprocess/%s", (const char *) name);

  if (g_str_equal (name, "scale"))
    g_setenv ("GDK_SCALE", "2", TRUE);
  g_test_trap_subprocess (path, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
  g_unsetenv ("GDK_SCALE");
}

static void
test_skipped (void)
{
  g_test_skip ("There is no display, or the build has no renderer");
}

static void
add (const char *name, void (*test) (Fixture *, gconstpointer))
{
  g_autofree char *path = g_strconcat ("/drawings/", name, NULL);

  g_test_add (path, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  /* Probing for OpenGL loads a driver, which leaks. */
  g_setenv ("GDK_DEBUG", "gl-disable", FALSE);

  if (*renderer == '\0' || !gtk_init_check ())
    {
      g_test_add_func ("/drawings", test_skipped);
      return g_test_run ();
    }

  adw_init ();
  add ("samples", test_samples);
  add ("nothing-is-dropped", test_nothing_is_dropped);
  add ("edges-stay-apart", test_edges_stay_apart);
  add ("empty-groups", test_empty_groups);
  add ("class-links", test_class_links);
  add ("entities", test_entities);
  add ("labels", test_labels);
  add ("percent", test_percent);
  add ("charts", test_charts);
  add ("problems", test_problems);
  add ("waits-for-the-fence", test_waits_for_the_fence);
  add ("run", test_run);
  add ("height-comes-back", test_height_comes_back);
  add ("inline", test_inline);
  add ("wide", test_wide);
  add ("follows-style", test_follows_style);
  add ("enlarge-and-copy", test_enlarge_and_copy);
  add ("keyboard", test_keyboard);
  add ("caches-are-bounded", test_caches_are_bounded);
  add ("subprocess/scale", test_follows_scale);
  add ("subprocess/missing", test_no_renderer);
  add ("subprocess/broken", test_broken_renderer);
  add ("subprocess/worn", test_earlier_jobs_do_not_count);
  g_test_add_data_func ("/drawings/follows-scale", "scale", test_apart);
  g_test_add_data_func ("/drawings/no-renderer", "missing", test_apart);
  g_test_add_data_func ("/drawings/broken-renderer", "broken", test_apart);
  g_test_add_data_func ("/drawings/earlier-jobs-do-not-count", "worn", test_apart);

  return g_test_run ();
}
