/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "base/ags-util.h"
#include "markdown/ags-file-link.h"
#include "ui/blocks/ags-prose.h"
#include "ui/blocks/ags-run-on.h"
#include "ui/drawings/ags-inline-formulas.h"
#include "ui/widgets/ags-widget-util.h"

#define LONG_WORD_CHARS 18
#define LEFT_TO_RIGHT_MARK 0x200E
#define RIGHT_TO_LEFT_MARK 0x200F
#define LEFT_TO_RIGHT_ISOLATE 0x2066
#define POP_ISOLATE 0x2069
/* Outside a table, which scrolls, a formula shrinks to fit a line that is at least this wide. */
#define NARROWEST_WITH_FORMULAS 120
/* Text that comes faster than this runs on ahead of the label, and then waits this long for it. */
#define LULL_MS 100

/* A translucent grey suits every background. */
#define CODE_SPAN "<span face=\"monospace\" size=\"90%\" bgcolor=\"#808080\" bgalpha=\"16%\">"

struct _AgsProse
{
  GtkWidget parent_instance;
  GtkLabel *label;

  /* From the first formula on, with the markup as it was set. */
  AgsInlineFormulas *formulas;
  char *source_markup;

  char *markup;
  gboolean breaks_any_word;
  gint64 changed_at;
  PangoLayout *run_on;
  guint lull_id;
};

G_DEFINE_FINAL_TYPE (AgsProse, ags_prose, GTK_TYPE_WIDGET)

static gboolean
has_long_word (const char *text)
{
  gboolean was_space = FALSE;
  guint length = 0;

  /* A run of spaces does not break between words either. */
  for (; *text != '\0' && length <= LONG_WORD_CHARS; text = g_utf8_next_char (text))
    {
      length = !g_ascii_isspace (*text) == !was_space ? length + 1 : 1;
      was_space = g_ascii_isspace (*text);
    }

  return length > LONG_WORD_CHARS;
}

GtkTextDirection
ags_prose_find_direction (const char *markup)
{
  const char *text = markup;

  while (*text != '\0' && !g_unichar_isalpha (g_utf8_get_char (text))
         && g_utf8_get_char (text) != LEFT_TO_RIGHT_MARK
         && g_utf8_get_char (text) != RIGHT_TO_LEFT_MARK)
    text = *text == '<'   ? strchrnul (text, '>')
           : *text == '&' ? strchrnul (text, ';')
           : g_utf8_get_char (text) == LEFT_TO_RIGHT_ISOLATE
               ? g_utf8_strchr (text, -1, POP_ISOLATE) ?: ""
               : g_utf8_next_char (text);

  if (*text == '\0')
    return GTK_TEXT_DIR_NONE;
  if (g_utf8_get_char (text) == RIGHT_TO_LEFT_MARK)
    return GTK_TEXT_DIR_RTL;

  switch (g_unichar_get_script (g_utf8_get_char (text)))
    {
    case G_UNICODE_SCRIPT_ADLAM:
    case G_UNICODE_SCRIPT_ARABIC:
    case G_UNICODE_SCRIPT_HEBREW:
    case G_UNICODE_SCRIPT_NKO:
    case G_UNICODE_SCRIPT_SYRIAC:
    case G_UNICODE_SCRIPT_THAANA:
      return GTK_TEXT_DIR_RTL;
    default:
      return GTK_TEXT_DIR_LTR;
    }
}

static gboolean
activate_link_cb (GtkWidget *label, const char *uri)
{
  guint number;
  g_autofree char *path = ags_file_link_read (uri, &number);

  if (path != NULL)
    gtk_widget_activate_action (label, "chat.open-file", "(su)", path, number);
  else
    gtk_widget_activate_action (label, "win.open-uri", "s", uri);

  return TRUE;
}

/* Tab stops only where there are links to reach, and selects nothing. A click still gives the
 * focus, so a selection can be copied. */
