/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/blocks/ags-run-on.h"

#include "ui/widgets/ags-compat.h"

/* Up to the end of Cyrillic, letters neither join nor run from the right. */
#define END_OF_SIMPLE_SCRIPTS 0x530
#define MAX_BYTES 400

static gboolean
stands_alone (const char *text)
{
  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      if (character == '<' || character == '&' || g_unichar_iscntrl (character)
          || g_unichar_ismark (character)
          || (character >= END_OF_SIMPLE_SCRIPTS && !g_unichar_iswide (character)))
        return FALSE;
    }

  return TRUE;
}

/* Of the last line, on its baseline, in Pango’s units. */
static void
find_end (PangoLayout *layout, int *x, int *y)
{
  g_autoptr (PangoLayoutIter) iter = pango_layout_get_iter (layout);
  PangoRectangle extents;

  while (pango_layout_iter_next_line (iter))
    ;

  pango_layout_iter_get_line_extents (iter, NULL, &extents);
  *x = extents.x + extents.width;
  *y = pango_layout_iter_get_baseline (iter);
}

PangoLayout *
ags_run_on_new (GtkLabel *label, const char *markup)
{
  GtkWidget *widget = GTK_WIDGET (label);
  const char *shown = gtk_label_get_label (label);
  g_autoptr (PangoLayout) run_on = NULL;
  const char *added;
  int x, y, width;

  if (*shown == '\0' || !g_str_has_prefix (markup, shown) || !gtk_widget_get_mapped (widget)
      || gtk_widget_get_direction (widget) != GTK_TEXT_DIR_LTR || gtk_label_get_xalign (label) != 0)
    return NULL;

  added = markup + strlen (shown);
  if (*added == '\0' || strlen (added) > MAX_BYTES || !stands_alone (added))
    return NULL;

  run_on = gtk_widget_create_pango_layout (widget, added);
  pango_layout_get_size (run_on, &width, NULL);
  find_end (gtk_label_get_layout (label), &x, &y);
  return x + width <= gtk_widget_get_width (widget) * PANGO_SCALE ? g_steal_pointer (&run_on)
                                                                  : NULL;
}

void
ags_run_on_snapshot (PangoLayout *run_on, GtkLabel *label, GtkSnapshot *snapshot)
{
  GdkRGBA color = ags_compat_get_color (GTK_WIDGET (label), NULL);
  int left, top, x, y;

  gtk_label_get_layout_offsets (label, &left, &top);
  find_end (gtk_label_get_layout (label), &x, &y);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (
      snapshot,
      &GRAPHENE_POINT_INIT (left + pango_units_to_double (x),
                            top + pango_units_to_double (y - pango_layout_get_baseline (run_on))));
  gtk_snapshot_append_layout (snapshot, run_on, &color);
  gtk_snapshot_restore (snapshot);
}
