/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-form-dialog.h"

#include "base/ags-property.h"
#include <glib/gi18n.h>

#include "net/ags-error.h"
#include "ui/blocks/ags-outcome.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-widget-util.h"
#include "workspace/ags-git.h"

#define NATURAL_WIDTH 460

typedef struct
{
  AdwWindowTitle *title;
  GtkButton *submit_button;
  GtkSpinner *spinner;
  GtkScrolledWindow *scroller;
  AdwBin *form;
  GtkLabel *progress;
  GtkLabel *problem;

  AgsEngine *engine;
  GCancellable *cancellable;
  GtkWidget *first_field;
  GtkWidget *faulty_field;
  gboolean complete;
  gboolean busy;
  gboolean trusts_folder; /* for the submission under way */
} AgsFormDialogPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsFormDialog, ags_form_dialog, ADW_TYPE_BIN)

enum
{
  PROP_TITLE = 1,
  PROP_SUBTITLE,
  PROP_SUBMIT_LABEL,
  PROP_FORM,
  N_PROPS
};

static guint opened_signal;
static guint connected_signal;

static void
set_busy (AgsFormDialog *self, gboolean busy)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  priv->busy = busy;
  gtk_widget_set_sensitive (GTK_WIDGET (priv->submit_button), priv->complete);
  gtk_widget_set_visible (GTK_WIDGET (priv->submit_button),
                          !busy && AGS_FORM_DIALOG_GET_CLASS (self)->submit != NULL);
  gtk_widget_set_visible (GTK_WIDGET (priv->spinner), busy);
  gtk_widget_set_sensitive (GTK_WIDGET (priv->form), !busy);
  if (!busy)
    ags_label_show_text (priv->progress, NULL);
}

static void
show_problem (AgsFormDialog *self, const char *problem, GtkWidget *field)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  gtk_label_set_text (priv->problem, problem != NULL ? problem : "");
  gtk_widget_set_visible (GTK_WIDGET (priv->problem), problem != NULL);

  if (priv->faulty_field != NULL)
    gtk_widget_remove_css_class (priv->faulty_field, "error");
  priv->faulty_field = field;
  if (field != NULL)
    gtk_widget_add_css_class (field, "error");
}

/* A scrolled window asks for its child’s height as if no text would wrap. */
static int
measure_wrapping (AgsFormDialog *self, int width)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);
  int wrapped, flat;

  gtk_widget_measure (GTK_WIDGET (priv->form), GTK_ORIENTATION_VERTICAL, width, NULL, &wrapped,
                      NULL, NULL);
  gtk_widget_measure (GTK_WIDGET (priv->form), GTK_ORIENTATION_VERTICAL, -1, NULL, &flat, NULL,
                      NULL);
  return MAX (0, MIN (wrapped, gtk_scrolled_window_get_max_content_height (priv->scroller)) - flat);
}

/* However short or long its texts are, a form is as wide as the others if there is room. */
static void
measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (adw_bin_get_child (ADW_BIN (widget)), orientation, for_size, minimum, natural,
                      NULL, NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *natural = MAX (*minimum, NATURAL_WIDTH);
  else
    *natural += measure_wrapping (AGS_FORM_DIALOG (widget), for_size);
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  gtk_widget_allocate (adw_bin_get_child (ADW_BIN (widget)), width, height, baseline, NULL);
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ags_form_dialog_map (GtkWidget *widget)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (AGS_FORM_DIALOG (widget));

  GTK_WIDGET_CLASS (ags_form_dialog_parent_class)->map (widget);

  if (priv->first_field != NULL)
    gtk_widget_grab_focus (priv->first_field);
}

static void
ags_form_dialog_unrealize (GtkWidget *widget)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (AGS_FORM_DIALOG (widget));

  g_cancellable_cancel (priv->cancellable);

  GTK_WIDGET_CLASS (ags_form_dialog_parent_class)->unrealize (widget);
}

