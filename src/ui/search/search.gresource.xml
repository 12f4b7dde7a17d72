<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/example/AgentShell/search">
    <file preprocess="xml-stripblanks">ags-find-bar.ui</file>
    <file preprocess="xml-stripblanks">ags-picker.ui</file>
    <file>search.css</file>
  </gresource>
</gresources>
