<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/example/AgentShell/composer">
    <file>ags-attachment-tray.ui</file>
    <file>ags-composer.ui</file>
    <file>composer.css</file>
  </gresource>
  <gresource prefix="/org/example/AgentShell/icons/scalable/actions">
    <file alias="ags-steer-symbolic.svg">icons/ags-steer-symbolic.svg</file>
  </gresource>
</gresources>
