unit_tests += [['ui', 'block-views', files('test-block-views.c'), ui_dep]]
unit_tests += [['ui', 'figures', files('test-figures.c'), ui_dep]]
unit_tests += [['ui', 'sidebar-model', files('test-sidebar-model.c'), ui_dep]]

# Not linked whole, so that the fake conversation can take the place of the sync layer.
chat_test_dep = declare_dependency(
  link_with: ui_lib,
  sources: files('ags-test-turns.c'),
  dependencies: ui_deps,
  include_directories: includes,
)
pane_sources = files('ags-fake-conversation.c', 'ags-fake-scrollback.c', 'ags-test-pane.c')

# Each of these may add fakes to the pane, and [name, sources] to the tests that need them all.
pane_tests = []
subdir('composer')
subdir('review')
subdir('search')

unit_tests += [
  ['ui', 'announcer', files('test-announcer.c', 'ags-fake-conversation.c'), chat_test_dep],
  ['ui', 'row-model', files('test-row-model.c'), chat_test_dep],
  ['ui', 'scrolling', files('test-scrolling.c') + pane_sources, chat_test_dep],
  ['ui', 'chat-view', files('test-chat-view.c') + pane_sources, chat_test_dep],
]

foreach pane_test : pane_tests
  unit_tests += [['ui', pane_test[0], pane_test[1] + pane_sources, chat_test_dep]]
endforeach
