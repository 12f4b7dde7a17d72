/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-resource.h"

const char *
ags_stigmer_get_id (JsonObject *resource)
{
  return ags_json_string (resource, "metadata.id");
}

gint64
ags_stigmer_get_creation_time (JsonObject *resource)
{
  return ags_json_date (resource, "status.audit.specAudit.createdAt");
}

AgsPhase
ags_stigmer_get_phase (JsonObject *execution)
{
  static const char *const names[] = {
    [AGS_PHASE_PENDING] = "EXECUTION_PENDING",
    [AGS_PHASE_WAITING] = "EXECUTION_WAITING_FOR_APPROVAL",
    [AGS_PHASE_PAUSED] = "EXECUTION_PAUSED",
    [AGS_PHASE_COMPLETED] = "EXECUTION_COMPLETED",
    [AGS_PHASE_FAILED] = "EXECUTION_FAILED",
    [AGS_PHASE_CANCELLED] = "EXECUTION_CANCELLED",
    [AGS_PHASE_INTERRUPTED] = "EXECUTION_TERMINATED",
  };

  for (gsize phase = 0; phase < G_N_ELEMENTS (names); phase++)
    if (names[phase] != NULL && ags_json_is (execution, "status.phase", names[phase]))
      return phase;

  return ags_json_has (execution, "status.phase") ? AGS_PHASE_RUNNING : AGS_PHASE_PENDING;
}

AgsStatus
ags_stigmer_get_status (JsonObject *execution)
{
  AgsPhase phase = ags_stigmer_get_phase (execution);

  if (ags_phase_is_terminal (phase))
    return phase == AGS_PHASE_FAILED ? AGS_STATUS_FAILED : AGS_STATUS_IDLE;
  if (ags_json_length (ags_json_array (execution, "status.pendingApprovals")) > 0
      || ags_json_find (ags_json_array (execution, "status.tasks"), "status",
                        "WORKFLOW_TASK_WAITING_APPROVAL"))
    return AGS_STATUS_NEEDS_YOU;

  return AGS_STATUS_WORKING;
}
