/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/connection/ags-outage-group.h"

#include <glib/gi18n.h>

#include "sync/ags-wording.h"
#include "ui/widgets/ags-text.h"

#define MAX_CAUSE_BYTES 300

struct _AgsOutageGroup
{
  AdwPreferencesGroup parent_instance;

  AdwActionRow *rows[AGS_MAX_OUTAGES];
};

G_DEFINE_FINAL_TYPE (AgsOutageGroup, ags_outage_group, ADW_TYPE_PREFERENCES_GROUP)

static char *
describe_time (const AgsOutage *outage)
{
  g_autoptr (GDateTime) start = g_date_time_new_from_unix_local (outage->date / 1000);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  gboolean is_today = g_date_time_get_day_of_year (start) == g_date_time_get_day_of_year (now);
  g_autofree char *time = g_date_time_format (start, is_today ? "%X" : "%x %X");
  g_autofree char *length = ags_describe_length (outage->length);

  if (outage->is_over)
    /* Translators: a time of day, then a length of time such as “5 seconds”. */
    return g_strdup_printf (_ ("At %s, for %s"), time, length);

  /* Translators: a time of day, then a length of time such as “5 seconds”. */
  return g_strdup_printf (_ ("Since %s, %s so far"), time, length);
}

static void
show_outage (AdwActionRow *row, const AgsOutage *outage)
{
  g_autofree char *time = describe_time (outage);
  g_autofree char *cause = ags_text_shorten (outage->cause->message, MAX_CAUSE_BYTES, 1);
  g_autofree char *catch_up = ags_describe_catch_up (&outage->catch_up);
  g_autofree char *detail = g_strjoin ("\n", cause, catch_up, NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), time);
  adw_action_row_set_subtitle (row, detail);
}

static void
ags_outage_group_class_init (AgsOutageGroupClass *klass)
{
}

static void
ags_outage_group_init (AgsOutageGroup *self)
{
  adw_preferences_group_set_title (ADW_PREFERENCES_GROUP (self), _ ("Recent Outages"));
  adw_preferences_group_set_description (ADW_PREFERENCES_GROUP (self),
                                         /* Translators: that is, no outages. */
                                         _ ("None since Agent Shell started"));
}

void
ags_outage_group_show (AgsOutageGroup *self, AgsOutageLog *log)
{
  AgsOutage outage;

  for (guint i = 0; i < AGS_MAX_OUTAGES && ags_outage_log_get (log, i, &outage); i++)
    {
      if (self->rows[i] == NULL)
        {
          self->rows[i] = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
          gtk_widget_add_css_class (GTK_WIDGET (self->rows[i]), "numeric");
          adw_preferences_group_add (ADW_PREFERENCES_GROUP (self), GTK_WIDGET (self->rows[i]));
          adw_preferences_group_set_description (ADW_PREFERENCES_GROUP (self), "");
        }

      show_outage (self->rows[i], &outage);
    }
}
