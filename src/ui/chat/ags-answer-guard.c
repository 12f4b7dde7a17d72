/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-answer-guard.h"

#include "base/ags-property.h"

#define MIN_HOLD_MS 400
/* Less leaves most of each button where it was. */
#define MIN_MOVE 12
#define SCROLL_TIME (G_TIME_SPAN_SECOND / 2)
#define INPUT_KEY "ags-input"

/* What the user is doing in one window. A card may not have been there when it began. */
typedef struct
{
  guint keycode; /* of the key that is down, or 0 */
  gboolean is_repeating;
  gint64 scrolled_at; /* 0 if anything else has been done since */
} Input;

struct _AgsAnswerGuard
{
  GObject parent_instance;

  GtkWidget *form;
  guint hold_id;
  gboolean is_new; /* it is held for more than a move */

  GdkFrameClock *clock; /* while it is mapped */
  graphene_rect_t place;
};

G_DEFINE_FINAL_TYPE (AgsAnswerGuard, ags_answer_guard, G_TYPE_OBJECT)

static gboolean
is_typing (GtkRoot *window)
{
  GtkWidget *focus = gtk_root_get_focus (window);

  return GTK_IS_EDITABLE (focus)
         || (GTK_IS_TEXT_VIEW (focus) && gtk_text_view_get_editable (GTK_TEXT_VIEW (focus)));
}

static gboolean
may_scroll (GtkRoot *window, guint keyval)
{
  gboolean is_step = (keyval >= GDK_KEY_Home && keyval <= GDK_KEY_End) || keyval == GDK_KEY_j
                     || keyval == GDK_KEY_k;

  return (is_step && !is_typing (window)) || keyval == GDK_KEY_Tab
         || keyval == GDK_KEY_ISO_Left_Tab;
}

static gboolean
window_event_cb (GtkRoot *window, GdkEvent *event)
{
  Input *input = g_object_get_data (G_OBJECT (window), INPUT_KEY);
  GdkEventType type = gdk_event_get_event_type (event);

  if (type == GDK_KEY_PRESS)
    {
      input->is_repeating = input->keycode == gdk_key_event_get_keycode (event);
      input->keycode = gdk_key_event_get_keycode (event);
      input->scrolled_at =
          may_scroll (window, gdk_key_event_get_keyval (event)) ? g_get_monotonic_time () : 0;
    }
  else if (type == GDK_KEY_RELEASE && input->keycode == gdk_key_event_get_keycode (event))
    input->keycode = input->is_repeating = 0;
  else if (type == GDK_SCROLL)
    input->scrolled_at = g_get_monotonic_time ();
  else if (type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN)
    input->scrolled_at = 0;

  return GDK_EVENT_PROPAGATE;
}

/* A key's release goes to whichever window is active by then. */
static void
forget_input (Input *input)
{
  *input = (Input){ 0 };
}

/* Only for a form that is in a window. */
static Input *
get_input (AgsAnswerGuard *self)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (self->form));
  Input *input = g_object_get_data (G_OBJECT (window), INPUT_KEY);
  GtkEventController *controller;

  if (input != NULL)
    return input;

  input = g_new0 (Input, 1);
  g_object_set_data_full (G_OBJECT (window), INPUT_KEY, input, g_free);
  g_signal_connect_swapped (window, "notify::is-active", G_CALLBACK (forget_input), input);

  controller = gtk_event_controller_legacy_new ();
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (controller, "event", G_CALLBACK (window_event_cb), window);
  gtk_widget_add_controller (window, controller);
  return input;
}

static void
release_cb (gpointer user_data)
{
  AgsAnswerGuard *self = user_data;

  self->hold_id = 0;
  self->is_new = FALSE;
  gtk_widget_set_can_target (self->form, TRUE);
}

