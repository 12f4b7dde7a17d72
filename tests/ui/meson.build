unit_tests += [['ui', 'block-views', files('test-block-views.c'), ui_dep]]
unit_tests += [['ui', 'figures', files('test-figures.c'), ui_dep]]
unit_tests += [['ui', 'sidebar-model', files('test-sidebar-model.c'), ui_dep]]

chat_deps = declare_dependency(dependencies: ui_deps, include_directories: includes)
# Not linked whole, so that the fake conversation can take the place of the sync layer.
chat_test_dep = declare_dependency(
  link_with: [static_library('test-turns', 'ags-test-turns.c', dependencies: chat_deps), ui_lib],
  dependencies: chat_deps,
)
pane_sources = files('ags-fake-conversation.c', 'ags-fake-scrollback.c', 'ags-test-pane.c')

# Each of these may add fakes to the pane, and [name, sources] to the tests that need them all.
pane_tests = [['scrolling', files('test-scrolling.c')], ['chat-view', files('test-chat-view.c')]]
pane_tests += [['long-turns', files('test-long-turns.c')]]
pane_tests += [['cards', files('test-cards.c')], ['diff-cards', files('test-diff-cards.c')]]
subdir('composer')
subdir('review')
subdir('search')
subdir('selection')
subdir('window')

unit_tests += [
  ['ui', 'announcer', files('test-announcer.c', 'ags-fake-conversation.c'), chat_test_dep],
  ['ui', 'row-model', files('test-row-model.c'), chat_test_dep],
]

pane_dep = declare_dependency(
  link_whole: static_library('pane', pane_sources, dependencies: chat_deps),
  dependencies: chat_test_dep,
)
foreach pane_test : pane_tests
  unit_tests += [['ui', pane_test[0], pane_test[1], pane_dep]]
endforeach
