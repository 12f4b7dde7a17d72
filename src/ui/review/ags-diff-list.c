/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-diff-list.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/review/ags-diff-slot.h"
#include "ui/review/ags-tab-stop.h"
#include "ui/widgets/ags-list-update.h"
#include "ui/widgets/ags-ramp.h"
#include "ui/widgets/ags-widget-util.h"

/* A list only guesses where a distant row is, and comes nearer with each frame. */
#define MAX_JUMP_FRAMES 12
/* In digits of the font. Each side is then left some 25 characters of code. */
#define MIN_SPLIT_WIDTH 60
#define ITEM_KEY "ags-item"

typedef struct
{
  guint position;
  double place; /* where in the view it is to be, from 0 to 1; negative for anywhere */
  gboolean takes_focus;
  guint n_frames;
} Jump;

struct _AgsDiffList
{
  AdwBin parent_instance;

  GtkListView *view;
  GListStore *sections;
  GtkSliceListModel *ramp; /* belongs to the selection */
  GtkSelectionModel *selection;
  AgsReviewNotes *notes;
  gboolean is_split;
  gboolean is_narrow;

  Jump jump;
  guint jump_tick;
  guint report_source;
  gconstpointer top_file; /* only to compare */
};

G_DEFINE_FINAL_TYPE (AgsDiffList, ags_diff_list, ADW_TYPE_BIN)

static guint
count_rows (gpointer model)
{
  return g_list_model_get_n_items (model);
}

static GtkListItem *
get_list_item (GtkWidget *row)
{
  GtkWidget *slot = row != NULL ? gtk_widget_get_first_child (row) : NULL;

  return AGS_IS_DIFF_SLOT (slot) ? g_object_get_data (G_OBJECT (slot), ITEM_KEY) : NULL;
}

static guint
get_position (GtkWidget *row)
{
  return get_list_item (row) != NULL ? gtk_list_item_get_position (get_list_item (row))
                                     : GTK_INVALID_LIST_POSITION;
}

static guint
get_focus (AgsDiffList *self)
{
  return get_position (gtk_widget_get_focus_child (GTK_WIDGET (self->view)));
}

static gboolean
has_focus (AgsDiffList *self)
{
  return (gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
}

static gboolean
jump_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  AgsDiffList *self = AGS_DIFF_LIST (widget);
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
  GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self->view));
  double before = gtk_adjustment_get_value (adjustment);
  gboolean has_arrived = FALSE;
  graphene_rect_t bounds;

  while (row != NULL && get_position (row) != self->jump.position)
    row = gtk_widget_get_next_sibling (row);

  if (row != NULL && gtk_widget_get_height (row) > 0
      && gtk_widget_compute_bounds (row, GTK_WIDGET (self->view), &bounds))
    {
      if (self->jump.place >= 0)
        gtk_adjustment_set_value (
            adjustment, before + bounds.origin.y
                            - self->jump.place * gtk_adjustment_get_page_size (adjustment));
      has_arrived = ABS (gtk_adjustment_get_value (adjustment) - before) < 1;
    }
  else if (self->jump.position < count_rows (self->selection))
    gtk_widget_activate_action (GTK_WIDGET (self->view), "list.scroll-to-item", "u",
                                self->jump.position);

  if (!has_arrived && ++self->jump.n_frames < MAX_JUMP_FRAMES)
    return G_SOURCE_CONTINUE;
  if (row != NULL && self->jump.takes_focus)
    gtk_widget_grab_focus (row);
  self->jump_tick = 0;
  return G_SOURCE_REMOVE;
}

static void
jump (AgsDiffList *self, Jump target)
{
  self->jump = target;
  if (self->jump_tick == 0)
    self->jump_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), jump_cb, NULL, NULL);
}

static void
go_to (AgsDiffList *self, Jump target)
{
  ags_ramp_finish (self->ramp);
  if (target.position >= count_rows (self->selection))
    return;
  gtk_selection_model_select_item (self->selection, target.position, TRUE);
  jump (self, target);
}

