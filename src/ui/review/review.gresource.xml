<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/example/AgentShell/review">
    <file preprocess="xml-stripblanks">ags-branch-bar.ui</file>
    <file preprocess="xml-stripblanks">ags-comment-editor.ui</file>
    <file preprocess="xml-stripblanks">ags-commit-bar.ui</file>
    <file preprocess="xml-stripblanks">ags-diff-pane.ui</file>
    <file preprocess="xml-stripblanks">ags-file-list.ui</file>
    <file preprocess="xml-stripblanks">ags-file-view.ui</file>
    <file preprocess="xml-stripblanks">ags-review-view.ui</file>
    <file>review.css</file>
  </gresource>
  <gresource prefix="/org/example/AgentShell/icons/scalable/actions">
    <file alias="ags-branch-symbolic.svg">icons/ags-branch-symbolic.svg</file>
    <file alias="ags-changes-symbolic.svg">icons/ags-changes-symbolic.svg</file>
    <file alias="ags-pull-request-symbolic.svg">icons/ags-pull-request-symbolic.svg</file>
    <file alias="ags-side-by-side-symbolic.svg">icons/ags-side-by-side-symbolic.svg</file>
    <file alias="ags-unfold-symbolic.svg">icons/ags-unfold-symbolic.svg</file>
  </gresource>
</gresources>
