/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/blocks/ags-outcome.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"
#include "ui/blocks/ags-code-view.h"
#include "ui/widgets/ags-compat.h"
#include "workspace/ags-git.h"

#define MAX_HEIGHT 280
#define MIN_WIDTH 260
#define BUTTON_SECONDS 10
#define LAST_TOAST_KEY "ags-last-toast"
#define OVERLAYS_KEY "ags-overlays"

typedef struct
{
  GtkWidget *stage;
  AgsOutcomeFunc func;
  gpointer data;
  GDestroyNotify free_data;
} Button;

static void
free_button (gpointer data, GClosure *closure)
{
  Button *button = data;

  button->free_data (button->data);
  g_free (button);
}

static void
clicked_cb (Button *button)
{
  button->func (button->stage, button->data);
}

static gboolean
is_open (GtkWidget *stage)
{
  return stage != NULL && gtk_widget_get_realized (stage);
}

static void
dismissed_cb (GObject *stage, AdwToast *toast)
{
  if (g_object_get_data (stage, LAST_TOAST_KEY) == toast)
    g_object_set_data (stage, LAST_TOAST_KEY, NULL);
}

GtkWidget *
ags_outcome_ref_stage (GtkWidget *widget)
{
  GtkWidget *stage = widget;

  for (GtkWidget *above = widget; above != NULL; above = gtk_widget_get_parent (above))
    if (ADW_IS_TOAST_OVERLAY (above))
      stage = above;
  return g_object_ref (stage);
}

void
ags_outcome_attract_toasts (AdwToastOverlay *overlay, gboolean attracts)
{
  g_autoptr (GtkWidget) stage = ags_outcome_ref_stage (GTK_WIDGET (overlay));
  GSList *overlays = g_slist_remove (g_object_steal_data (G_OBJECT (stage), OVERLAYS_KEY), overlay);

  g_object_set_data_full (G_OBJECT (stage), OVERLAYS_KEY,
                          attracts ? g_slist_prepend (overlays, overlay) : overlays,
                          (GDestroyNotify) g_slist_free);
}

void
ags_outcome_add_toast (GtkWidget *stage, AdwToast *toast)
{
  GSList *overlays = g_object_get_data (G_OBJECT (stage), OVERLAYS_KEY);

  adw_toast_overlay_add_toast (overlays != NULL ? overlays->data : stage, toast);
}

GtkWidget *
ags_output_view_new (const char *caption, const char *output)
{
  GtkWidget *view = ags_code_view_new ();

  ags_code_view_set_caption (AGS_CODE_VIEW (view), caption);
  ags_code_view_set_text (AGS_CODE_VIEW (view), output);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, "hscrollbar-policy",
                       GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height",
                       MAX_HEIGHT, "width-request", MIN_WIDTH, NULL);
}

GObject *
ags_outcome_show_output (GtkWidget *stage, const char *heading, const char *body,
                         const char *output)
{
  GObject *dialog = is_open (stage) ? ags_compat_alert (stage, heading, body ?: "") : NULL;

  if (dialog != NULL)
    g_object_set (dialog, "extra-child", ags_output_view_new (_ ("Details"), output), NULL);
  return dialog;
}

void
ags_outcome_show_error (GtkWidget *stage, const char *heading, const GError *error)
{
  if (g_error_matches (error, AGS_GIT_ERROR, AGS_GIT_ERROR_FAILED)
      || strchr (error->message, '\n') != NULL)
    ags_outcome_show_output (stage, heading, NULL, error->message);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED) && is_open (stage))
    ags_compat_alert (stage, heading, error->message);
}

void
ags_outcome_toast (GtkWidget *stage, const char *text, const char *label, AgsOutcomeFunc func,
                   gpointer data, GDestroyNotify free_data)
{
  g_autofree char *shown = ags_bidi_isolate_quoted (text);
  g_autofree char *markup = g_markup_escape_text (shown, -1);
  g_autoptr (AdwToast) toast = adw_toast_new (markup);

  if (label != NULL)
    {
      adw_toast_set_button_label (toast, label);
      adw_toast_set_timeout (toast, BUTTON_SECONDS);
      g_signal_connect_data (toast, "button-clicked", G_CALLBACK (clicked_cb),
                             g_memdup2 (&(Button){ stage, func, data, free_data }, sizeof (Button)),
                             free_button, G_CONNECT_SWAPPED);
    }
  if (!is_open (stage) || !ADW_IS_TOAST_OVERLAY (stage))
    return;

  /* A button must be about what has just happened, not about what a queue has got round to. */
  if (g_object_get_data (G_OBJECT (stage), LAST_TOAST_KEY) != NULL)
    adw_toast_dismiss (g_object_get_data (G_OBJECT (stage), LAST_TOAST_KEY));
  g_object_set_data_full (G_OBJECT (stage), LAST_TOAST_KEY, g_object_ref (toast), g_object_unref);
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (dismissed_cb), stage, G_CONNECT_SWAPPED);
  ags_outcome_add_toast (stage, g_steal_pointer (&toast));
}
