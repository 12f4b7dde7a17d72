/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-age-label.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-widget-util.h"

#define MINUTE G_GINT64_CONSTANT (60000)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define WEEK (7 * DAY)
#define MONTH (30 * DAY)
#define YEAR (365 * DAY)

struct _AgsAgeLabel
{
  AdwBin parent_instance;

  GtkLabel *label;
  AgsClock *clock;
  AgsTimer timer;
  gint64 date;
};

G_DEFINE_FINAL_TYPE (AgsAgeLabel, ags_age_label, ADW_TYPE_BIN)

static const gint64 units[] = { YEAR, MONTH, WEEK, DAY, HOUR, MINUTE };

static char *
name_count (gint64 unit, int count)
{
  switch (unit)
    {
    case YEAR:
      /* Translators: how old a session is, as short as can be: in years. */
      return g_strdup_printf (C_ ("age", "%d y"), count);
    case MONTH:
      return g_strdup_printf (C_ ("age", "%d mo"), count);
    case WEEK:
      return g_strdup_printf (C_ ("age", "%d w"), count);
    case DAY:
      return g_strdup_printf (C_ ("age", "%d d"), count);
    case HOUR:
      return g_strdup_printf (C_ ("age", "%d h"), count);
    default:
      return g_strdup_printf (C_ ("age", "%d min"), count);
    }
}

/* Sets @until to the age at which the words change. */
static char *
name_age (gint64 age, gint64 *until)
{
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (age >= units[i])
      {
        gint64 count = age / units[i];

        *until = MIN ((count + 1) * units[i], i > 0 ? units[i - 1] : G_MAXINT64);
        return name_count (units[i], (int) count);
      }

  *until = MINUTE;
  return g_strdup (C_ ("age", "now"));
}

static void
update (gpointer user_data)
{
  AgsAgeLabel *self = user_data;
  gint64 now = ags_clock_get_date (self->clock);
  gint64 minute = now / MINUTE * MINUTE;
  g_autofree char *words = NULL;
  gint64 until = 0;

  if (self->date > 0)
    words = name_age (minute - self->date, &until);
  ags_label_show_text (self->label, words);

  if (words != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)))
    ags_timer_start (&self->timer, (self->date + until + MINUTE - 1) / MINUTE * MINUTE - now);
  else
    ags_timer_stop (&self->timer);
}

static void
ags_age_label_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ags_age_label_parent_class)->map (widget);
  update (widget);
}

static void
ags_age_label_unmap (GtkWidget *widget)
{
  ags_timer_stop (&AGS_AGE_LABEL (widget)->timer);
  GTK_WIDGET_CLASS (ags_age_label_parent_class)->unmap (widget);
}

static void
ags_age_label_finalize (GObject *object)
{
  g_object_unref (AGS_AGE_LABEL (object)->clock);

  G_OBJECT_CLASS (ags_age_label_parent_class)->finalize (object);
}

static void
ags_age_label_class_init (AgsAgeLabelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_age_label_finalize;
  GTK_WIDGET_CLASS (klass)->map = ags_age_label_map;
  GTK_WIDGET_CLASS (klass)->unmap = ags_age_label_unmap;

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "agelabel");
}

static void
ags_age_label_init (AgsAgeLabel *self)
{
  self->label = g_object_new (GTK_TYPE_LABEL, "css-classes",
                              (const char *[]){ "caption", "dim-label", "numeric", NULL }, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->label));
}

GtkWidget *
ags_age_label_new (AgsClock *clock)
{
  AgsAgeLabel *self = g_object_new (AGS_TYPE_AGE_LABEL, NULL);

  self->clock = g_object_ref (clock);
  ags_timer_init (&self->timer, clock, update, self);
  return GTK_WIDGET (self);
}

void
ags_age_label_set_date (AgsAgeLabel *self, gint64 date)
{
  /* A server may send any number. */
  self->date = CLAMP (date, 0, G_MAXINT64 / 4000);
  update (self);
}