static gboolean
ags_prose_focus (GtkWidget *widget, GtkDirectionType direction)
{
  GtkLabel *label = AGS_PROSE (widget)->label;
  gboolean entering = !gtk_widget_is_focus (GTK_WIDGET (label));
  int position = direction == GTK_DIR_TAB_BACKWARD ? -1 : 0;

  if (strstr (gtk_label_get_label (label), "<a ") == NULL
      || !gtk_widget_child_focus (GTK_WIDGET (label), direction))
    return FALSE;

  if (!entering)
    return TRUE;

  /* On to the nearest link, unless the cursor is on one already. */
  gtk_label_select_region (label, position, position);
  if (gtk_label_get_current_uri (label) == NULL)
    gtk_widget_child_focus (GTK_WIDGET (label), direction);

  return TRUE;
}

static void
end_run_on (AgsProse *self)
{
  g_clear_handle_id (&self->lull_id, g_source_remove);
  g_clear_object (&self->run_on);
}

static void
update_label (gpointer user_data)
{
  AgsProse *self = user_data;
  GtkTextDirection direction = ags_prose_find_direction (self->markup);

  end_run_on (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (!g_str_equal (self->markup, gtk_label_get_label (self->label)))
    gtk_label_set_markup (self->label, self->markup);
  if (self->formulas != NULL)
    gtk_widget_queue_allocate (GTK_WIDGET (self->formulas));

  /* Wrapping between words alone is several times faster. */
  gtk_label_set_wrap_mode (self->label,
                           self->breaks_any_word || has_long_word (gtk_label_get_text (self->label))
                               ? PANGO_WRAP_WORD_CHAR
                               : PANGO_WRAP_WORD);

  gtk_widget_set_direction (GTK_WIDGET (self), direction);
  gtk_widget_set_direction (GTK_WIDGET (self->label), gtk_widget_get_direction (GTK_WIDGET (self)));
}

static void
formulas_changed_cb (AgsProse *self)
{
  g_free (self->markup);
  self->markup = ags_inline_formulas_read (self->formulas, self->source_markup);
  update_label (self);
}

static char *
leave_room_for_formulas (AgsProse *self, const char *markup)
{
  if (self->formulas == NULL && strstr (markup, AGS_FORMULA_TAG) == NULL)
    return g_strdup (markup);

  ags_set_string (&self->source_markup, markup);
  if (self->formulas == NULL)
    {
      self->formulas = AGS_INLINE_FORMULAS (ags_inline_formulas_new (self->label));
      gtk_widget_set_parent (GTK_WIDGET (self->formulas), GTK_WIDGET (self));
      g_signal_connect_swapped (self->formulas, "changed", G_CALLBACK (formulas_changed_cb), self);
    }

  return ags_inline_formulas_read (self->formulas, markup);
}

static gboolean
shrinks_formulas (AgsProse *self)
{
  GtkAccessibleRole role = gtk_accessible_get_accessible_role (GTK_ACCESSIBLE (self));

  return self->formulas != NULL && role != GTK_ACCESSIBLE_ROLE_CELL
         && role != GTK_ACCESSIBLE_ROLE_COLUMN_HEADER;
}

/* Until its formulas have shrunk, the label may need more than there is. */
static int
get_label_width (AgsProse *self, int width)
{
  int minimum = 0;

  if (width >= 0 && shrinks_formulas (self))
    gtk_widget_measure (GTK_WIDGET (self->label), GTK_ORIENTATION_HORIZONTAL, -1, &minimum, NULL,
                        NULL, NULL);

  return width < 0 ? width : MAX (width, minimum);
}

static GtkSizeRequestMode
ags_prose_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ags_prose_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                   int *natural, int *minimum_baseline, int *natural_baseline)
{
  AgsProse *self = AGS_PROSE (widget);
  gboolean is_vertical = orientation == GTK_ORIENTATION_VERTICAL;

  gtk_widget_measure (GTK_WIDGET (self->label), orientation,
                      is_vertical ? get_label_width (self, for_size) : for_size, minimum, natural,
                      minimum_baseline, natural_baseline);
  if (!is_vertical && shrinks_formulas (self))
    *minimum = MIN (*minimum, NARROWEST_WITH_FORMULAS);
}

static void
ags_prose_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AgsProse *self = AGS_PROSE (widget);

  gtk_widget_allocate (GTK_WIDGET (self->label), get_label_width (self, width), height, baseline,
                       NULL);
  if (self->formulas == NULL)
    return;

  if (shrinks_formulas (self))
    ags_inline_formulas_set_room (self->formulas, width);
  gtk_widget_get_preferred_size (GTK_WIDGET (self->formulas), NULL, NULL);
  gtk_widget_allocate (GTK_WIDGET (self->formulas), width, height, -1, NULL);
}

