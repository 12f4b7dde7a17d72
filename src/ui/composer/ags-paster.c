/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-paster.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "sync/conversation/ags-attachment.h"

/* Past either, a text is long. */
#define MAX_BYTES 8000
#define MAX_LINES 50
/* How long sending waits for the program that holds the clipboard. */
#define PATIENCE_SECONDS 10

struct _AgsPaster
{
  GObject parent_instance;

  GtkTextView *text_view;
  GtkTextBuffer *buffer;
  AgsAttachmentTray *tray;
  GtkDropTarget *drop_target; /* the text view’s own */
  GCancellable *cancellable;
};

typedef struct
{
  AgsPaster *paster;
  AgsAttachmentTray *tray;
  GCancellable *cancellable;
  gboolean stays_text;
  int offset;        /* where it goes; -1 for in place of the selection */
  guint patience_id; /* while it holds the tray */
  GInputStream *stream;
} Paste;

G_DEFINE_FINAL_TYPE (AgsPaster, ags_paster, G_TYPE_OBJECT)

static gboolean
is_long (GBytes *text)
{
  gsize size;
  const char *data = g_bytes_get_data (text, &size);
  guint n_lines = 1;

  if (size > MAX_BYTES)
    return TRUE;

  for (gsize i = 0; i + 1 < size; i++)
    n_lines += data[i] == '\n';
  return n_lines > MAX_LINES;
}

/* Returns whether it has dealt with @text, which is then not for the text view. */
static gboolean
divert (AgsPaster *self, GBytes *text, gboolean stays_text)
{
  g_autofree char *limit = NULL;
  g_autofree char *reason = NULL;

  if (!stays_text && is_long (text) && ags_attachment_tray_attach_text (self->tray, text))
    return TRUE;
  if (g_bytes_get_size (text) <= AGS_MAX_PROMPT_SIZE)
    return FALSE;

  limit = g_format_size_full (AGS_MAX_PROMPT_SIZE, G_FORMAT_SIZE_IEC_UNITS);
  /* Translators: %s is a size. */
  reason =
      g_strdup_printf (_ ("The text was not pasted, because a message holds at most %s."), limit);
  ags_attachment_tray_show_refusal (self->tray, reason);
  return TRUE;
}

static void
insert (AgsPaster *self, GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  g_autofree char *text = g_utf8_make_valid (data ?: "", (gssize) size);

  gtk_text_buffer_begin_user_action (self->buffer);
  gtk_text_buffer_delete_selection (self->buffer, TRUE, TRUE);
  gtk_text_buffer_insert_interactive_at_cursor (self->buffer, text, -1, TRUE);
  gtk_text_buffer_end_user_action (self->buffer);
  gtk_text_view_scroll_mark_onscreen (self->text_view, gtk_text_buffer_get_insert (self->buffer));
}

static gboolean
release_tray (gpointer data)
{
  Paste *paste = data;

  paste->patience_id = 0;
  ags_attachment_tray_release (paste->tray);
  return G_SOURCE_REMOVE;
}

static void
free_paste (Paste *paste)
{
  if (paste->patience_id != 0)
    {
      g_source_remove (paste->patience_id);
      release_tray (paste);
    }
  g_object_unref (paste->cancellable);
  g_clear_object (&paste->stream);
  g_free (paste);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Paste, free_paste)

/* On X11, GTK loses a read that is started from the callback of the one before. */
static void
read_in_thread (GTask *task, gpointer source, gpointer stream, GCancellable *cancellable)
{
  GError *error = NULL;
  GBytes *bytes = ags_attachment_read_bytes (stream, AGS_MAX_ATTACHMENT_SIZE, cancellable, &error);

  if (bytes != NULL)
    g_task_return_pointer (task, bytes, (GDestroyNotify) g_bytes_unref);
  else
    g_task_return_error (task, error);
}

static void
read_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Paste) paste = user_data;
  AgsPaster *self = paste->paster;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) text = g_task_propagate_pointer (G_TASK (result), &error);
  GtkTextIter place;

  if (g_cancellable_is_cancelled (paste->cancellable))
    return;
  if (error != NULL)
    {
      ags_attachment_tray_show_refusal (self->tray, error->message);
      return;
    }

  if (g_bytes_get_size (text) == 0 || divert (self, text, paste->stays_text))
    return;

  if (paste->offset >= 0)
    {
      gtk_text_buffer_get_iter_at_offset (self->buffer, &place, paste->offset);
      gtk_text_buffer_place_cursor (self->buffer, &place);
    }
  insert (self, text);
}

