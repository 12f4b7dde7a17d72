/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-session-menu.h"

#include <glib/gi18n.h>

#include "sync/sessions/ags-session-actions.h"
#include "sync/sessions/ags-task.h"

static void
add (GMenu *menu, const char *label, const char *action, AgsSession *session)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "(ss)", ags_session_get_server_id (session),
                                     ags_session_get_id (session));
  g_menu_append_item (menu, item);
}

GMenuModel *
ags_session_menu_new (AgsEngine *engine, AgsSession *session)
{
  const AgsSessionRecord *record = ags_session_get_record (session);
  gboolean is_on_server = ags_session_get_presence (session) == AGS_SESSION_ON_SERVER;
  gboolean is_archived = record->shelf == AGS_SHELF_ARCHIVED;
  gboolean is_settled = record->shelf == AGS_SHELF_SETTLED;
  g_autoptr (GMenu) keeping = g_menu_new ();
  g_autoptr (GMenu) removing = g_menu_new ();
  GMenu *menu = g_menu_new ();

  add (keeping, _ ("Open in New _Window"), "app.open-window", session);
  if (ags_engine_can_rename (engine, session))
    add (keeping, _ ("_Rename…"), "session.rename", session);
  if (ags_session_get_marks (session).is_pinned)
    add (keeping, _ ("Un_pin"), "session.unpin", session);
  else if (!is_archived)
    add (keeping, _ ("_Pin"), "session.pin", session);

  if (!is_archived && ags_engine_offers (engine, session, AGS_CAN_SETTLE))
    add (removing, is_settled ? _ ("Mark as Unse_ttled") : _ ("Mark as Se_ttled"),
         is_settled ? "session.unsettle" : "session.settle", session);
  if (ags_engine_offers (engine, session, AGS_CAN_ARCHIVE))
    add (removing, is_archived ? _ ("Un_archive") : _ ("_Archive"),
         is_archived ? "session.unarchive" : "session.archive", session);
  if (ags_engine_has_worktree (engine, session))
    add (removing, _ ("Rem_ove Worktree…"), "session.remove-worktree", session);
  if (!is_on_server || ags_engine_offers (engine, session, AGS_CAN_DELETE))
    add (removing, _ ("_Delete…"), "session.delete", session);

  g_menu_append_section (menu, NULL, G_MENU_MODEL (keeping));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (removing));
  return G_MENU_MODEL (menu);
}
