/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-notice-banner.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_CAUSE_BYTES 300

typedef struct
{
  const char *label;
  const char *action;
} Remedy;

static const Remedy retry = { N_ ("Retry"), "chat.retry" };
static const Remedy sign_in = { N_ ("Sign In"), "chat.sign-in" };
static const Remedy carry_over = { N_ ("Start New"), "win.carry-over" };
static const Remedy trust = { N_ ("Trust…"), "win.trust-folder" };
static const Remedy show_command = { N_ ("Start…"), "win.demo" };

static const struct
{
  const char *icon;
  const char *title;
  const char *detail; /* NULL for the cause */
  const Remedy *remedy;
} looks[] = {
  [AGS_NOTICE_RECONNECTING] = { "view-refresh-symbolic", N_ ("Reconnecting…"), NULL, &retry },
  [AGS_NOTICE_SLOW] = { "ags-clock-symbolic", N_ ("Still working, taking longer than usual") },
  [AGS_NOTICE_NOT_STARTED] = { "ags-clock-symbolic", N_ ("The agent hasn’t started"),
                               /* Translators: “Retry” is the button beside this. */
                               N_ ("Retry checks again, and sends nothing twice"), &retry },
  [AGS_NOTICE_BUFFERED] = { "ags-clock-symbolic", N_ ("Replies arrive with a delay"),
                            N_ ("A proxy is probably buffering the server’s updates") },
  [AGS_NOTICE_GAVE_UP] = { "dialog-warning-symbolic", N_ ("Could not connect"), NULL, &retry },
  [AGS_NOTICE_SIGN_IN] = { "dialog-password-symbolic", N_ ("Sign in again"),
                           N_ ("The server no longer accepts your password or token"), &sign_in },
  [AGS_NOTICE_GONE] = { "dialog-warning-symbolic", N_ ("The agent no longer has this session"),
                        N_ ("This is the copy on this computer") },
  [AGS_NOTICE_NEEDS_COMMAND] = { "ags-terminal-symbolic", N_ ("The agent is not running"),
                                 N_ ("It has to be started from a terminal"), &show_command },
  [AGS_NOTICE_CANNOT_RESUME] = { "dialog-warning-symbolic",
                                 N_ ("The agent cannot resume this session"),
                                 N_ ("A new one can start from its text"), &carry_over },
  [AGS_NOTICE_UNTRUSTED] = { "folder-symbolic", N_ ("Folder not trusted"),
                             N_ ("It has programs of its own"), &trust },
  [AGS_NOTICE_MACHINE_SIGN_IN] = { "dialog-password-symbolic", N_ ("Sign in to the machine"), NULL,
                                   &sign_in },
};

struct _AgsNoticeBanner
{
  GtkBox parent_instance;

  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *detail;
  GtkButton *button;

  AgsNoticeKind kind;
  guint attempt;
  gint64 retry_at;
  char *cause;
  guint countdown_id;
};

G_DEFINE_FINAL_TYPE (AgsNoticeBanner, ags_notice_banner, GTK_TYPE_BOX)

static void show_countdown (AgsNoticeBanner *self);

static void
count_down_cb (gpointer user_data)
{
  AgsNoticeBanner *self = user_data;

  self->countdown_id = 0;
  show_countdown (self);
}

static void
show_countdown (AgsNoticeBanner *self)
{
  gint64 left = self->retry_at - g_get_monotonic_time ();
  guint seconds = MAX (left + G_USEC_PER_SEC - 1, 0) / G_USEC_PER_SEC;
  guint attempt = MAX (self->attempt, 1);
  g_autofree char *progress = NULL;
  g_autofree char *detail = NULL;

  if (seconds == 0)
    progress = g_strdup_printf (_ ("Attempt %u"), attempt);
  else
    {
      progress = g_strdup_printf (
          ngettext ("Attempt %u in %u second", "Attempt %u in %u seconds", seconds), attempt,
          seconds);
      self->countdown_id =
          g_timeout_add_once (left % G_USEC_PER_SEC / 1000 + 1, count_down_cb, self);
    }

  detail = g_strjoin (" · ", progress, self->cause, NULL);
  ags_label_show_text (self->detail, detail);
}

static void
show_kind (AgsNoticeBanner *self)
{
  const Remedy *remedy = looks[self->kind].remedy;

  gtk_image_set_from_icon_name (self->icon, looks[self->kind].icon);
  gtk_label_set_label (self->title, ags_notice_get_title (self->kind));
  gtk_widget_set_visible (GTK_WIDGET (self->button), remedy != NULL);
  if (remedy != NULL)
    {
      gtk_button_set_label (self->button, _ (remedy->label));
      gtk_actionable_set_action_name (GTK_ACTIONABLE (self->button), remedy->action);
    }
}

static void
ags_notice_banner_dispose (GObject *object)
{
  AgsNoticeBanner *self = AGS_NOTICE_BANNER (object);

  g_clear_handle_id (&self->countdown_id, g_source_remove);
  g_clear_pointer (&self->cause, g_free);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_NOTICE_BANNER);

  G_OBJECT_CLASS (ags_notice_banner_parent_class)->dispose (object);
}

static void
ags_notice_banner_class_init (AgsNoticeBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_notice_banner_dispose;

  AGS_INPUT_PROPERTY (klass, "notice", G_TYPE_POINTER, ags_notice_banner_set_notice);

  gtk_widget_class_set_css_name (widget_class, "noticebanner");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/chat/ags-notice-banner.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsNoticeBanner, icon);
  gtk_widget_class_bind_template_child (widget_class, AgsNoticeBanner, title);
  gtk_widget_class_bind_template_child (widget_class, AgsNoticeBanner, detail);
  gtk_widget_class_bind_template_child (widget_class, AgsNoticeBanner, button);
}

static void
ags_notice_banner_init (AgsNoticeBanner *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_notice_banner_set_notice (AgsNoticeBanner *self, const AgsNotice *notice)
{
  const char *usual_detail = looks[notice->kind].detail;
  gboolean is_new_kind = self->kind != notice->kind;

  g_clear_handle_id (&self->countdown_id, g_source_remove);
  g_clear_pointer (&self->cause, g_free);
  self->kind = notice->kind;
  self->attempt = notice->attempt;
  self->retry_at = notice->retry_at;

  gtk_widget_set_visible (GTK_WIDGET (self), self->kind != AGS_NOTICE_NONE);
  if (self->kind == AGS_NOTICE_NONE)
    return;

  if (is_new_kind)
    show_kind (self);
  if (!ags_is_empty (notice->cause))
    self->cause = ags_text_shorten (notice->cause, MAX_CAUSE_BYTES, 2);

  if (self->kind == AGS_NOTICE_RECONNECTING)
    show_countdown (self);
  else if (notice->advice != NULL)
    ags_label_show_text (self->detail, notice->advice);
  else
    ags_label_show_text (self->detail, usual_detail != NULL ? _ (usual_detail) : self->cause);
}

const char *
ags_notice_get_title (AgsNoticeKind kind)
{
  return _ (looks[kind].title);
}