static void
opened_cb (GObject *clipboard, GAsyncResult *result, gpointer user_data)
{
  Paste *paste = user_data;
  g_autoptr (GTask) task = NULL;

  /* It fails if the clipboard holds no text. */
  paste->stream = gdk_clipboard_read_finish (GDK_CLIPBOARD (clipboard), result, NULL, NULL);
  if (paste->stream == NULL)
    {
      free_paste (paste);
      return;
    }

  task = g_task_new (NULL, paste->cancellable, read_cb, paste);
  g_task_set_task_data (task, paste->stream, NULL);
  g_task_run_in_thread (task, read_in_thread);
}

static void
start_paste (AgsPaster *self, GdkClipboard *clipboard, gboolean stays_text, int offset)
{
  static const char *types[] = { "text/plain;charset=utf-8", "text/plain", NULL };
  Paste *paste = g_new (Paste, 1);

  *paste = (Paste){ self, self->tray, g_object_ref (self->cancellable), stays_text, offset };
  ags_attachment_tray_hold (self->tray);
  paste->patience_id = g_timeout_add_seconds (PATIENCE_SECONDS, release_tray, paste);
  gdk_clipboard_read_async (clipboard, types, G_PRIORITY_DEFAULT, self->cancellable, opened_cb,
                            paste);
}

static void
paste_cb (AgsPaster *self, GtkWidget *text_view)
{
  g_signal_stop_emission_by_name (text_view, "paste-clipboard");
  start_paste (self, gtk_widget_get_clipboard (text_view), FALSE, -1);
}

static gboolean
paste_as_text_cb (GtkWidget *text_view, GVariant *arguments, gpointer self)
{
  start_paste (self, gtk_widget_get_clipboard (text_view), TRUE, -1);
  return TRUE;
}

static void
middle_pressed_cb (AgsPaster *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GtkWidget *widget = GTK_WIDGET (self->text_view);
  gboolean is_enabled;
  GtkTextIter place;
  int left, top, n_trailing;

  g_object_get (gtk_widget_get_settings (widget), "gtk-enable-primary-paste", &is_enabled, NULL);
  if (!is_enabled)
    return;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus (widget);
  gtk_text_view_window_to_buffer_coords (self->text_view, GTK_TEXT_WINDOW_WIDGET, (int) x, (int) y,
                                         &left, &top);
  gtk_text_view_get_iter_at_position (self->text_view, &place, &n_trailing, left, top);
  start_paste (self, gtk_widget_get_primary_clipboard (widget), FALSE,
               gtk_text_iter_get_offset (&place) + n_trailing);
}

/* The text view goes on showing where a drop would go, and moving its own selection. */
static void
insert_text_cb (AgsPaster *self, GtkTextIter *place, const char *data, int size)
{
  const GValue *dropped = gtk_drop_target_get_value (self->drop_target);
  g_autoptr (GBytes) text = NULL;
  GdkDrag *drag;

  if (dropped == NULL)
    return;

  drag = gdk_drop_get_drag (gtk_drop_target_get_current_drop (self->drop_target));
  if (drag != NULL && gdk_drag_get_selected_action (drag) == GDK_ACTION_MOVE)
    return;

  text = g_bytes_new (data, size);
  if (divert (self, text, FALSE))
    g_signal_stop_emission_by_name (self->buffer, "insert-text");
}

static GtkDropTarget *
find_drop_target (GtkWidget *widget)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_DROP_TARGET (controller))
        return GTK_DROP_TARGET (controller);
    }

  return NULL;
}

static void
ags_paster_finalize (GObject *object)
{
  AgsPaster *self = AGS_PASTER (object);

  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);

  G_OBJECT_CLASS (ags_paster_parent_class)->finalize (object);
}

static void
ags_paster_class_init (AgsPasterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_paster_finalize;
}

static void
ags_paster_init (AgsPaster *self)
{
  self->cancellable = g_cancellable_new ();
}

AgsPaster *
ags_paster_new (GtkTextView *text_view, AgsAttachmentTray *tray)
{
  AgsPaster *self = g_object_new (AGS_TYPE_PASTER, NULL);
  GtkEventController *keys = gtk_shortcut_controller_new ();
  GtkEventController *middle = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_MIDDLE,
                                             "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  self->text_view = text_view;
  self->buffer = gtk_text_view_get_buffer (text_view);
  self->tray = tray;
  self->drop_target = find_drop_target (GTK_WIDGET (text_view));

  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_v, GDK_CONTROL_MASK | GDK_SHIFT_MASK),
                        gtk_callback_action_new (paste_as_text_cb, self, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (text_view), keys);
  gtk_widget_add_controller (GTK_WIDGET (text_view), middle);

  AGS_WATCH (self, text_view, "paste-clipboard", paste_cb);
  AGS_WATCH (self, middle, "pressed", middle_pressed_cb);
  AGS_WATCH (self, tray, "unpacked", insert);
  if (self->drop_target != NULL)
    AGS_WATCH (self, self->buffer, "insert-text", insert_text_cb);
  return self;
}

void
ags_paster_cancel (AgsPaster *self)
{
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  self->cancellable = g_cancellable_new ();
}
