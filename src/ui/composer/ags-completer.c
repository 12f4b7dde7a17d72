/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-completer.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "store/ags-needle.h"
#include "ui/composer/ags-own-commands.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define TEXT_KEY "ags-completion"
#define MAX_ROWS 50
#define MAX_WORD_CHARS 200
#define MAX_DETAIL_BYTES 200
#define MAX_HEIGHT 260
#define MAX_WIDTH 520

struct _AgsCompleter
{
  GtkPopover parent_instance;

  GtkScrolledWindow *window;
  GtkListBox *list;
  guint n_rows;

  GtkTextView *text_view;
  AgsConversation *conversation;
  char *word; /* with its sign; NULL while nothing is being completed */

  /* One search at a time, so that a slow server is not asked for each letter. */
  GCancellable *search;
  char *searched_word;
};

G_DEFINE_FINAL_TYPE (AgsCompleter, ags_completer, GTK_TYPE_POPOVER)

static void search_files (AgsCompleter *self);

/* The word that ends at the cursor, if it is one to complete. */
static char *
dup_word (AgsCompleter *self, GtkTextIter *start, GtkTextIter *end)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->text_view);
  GtkTextIter before;

  if (gtk_text_buffer_get_selection_bounds (buffer, start, end))
    return NULL;

  before = *start;
  for (guint n = 0; gtk_text_iter_backward_char (&before)
                    && !g_unichar_isspace (gtk_text_iter_get_char (&before));
       n++)
    {
      if (n == MAX_WORD_CHARS)
        return NULL;
      *start = before;
    }

  if (!gtk_text_iter_equal (start, end)
      && (gtk_text_iter_get_char (start) == '@'
          || (gtk_text_iter_get_char (start) == '/' && gtk_text_iter_is_start (start))))
    return gtk_text_iter_get_text (start, end);

  return NULL;
}

static void
clear_rows (AgsCompleter *self)
{
  for (; self->n_rows > 0; self->n_rows--)
    gtk_list_box_remove (self->list, GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, 0)));
}

static GtkWidget *
create_label (const char *text, PangoEllipsizeMode ellipsize)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "single-line-mode", TRUE,
                       "ellipsize", ellipsize, NULL);
}

static void
add_row (AgsCompleter *self, const char *sign, const char *name, const char *detail)
{
  char *text = g_strconcat (sign, name, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);

  gtk_box_append (GTK_BOX (box), create_label (*sign == '@' ? name : text, PANGO_ELLIPSIZE_START));
  if (!ags_is_empty (detail))
    {
      g_autofree char *line = ags_text_shorten (detail, MAX_DETAIL_BYTES, 1);
      GtkWidget *label = create_label (line, PANGO_ELLIPSIZE_END);

      /* It takes what room the name leaves. */
      g_object_set (label, "max-width-chars", 1, "hexpand", TRUE, NULL);
      gtk_widget_add_css_class (label, "dim-label");
      gtk_box_append (GTK_BOX (box), label);
    }

  ags_widget_set_accessible_label (row, text);
  g_object_set_data_full (G_OBJECT (row), TEXT_KEY, text, g_free);
  gtk_list_box_append (self->list, row);
  self->n_rows++;
}

static void
select_row (AgsCompleter *self, guint index)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, (int) index);
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (self->window);
  double height = gtk_adjustment_get_upper (adjustment) / self->n_rows;

  gtk_list_box_select_row (self->list, row);
  gtk_adjustment_clamp_page (adjustment, index * height, (index + 1) * height);
  ags_compat_announce (GTK_WIDGET (self->text_view), g_object_get_data (G_OBJECT (row), TEXT_KEY));
}

static void
show_rows (AgsCompleter *self)
{
  int room = gtk_widget_get_width (gtk_widget_get_parent (GTK_WIDGET (self)));

  if (self->n_rows > 0)
    {
      gtk_widget_set_size_request (GTK_WIDGET (self->window), CLAMP (room - 12, 0, MAX_WIDTH), -1);
      select_row (self, 0);
    }
  gtk_widget_set_visible (GTK_WIDGET (self), self->n_rows > 0);
}

static void
add_command (AgsCompleter *self, const char *name, const char *description, gboolean by_prefix)
{
  g_autofree char *wanted = ags_fold_text (self->word + 1);
  g_autofree char *folded = ags_fold_text (name);
  const char *match = strstr (folded, wanted);

  if (match != NULL && (match == folded) == by_prefix)
    add_row (self, "/", name, description);
}

static void
add_commands (AgsCompleter *self, GVariant *commands, gboolean by_prefix)
{
  const AgsOwnCommand *own;

  for (guint i = 0; (own = ags_own_command_get (i)) != NULL; i++)
    add_command (self, own->name, _ (own->description), by_prefix);

  for (gsize i = 0;
       commands != NULL && i < g_variant_n_children (commands) && self->n_rows < MAX_ROWS; i++)
    {
      g_autofree char *text = NULL;
      const char *name, *description;

      g_variant_get_child (commands, i, "(&s&s)", &name, &description);
      text = g_strconcat ("/", name, NULL);
      if (ags_own_command_parse (text, NULL) == NULL)
        add_command (self, name, description, by_prefix);
    }
}

