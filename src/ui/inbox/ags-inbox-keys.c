/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/inbox/ags-inbox-keys.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"

#define MARGIN 12
#define N_OPTION_KEYS 9
#define NO_KEY G_MAXUINT

struct _AgsInboxKeys
{
  GObject parent_instance;

  GtkWidget *page;
  GtkWidget *scroller;
  GtkWidget *list;
  GtkAdjustment *adjustment;
  GSignalGroup *window_signals;

  AgsClock *clock;
  gint64 held_until;
  AgsTimer click_timer;
  guint key_down;
  gboolean is_repeat;
  gboolean was_empty;
  gboolean answered_by_key;
};

G_DEFINE_FINAL_TYPE (AgsInboxKeys, ags_inbox_keys, G_TYPE_OBJECT)

static GtkWidget *
get_focus (AgsInboxKeys *self)
{
  GtkRoot *root = gtk_widget_get_root (self->page);

  return root != NULL ? gtk_root_get_focus (root) : NULL;
}

static GtkWidget *
get_current (AgsInboxKeys *self)
{
  GtkWidget *focus = get_focus (self);

  return focus != NULL ? gtk_widget_get_ancestor (focus, AGS_TYPE_INBOX_ENTRY) : NULL;
}

/* Both are offsets from the top of the view. FALSE before it has been laid out. */
static gboolean
locate (AgsInboxKeys *self, GtkWidget *widget, double *top, double *bottom)
{
  graphene_rect_t bounds;

  if (gtk_widget_get_height (widget) == 0
      || !gtk_widget_compute_bounds (widget, self->scroller, &bounds))
    return FALSE;

  *top = bounds.origin.y;
  *bottom = bounds.origin.y + bounds.size.height;
  return TRUE;
}

static gboolean
is_in_view (AgsInboxKeys *self, GtkWidget *widget)
{
  double top, bottom;

  return locate (self, widget, &top, &bottom) && top >= 0
         && bottom <= gtk_widget_get_height (self->scroller);
}

static gboolean
fits (AgsInboxKeys *self, GtkWidget *entry)
{
  return gtk_widget_get_height (entry) <= gtk_widget_get_height (self->scroller);
}

static void
hold (AgsInboxKeys *self)
{
  self->held_until = ags_clock_get_time (self->clock) + AGS_INBOX_HOLD_MS;
}

static void
take_clicks_again (gpointer user_data)
{
  gtk_widget_set_can_target (AGS_INBOX_KEYS (user_data)->list, TRUE);
}

/* Of one that is too tall, the start. */
static void
reveal (AgsInboxKeys *self, GtkWidget *widget)
{
  double offset = gtk_adjustment_get_value (self->adjustment);
  double top, bottom, margin;

  if (is_in_view (self, widget) || !locate (self, widget, &top, &bottom))
    return;

  margin = CLAMP ((gtk_widget_get_height (self->scroller) - (bottom - top)) / 2, 0, MARGIN);
  gtk_adjustment_clamp_page (self->adjustment, offset + top - (int) margin,
                             offset + bottom + (int) margin);
  hold (self);
}

static void
go_to (AgsInboxKeys *self, GtkWidget *entry)
{
  gtk_widget_grab_focus (entry);
  reveal (self, entry);
}

static GtkWidget *
find_first_in_view (AgsInboxKeys *self)
{
  double top, bottom;

  for (GtkWidget *entry = gtk_widget_get_first_child (self->list); entry != NULL;
       entry = gtk_widget_get_next_sibling (entry))
    if (locate (self, entry, &top, &bottom) && top >= 0)
      return entry;

  return gtk_widget_get_last_child (self->list);
}

static void
step (AgsInboxKeys *self, int direction)
{
  GtkWidget *current = get_current (self);
  GtkWidget *next = current == NULL ? find_first_in_view (self)
                    : direction > 0 ? gtk_widget_get_next_sibling (current)
                                    : gtk_widget_get_prev_sibling (current);

  if (next != NULL)
    go_to (self, next);
}

static gboolean
is_deliberate (AgsInboxKeys *self)
{
  return !self->is_repeat && ags_clock_get_time (self->clock) >= self->held_until;
}

/* The entry that the key now pressed may answer. If there is none, it works towards one. */
static AgsInboxEntry *
aim (AgsInboxKeys *self)
{
  GtkWidget *current = get_current (self);

  if (!is_deliberate (self))
    return NULL;

  if (current == NULL)
    {
      step (self, 1);
      hold (self);
    }
  else if (is_in_view (self, current))
    {
      self->answered_by_key = TRUE;
      return AGS_INBOX_ENTRY (current);
    }
  else if (fits (self, current))
    reveal (self, current);
  else
    gtk_widget_activate_action (self->page, "win.show-toast", "s",
                                _ ("This is too long to answer with a key. Use its buttons."));

  return NULL;
}

