unit_tests += [['base', 'bidi', files('test-bidi.c'), model_dep]]
unit_tests += [['base', 'fiber', files('test-fiber.c'), base_dep]]
