<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/example/AgentShell/review">
    <file preprocess="xml-stripblanks">ags-file-diff.ui</file>
    <file preprocess="xml-stripblanks">ags-review-view.ui</file>
    <file>review.css</file>
  </gresource>
  <gresource prefix="/org/example/AgentShell/icons/scalable/actions">
    <file alias="ags-changes-symbolic.svg">icons/ags-changes-symbolic.svg</file>
    <file alias="ags-side-by-side-symbolic.svg">icons/ags-side-by-side-symbolic.svg</file>
  </gresource>
</gresources>
