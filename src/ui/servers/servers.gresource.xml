<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/example/AgentShell/servers">
    <file>ags-header-group.ui</file>
    <file>servers.css</file>
  </gresource>
</gresources>
