/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-notifier.h"

#include <glib/gi18n.h>

static char *
make_id (AgsSession *session)
{
  return g_strjoin ("/", ags_session_get_server_id (session), ags_session_get_id (session), NULL);
}

static void
alert_cb (GApplication *application, AgsSession *session)
{
  AgsStatus status = ags_session_get_marks (session).noted_status;
  /* Some services read a body as markup, so only the summary has words that are not ours. */
  g_autoptr (GNotification) notification = g_notification_new (ags_session_get_title (session));
  g_autofree char *id = make_id (session);

  g_notification_set_body (notification, status == AGS_STATUS_NEEDS_YOU
                                             ? _ ("The agent is waiting for you")
                                         : status == AGS_STATUS_FAILED ? _ ("The turn failed")
                                                                       : _ ("The turn has ended"));
  if (status == AGS_STATUS_NEEDS_YOU)
    g_notification_set_priority (notification, G_NOTIFICATION_PRIORITY_HIGH);
  g_notification_set_default_action_and_target (notification, "app.open-session", "(ss)",
                                                ags_session_get_server_id (session),
                                                ags_session_get_id (session));
  g_application_send_notification (application, id, notification);
}

static void
withdraw_cb (GApplication *application, AgsSession *session)
{
  g_autofree char *id = make_id (session);

  g_application_withdraw_notification (application, id);
}

void
ags_notifier_connect (GApplication *application, AgsAttention *attention)
{
  g_signal_connect_object (attention, "alert", G_CALLBACK (alert_cb), application,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (attention, "withdraw", G_CALLBACK (withdraw_cb), application,
                           G_CONNECT_SWAPPED);
}
