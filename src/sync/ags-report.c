/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-report.h"

#include <glib/gi18n.h>
#include <libsoup/soup.h>

#include "base/ags-util.h"
#include "host/ags-ssh-destination.h"
#include "net/ags-address.h"
#include "sync/ags-wording.h"

static void
add_line (GString *report, const char *label, const char *value)
{
  g_string_append_printf (report, "%s: %s\n", label, value);
}

static char *
format_date (gint64 milliseconds)
{
  g_autoptr (GDateTime) date = g_date_time_new_from_unix_local (milliseconds / 1000);

  return g_date_time_format (date, "%F %T %z");
}

/* Some gateways take their token as a part of the path. */
static char *
describe_address (const AgsServerRecord *server)
{
  g_autoptr (GUri) address = NULL;

  if (server->machine != NULL)
    return ags_ssh_destination_get_origin (server->machine);
  if (server->origin == AGS_ORIGIN_REMOTE)
    address = ags_address_parse (server->address, NULL, NULL, NULL);
  if (address == NULL)
    return g_strdup (_ ("This computer"));

  return g_uri_join (G_URI_FLAGS_ENCODED, g_uri_get_scheme (address), NULL,
                     g_uri_get_host (address), g_uri_get_port (address),
                     ags_is_empty (g_uri_get_path (address)) ? "" : "/...", NULL, NULL);
}

static void
add_versions (GString *report, const char *toolkit)
{
  g_autofree char *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);

  g_string_append_printf (report, "Agent Shell %s\n%s, GLib %u.%u.%u, libsoup %u.%u.%u\n",
                          PACKAGE_VERSION, toolkit, glib_major_version, glib_minor_version,
                          glib_micro_version, soup_get_major_version (), soup_get_minor_version (),
                          soup_get_micro_version ());
  if (system != NULL)
    g_string_append_printf (report, "%s\n", system);
}

static void
add_state (GString *report, AgsConnection *connection)
{
  AgsServer *server = ags_connection_get_server (connection);
  gboolean is_out = ags_outage_log_is_out (ags_connection_get_outages (connection));
  const AgsServerRecord *record = ags_server_get_record (server);
  g_autofree char *address = describe_address (record);
  g_autoptr (GString) state = g_string_new (ags_describe_health (server, is_out));
  g_autofree char *machine =
      record->machine != NULL ? ags_ssh_destination_get_name (record->machine) : NULL;
  g_autofree char *silence = ags_describe_silence (ags_connection_get_silence (connection));

  /* Its name may hold the user’s. */
  if (machine != NULL && strchr (machine, '@') != NULL)
    g_string_replace (state, machine, strrchr (machine, '@') + 1, 1);

  add_line (report, _ ("Agent"),
            ags_backend_get_protocol (ags_connection_get_backend (connection))->name);
  add_line (report, _ ("Address"), address);
  add_line (report, _ ("State"), state->str);
  add_line (report, _ ("Last Sign of Life"), silence);
}

static void
add_policy (GString *report, AgsPolicy *policy)
{
  g_autofree char *settings = NULL;
  double first;
  double longest;

  g_object_get (policy, "first-wait", &first, "longest-wait", &longest, NULL);
  settings = g_strdup_printf (_ ("waits of %g to %g s, retries: %u"), first, longest,
                              ags_policy_get_retries (policy));
  add_line (report, _ ("Automatic Reconnection"),
            ags_policy_get_reconnect (policy) ? settings : _ ("off"));
}

static void
add_outages (GString *report, AgsOutageLog *log)
{
  AgsOutage outage;

  add_line (report, _ ("Recent Outages"), ags_outage_log_get (log, 0, &outage) ? "" : _ ("none"));
  for (guint i = 0; ags_outage_log_get (log, i, &outage); i++)
    {
      g_autofree char *date = format_date (outage.date);
      g_autofree char *cause = ags_describe_cause (outage.cause);
      g_autofree char *catch_up = ags_describe_catch_up (&outage.catch_up);
      const char *end = outage.is_over ? catch_up : _ ("Ongoing");

      g_string_append_printf (report, "- %s, %.1f s: %s%s%s\n", date, (double) outage.length / 1000,
                              cause, end != NULL ? ". " : "", end != NULL ? end : "");
    }
}

static void
add_check (GString *report, AgsCheck *check)
{
  g_autofree char *date = check != NULL ? format_date (ags_check_get_date (check)) : NULL;

  add_line (report, _ ("Last Check"), date != NULL ? date : _ ("none"));
  for (guint step = 0; check != NULL && step < AGS_CHECK_N_STEPS; step++)
    {
      const AgsFinding *finding = ags_check_get_finding (check, step);

      if (finding->title == NULL)
        continue;
      g_string_append_printf (report, "- %s: %s%s%s\n", finding->title,
                              ags_describe_verdict (finding->verdict),
                              finding->plain_detail != NULL ? ". " : "",
                              finding->plain_detail != NULL ? finding->plain_detail : "");
    }
}

char *
ags_report_write (AgsConnection *connection, AgsPolicy *policy, const char *toolkit)
{
  GString *report = g_string_new (NULL);

  add_versions (report, toolkit);
  g_string_append_c (report, '\n');
  add_state (report, connection);
  add_policy (report, policy);
  g_string_append_c (report, '\n');
  add_outages (report, ags_connection_get_outages (connection));
  g_string_append_c (report, '\n');
  add_check (report, ags_connection_get_check (connection));

  return g_string_free (report, FALSE);
}
