/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/selection/ags-selector.h"

#include "base/ags-property.h"
#include "ui/chat/ags-request-card.h"
#include "ui/chat/ags-row-slot.h"
#include "ui/selection/ags-caret.h"
#include "ui/selection/ags-selection-drag.h"
#include "ui/selection/ags-selection-menu.h"
#include "ui/selection/ags-spots.h"
#include "ui/widgets/ags-compat.h"

/* As in libadwaita’s own selections. */
#define TINT_ALPHA 0.3F

struct _AgsSelector
{
  GObject parent_instance;

  AgsTranscriptView *view;
  AgsSelection *selection;
  AgsSelectionDrag *drag;
  AgsSelectionMenu *menu;
  AgsCaret *caret;
  GSignalGroup *root_signals;
};

G_DEFINE_FINAL_TYPE (AgsSelector, ags_selector, G_TYPE_OBJECT)

static guint typed_signal;

static GtkWidget *
get_focus (AgsSelector *self)
{
  return gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self->view)));
}

static gboolean
has_text (AgsSelector *self)
{
  AgsSpot start, end;

  return ags_selection_get_bounds (self->selection, &start, &end);
}

static void
update_view (AgsSelector *self)
{
  ags_transcript_view_set_selecting (self->view,
                                     has_text (self) || ags_caret_get_shown (self->caret));
  gtk_widget_queue_draw (GTK_WIDGET (self->view));
}

static void
selection_changed_cb (AgsSelector *self)
{
  update_view (self);
  if (has_text (self) && !ags_caret_get_shown (self->caret))
    gtk_widget_grab_focus (GTK_WIDGET (ags_transcript_view_get_window (self->view)));
}

static void
paint_cb (AgsSelector *self, GtkSnapshot *snapshot)
{
  g_autoptr (GPtrArray) slots = NULL;
  AgsSpot start, end;
  GdkRGBA tint;
  guint row;

  if (!ags_selection_get_bounds (self->selection, &start, &end))
    return;

  tint = ags_compat_get_color (GTK_WIDGET (self->view), "accent_bg_color");
  tint.alpha = TINT_ALPHA;
  slots = ags_transcript_view_list_slots (self->view);
  for (guint i = 0; i < slots->len; i++)
    if (ags_row_model_find (ags_selection_get_rows (self->selection),
                            ags_row_slot_get_row (slots->pdata[i]), &row)
        && row >= start.row && row <= end.row)
      {
        g_autoptr (AgsRowLayout) layout = ags_spots_lay_out (self->view, row);

        ags_row_layout_paint (layout, row == start.row ? start.offset : 0,
                              row == end.row ? end.offset : G_MAXSIZE, &tint, snapshot);
      }
}

static void
focus_composer (AgsSelector *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self->view), "chat.focus-composer", NULL);
}

/* There, even an input method gets the very first key. */
static void
clicked_cb (AgsSelector *self)
{
  ags_caret_hide (self->caret);
  focus_composer (self);
}

static void
focus_moved_cb (AgsSelector *self)
{
  GtkWidget *focus = get_focus (self);

  if (focus != NULL && ags_transcript_view_get_selecting (self->view)
      && gtk_widget_get_native (focus) == gtk_widget_get_native (GTK_WIDGET (self->view))
      && !ags_spots_is_text (self->view, focus))
    ags_selection_clear (self->selection);
}

static void
pop_up_at_head (AgsSelector *self)
{
  AgsSpot head = ags_selection_get_head (self->selection);
  g_autoptr (AgsRowLayout) layout = ags_spots_lay_out (self->view, head.row);
  graphene_point_t point = { 0 };
  graphene_rect_t box;

  if (layout != NULL)
    {
      box = ags_row_layout_locate (layout, head.offset);
      graphene_rect_get_bottom_left (&box, &point);
    }
  ags_selection_menu_pop_up (self->menu, &point, NULL);
}

static gboolean
take_selection_key (AgsSelector *self, GdkEvent *event, guint key, GdkModifierType modifiers)
{
  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && modifiers == GDK_SHIFT_MASK))
    {
      pop_up_at_head (self);
      return TRUE;
    }

  return ags_selection_menu_take_key (self->menu, event)
         || ags_caret_take_key (self->caret, key, modifiers);
}

static gboolean
is_typing (AgsSelector *self, GtkWidget *focus, GdkEvent *event, guint key,
           GdkModifierType modifiers)
{
  gboolean is_dead = key >= GDK_KEY_dead_grave && key <= GDK_KEY_dead_greek;

  if (gtk_widget_get_ancestor (focus, AGS_TYPE_REQUEST_CARD) != NULL
      || (key == GDK_KEY_space && !ags_spots_is_text (self->view, focus)))
    return FALSE;

  return gdk_key_event_matches (event, GDK_KEY_v, GDK_CONTROL_MASK) != GDK_KEY_MATCH_NONE
         || ((modifiers & ~GDK_SHIFT_MASK) == 0
             && (is_dead || key == GDK_KEY_Multi_key
                 || g_unichar_isprint (gdk_keyval_to_unicode (key))));
}

