/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-row-slot.h"

#include "ui/blocks/ags-block-view.h"
#include "ui/chat/ags-activity-row.h"
#include "ui/chat/ags-file-row.h"
#include "ui/chat/ags-note-row.h"
#include "ui/chat/ags-plan-row.h"
#include "ui/chat/ags-prompt-row.h"
#include "ui/chat/ags-request-card.h"
#include "ui/chat/ags-run-row.h"
#include "ui/chat/ags-step-row.h"
#include "ui/widgets/ags-widget-util.h"

#define HEAVY_BYTES 1024
#define HEAVY_LINES 24
#define USUAL_LINE_BYTES 100
#define USUAL_LINE_HEIGHT 22

struct _AgsRowSlot
{
  AdwBin parent_instance;

  AgsRow *row;
  gboolean is_filled;
};

G_DEFINE_FINAL_TYPE (AgsRowSlot, ags_row_slot, ADW_TYPE_BIN)

static AgsBlock *
get_block (AgsRowSlot *self)
{
  gpointer subject = self->row != NULL ? ags_row_get_subject (self->row) : NULL;

  return AGS_IS_BLOCK (subject) ? subject : NULL;
}

static const char *
get_block_text (AgsRowSlot *self)
{
  return get_block (self) != NULL ? ags_block_get_text (get_block (self)) : "";
}

static int
guess_height (const char *text)
{
  int n_lines = 0;

  for (const char *end; *text != '\0'; text = end + (*end != '\0'))
    {
      end = strchrnul (text, '\n');
      n_lines += 1 + (end - text) / USUAL_LINE_BYTES;
    }

  return MAX (n_lines, 1) * USUAL_LINE_HEIGHT;
}

static GtkWidget *
get_block_view (AgsRowSlot *self)
{
  GtkWidget *view = adw_bin_get_child (ADW_BIN (self));

  if (view == NULL)
    view = ags_block_view_new ();

  ags_block_view_set_block (AGS_BLOCK_VIEW (view), ags_row_get_subject (self->row));
  return view;
}

static GtkWidget *
get_view (AgsRowSlot *self)
{
  switch (ags_row_get_kind (self->row))
    {
    case AGS_ROW_BLOCK:
    case AGS_ROW_ASIDE:
      return get_block_view (self);
    case AGS_ROW_PROMPT:
    case AGS_ROW_OUTGOING:
      return ags_prompt_row_new (self->row);
    case AGS_ROW_STEP:
      return ags_step_row_new (self->row);
    case AGS_ROW_RUN:
      return ags_run_row_new (self->row);
    case AGS_ROW_ACTIVITY:
      return ags_activity_row_new (self->row);
    case AGS_ROW_FILE:
      return ags_file_row_new (self->row);
    case AGS_ROW_PLAN:
      return ags_plan_row_new (self->row);
    case AGS_ROW_APPROVAL:
    case AGS_ROW_QUESTION:
      return ags_request_card_new (self->row);
    default:
      return ags_note_row_new (self->row);
    }
}

static void
toggle_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsRow *row = AGS_ROW_SLOT (widget)->row;

  ags_row_set_expanded (row, !ags_row_get_expanded (row));
  gtk_widget_activate_action (widget, "transcript.show-toggled-row", NULL);
}

static void
ags_row_slot_dispose (GObject *object)
{
  g_clear_object (&AGS_ROW_SLOT (object)->row);

  G_OBJECT_CLASS (ags_row_slot_parent_class)->dispose (object);
}

static void
ags_row_slot_class_init (AgsRowSlotClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_row_slot_dispose;

  gtk_widget_class_set_css_name (widget_class, "rowslot");
  gtk_widget_class_install_action (widget_class, "row.toggle", NULL, toggle_action);
}

static void
ags_row_slot_init (AgsRowSlot *self)
{
}

GtkWidget *
ags_row_slot_new (void)
{
  return g_object_new (AGS_TYPE_ROW_SLOT, NULL);
}

AgsRowSlot *
ags_row_slot_from_item (GtkWidget *item)
{
  GtkWidget *child = gtk_widget_get_first_child (item);

  return AGS_IS_ROW_SLOT (child) ? AGS_ROW_SLOT (child) : NULL;
}

AgsRow *
ags_row_slot_get_row (AgsRowSlot *self)
{
  return self->row;
}

void
ags_row_slot_set_row (AgsRowSlot *self, AgsRow *row)
{
  GtkWidget *view = adw_bin_get_child (ADW_BIN (self));

  if (AGS_IS_BLOCK_VIEW (view) && !ags_row_slot_is_heavy (self))
    ags_block_view_set_block (AGS_BLOCK_VIEW (view), NULL);
  else
    adw_bin_set_child (ADW_BIN (self), NULL);

  g_set_object (&self->row, row);
  self->is_filled = FALSE;
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, guess_height (get_block_text (self)));
}

gboolean
ags_row_slot_fill (AgsRowSlot *self)
{
  if (self->row == NULL || self->is_filled)
    return FALSE;

  self->is_filled = TRUE;
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, -1);
  ags_widget_set_css_class (GTK_WIDGET (self), "aside",
                            ags_row_get_kind (self->row) == AGS_ROW_ASIDE);
  adw_bin_set_child (ADW_BIN (self), get_view (self));
  return TRUE;
}

gboolean
ags_row_slot_is_heavy (AgsRowSlot *self)
{
  const char *text = get_block_text (self);

  /* The piece of a long block that is being written is short, but will not stay so. */
  return (get_block (self) != NULL && ags_block_is_continuation (get_block (self)))
         || strnlen (text, HEAVY_BYTES) == HEAVY_BYTES
         || guess_height (text) >= HEAVY_LINES * USUAL_LINE_HEIGHT;
}

gboolean
ags_row_slot_empty (AgsRowSlot *self)
{
  GtkWidget *view = adw_bin_get_child (ADW_BIN (self));
  int height = view != NULL ? gtk_widget_get_height (view) : 0;

  if (!self->is_filled)
    return FALSE;

  self->is_filled = FALSE;
  adw_bin_set_child (ADW_BIN (self), NULL);
  gtk_widget_set_size_request (GTK_WIDGET (self), -1,
                               height ?: guess_height (get_block_text (self)));
  return TRUE;
}

gboolean
ags_row_slot_focus_request (AgsRowSlot *self)
{
  GtkWidget *view = adw_bin_get_child (ADW_BIN (self));

  return AGS_IS_REQUEST_CARD (view) && gtk_widget_grab_focus (view);
}
