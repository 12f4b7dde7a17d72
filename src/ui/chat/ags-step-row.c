/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-step-row.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "diff/ags-diff.h"
#include "ui/blocks/ags-code-view.h"
#include "ui/blocks/ags-counts.h"
#include "ui/chat/ags-patch-view.h"
#include "ui/chat/ags-plain-text.h"
#include "ui/widgets/ags-tool-looks.h"
#include "ui/widgets/ags-widget-util.h"

#define END_TOLERANCE 1.5

struct _AgsStepRow
{
  GtkBox parent_instance;

  GtkBox *heading;
  GtkWidget *button;
  GtkImage *icon;
  GtkLabel *verb;
  GtkLabel *title;
  AgsCounts *counts;
  GtkLabel *state;
  GtkImage *arrow;

  /* These exist only while they are shown. */
  GtkWidget *open_button;
  GtkWidget *details;
  GtkWidget *input;
  GtkWidget *diff;
  GtkWidget *output;
  gboolean is_task;

  AgsRow *row;
};

G_DEFINE_FINAL_TYPE (AgsStepRow, ags_step_row, GTK_TYPE_BOX)

static char *
describe_state (AgsStepRow *self, const AgsPartRecord *record)
{
  if (record->state == AGS_PART_STATE_REJECTED)
    return g_strdup (_ ("Rejected"));
  if (ags_get_exit_code (record) != 0)
    return g_strdup_printf (_ ("Failed with exit code %d"), ags_get_exit_code (record));
  if (record->state == AGS_PART_STATE_FAILED)
    return g_strdup (_ ("Failed"));
  if (record->kind != AGS_PART_TOOL || record->state == AGS_PART_STATE_DONE)
    return NULL;

  return g_strdup (ags_row_is_busy (self->row) ? _ ("Running") : _ ("Unfinished"));
}

/* The first line that an edit has changed, or 0. */
static guint
find_changed_line (const char *diff)
{
  const char *line = diff != NULL ? strstr (diff, "@@ -") : NULL;
  const char *range = line != NULL ? strchr (line, '+') : NULL;
  guint number = range != NULL ? g_ascii_strtoull (range + 1, NULL, 10) : 0;

  while (number > 0 && (line = strchr (line, '\n')) != NULL && *++line == ' ')
    number++;
  return number;
}

static void
offer_file (AgsStepRow *self, const AgsPartRecord *record, gboolean has_file)
{
  if (!has_file)
    {
      g_clear_pointer (&self->open_button, gtk_widget_unparent);
      return;
    }

  if (self->open_button == NULL)
    {
      self->open_button = ags_icon_button_new ("text-x-generic-symbolic", _ ("Open File"));
      gtk_widget_set_focus_on_click (self->open_button, FALSE);
      gtk_widget_add_css_class (self->open_button, "open");
      gtk_box_append (self->heading, self->open_button);
    }
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->open_button), "(su)", record->title,
                                    find_changed_line (record->diff));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->open_button), "chat.open-file");
}

static void
show_tool (AgsStepRow *self, const AgsPartRecord *record)
{
  const AgsToolLooks *looks = ags_tool_get_looks (record->tool);
  gboolean is_path = record->tool == AGS_TOOL_READ || record->tool == AGS_TOOL_EDIT;

  offer_file (self, record,
              is_path && record->state == AGS_PART_STATE_DONE && !ags_is_empty (record->title));
  gtk_image_set_from_icon_name (self->icon, looks->icon);
  ags_tool_show (record, self->verb, self->title);
}

static void
show_reasoning (AgsStepRow *self)
{
  gtk_image_set_from_icon_name (self->icon, "ags-thought-symbolic");
  ags_label_show_text (self->verb, ags_row_is_busy (self->row) ? _ ("Thinking…") : _ ("Reasoning"));
  ags_label_show_text (self->title, NULL);
}

static const char *
get_shown_text (GtkLabel *label)
{
  return gtk_widget_get_visible (GTK_WIDGET (label)) ? gtk_label_get_label (label) : NULL;
}

static void
name_button (AgsStepRow *self)
{
  g_autofree char *subject =
      g_strjoin (" ", get_shown_text (self->verb), get_shown_text (self->title), NULL);
  g_autofree char *counted = ags_counts_describe (self->counts, subject);
  g_autofree char *name = g_strjoin (" ", counted, get_shown_text (self->state), NULL);

  ags_widget_set_accessible_label (self->button, name);
}

/* Returns whether @section is to be shown, after creating or removing it. */
static gboolean
ensure_section (AgsStepRow *self, GtkWidget **section, const char *text,
                GtkWidget *(*create) (void) )
{
  if (ags_is_empty (text))
    g_clear_pointer (section, gtk_widget_unparent);
  else if (*section == NULL)
    {
      *section = create ();
      gtk_widget_insert_before (*section, self->details,
                                section == &self->output ? NULL : self->output);
    }

  return *section != NULL;
}

static void
show_input (AgsStepRow *self, const AgsPartRecord *record)
{
  gboolean is_command = record->tool == AGS_TOOL_COMMAND;

  /* A diff says all that an edit's arguments do. */
  if (!ensure_section (self, &self->input, ags_is_empty (record->diff) ? record->input : NULL,
                       ags_code_view_new))
    return;

  ags_code_view_set_caption (AGS_CODE_VIEW (self->input),
                             is_command ? _ ("Command") : _ ("Arguments"));
  ags_code_view_set_language (AGS_CODE_VIEW (self->input), is_command ? "sh" : "json");
  ags_code_view_set_text (AGS_CODE_VIEW (self->input), record->input);
}

