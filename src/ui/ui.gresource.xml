<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/example/AgentShell">
    <file>ags-preferences.ui</file>
    <file>ags-waiting-window.ui</file>
    <file>ags-window.ui</file>
    <file>connection/ags-check-group.ui</file>
    <file>connection/ags-connection-dialog.ui</file>
    <file>execution/ags-execution-header.ui</file>
    <file>execution/ags-execution-view.ui</file>
    <file>execution/ags-timeline.ui</file>
    <file>execution/ags-waterfall.ui</file>
    <file>execution/execution.css</file>
    <file>inbox/ags-inbox-entry.ui</file>
    <file>inbox/ags-inbox-page.ui</file>
    <file>inbox/inbox.css</file>
    <file>machines/ags-folder-browser.ui</file>
    <file>machines/machines.css</file>
    <file>setup/ags-agent-chooser.ui</file>
    <file>setup/ags-agent-dialog.ui</file>
    <file>setup/ags-choice.ui</file>
    <file>setup/ags-command-view.ui</file>
    <file>setup/ags-connect-dialog.ui</file>
    <file>setup/ags-folder-entry.ui</file>
    <file>setup/ags-form-dialog.ui</file>
    <file>setup/ags-host-dialog.ui</file>
    <file>setup/ags-local-dialog.ui</file>
    <file>setup/ags-machine-dialog.ui</file>
    <file>setup/ags-machine-picker.ui</file>
    <file>setup/ags-machine-removal.ui</file>
    <file>setup/ags-new-session-dialog.ui</file>
    <file>setup/ags-opening-failure.ui</file>
    <file>setup/ags-opening-page.ui</file>
    <file>setup/ags-rename-dialog.ui</file>
    <file>setup/ags-sign-in-dialog.ui</file>
    <file>setup/ags-welcome-page.ui</file>
    <file>setup/ags-worktree-group.ui</file>
    <file>sidebar/ags-folder-row.ui</file>
    <file>sidebar/ags-machine-row.ui</file>
    <file>sidebar/ags-server-row.ui</file>
    <file>sidebar/ags-session-row.ui</file>
    <file>sidebar/ags-sidebar.ui</file>
    <file>style.css</file>
    <file>terminal/ags-terminal-panel.ui</file>
  </gresource>
  <!-- So that the icons are found in any prefix. -->
  <gresource prefix="/org/example/AgentShell/icons">
    <file alias="scalable/actions/ags-archive-symbolic.svg">sidebar/ags-archive-symbolic.svg</file>
    <file alias="scalable/actions/ags-inbox-symbolic.svg">inbox/ags-inbox-symbolic.svg</file>
    <file>scalable/apps/org.example.AgentShell.svg</file>
    <file alias="scalable/apps/org.example.AgentShell-symbolic.svg">symbolic/apps/org.example.AgentShell-symbolic.svg</file>
  </gresource>
</gresources>
