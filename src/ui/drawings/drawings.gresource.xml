<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/example/AgentShell/drawings">
    <file>ags-drawing-dialog.ui</file>
    <file>ags-drawing-view.ui</file>
    <file>drawings.css</file>
  </gresource>
</gresources>