static void
show_output (AgsStepRow *self, const AgsPartRecord *record)
{
  const char *caption = record->tool == AGS_TOOL_QUESTION ? _ ("Answer") : _ ("Output");

  if (!ensure_section (self, &self->output, record->text, ags_code_view_new))
    return;

  ags_code_view_set_caption (AGS_CODE_VIEW (self->output),
                             record->state == AGS_PART_STATE_FAILED ? _ ("Error") : caption);
  ags_code_view_set_text (AGS_CODE_VIEW (self->output), record->text);
}

/* What a sub-agent replies is Markdown, and follows in rows of its own. */
static void
show_task (AgsStepRow *self, const AgsPartRecord *record)
{
  if (self->input != NULL || ags_is_empty (record->input))
    return;

  self->input = ags_plain_text_new (record->input, _ ("Task"));
  gtk_widget_add_css_class (self->input, "task");
  gtk_box_append (GTK_BOX (self->details), self->input);
}

static void
show_details (AgsStepRow *self, const AgsPartRecord *record)
{
  if (self->details == NULL)
    {
      self->details = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
      gtk_widget_add_css_class (self->details, "details");
      gtk_box_append (GTK_BOX (self), self->details);
    }

  if (ags_tool_gives_markdown (record->tool))
    {
      show_task (self, record);
      return;
    }

  show_input (self, record);
  if (ensure_section (self, &self->diff, record->diff, ags_patch_view_new))
    ags_patch_view_set_text (AGS_PATCH_VIEW (self->diff), record->diff, record->title);
  show_output (self, record);
}

static void
hide_details (AgsStepRow *self)
{
  g_clear_pointer (&self->details, gtk_widget_unparent);
  self->input = self->diff = self->output = NULL;
}

static void
update (AgsStepRow *self)
{
  const AgsPartRecord *record = ags_part_get_record (ags_row_get_subject (self->row));
  gboolean expanded = ags_row_get_expanded (self->row);
  gboolean has_details =
      *record->text != '\0' || !ags_is_empty (record->input) || !ags_is_empty (record->diff);
  gboolean has_failed = record->state == AGS_PART_STATE_FAILED || ags_get_exit_code (record) != 0;
  g_autofree char *state = describe_state (self, record);
  guint n_added = 0, n_removed = 0;

  if (record->kind == AGS_PART_TOOL)
    show_tool (self, record);
  else
    show_reasoning (self);

  if (record->diff != NULL && !has_failed && record->state != AGS_PART_STATE_REJECTED)
    ags_diff_count (record->diff, &n_added, &n_removed);
  ags_counts_set (self->counts, n_added, n_removed);

  ags_label_show_text (self->state, state);
  gtk_widget_set_css_classes (GTK_WIDGET (self->state),
                              (const char *[]){ "state",
                                                has_failed                    ? "error"
                                                : ags_row_is_busy (self->row) ? "accent"
                                                                              : NULL,
                                                NULL });
  name_button (self);
  ags_widget_set_css_class (
      GTK_WIDGET (self), "unfolded",
      ags_view_state_get_fold (ags_row_get_view_state (self->row), ags_row_get_subject (self->row))
          == AGS_FOLD_OPEN);

  gtk_image_set_from_icon_name (self->arrow, expanded ? "pan-down-symbolic" : "pan-end-symbolic");
  gtk_widget_set_visible (GTK_WIDGET (self->arrow), has_details);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_STATE_EXPANDED,
                               expanded, -1);

  if (self->is_task != (ags_tool_gives_markdown (record->tool)))
    hide_details (self);
  self->is_task = ags_tool_gives_markdown (record->tool);

  if (expanded && has_details && record->kind == AGS_PART_TOOL)
    show_details (self, record);
  else
    hide_details (self);
}

/* At the end of the list, the reader expects things to move. */
static gboolean
has_attention (GtkWidget *widget)
{
  GtkWidget *list = gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_VIEW);
  GtkAdjustment *place;

  if (list == NULL || !gtk_widget_get_mapped (widget))
    return FALSE;

  place = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (list));
  return gtk_widget_get_focus_child (widget) != NULL
         || gtk_adjustment_get_value (place) + gtk_adjustment_get_page_size (place)
                < gtk_adjustment_get_upper (place) - END_TOLERANCE;
}

static void
ags_step_row_dispose (GObject *object)
{
  g_clear_object (&AGS_STEP_ROW (object)->row);
  gtk_widget_dispose_template (GTK_WIDGET (object), AGS_TYPE_STEP_ROW);

  G_OBJECT_CLASS (ags_step_row_parent_class)->dispose (object);
}

static void
ags_step_row_class_init (AgsStepRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_step_row_dispose;

  g_type_ensure (AGS_TYPE_COUNTS);
  gtk_widget_class_set_css_name (widget_class, "steprow");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/chat/ags-step-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsStepRow, heading);
  gtk_widget_class_bind_template_child (widget_class, AgsStepRow, button);

  gtk_widget_class_bind_template_child (widget_class, AgsStepRow, icon);
  gtk_widget_class_bind_template_child (widget_class, AgsStepRow, verb);
  gtk_widget_class_bind_template_child (widget_class, AgsStepRow, title);
  gtk_widget_class_bind_template_child (widget_class, AgsStepRow, counts);
  gtk_widget_class_bind_template_child (widget_class, AgsStepRow, state);
  gtk_widget_class_bind_template_child (widget_class, AgsStepRow, arrow);
}

static void
ags_step_row_init (AgsStepRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ags_step_row_new (AgsRow *row)
{
  AgsStepRow *self = g_object_new (AGS_TYPE_STEP_ROW, NULL);

  self->row = ags_row_watch (row, G_CALLBACK (update), self);
  AGS_WATCH (self, row, "query-attention", has_attention);
  update (self);
  return GTK_WIDGET (self);
}