static gboolean
is_typing (AgsInboxKeys *self)
{
  return GTK_IS_EDITABLE (get_focus (self));
}

static gboolean
answer_cb (GtkWidget *page, GVariant *key, gpointer user_data)
{
  guint keyval = g_variant_get_uint32 (key);
  AgsInboxEntry *entry;
  AgsRequestCard *card;

  if (is_typing (user_data))
    return FALSE;

  entry = aim (user_data);
  card = entry != NULL ? ags_inbox_entry_get_card (entry) : NULL;
  if (card == NULL)
    {
      if (entry != NULL && keyval == GDK_KEY_n)
        ags_inbox_entry_dismiss (entry);
    }
  else if (keyval == GDK_KEY_y)
    ags_request_card_allow_once (card);
  else if (keyval == GDK_KEY_n)
    ags_request_card_reject (card);
  else if (keyval == GDK_KEY_r)
    ags_request_card_ask_reason (card);
  else
    ags_request_card_pick_option (card, keyval - GDK_KEY_0);

  return TRUE;
}

static gboolean
step_cb (GtkWidget *page, GVariant *key, gpointer user_data)
{
  guint keyval = g_variant_get_uint32 (key);
  gboolean is_letter = keyval == GDK_KEY_j || keyval == GDK_KEY_k;
  GtkWidget *focus = get_focus (user_data);

  /* Inside an entry, the arrows have their usual work. */
  if (is_typing (user_data) || !(is_letter || focus == page || AGS_IS_INBOX_ENTRY (focus)))
    return FALSE;

  step (user_data, keyval == GDK_KEY_j || keyval == GDK_KEY_Down ? 1 : -1);
  return TRUE;
}

static gboolean
open_cb (GtkWidget *page, GVariant *key, gpointer user_data)
{
  GtkWidget *focus = get_focus (user_data);

  if (!AGS_IS_INBOX_ENTRY (focus))
    return FALSE;

  if (is_deliberate (user_data))
    ags_inbox_entry_open_session (AGS_INBOX_ENTRY (focus));
  return TRUE;
}

static gboolean
presses_buttons (guint keyval, GdkModifierType modifiers)
{
  return keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter || keyval == GDK_KEY_ISO_Enter
         || keyval == GDK_KEY_space || keyval == GDK_KEY_KP_Space
         || ((modifiers & GDK_ALT_MASK) != 0 && g_unichar_isalnum (gdk_keyval_to_unicode (keyval)));
}

static gboolean
key_pressed_cb (AgsInboxKeys *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  GtkWidget *current = get_current (self);
  gboolean is_mnemonic = (modifiers & GDK_ALT_MASK) != 0;

  /* A modifier does not end the repeats of another key. */
  self->is_repeat = keycode == self->key_down;
  if (gdk_keyval_to_unicode (keyval) != 0 || presses_buttons (keyval, 0))
    self->key_down = keycode;

  if (current == NULL || !presses_buttons (keyval, modifiers)
      || (!is_mnemonic && !GTK_IS_BUTTON (get_focus (self))))
    return GDK_EVENT_PROPAGATE;

  /* An entry that cannot be in view at once is answered on a button that is. */
  if (!is_mnemonic && !fits (self, current) && is_in_view (self, get_focus (self)))
    return !is_deliberate (self);

  return aim (self) == NULL;
}

static void
key_released_cb (AgsInboxKeys *self, guint keyval, guint keycode)
{
  if (keycode == self->key_down)
    self->key_down = NO_KEY;
}

/* Whoever types words does not know that this page has the keys. */
static gboolean
stray_key_cb (AgsInboxKeys *self, guint keyval)
{
  if (g_unichar_isprint (gdk_keyval_to_unicode (keyval)))
    hold (self);
  return GDK_EVENT_PROPAGATE;
}

/* What was being typed elsewhere is not for us, and a key may have been let go unseen. */
static void
arrived_cb (AgsInboxKeys *self)
{
  self->key_down = NO_KEY;
  hold (self);
}

static void
root_changed_cb (AgsInboxKeys *self)
{
  g_signal_group_set_target (self->window_signals, gtk_widget_get_root (self->page));
}

static void
laid_out_cb (AgsInboxKeys *self, GdkFrameClock *clock)
{
  g_signal_handlers_disconnect_by_func (clock, laid_out_cb, self);
  if (get_current (self) != NULL)
    reveal (self, get_current (self));
}