static void
ags_prose_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AgsProse *self = AGS_PROSE (widget);

  gtk_widget_snapshot_child (widget, GTK_WIDGET (self->label), snapshot);
  if (self->formulas != NULL)
    gtk_widget_snapshot_child (widget, GTK_WIDGET (self->formulas), snapshot);
  if (self->run_on != NULL)
    ags_run_on_snapshot (self->run_on, self->label, snapshot);
}

static void
ags_prose_dispose (GObject *object)
{
  end_run_on (AGS_PROSE (object));
  g_clear_pointer (&AGS_PROSE (object)->markup, g_free);
  g_clear_pointer (&AGS_PROSE (object)->source_markup, g_free);
  ags_widget_remove_children (GTK_WIDGET (object));

  G_OBJECT_CLASS (ags_prose_parent_class)->dispose (object);
}

static void
ags_prose_class_init (AgsProseClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_prose_dispose;
  widget_class->focus = ags_prose_focus;
  widget_class->get_request_mode = ags_prose_get_request_mode;
  widget_class->measure = ags_prose_measure;
  widget_class->size_allocate = ags_prose_size_allocate;
  widget_class->snapshot = ags_prose_snapshot;
  gtk_widget_class_set_css_name (widget_class, "prose");
}

static void
ags_prose_init (AgsProse *self)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  /* A hyphen in a broken path or address would read as part of it. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));

  self->label = g_object_new (GTK_TYPE_LABEL, "selectable", TRUE, "wrap", TRUE, "xalign", 0.0,
                              "yalign", 0.0, "attributes", attributes, NULL);
  g_signal_connect (self->label, "activate-link", G_CALLBACK (activate_link_cb), NULL);
  gtk_widget_set_parent (GTK_WIDGET (self->label), GTK_WIDGET (self));
}

GtkWidget *
ags_prose_new (GtkAccessibleRole role)
{
  AgsProse *self = g_object_new (AGS_TYPE_PROSE, "accessible-role", role, NULL);

  /* Headings and cells need a name, or screen readers are given that of the type. */
  if (role != GTK_ACCESSIBLE_ROLE_GROUP)
    gtk_accessible_update_relation (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                    self->label, NULL, -1);

  return GTK_WIDGET (self);
}

void
ags_prose_set_markup (AgsProse *self, const char *markup, gboolean break_any_word)
{
  g_autoptr (GString) styled = g_string_new (markup);
  gint64 now = g_get_monotonic_time ();
  gboolean is_fast = now - self->changed_at < LULL_MS * G_TIME_SPAN_MILLISECOND;

  g_string_replace (styled, "<tt>", CODE_SPAN, 0);
  g_string_replace (styled, "</tt>", "</span>", 0);
  g_free (self->markup);
  self->markup = leave_room_for_formulas (self, styled->str);
  self->breaks_any_word = break_any_word;
  self->changed_at = now;

  end_run_on (self);
  self->run_on = is_fast && !break_any_word ? ags_run_on_new (self->label, self->markup) : NULL;
  if (self->run_on == NULL)
    {
      update_label (self);
      return;
    }

  self->lull_id = g_timeout_add_once (LULL_MS, update_label, self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ags_prose_set_align (AgsProse *self, AgsAlign align, GtkTextDirection direction)
{
  if (direction != gtk_widget_get_direction (GTK_WIDGET (self)))
    align = align == AGS_ALIGN_START ? AGS_ALIGN_END
            : align == AGS_ALIGN_END ? AGS_ALIGN_START
                                     : align;

  gtk_label_set_xalign (self->label, align == AGS_ALIGN_START ? 0
                                     : align == AGS_ALIGN_END ? 1
                                                              : 0.5F);
  gtk_label_set_justify (self->label, align == AGS_ALIGN_START ? GTK_JUSTIFY_LEFT
                                      : align == AGS_ALIGN_END ? GTK_JUSTIFY_RIGHT
                                                               : GTK_JUSTIFY_CENTER);
}
