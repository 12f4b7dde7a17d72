/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-errand.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "sync/conversation/ags-workplace.h"
#include "ui/blocks/ags-outcome.h"

struct _AgsErrandRow
{
  GtkBox parent_instance;

  GtkLabel *label;
  GCancellable *cancellable; /* NULL unless one is running */
};

G_DEFINE_FINAL_TYPE (AgsErrandRow, ags_errand_row, GTK_TYPE_BOX)

typedef struct
{
  AgsErrandRow *row;
  AgsConversation *conversation;
  void (*func) (const AgsErrand *errand);
  gpointer data;
} Start;

static void
run (gpointer data)
{
  const Start *start = data;
  g_autoptr (AgsErrandRow) self = g_object_ref (start->row);
  g_autoptr (AgsConversation) conversation = g_object_ref (start->conversation);
  g_autoptr (GtkWidget) stage = ags_outcome_ref_stage (GTK_WIDGET (self));

  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  start->func (&(AgsErrand){
      conversation, ags_workplace_get_checkout (ags_conversation_get_workplace (conversation)),
      stage, start->data });
  g_clear_object (&self->cancellable);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
cancel_cb (AgsErrandRow *self)
{
  g_autoptr (GCancellable) cancellable =
      self->cancellable != NULL ? g_object_ref (self->cancellable) : NULL;

  g_cancellable_cancel (cancellable);
}

static void
show_details (GtkWidget *stage, gpointer texts)
{
  ags_outcome_show_output (stage, ((GStrv) texts)[0], NULL, ((GStrv) texts)[1]);
}

static void
ags_errand_row_class_init (AgsErrandRowClass *klass)
{
}

static void
ags_errand_row_init (AgsErrandRow *self)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Cancel"), NULL);

  g_object_set (self, "visible", FALSE, "spacing", 9, NULL);
  self->label = g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "ellipsize",
                              PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->label), "caption");
  gtk_widget_add_css_class (button, "small");
  AGS_WATCH (self, button, "clicked", cancel_cb);

  gtk_box_append (GTK_BOX (self), g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, NULL));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->label));
  gtk_box_append (GTK_BOX (self), button);
}

void
ags_errand_row_run (AgsErrandRow *self, AgsConversation *conversation, const char *doing,
                    void (*func) (const AgsErrand *errand), gpointer data)
{
  if (self->cancellable != NULL)
    return;

  self->cancellable = g_cancellable_new ();
  gtk_label_set_label (self->label, doing);
  ags_fiber_start (self->cancellable, run, &(Start){ self, conversation, func, data });
}

void
ags_errand_succeed (const AgsErrand *errand, const char *done, const char *said)
{
  ags_outcome_toast (errand->stage, done, _ ("_Details"), show_details,
                     g_strdupv ((char *[]){ (char *) done, (char *) said, NULL }),
                     (GDestroyNotify) g_strfreev);
}