static void
hold (AgsAnswerGuard *self)
{
  int double_click_time;

  g_object_get (gtk_widget_get_settings (self->form), "gtk-double-click-time", &double_click_time,
                NULL);
  gtk_widget_set_can_target (self->form, FALSE);
  g_clear_handle_id (&self->hold_id, g_source_remove);
  self->hold_id = g_timeout_add_once (MAX (double_click_time, MIN_HOLD_MS), release_cb, self);
}

static void
painted_cb (AgsAnswerGuard *self)
{
  graphene_rect_t now;
  float top_move, bottom_move;

  if (!gtk_widget_compute_bounds (self->form, GTK_WIDGET (gtk_widget_get_root (self->form)), &now))
    return;

  top_move = now.origin.y - self->place.origin.y;
  bottom_move = top_move + now.size.height - self->place.size.height;
  if (MAX (ABS (top_move), ABS (bottom_move)) < MIN_MOVE)
    return;

  /* Whoever scrolls knows where things go. */
  self->place = now;
  if (self->is_new || g_get_monotonic_time () - get_input (self)->scrolled_at > SCROLL_TIME)
    hold (self);
}

static void
unmap_cb (AgsAnswerGuard *self)
{
  if (self->clock != NULL)
    g_signal_handlers_disconnect_by_data (self->clock, self);
  g_clear_object (&self->clock);
}

static void
map_cb (AgsAnswerGuard *self)
{
  get_input (self);
  self->clock = g_object_ref (gtk_widget_get_frame_clock (self->form));
  g_signal_connect_swapped (self->clock, "after-paint", G_CALLBACK (painted_cb), self);
  self->is_new = TRUE;
  hold (self);
}

/* The focus goes along when a card moves, so a key that comes here is meant for this one. */
static gboolean
key_pressed_cb (AgsAnswerGuard *self, guint keyval)
{
  gboolean is_enter =
      keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter || keyval == GDK_KEY_ISO_Enter;
  gboolean is_space = keyval == GDK_KEY_space || keyval == GDK_KEY_KP_Space;

  return (is_enter || (is_space && !is_typing (gtk_widget_get_root (self->form))))
         && (self->is_new || get_input (self)->is_repeating);
}

static gboolean
mnemonic_cb (AgsAnswerGuard *self)
{
  return !ags_answer_guard_lets_through (self);
}

static void
guard_mnemonics (AgsAnswerGuard *self, GtkWidget *widget)
{
  if (GTK_IS_BUTTON (widget))
    {
      g_signal_handlers_disconnect_by_func (widget, mnemonic_cb, self);
      AGS_WATCH (self, widget, "mnemonic-activate", mnemonic_cb);
      return;
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    guard_mnemonics (self, child);
}

static void
ags_answer_guard_dispose (GObject *object)
{
  AgsAnswerGuard *self = AGS_ANSWER_GUARD (object);

  unmap_cb (self);
  g_clear_handle_id (&self->hold_id, g_source_remove);

  G_OBJECT_CLASS (ags_answer_guard_parent_class)->dispose (object);
}

static void
ags_answer_guard_class_init (AgsAnswerGuardClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_answer_guard_dispose;
}

static void
ags_answer_guard_init (AgsAnswerGuard *self)
{
}

AgsAnswerGuard *
ags_answer_guard_new (GtkWidget *form)
{
  AgsAnswerGuard *self = g_object_new (AGS_TYPE_ANSWER_GUARD, NULL);
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->form = form;
  AGS_WATCH (self, form, "map", map_cb);
  AGS_WATCH (self, form, "unmap", unmap_cb);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  AGS_WATCH (self, keys, "key-pressed", key_pressed_cb);
  gtk_widget_add_controller (form, keys);
  return self;
}

void
ags_answer_guard_restart (AgsAnswerGuard *self)
{
  guard_mnemonics (self, self->form);
  self->is_new = TRUE;
  hold (self);
}

gboolean
ags_answer_guard_lets_through (AgsAnswerGuard *self)
{
  return self->clock != NULL && self->hold_id == 0 && !get_input (self)->is_repeating;
}
