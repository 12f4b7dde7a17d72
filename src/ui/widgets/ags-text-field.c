/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-text-field.h"

#include "base/ags-property.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_HEIGHT 130
#define MARGIN 7

struct _AgsTextField
{
  AdwBin parent_instance;

  GtkTextView *view;
  GtkLabel *placeholder;
  gboolean enter_submits;
};

G_DEFINE_FINAL_TYPE (AgsTextField, ags_text_field, ADW_TYPE_BIN)

static void
changed_cb (AgsTextField *self, GtkTextBuffer *buffer)
{
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder),
                          gtk_text_buffer_get_char_count (buffer) == 0);
  g_signal_emit_by_name (self, "changed");
}

static gboolean
key_pressed_cb (AgsTextField *self, guint key, guint code, GdkModifierType state,
                GtkEventController *keys)
{
  if ((key != GDK_KEY_Return && key != GDK_KEY_KP_Enter) || (state & GDK_SHIFT_MASK)
      || !(self->enter_submits || (state & GDK_CONTROL_MASK)))
    return GDK_EVENT_PROPAGATE;

  /* It may be what ends the composition of a character. */
  if (!gtk_text_view_im_context_filter_keypress (self->view,
                                                 gtk_event_controller_get_current_event (keys)))
    g_signal_emit_by_name (self, "submitted");
  return GDK_EVENT_STOP;
}

static gboolean
ags_text_field_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (AGS_TEXT_FIELD (widget)->view));
}

static gboolean
ags_text_field_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return gtk_widget_get_focus_child (widget) == NULL && gtk_widget_grab_focus (widget);
}

static void
ags_text_field_class_init (AgsTextFieldClass *klass)
{
  GTK_WIDGET_CLASS (klass)->focus = ags_text_field_focus;
  GTK_WIDGET_CLASS (klass)->grab_focus = ags_text_field_grab_focus;

  AGS_SIGNAL (klass, "changed", 0);
  AGS_SIGNAL (klass, "submitted", 0);

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "textfield");
}

static void
ags_text_field_init (AgsTextField *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkWidget *overlay = gtk_overlay_new ();

  self->view =
      g_object_new (GTK_TYPE_TEXT_VIEW, "accepts-tab", FALSE, "wrap-mode", GTK_WRAP_WORD_CHAR,
                    "top-margin", MARGIN, "bottom-margin", MARGIN, NULL);
  self->placeholder =
      g_object_new (GTK_TYPE_LABEL, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                    "can-target", FALSE, "ellipsize", PANGO_ELLIPSIZE_END, "xalign", 0.0, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->placeholder), "dim-label");
  gtk_overlay_set_child (
      GTK_OVERLAY (overlay),
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "hscrollbar-policy",
                    GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_EXTERNAL,
                    "propagate-natural-height", TRUE, "max-content-height", MAX_HEIGHT, NULL));
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), GTK_WIDGET (self->placeholder));
  adw_bin_set_child (ADW_BIN (self), overlay);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  AGS_WATCH (self, keys, "key-pressed", key_pressed_cb);
  gtk_widget_add_controller (GTK_WIDGET (self->view), keys);
  AGS_WATCH (self, gtk_text_view_get_buffer (self->view), "changed", changed_cb);
}

void
ags_text_field_set_up (AgsTextField *self, const char *name, gboolean enter_submits)
{
  self->enter_submits = enter_submits;
  gtk_label_set_label (self->placeholder, name);
  ags_widget_set_accessible_label (GTK_WIDGET (self->view), name);
}

char *
ags_text_field_dup_text (AgsTextField *self)
{
  char *text;

  g_object_get (gtk_text_view_get_buffer (self->view), "text", &text, NULL);
  return text;
}

void
ags_text_field_set_text (AgsTextField *self, const char *text)
{
  g_autofree char *now = ags_text_field_dup_text (self);

  if (!g_str_equal (now, text))
    gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->view), text, -1);
}
