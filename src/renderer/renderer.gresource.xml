<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/renderer">
    <file>diagram.js</file>
    <file>dialects.js</file>
    <file>flowchart.js</file>
    <file>formula.js</file>
    <file>label.js</file>
    <file>main.js</file>
    <file>mermaid.js</file>
    <file>refusal.js</file>
    <file>sequence.js</file>
    <file>theme.js</file>

    <!-- From the folder that the option drawing_libraries names. -->
    <file compressed="true">beautiful-mermaid/dist/index.js</file>
    <file compressed="true">elkjs/lib/elk.bundled.js</file>
    <file compressed="true">entities/dist/commonjs/decode.js</file>
    <file compressed="true">entities/dist/commonjs/decode-codepoint.js</file>
    <file compressed="true">entities/dist/commonjs/generated/decode-data-html.js</file>
    <file compressed="true">entities/dist/commonjs/generated/decode-data-xml.js</file>
    <file compressed="true">entities/dist/commonjs/internal/bin-trie-flags.js</file>
    <file compressed="true">entities/dist/commonjs/internal/decode-shared.js</file>
    <file compressed="true">mathjax/es5/adaptors/liteDOM.js</file>
    <file compressed="true">mathjax/es5/core.js</file>
    <file compressed="true">mathjax/es5/input/tex-full.js</file>
    <file compressed="true">mathjax/es5/output/svg.js</file>
    <file compressed="true">mathjax/es5/output/svg/fonts/tex.js</file>
  </gresource>
</gresources>
