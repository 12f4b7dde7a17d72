<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/org/example/AgentShell/demo">
    <file>opencode.env</file>
    <file>opencode.json</file>
    <file>scripts/showcase.md</file>
    <file>scripts/tour-afterword.txt</file>
    <file>scripts/tour-fix.txt</file>
    <file>scripts/tour-fixed-before.txt</file>
    <file>scripts/tour-no-project.txt</file>
    <file>scripts/tour-opening.txt</file>
    <file>scripts/tour-rejected.txt</file>
    <file>scripts/tour-resume.txt</file>
    <file>scripts/tour-summary.txt</file>
    <file>scripts/tour-test.txt</file>
    <file>scripts/tour-untested.txt</file>
    <file>tea-timer/test_timer.py</file>
    <file>tea-timer/timer.py</file>
  </gresource>
</gresources>
