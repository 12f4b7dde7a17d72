/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The keys that mean more in the composer than in any text view, and those that it takes from
 * the whole window. */

#include "config.h"

#include "ui/composer/ags-composer-private.h"

static gboolean
handle_enter (AgsComposer *self, GdkEvent *event)
{
  gboolean was_composing = self->has_preedit;

  if (!gtk_text_view_im_context_filter_keypress (self->text_view, event) && !was_composing)
    ags_composer_submit (self, (gdk_event_get_modifier_state (event) & GDK_CONTROL_MASK) != 0);

  return GDK_EVENT_STOP;
}

/* While there is nothing to page through here, the keys are for the conversation. */
static gboolean
handle_page_key (AgsComposer *self, double n_pages)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (self->window);

  return gtk_adjustment_get_upper (adjustment) <= gtk_adjustment_get_page_size (adjustment)
         && gtk_widget_activate_action (GTK_WIDGET (self), "chat.scroll", "d", n_pages);
}

static gboolean
shows_one_line (AgsComposer *self, const GtkTextIter *a, const GtkTextIter *b)
{
  GdkRectangle first, second;

  gtk_text_view_get_iter_location (self->text_view, a, &first);
  gtk_text_view_get_iter_location (self->text_view, b, &second);
  return gtk_text_iter_get_line (a) == gtk_text_iter_get_line (b)
         && ABS (first.y - second.y) <= MAX (first.height, second.height) / 2;
}

/* In several lines, Up and Down move the cursor until it can go no further. */
static gboolean
asks_for_recall (AgsComposer *self, const char *text, gboolean back)
{
  GtkTextIter start, end, cursor;

  if (gtk_text_buffer_get_selection_bounds (self->buffer, &cursor, NULL))
    return FALSE;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  return gtk_text_iter_equal (&cursor, back ? &start : &end) || shows_one_line (self, &start, &end)
         || (gtk_text_iter_is_end (&cursor) && self->recall != NULL
             && ags_recall_is_unedited (self->recall, text));
}

static gboolean
handle_arrow (AgsComposer *self, gboolean back)
{
  g_autofree char *shown = ags_composer_dup_text (self);
  g_autofree char *text = NULL;

  if (!self->has_read_draft || self->sending != NULL || !asks_for_recall (self, shown, back))
    return GDK_EVENT_PROPAGATE;

  if (self->recall == NULL)
    self->recall = ags_recall_new (self->conversation, shown);
  text = g_strdup (ags_recall_step (self->recall, shown, back));
  if (ags_recall_is_at_draft (self->recall))
    g_clear_pointer (&self->recall, ags_recall_free);

  if (text == NULL)
    return self->recall != NULL;

  gtk_text_buffer_set_text (self->buffer, text, -1);
  gtk_text_view_scroll_mark_onscreen (self->text_view, gtk_text_buffer_get_insert (self->buffer));
  return GDK_EVENT_STOP;
}

gboolean
ags_composer_handle_key (GtkEventController *controller, guint keyval, guint keycode,
                         GdkModifierType state, AgsComposer *self)
{
  gboolean is_plain = (state & gtk_accelerator_get_default_mod_mask ()) == 0 && !self->has_preedit;

  if (is_plain && ags_completer_handle_key (self->completer, keyval))
    return GDK_EVENT_STOP;

  switch (keyval)
    {
    case GDK_KEY_Up:
    case GDK_KEY_KP_Up:
      return is_plain && handle_arrow (self, TRUE);
    case GDK_KEY_Down:
    case GDK_KEY_KP_Down:
      return is_plain && handle_arrow (self, FALSE);
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
    case GDK_KEY_ISO_Enter:
      return (state & GDK_SHIFT_MASK) == 0
             && handle_enter (self, gtk_event_controller_get_current_event (controller));
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
      return is_plain && handle_page_key (self, keyval == GDK_KEY_Page_Up ? -1 : 1);
    default:
      return GDK_EVENT_PROPAGATE;
    }
}

/* A terminal has its own use for the keys, as has an input method while it composes. A dialog
 * within the window bars what it covers. */
static gboolean
is_within_reach (AgsComposer *self)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  for (GtkWidget *widget = GTK_WIDGET (self); widget != NULL;
       widget = gtk_widget_get_parent (widget))
    if (!gtk_widget_get_can_focus (widget))
      return FALSE;

  return self->conversation != NULL && !self->has_preedit
         && (focus == NULL || !g_str_equal (gtk_widget_get_css_name (focus), "vte-terminal"));
}

static gboolean
stop_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  AgsComposer *self = user_data;

  if (!is_within_reach (self))
    return FALSE;

  if (gtk_widget_get_visible (self->stop_button) && gtk_widget_get_sensitive (self->stop_button))
    g_signal_emit_by_name (self->stop_button, "clicked");
  /* Even with nothing to stop, or a press just too late would open the emoji chooser. */
  return TRUE;
}

static gboolean
open_options (AgsComposer *self, const char *key, const char *other_key)
{
  if (!is_within_reach (self))
    return FALSE;

  if (!ags_options_button_open (self->options_button, key)
      && (other_key == NULL || !ags_options_button_open (self->options_button, other_key)))
    gtk_widget_error_bell (GTK_WIDGET (self));
  return TRUE;
}

static gboolean
choose_model_cb (GtkWidget *widget, GVariant *arguments, gpointer self)
{
  return open_options (self, AGS_OPTION_MODEL, NULL);
}

static gboolean
choose_mode_cb (GtkWidget *widget, GVariant *arguments, gpointer self)
{
  return open_options (self, AGS_OPTION_MODE, AGS_OPTION_ASKING);
}

void
ags_composer_add_window_keys (AgsComposer *self)
{
  static const struct
  {
    const char *keys;
    GtkShortcutFunc activate;
  } shortcuts[] = {
    { "<Control>period", stop_cb },
    { "<Control>m", choose_model_cb },
    { "<Control><Shift>m", choose_mode_cb },
  };
  /* Before text fields, which have another use for the first. */
  GtkEventController *controller =
      g_object_new (GTK_TYPE_SHORTCUT_CONTROLLER, "scope", GTK_SHORTCUT_SCOPE_GLOBAL,
                    "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (controller),
        gtk_shortcut_new (gtk_shortcut_trigger_parse_string (shortcuts[i].keys),
                          gtk_callback_action_new (shortcuts[i].activate, self, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}