/* Rows that are replaced take the focus with them. It was at @position before. */
static void
keep_focus (AgsDiffList *self, guint position)
{
  guint n_rows = count_rows (self->selection);

  if (position == GTK_INVALID_LIST_POSITION || n_rows == 0 || self->jump_tick != 0)
    return;
  if (has_focus (self) && get_focus (self) != GTK_INVALID_LIST_POSITION)
    position = get_focus (self);
  jump (self, (Jump){ MIN (position, n_rows - 1), -1, TRUE });
}

static void
notes_changed_cb (AgsDiffList *self)
{
  guint focus = has_focus (self) ? get_focus (self) : GTK_INVALID_LIST_POSITION;

  for (guint i = 0; i < count_rows (self->sections); i++)
    {
      g_autoptr (AgsDiffSection) section = g_list_model_get_item (G_LIST_MODEL (self->sections), i);

      ags_diff_section_update (section);
    }
  keep_focus (self, focus);
}

/* The first whose top is in view, or NULL. */
static AgsDiffItem *
find_top_item (AgsDiffList *self)
{
  graphene_rect_t bounds;

  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self->view));
       row != NULL && self->jump_tick == 0; row = gtk_widget_get_next_sibling (row))
    {
      AgsDiffItem *item =
          get_list_item (row) != NULL ? gtk_list_item_get_item (get_list_item (row)) : NULL;

      if (item != NULL && item->section != NULL && gtk_widget_get_mapped (row)
          && gtk_widget_compute_bounds (row, GTK_WIDGET (self->view), &bounds)
          && bounds.origin.y >= 0)
        return item;
    }

  return NULL;
}

static gboolean
measure_narrowness (AgsDiffList *self)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics (gtk_widget_get_pango_context (GTK_WIDGET (self)), NULL, NULL);
  int least = MIN_SPLIT_WIDTH * pango_font_metrics_get_approximate_digit_width (metrics);

  pango_font_metrics_unref (metrics);
  return gtk_widget_get_width (GTK_WIDGET (self)) < PANGO_PIXELS (least);
}

static void
report_view (gpointer data)
{
  AgsDiffList *self = data;
  AgsDiffItem *item = find_top_item (self);

  self->report_source = 0;
  if (item != NULL && self->top_file != ags_diff_section_get_file (item->section))
    g_signal_emit_by_name (self, "scrolled",
                           self->top_file = ags_diff_section_get_file (item->section));

  if (gtk_widget_get_width (GTK_WIDGET (self)) > 0 && self->is_narrow != measure_narrowness (self))
    {
      self->is_narrow = !self->is_narrow;
      g_object_notify (G_OBJECT (self), "is-narrow");
    }
}

/* This may be during a layout, when no other widget may change. */
static void
view_moved_cb (AgsDiffList *self)
{
  if (self->report_source == 0 && self->sections != NULL)
    self->report_source = g_idle_add_once (report_view, self);
}

static void
selected_cb (AgsDiffList *self)
{
  g_signal_emit_by_name (self, "selected");
}

static void
slot_acted_cb (AgsDiffList *self, const char *verb, GtkWidget *slot)
{
  g_signal_emit_by_name (self, "act", verb, get_position (gtk_widget_get_parent (slot)));
}

static void
activate_cb (AgsDiffList *self, guint position)
{
  g_autoptr (AgsDiffItem) item = g_list_model_get_item (G_LIST_MODEL (self->selection), position);

  if (!gtk_selection_model_is_selected (self->selection, position))
    gtk_selection_model_select_item (self->selection, position, TRUE);

  if (item->place.kind == AGS_DIFF_ITEM_FILE || item->place.kind == AGS_DIFF_ITEM_COMMENT)
    g_signal_emit_by_name (self, "act",
                           item->place.kind == AGS_DIFF_ITEM_FILE ? "viewed" : "comment", position);
  else
    g_signal_emit_by_name (self, "act", "quote", GTK_INVALID_LIST_POSITION);
}