static void
show_commands (AgsCompleter *self)
{
  const AgsSetup *setup =
      ags_agent_setup_get_description (ags_conversation_get_setup (self->conversation));
  GVariant *commands = setup != NULL ? setup->commands : NULL;

  clear_rows (self);
  add_commands (self, commands, TRUE);
  add_commands (self, commands, FALSE);
  show_rows (self);
}

static void
files_found_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsCompleter *self = user_data;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) paths =
      ags_agent_setup_find_files_finish (AGS_AGENT_SETUP (source), result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_clear_object (&self->search);
  if (!g_str_equal (self->searched_word, self->word))
    {
      search_files (self);
      return;
    }

  clear_rows (self);
  for (guint i = 0; paths != NULL && paths[i] != NULL && i < MAX_ROWS; i++)
    add_row (self, "@", paths[i], NULL);
  show_rows (self);
}

static void
search_files (AgsCompleter *self)
{
  if (self->search != NULL || !ags_conversation_offers (self->conversation, AGS_CAN_FIND_FILES))
    return;

  self->search = g_cancellable_new ();
  ags_set_string (&self->searched_word, self->word);
  ags_agent_setup_find_files_async (ags_conversation_get_setup (self->conversation), self->word + 1,
                                    self->search, files_found_cb, self);
}

static void
typed_cb (AgsCompleter *self)
{
  GtkTextIter start, end;
  g_autofree char *word = self->conversation != NULL ? dup_word (self, &start, &end) : NULL;

  if (word == NULL || (self->word != NULL && *self->word != *word))
    ags_completer_dismiss (self);
  if (word == NULL || !ags_set_string (&self->word, word))
    return;

  if (*word == '/')
    show_commands (self);
  else
    search_files (self);
}

/* Typing moves the cursor too, and leaves it at the end of a word of the same kind. */
static void
cursor_moved_cb (AgsCompleter *self)
{
  GtkTextIter start, end;
  g_autofree char *word = self->word != NULL ? dup_word (self, &start, &end) : NULL;

  if (word == NULL)
    ags_completer_dismiss (self);
}

static void
accept_row (AgsCompleter *self, GtkListBoxRow *row)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->text_view);
  g_autofree char *text = g_strconcat (g_object_get_data (G_OBJECT (row), TEXT_KEY), " ", NULL);
  GtkTextIter start, end;
  g_autofree char *word = dup_word (self, &start, &end);

  ags_completer_dismiss (self);
  if (word == NULL)
    return;

  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert (buffer, &start, text, -1);
  gtk_text_buffer_end_user_action (buffer);
}

static void
ags_completer_dispose (GObject *object)
{
  ags_completer_set_conversation (AGS_COMPLETER (object), NULL);

  G_OBJECT_CLASS (ags_completer_parent_class)->dispose (object);
}

static void
ags_completer_class_init (AgsCompleterClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_completer_dispose;
}

static void
ags_completer_init (AgsCompleter *self)
{
  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  self->window = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy",
                               GTK_POLICY_NEVER, "propagate-natural-height", TRUE,
                               "max-content-height", MAX_HEIGHT, NULL);
  ags_widget_set_accessible_label (GTK_WIDGET (self->list), _ ("Completions"));
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (accept_row), self);

  g_object_set (self, "child", self->window, "autohide", FALSE, "has-arrow", FALSE, "can-focus",
                FALSE, "position", GTK_POS_TOP, "halign", GTK_ALIGN_START, NULL);
  gtk_popover_set_offset (GTK_POPOVER (self), 0, -6);
  gtk_widget_add_css_class (GTK_WIDGET (self), "choices");
}

void
ags_completer_set_text_view (AgsCompleter *self, GtkTextView *text_view)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (text_view);

  self->text_view = text_view;
  AGS_WATCH (self, buffer, "end-user-action", typed_cb);
  AGS_WATCH (self, buffer, "notify::cursor-position", cursor_moved_cb);
  AGS_WATCH (self, text_view, "notify::has-focus", ags_completer_dismiss);
}

void
ags_completer_set_conversation (AgsCompleter *self, AgsConversation *conversation)
{
  ags_completer_dismiss (self);
  g_set_object (&self->conversation, conversation);
}

gboolean
ags_completer_handle_key (AgsCompleter *self, guint keyval)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  guint index;

  if (!gtk_widget_get_visible (GTK_WIDGET (self)) || row == NULL)
    return FALSE;

  index = gtk_list_box_row_get_index (row);
  switch (keyval)
    {
    case GDK_KEY_Up:
    case GDK_KEY_KP_Up:
      select_row (self, (index + self->n_rows - 1) % self->n_rows);
      return TRUE;
    case GDK_KEY_Down:
    case GDK_KEY_KP_Down:
      select_row (self, (index + 1) % self->n_rows);
      return TRUE;
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
    case GDK_KEY_ISO_Enter:
      /* One of ours needs nothing after its name. */
      if (index == 0 && ags_own_command_parse (self->word, NULL) != NULL)
        return FALSE;
      G_GNUC_FALLTHROUGH;
    case GDK_KEY_Tab:
      accept_row (self, row);
      return TRUE;
    case GDK_KEY_Escape:
      ags_completer_dismiss (self);
      return TRUE;
    default:
      return FALSE;
    }
}

void
ags_completer_dismiss (AgsCompleter *self)
{
  g_cancellable_cancel (self->search);
  g_clear_object (&self->search);
  g_clear_pointer (&self->searched_word, g_free);
  g_clear_pointer (&self->word, g_free);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
