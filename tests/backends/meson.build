unit_tests += [['backends', 'acp-replay', files('test-acp-replay.c'), backends_dep]]
unit_tests += [['backends', 'opencode', files('test-opencode.c'), backends_dep]]
unit_tests += [['backends', 'qwen', files('test-qwen.c'), backends_dep]]
unit_tests += [['backends', 'hooks', files('test-hooks.c'), backends_dep]]