static void
set_up_item_cb (AgsDiffList *self, GtkListItem *item)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
  GtkWidget *slot = g_object_new (AGS_TYPE_DIFF_SLOT, NULL);

  AGS_WATCH (slot, adjustment, "changed", ags_diff_slot_catch_up);
  AGS_WATCH (slot, adjustment, "value-changed", ags_diff_slot_catch_up);
  AGS_WATCH (self, slot, "act", slot_acted_cb);
  g_object_set_data (G_OBJECT (slot), ITEM_KEY, item);
  gtk_list_item_set_child (item, slot);
}

static void
bind_item_cb (AgsDiffList *self, GtkListItem *item)
{
  ags_diff_slot_show (AGS_DIFF_SLOT (gtk_list_item_get_child (item)),
                      gtk_list_item_get_item (item));
}

/* The section that has the row at @position. @start gets the position of its first. */
static AgsDiffSection *
dup_section_at (AgsDiffList *self, guint position, guint *start)
{
  *start = 0;
  for (guint i = 0; i < count_rows (self->sections); i++)
    {
      g_autoptr (AgsDiffSection) section = g_list_model_get_item (G_LIST_MODEL (self->sections), i);

      if (position < *start + count_rows (section))
        return g_steal_pointer (&section);
      *start += count_rows (section);
    }
  return NULL;
}

/* Brings what was at the top before the rows were replaced back there. */
static void
return_to (AgsDiffList *self, AgsListedFile *file, guint line)
{
  guint position = 0;

  for (guint i = 0; i < count_rows (self->sections); i++)
    {
      g_autoptr (AgsDiffSection) section = g_list_model_get_item (G_LIST_MODEL (self->sections), i);

      if (ags_diff_section_get_file (section) == file)
        {
          position += ags_diff_section_find_line (section, line);
          if (position > 0)
            {
              ags_ramp_finish (self->ramp);
              jump (self, (Jump){ position, 0, has_focus (self) });
            }
          return;
        }
      position += count_rows (section);
    }
}

/* A file that is staged in part is listed twice. */
static void
introduce_twins (GPtrArray *sections)
{
  g_autoptr (GHashTable) staged = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) others = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < sections->len; i++)
    {
      AgsListedFile *file = ags_diff_section_get_file (sections->pdata[i]);

      g_hash_table_insert (file->stage == AGS_STAGE_STAGED ? staged : others, file->diff->path,
                           file->diff);
    }
  for (guint i = 0; i < sections->len; i++)
    {
      AgsListedFile *file = ags_diff_section_get_file (sections->pdata[i]);

      ags_diff_section_set_twin (
          sections->pdata[i],
          g_hash_table_lookup (file->stage == AGS_STAGE_STAGED ? others : staged,
                               file->diff->path));
    }
}

static gboolean
select_file_cb (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  AgsDiffList *self = AGS_DIFF_LIST (widget);
  guint start;
  g_autoptr (AgsDiffSection) section = dup_section_at (self, get_focus (self), &start);

  ags_ramp_finish (self->ramp);
  if (section != NULL)
    gtk_selection_model_select_range (self->selection, start, count_rows (section), TRUE);
  return TRUE;
}

