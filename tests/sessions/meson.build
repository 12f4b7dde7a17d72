unit_tests += [['sync', 'attention', files('test-attention.c'), test_sync_dep]]
