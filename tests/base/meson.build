unit_tests += [['base', 'fiber', files('test-fiber.c'), base_dep]]
