<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/example/AgentShell/blocks">
    <file>ags-code-view.ui</file>
    <file>blocks.css</file>
  </gresource>
</gresources>
