/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The panes beside a conversation draw commands in monospace. */

#include "config.h"

#include "../ags-test-pane.h"
#include "ui/ags-panes.h"
#include "ui/execution/ags-timeline.h"
#include "ui/execution/ags-waterfall.h"

static guint
count_monospace_glyphs (GskRenderNode *node)
{
  guint count = 0;

  switch (node != NULL ? gsk_render_node_get_node_type (node) : GSK_NOT_A_RENDER_NODE)
    {
    case GSK_CONTAINER_NODE:
      for (guint i = 0; i < gsk_container_node_get_n_children (node); i++)
        count += count_monospace_glyphs (gsk_container_node_get_child (node, i));
      return count;
    case GSK_TRANSFORM_NODE:
      return count_monospace_glyphs (gsk_transform_node_get_child (node));
    case GSK_CLIP_NODE:
      return count_monospace_glyphs (gsk_clip_node_get_child (node));
    case GSK_TEXT_NODE:
      return pango_font_family_is_monospace (
                 pango_font_face_get_family (pango_font_get_face (gsk_text_node_get_font (node))))
                 ? gsk_text_node_get_num_glyphs (node)
                 : 0;
    default:
      return 0;
    }
}

static guint
count_drawn (Pane *pane, GType type)
{
  GtkWidget *widget = pane_find_type (pane, type);
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (widget);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;

  gdk_paintable_snapshot (paintable, snapshot, gdk_paintable_get_intrinsic_width (paintable),
                          gdk_paintable_get_intrinsic_height (paintable));
  node = gtk_snapshot_free_to_node (snapshot);
  return count_monospace_glyphs (node);
}

static void
test_details (Pane *pane, gconstpointer data)
{
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (pane->transcript, .id = "1", .kind = AGS_PART_TOOL, .tool = AGS_TOOL_COMMAND,
            .title = "make", .state = AGS_PART_STATE_DONE, .started_at = 1000, .ended_at = 2000);
  PUT_PART (pane->transcript, .id = "2", .kind = AGS_PART_TOOL, .tool = AGS_TOOL_READ,
            .title = "a.c", .state = AGS_PART_STATE_DONE, .started_at = 2000, .ended_at = 3000);
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_COMPLETED);
  gtk_widget_activate_action (pane_find_type (pane, AGS_TYPE_PANES), "chat.show-details", "s",
                              "turn");
  for (guint i = 0; i < 10; i++)
    pane_wait_for_frame (pane);

  g_assert_cmpuint (count_drawn (pane, AGS_TYPE_TIMELINE), ==, strlen ("make"));
  g_assert_cmpuint (count_drawn (pane, AGS_TYPE_WATERFALL), ==, strlen ("make"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/commands/details", test_details);

  return pane_run_tests ();
}
