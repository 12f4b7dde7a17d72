<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<schemalist gettext-domain="agent-shell">
  <schema id="org.example.AgentShell" path="/org/example/AgentShell/">
    <key name="window-size" type="(ii)">
      <default>(1040, 740)</default>
      <summary>Window size</summary>
      <description>The width and height of the window when it is not maximized.</description>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Window maximized</summary>
      <description>Whether the window is maximized.</description>
    </key>
    <key name="side-by-side" type="b">
      <default>false</default>
      <summary>Side by Side</summary>
      <description>Whether changed files are reviewed with the old lines next to the new.</description>
    </key>
    <key name="review-width" type="d">
      <range min="0" max="1"/>
      <default>0.6</default>
      <summary>Width of Review</summary>
      <description>The part of the width that changes and files take, beside the conversation.</description>
    </key>
    <key name="project-defaults" type="a(ssa{ss})">
      <default>[]</default>
      <summary>Defaults of projects</summary>
      <description>For an agent and a project’s folder, the model and the level of asking that new sessions start with.</description>
    </key>
    <key name="run-in-background" type="b">
      <default>false</default>
      <summary>Run in the background</summary>
      <description>Whether the app keeps following its servers once its last window is closed.</description>
    </key>
    <key name="reconnect" type="b">
      <default>true</default>
      <summary>Reconnect automatically</summary>
      <description>Whether a lost connection is tried again without being asked.</description>
    </key>
    <key name="first-wait" type="d">
      <range min="0.25" max="600"/>
      <default>1</default>
      <summary>First wait</summary>
      <description>Seconds before the first retry, unless the server asks for another wait.</description>
    </key>
    <key name="longest-wait" type="d">
      <range min="0.25" max="600"/>
      <default>30</default>
      <summary>Longest wait</summary>
      <description>The most seconds between two retries.</description>
    </key>
    <key name="retries" type="u">
      <range min="0" max="1000"/>
      <default>10</default>
      <summary>Retries</summary>
      <description>How many times a lost connection is tried again before it is shown as failed.</description>
    </key>
  </schema>
</schemalist>
