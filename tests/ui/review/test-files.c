/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "../ags-test-pane.h"
#include "ui/execution/ags-trace-text.h"
#include "ui/widgets/ags-thumbnail.h"

/* The start of an image of 30,000 by 30,000 pixels. */
#define HUGE_PNG                                                                                   \
  "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x75\x30\0\0\x75\x30\x08\x02\0\0\0\xE9\x45\x6F\xED\0\0\0\x09I" \
  "DAT"

static GBytes *
create_png (int width, int height)
{
  gsize size = (gsize) width * height * 3;
  g_autoptr (GBytes) pixels = g_bytes_new_take (g_malloc0 (size), size);
  g_autoptr (GdkTexture) texture =
      gdk_memory_texture_new (width, height, GDK_MEMORY_R8G8B8, pixels, (gsize) width * 3);

  return gdk_texture_save_to_png_bytes (texture);
}

static void
put_image (Pane *pane, const char *name, gconstpointer data, gsize size)
{
  g_autofree char *base64 = g_base64_encode (data, size);

  PUT_PART (pane->transcript, .id = name, .kind = AGS_PART_FILE, .title = name, .name = "image/png",
            .input = base64);
}

static void
test_image (Pane *pane, gconstpointer data)
{
  g_autoptr (GBytes) png = create_png (2000, 1000);
  GtkWidget *thumbnail;

  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  put_image (pane, "<a>.png", g_bytes_get_data (png, NULL), g_bytes_get_size (png));
  pane_settle (pane);
  thumbnail = pane_find_type (pane, AGS_TYPE_THUMBNAIL);
  while (ags_thumbnail_get_texture (AGS_THUMBNAIL (thumbnail)) == NULL)
    pane_wait_for_frame (pane);
  pane_settle (pane);

  g_assert_cmpint (gdk_texture_get_width (ags_thumbnail_get_texture (AGS_THUMBNAIL (thumbnail))),
                   ==, 960);
  g_assert_cmpint (gtk_widget_get_width (thumbnail), >, 300);
  g_assert_cmpint (gtk_widget_get_height (thumbnail), ==, gtk_widget_get_width (thumbnail) / 2);
  g_assert_nonnull (pane_find_button (pane, "Enlarge “<a>.png”"));
}

static void
test_bad_images (Pane *pane, gconstpointer data)
{
  static const char svg[] = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>";
  g_autoptr (GBytes) png = create_png (200, 100);

  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  put_image (pane, "cut", g_bytes_get_data (png, NULL), 20);
  put_image (pane, "svg", svg, strlen (svg));
  put_image (pane, "huge", HUGE_PNG, sizeof HUGE_PNG - 1);
  pane_settle (pane);
  while (pane_find_type (pane, AGS_TYPE_THUMBNAIL) != NULL)
    pane_wait_for_frame (pane);

  g_assert_nonnull (pane_find_text (pane, "This image is damaged"));
  g_assert_nonnull (pane_find_text (pane, "Images in this format cannot be shown"));
  g_assert_nonnull (pane_find_text (pane, "Images of more than 36 megapixels cannot be shown"));
}

static gboolean
is_on_the_right (Pane *pane, const char *name)
{
  graphene_rect_t bounds;

  g_assert_true (gtk_widget_compute_bounds (pane_find_text (pane, name), pane->window, &bounds));
  return bounds.origin.x * 2 > gtk_widget_get_width (pane->window);
}

static void
test_sides (Pane *pane, gconstpointer data)
{
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (pane->transcript, .id = "1", .kind = AGS_PART_PROMPT, .text = "Look");
  PUT_PART (pane->transcript, .id = "2", .kind = AGS_PART_FILE, .title = "one.txt");
  PUT_PART (pane->transcript, .id = "3", .kind = AGS_PART_FILE, .name = "image/png");
  PUT_PART (pane->transcript, .id = "4", .kind = AGS_PART_STEP);
  PUT_PART (pane->transcript, .id = "5", .kind = AGS_PART_FILE, .title = "reply.pdf");
  pane_settle (pane);

  g_assert_true (is_on_the_right (pane, "one.txt"));
  g_assert_true (is_on_the_right (pane, "Image"));
  g_assert_false (is_on_the_right (pane, "reply.pdf"));
}

static void
assert_event (AgsPartRecord record, const char *expected)
{
  g_autoptr (AgsPart) part = ags_part_new (&record);
  g_autofree char *title = ags_event_dup_title (part);

  g_assert_cmpstr (title, ==, expected);
}

static void
test_events (void)
{
  assert_event ((AgsPartRecord){ .kind = AGS_PART_FILE, .title = "a.png" }, "File · a.png");
  assert_event ((AgsPartRecord){ .kind = AGS_PART_TEXT, .text = "## The `a` **b**\n\nMore" },
                "Reply · The a b…");
  assert_event ((AgsPartRecord){ .kind = AGS_PART_REASONING, .text = "---\n- [x](https://y)" },
                "Reasoning · x");
  assert_event ((AgsPartRecord){ .kind = AGS_PART_PROMPT, .text = "# *As typed*" },
                "Prompt · # *As typed*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/files/image", test_image);
  pane_add_test ("/files/bad-images", test_bad_images);
  pane_add_test ("/files/sides", test_sides);
  g_test_add_func ("/files/events", test_events);

  return pane_run_tests ();
}
