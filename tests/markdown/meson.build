markdown_test_deps = [markdown_dep, json_dep, dependency('pango')]

unit_tests += [
  ['markdown', 'blocks', files('test-blocks.c', 'ags-test-markdown.c'), markdown_test_deps],
  ['markdown', 'changes', files('test-changes.c'), diff_dep],
  ['markdown', 'dialect', files('test-dialect.c', 'ags-test-markdown.c'), markdown_test_deps],
  ['markdown', 'diff', files('test-diff.c'), diff_dep],
  ['markdown', 'examples', files('test-examples.c', 'ags-test-markdown.c'), markdown_test_deps],
  ['markdown', 'file-links', files('test-file-links.c'), markdown_test_deps],
  ['markdown', 'maths', files('test-maths.c', 'ags-test-markdown.c'), markdown_test_deps],
  ['markdown', 'making-diffs', files('test-making-diffs.c'), diff_dep],
  ['markdown', 'terminal-text', files('test-terminal-text.c'), markdown_dep],
  ['markdown', 'writing', files('test-writing.c', 'ags-test-markdown.c'), markdown_test_deps],
]