static void
ags_form_dialog_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (AGS_FORM_DIALOG (object));

  switch (id)
    {
    case PROP_TITLE:
      adw_window_title_set_title (priv->title, g_value_get_string (value));
      break;
    case PROP_SUBTITLE:
      adw_window_title_set_subtitle (priv->title, g_value_get_string (value));
      break;
    case PROP_SUBMIT_LABEL:
      gtk_button_set_label (priv->submit_button, g_value_get_string (value));
      break;
    case PROP_FORM:
      adw_bin_set_child (priv->form, g_value_get_object (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
ags_form_dialog_finalize (GObject *object)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (AGS_FORM_DIALOG (object));

  g_clear_object (&priv->engine);
  g_clear_object (&priv->cancellable);

  G_OBJECT_CLASS (ags_form_dialog_parent_class)->finalize (object);
}

static void
ags_form_dialog_class_init (AgsFormDialogClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;
  GParamSpec *properties[N_PROPS] = {
    [PROP_TITLE] = g_param_spec_string ("title", NULL, NULL, "", flags),
    [PROP_SUBTITLE] = g_param_spec_string ("subtitle", NULL, NULL, "", flags),
    [PROP_SUBMIT_LABEL] = g_param_spec_string ("submit-label", NULL, NULL, "", flags),
    [PROP_FORM] = g_param_spec_object ("form", NULL, NULL, GTK_TYPE_WIDGET, flags),
  };

  object_class->set_property = ags_form_dialog_set_property;
  object_class->finalize = ags_form_dialog_finalize;
  widget_class->map = ags_form_dialog_map;
  widget_class->unrealize = ags_form_dialog_unrealize;

  g_object_class_install_properties (object_class, N_PROPS, properties);

  opened_signal = AGS_SIGNAL (klass, "opened", 1, AGS_TYPE_SESSION);
  connected_signal = AGS_SIGNAL (klass, "connected", 2, AGS_TYPE_SERVER, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-form-dialog.ui");
  gtk_widget_class_bind_template_child_private (widget_class, AgsFormDialog, title);
  gtk_widget_class_bind_template_child_private (widget_class, AgsFormDialog, submit_button);
  gtk_widget_class_bind_template_child_private (widget_class, AgsFormDialog, spinner);
  gtk_widget_class_bind_template_child_private (widget_class, AgsFormDialog, scroller);
  gtk_widget_class_bind_template_child_private (widget_class, AgsFormDialog, form);
  gtk_widget_class_bind_template_child_private (widget_class, AgsFormDialog, progress);
  gtk_widget_class_bind_template_child_private (widget_class, AgsFormDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, ags_form_dialog_submit);
  gtk_widget_class_bind_template_callback (widget_class, ags_form_dialog_close);
}

static void
ags_form_dialog_init (AgsFormDialog *self)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  priv->cancellable = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_layout_manager (GTK_WIDGET (self),
                                 gtk_custom_layout_new (get_request_mode, measure, allocate));
}

AgsFormDialog *
ags_form_dialog_new (GType type, AgsEngine *engine)
{
  AgsFormDialog *self = g_object_new (type, NULL);
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  priv->engine = g_object_ref (engine);
  return self;
}

void
ags_form_dialog_present (AgsFormDialog *self, GtkWidget *parent)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  ags_compat_present_dialog (parent, GTK_WIDGET (self), adw_window_title_get_title (priv->title));
}

AgsEngine *
ags_form_dialog_get_engine (AgsFormDialog *self)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  return priv->engine;
}

void
ags_form_dialog_set_first_field (AgsFormDialog *self, GtkWidget *field)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  priv->first_field = field;
}

void
ags_form_dialog_focus_submit (AgsFormDialog *self)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  gtk_widget_grab_focus (GTK_WIDGET (priv->submit_button));
}

void
ags_form_dialog_set_complete (AgsFormDialog *self, gboolean complete)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  priv->complete = complete;
  set_busy (self, priv->busy);
  show_problem (self, NULL, NULL);
}

void
ags_form_dialog_set_destructive (AgsFormDialog *self)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  gtk_widget_remove_css_class (GTK_WIDGET (priv->submit_button), "suggested-action");
  gtk_widget_add_css_class (GTK_WIDGET (priv->submit_button), "destructive-action");
}

void
ags_form_dialog_show_progress (AgsFormDialog *self, const char *progress)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  ags_label_show_text (priv->progress, progress);
  ags_compat_announce (GTK_WIDGET (self), progress);
}

void
ags_form_dialog_submit (AgsFormDialog *self)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  if (!priv->complete || priv->busy)
    return;

  /* An entry that is made insensitive while it has the focus never hears that it lost it. */
  gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  show_problem (self, NULL, NULL);
  set_busy (self, TRUE);
  AGS_FORM_DIALOG_GET_CLASS (self)->submit (self, priv->engine, priv->cancellable);
}

gboolean
ags_form_dialog_is_closed (AgsFormDialog *self)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  return g_cancellable_is_cancelled (priv->cancellable);
}

void
ags_form_dialog_fail (AgsFormDialog *self, const char *problem, GtkWidget *field)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  priv->trusts_folder = FALSE;
  set_busy (self, FALSE);
  show_problem (self, problem, field);
  gtk_widget_grab_focus (field != NULL ? field : GTK_WIDGET (priv->submit_button));
  if (problem != NULL)
    ags_compat_announce (GTK_WIDGET (self), problem);
}

void
ags_form_dialog_close (AgsFormDialog *self)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  g_cancellable_cancel (priv->cancellable);
  ags_compat_close_dialog (GTK_WIDGET (self));
}

static void
trusted_cb (AgsFormDialog *self)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  priv->trusts_folder = TRUE;
  ags_form_dialog_submit (self);
}

gboolean
ags_form_dialog_trusts_folder (AgsFormDialog *self)
{
  AgsFormDialogPrivate *priv = ags_form_dialog_get_instance_private (self);

  return priv->trusts_folder;
}

void
ags_form_dialog_conclude (AgsFormDialog *self, AgsSession *session, const GError *error)
{
  if (ags_form_dialog_is_closed (self))
    return;

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_UNASKED))
    {
      ags_form_dialog_fail (self, NULL, NULL);
      AGS_WATCH (self,
                 ags_compat_confirm (GTK_WIDGET (self), _ ("Trust This Folder?"), error->message,
                                     _ ("_Trust and Open")),
                 "response::confirm", trusted_cb);
      return;
    }

  if (session == NULL)
    {
      /* All that Git or a set-up command said may be pages. */
      gboolean is_output = g_error_matches (error, AGS_GIT_ERROR, AGS_GIT_ERROR_FAILED);

      ags_form_dialog_fail (self, is_output ? NULL : error->message, NULL);
      if (is_output)
        ags_outcome_show_error (GTK_WIDGET (self), _ ("Could Not Make the Worktree"), error);
      return;
    }

  ags_form_dialog_close (self);
  g_signal_emit (self, opened_signal, 0, session);
}

void
ags_form_dialog_conclude_with_server (AgsFormDialog *self, AgsServer *server,
                                      const char *session_id)
{
  ags_form_dialog_close (self);
  g_signal_emit (self, connected_signal, 0, server, session_id);
}