static gboolean
key_pressed_cb (AgsSelector *self, guint key, guint code, GdkModifierType state,
                GtkEventController *controller)
{
  GdkEvent *event = gtk_event_controller_get_current_event (controller);
  GdkModifierType modifiers = state & gtk_accelerator_get_default_mod_mask ();
  GtkWidget *focus = get_focus (self);

  if (focus == NULL
      || gtk_widget_get_native (focus) != gtk_widget_get_native (GTK_WIDGET (self->view)))
    return GDK_EVENT_PROPAGATE;

  if (ags_transcript_view_get_selecting (self->view)
      && take_selection_key (self, event, key, modifiers))
    return GDK_EVENT_STOP;

  if (!is_typing (self, focus, event, key, modifiers))
    return GDK_EVENT_PROPAGATE;

  g_signal_emit (self, typed_signal, 0, controller);
  return GDK_EVENT_STOP;
}

static gboolean
toggle_caret_cb (GtkWidget *view, GVariant *arguments, gpointer user_data)
{
  AgsSelector *self = user_data;

  if (ags_caret_get_shown (self->caret))
    focus_composer (self);
  else
    ags_caret_show (self->caret);
  return TRUE;
}

static void
rows_changed_cb (AgsSelector *self)
{
  ags_selection_set_rows (self->selection, ags_transcript_view_get_rows (self->view));
}

static void
map_cb (AgsSelector *self)
{
  g_signal_group_set_target (self->root_signals, gtk_widget_get_root (GTK_WIDGET (self->view)));
}

static void
unmap_cb (AgsSelector *self)
{
  g_signal_group_set_target (self->root_signals, NULL);
}

static void
ags_selector_finalize (GObject *object)
{
  AgsSelector *self = AGS_SELECTOR (object);

  g_object_unref (self->root_signals);
  g_object_unref (self->drag);
  g_object_unref (self->menu);
  g_object_unref (self->caret);
  g_object_unref (self->selection);

  G_OBJECT_CLASS (ags_selector_parent_class)->finalize (object);
}

static void
ags_selector_class_init (AgsSelectorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_selector_finalize;

  typed_signal = AGS_SIGNAL (klass, "typed", 1, GTK_TYPE_EVENT_CONTROLLER_KEY);
}

static void
ags_selector_init (AgsSelector *self)
{
  self->selection = ags_selection_new ();
  self->root_signals = g_signal_group_new (GTK_TYPE_WINDOW);
  g_signal_group_connect_swapped (self->root_signals, "notify::focus-widget",
                                  G_CALLBACK (focus_moved_cb), self);
}

static void
add_keys (AgsSelector *self, GtkWidget *area)
{
  GtkEventController *keys =
      g_object_new (GTK_TYPE_EVENT_CONTROLLER_KEY, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  GtkEventController *shortcuts =
      g_object_new (GTK_TYPE_SHORTCUT_CONTROLLER, "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  AGS_WATCH (self, keys, "key-pressed", key_pressed_cb);
  gtk_widget_add_controller (GTK_WIDGET (self->view), keys);

  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (shortcuts),
      gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_F7, 0),
                        gtk_callback_action_new (toggle_caret_cb, self, NULL)));
  gtk_widget_add_controller (area, shortcuts);
}

AgsSelector *
ags_selector_attach (AgsTranscriptView *view, GtkWidget *area)
{
  AgsSelector *self = g_object_new (AGS_TYPE_SELECTOR, NULL);

  self->view = view;
  AGS_WATCH (self, view, "paint", paint_cb);
  AGS_WATCH (self, view, "notify::rows", rows_changed_cb);
  AGS_WATCH (self, view, "map", map_cb);
  AGS_WATCH (self, view, "unmap", unmap_cb);
  AGS_WATCH (self, view, "destroy", g_object_unref);

  self->drag = ags_selection_drag_new (view, self->selection);
  self->menu = ags_selection_menu_new (GTK_WIDGET (view), self->selection);
  self->caret = ags_caret_new (view, self->selection);
  AGS_WATCH (self, self->selection, "changed", selection_changed_cb);
  AGS_WATCH (self, self->caret, "notify::shown", update_view);
  AGS_WATCH (self, self->drag, "clicked", clicked_cb);
  AGS_WATCH (self->caret, self->drag, "finished", ags_caret_hide);
  AGS_WATCH (self->menu, self->drag, "finished", ags_selection_menu_offer_primary);
  AGS_WATCH (self->menu, self->drag, "menu", ags_selection_menu_pop_up);
  add_keys (self, area);
  return self;
}