/* To the next or the previous heading. */
static gboolean
step_cb (GtkWidget *widget, GVariant *arguments, gpointer direction)
{
  AgsDiffList *self = AGS_DIFF_LIST (widget);
  guint position = self->jump_tick != 0 ? self->jump.position : get_focus (self), start = 0;
  g_autoptr (AgsDiffSection) section = NULL;

  ags_ramp_finish (self->ramp);
  while (position < count_rows (self->selection)
         && (position += GPOINTER_TO_INT (direction)) < count_rows (self->selection))
    {
      if (section == NULL || position - start >= count_rows (section))
        {
          g_clear_object (&section);
          section = dup_section_at (self, position, &start);
        }
      if (ags_diff_section_get_place (section, position - start)->kind == AGS_DIFF_ITEM_HUNK
          || ags_diff_section_get_place (section, position - start)->kind == AGS_DIFF_ITEM_FILE)
        {
          go_to (self, (Jump){ position, 0.2, TRUE });
          break;
        }
    }
  return TRUE;
}

static void
add_key (GtkEventController *keys, const char *trigger, GtkShortcutFunc func, int data)
{
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (trigger),
                        gtk_callback_action_new (func, GINT_TO_POINTER (data), NULL)));
}

static gboolean
ags_diff_list_grab_focus (GtkWidget *widget)
{
  AgsDiffList *self = AGS_DIFF_LIST (widget);
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);

  if (!gtk_widget_child_focus (adw_bin_get_child (ADW_BIN (self)), GTK_DIR_TAB_FORWARD)
      && self->jump_tick == 0)
    keep_focus (self, gtk_bitset_is_empty (selected) ? 0 : gtk_bitset_get_minimum (selected));
  return count_rows (self->selection) > 0;
}

static gboolean
ags_diff_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return gtk_widget_child_focus (adw_bin_get_child (ADW_BIN (widget)), direction);
}

static void
ags_diff_list_dispose (GObject *object)
{
  AgsDiffList *self = AGS_DIFF_LIST (object);

  /* To free its rows takes as long again as to take them out of the window. */
  if (self->selection != NULL)
    g_idle_add_once (g_object_unref, g_object_ref (self->view));
  G_OBJECT_CLASS (ags_diff_list_parent_class)->dispose (object);

  g_clear_handle_id (&self->report_source, g_source_remove);
  g_clear_object (&self->selection);
  g_clear_object (&self->sections);
  g_clear_object (&self->notes);
}

static void
ags_diff_list_class_init (AgsDiffListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_diff_list_dispose;
  GTK_WIDGET_CLASS (klass)->focus = ags_diff_list_focus;
  GTK_WIDGET_CLASS (klass)->grab_focus = ags_diff_list_grab_focus;

  AGS_FIELD_PROPERTY (klass, "is-narrow", G_TYPE_BOOLEAN, AgsDiffList, is_narrow);

  AGS_SIGNAL (klass, "selected", 0);
  AGS_SIGNAL (klass, "act", 2, G_TYPE_STRING, G_TYPE_UINT);
  AGS_SIGNAL (klass, "scrolled", 1, AGS_TYPE_LISTED_FILE);

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "difflist");
}

static void
ags_diff_list_init (AgsDiffList *self)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();
  GtkEventController *keys = gtk_shortcut_controller_new ();
  GtkWidget *window;

  self->sections = g_list_store_new (AGS_TYPE_DIFF_SECTION);
  self->ramp = ags_ramp_new (
      G_LIST_MODEL (gtk_flatten_list_model_new (G_LIST_MODEL (g_object_ref (self->sections)))));
  self->selection = GTK_SELECTION_MODEL (gtk_multi_selection_new (G_LIST_MODEL (self->ramp)));
  self->view = g_object_new (GTK_TYPE_LIST_VIEW, "enable-rubberband", TRUE, "factory", factory,
                             "model", self->selection, NULL);
  window = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "child",
                         self->view, NULL);
  adw_bin_set_child (ADW_BIN (self), g_object_new (AGS_TYPE_TAB_STOP, "child", window, NULL));
  ags_diff_list_set_name (self, _ ("Changed Lines"));

  AGS_WATCH (self, factory, "setup", set_up_item_cb);
  AGS_WATCH (self, factory, "bind", bind_item_cb);
  AGS_WATCH (self, self->view, "activate", activate_cb);
  AGS_WATCH (self, self->selection, "selection-changed", selected_cb);
  AGS_WATCH (self, self->selection, "items-changed", selected_cb);
  AGS_WATCH (self, gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), "value-changed",
             view_moved_cb);
  AGS_WATCH (self, gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->view)), "changed",
             view_moved_cb);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  add_key (keys, "<Control>a", select_file_cb, 0);
  add_key (keys, "n", step_cb, 1);
  add_key (keys, "p", step_cb, -1);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