static void
leaving_cb (AgsInboxKeys *self, GtkWidget *entry, GtkWidget *successor)
{
  hold (self);
  gtk_widget_set_can_target (self->list, FALSE);
  ags_timer_start (&self->click_timer, AGS_INBOX_HOLD_MS);
  if (entry != get_current (self))
    return;

  /* The user may be about to answer one that went by itself, however late. */
  if (successor == NULL || !ags_inbox_entry_was_dealt_with (AGS_INBOX_ENTRY (entry)))
    {
      gtk_root_set_focus (gtk_widget_get_root (self->page), self->page);
      return;
    }

  gtk_widget_grab_focus (successor);
  if (self->answered_by_key && gtk_widget_get_mapped (self->page))
    g_signal_connect_object (gtk_widget_get_frame_clock (self->page), "layout",
                             G_CALLBACK (laid_out_cb), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  self->answered_by_key = FALSE;
}

static void
updated_cb (AgsInboxKeys *self)
{
  GtkWidget *first = gtk_widget_get_first_child (self->list);

  if (self->was_empty && first != NULL && get_focus (self) == self->page)
    {
      gtk_widget_grab_focus (first);
      hold (self);
    }
  self->was_empty = first == NULL;
}

static void
add_key (AgsInboxKeys *self, GtkEventController *shortcuts, guint keyval, GtkShortcutFunc func)
{
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (shortcuts),
      gtk_shortcut_new_with_arguments (gtk_keyval_trigger_new (keyval, 0),
                                       gtk_callback_action_new (func, self, NULL), "u", keyval));
}

static void
add_controllers (AgsInboxKeys *self)
{
  GtkEventController *shortcuts = gtk_shortcut_controller_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *strays = gtk_event_controller_key_new ();
  GtkEventController *focus = gtk_event_controller_focus_new ();

  add_key (self, shortcuts, GDK_KEY_y, answer_cb);
  add_key (self, shortcuts, GDK_KEY_n, answer_cb);
  add_key (self, shortcuts, GDK_KEY_r, answer_cb);
  for (guint i = 1; i <= N_OPTION_KEYS; i++)
    add_key (self, shortcuts, GDK_KEY_0 + i, answer_cb);
  add_key (self, shortcuts, GDK_KEY_j, step_cb);
  add_key (self, shortcuts, GDK_KEY_k, step_cb);
  add_key (self, shortcuts, GDK_KEY_Down, step_cb);
  add_key (self, shortcuts, GDK_KEY_Up, step_cb);
  add_key (self, shortcuts, GDK_KEY_Return, open_cb);
  add_key (self, shortcuts, GDK_KEY_KP_Enter, open_cb);

  AGS_WATCH (self, keys, "key-pressed", key_pressed_cb);
  AGS_WATCH (self, keys, "key-released", key_released_cb);
  AGS_WATCH (self, strays, "key-pressed", stray_key_cb);
  AGS_WATCH (self, focus, "enter", arrived_cb);

  /* The one that is added last comes first. */
  gtk_event_controller_set_propagation_phase (shortcuts, GTK_PHASE_CAPTURE);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (self->page, shortcuts);
  gtk_widget_add_controller (self->page, keys);
  gtk_widget_add_controller (self->page, strays);
  gtk_widget_add_controller (self->page, focus);
}

static void
ags_inbox_keys_finalize (GObject *object)
{
  AgsInboxKeys *self = AGS_INBOX_KEYS (object);

  ags_timer_stop (&self->click_timer);
  g_object_unref (self->clock);
  g_object_unref (self->window_signals);

  G_OBJECT_CLASS (ags_inbox_keys_parent_class)->finalize (object);
}

static void
ags_inbox_keys_class_init (AgsInboxKeysClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_inbox_keys_finalize;
}

static void
ags_inbox_keys_init (AgsInboxKeys *self)
{
  self->key_down = NO_KEY;
  self->window_signals = g_signal_group_new (GTK_TYPE_WINDOW);
  g_signal_group_connect_swapped (self->window_signals, "notify::is-active",
                                  G_CALLBACK (arrived_cb), self);
}

AgsInboxKeys *
ags_inbox_keys_new (GtkWidget *page, GtkScrolledWindow *scroller, AgsInboxList *list,
                    AgsClock *clock)
{
  AgsInboxKeys *self = g_object_new (AGS_TYPE_INBOX_KEYS, NULL);

  self->page = page;
  self->scroller = GTK_WIDGET (scroller);
  self->list = GTK_WIDGET (list);
  self->adjustment = gtk_scrolled_window_get_vadjustment (scroller);
  self->was_empty = gtk_widget_get_first_child (self->list) == NULL;
  self->clock = g_object_ref (clock);
  ags_timer_init (&self->click_timer, clock, take_clicks_again, self);

  add_controllers (self);
  AGS_WATCH (self, page, "notify::root", root_changed_cb);
  AGS_WATCH (self, list, "leaving", leaving_cb);
  AGS_WATCH (self, list, "updated", updated_cb);
  return self;
}

void
ags_inbox_keys_reveal_focus (AgsInboxKeys *self)
{
  GtkWidget *current = get_current (self);

  if (current != NULL)
    reveal (self, fits (self, current) ? current : get_focus (self));
}
