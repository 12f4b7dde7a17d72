<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/example/AgentShell/chat">
    <file preprocess="xml-stripblanks">ags-activity-row.ui</file>
    <file preprocess="xml-stripblanks">ags-chat-view.ui</file>
    <file preprocess="xml-stripblanks">ags-note-row.ui</file>
    <file preprocess="xml-stripblanks">ags-notice-banner.ui</file>
    <file preprocess="xml-stripblanks">ags-request-card.ui</file>
    <file preprocess="xml-stripblanks">ags-run-row.ui</file>
    <file preprocess="xml-stripblanks">ags-step-row.ui</file>
    <file preprocess="xml-stripblanks">ags-transcript-view.ui</file>
    <file>cards.css</file>
    <file>chat.css</file>
  </gresource>
  <gresource prefix="/org/example/AgentShell/icons/scalable/actions">
    <file alias="ags-agent-symbolic.svg">icons/ags-agent-symbolic.svg</file>
    <file alias="ags-arrow-down-symbolic.svg">icons/ags-arrow-down-symbolic.svg</file>
    <file alias="ags-arrow-up-symbolic.svg">icons/ags-arrow-up-symbolic.svg</file>
    <file alias="ags-clock-symbolic.svg">icons/ags-clock-symbolic.svg</file>
    <file alias="ags-gap-symbolic.svg">icons/ags-gap-symbolic.svg</file>
    <file alias="ags-globe-symbolic.svg">icons/ags-globe-symbolic.svg</file>
    <file alias="ags-info-symbolic.svg">icons/ags-info-symbolic.svg</file>
    <file alias="ags-step-active-symbolic.svg">icons/ags-step-active-symbolic.svg</file>
    <file alias="ags-step-done-symbolic.svg">icons/ags-step-done-symbolic.svg</file>
    <file alias="ags-step-dropped-symbolic.svg">icons/ags-step-dropped-symbolic.svg</file>
    <file alias="ags-step-pending-symbolic.svg">icons/ags-step-pending-symbolic.svg</file>
    <file alias="ags-steps-symbolic.svg">icons/ags-steps-symbolic.svg</file>
    <file alias="ags-stop-symbolic.svg">icons/ags-stop-symbolic.svg</file>
    <file alias="ags-terminal-symbolic.svg">icons/ags-terminal-symbolic.svg</file>
    <file alias="ags-thought-symbolic.svg">icons/ags-thought-symbolic.svg</file>
    <file alias="ags-waterfall-symbolic.svg">icons/ags-waterfall-symbolic.svg</file>
    <file alias="ags-working-symbolic.svg">icons/ags-working-symbolic.svg</file>
  </gresource>
</gresources>