void
ags_diff_list_show (AgsDiffList *self, GPtrArray *files, AgsReviewNotes *notes, gboolean is_split)
{
  g_autoptr (GHashTable) shown = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
  g_autoptr (GPtrArray) sections = g_ptr_array_new_with_free_func (g_object_unref);
  guint focus = has_focus (self) ? get_focus (self) : GTK_INVALID_LIST_POSITION;
  AgsDiffItem *top = is_split != self->is_split ? find_top_item (self) : NULL;
  g_autoptr (AgsListedFile) top_file =
      top != NULL ? g_object_ref (ags_diff_section_get_file (top->section)) : NULL;
  guint top_line = top != NULL ? ags_diff_section_get_line_at (top->section, &top->place) : 0;

  if (g_set_object (&self->notes, notes))
    AGS_WATCH (self, notes, "changed", notes_changed_cb);

  for (guint i = 0; is_split == self->is_split && i < count_rows (self->sections); i++)
    {
      AgsDiffSection *section = g_list_model_get_item (G_LIST_MODEL (self->sections), i);

      g_hash_table_replace (shown, ags_diff_section_get_file (section), section);
    }
  for (guint i = 0; i < files->len; i++)
    {
      AgsDiffSection *known = g_hash_table_lookup (shown, files->pdata[i]);

      g_ptr_array_add (sections, known != NULL
                                     ? g_object_ref (known)
                                     : ags_diff_section_new (files->pdata[i], notes, is_split));
    }

  introduce_twins (sections);
  self->is_split = is_split;
  ags_list_store_update (self->sections, sections);
  if (top_file != NULL)
    return_to (self, top_file, top_line);
  keep_focus (self, focus);
}

gboolean
ags_diff_list_is_narrow (AgsDiffList *self)
{
  return self->is_narrow;
}

void
ags_diff_list_set_name (AgsDiffList *self, const char *name)
{
  ags_widget_set_accessible_label (GTK_WIDGET (self->view), name);
}

GArray *
ags_diff_list_dup_spans (AgsDiffList *self, guint position)
{
  g_autoptr (GtkBitset) positions = position != GTK_INVALID_LIST_POSITION
                                        ? gtk_bitset_new_range (position, 1)
                                        : gtk_selection_model_get_selection (self->selection);

  return ags_diff_spans_new (G_LIST_MODEL (self->sections), positions);
}

void
ags_diff_list_select_focus (AgsDiffList *self)
{
  guint position = self->jump_tick != 0 ? self->jump.position : get_focus (self);

  if (has_focus (self) && position < count_rows (self->selection)
      && !gtk_selection_model_is_selected (self->selection, position))
    gtk_selection_model_select_item (self->selection, position, TRUE);
}

void
ags_diff_list_go_to_file (AgsDiffList *self, guint index, gboolean takes_focus)
{
  guint position = 0;

  for (guint i = 0; i < MIN (index, count_rows (self->sections)); i++)
    {
      g_autoptr (AgsDiffSection) section = g_list_model_get_item (G_LIST_MODEL (self->sections), i);

      position += count_rows (section);
    }
  self->top_file = NULL;
  go_to (self, (Jump){ position, 0, takes_focus });
}

void
ags_diff_list_go_to_line (AgsDiffList *self, guint number)
{
  ags_ramp_finish (self->ramp);
  go_to (self, (Jump){ MIN (number, count_rows (self->selection)) - 1, 0.3, TRUE });
}
