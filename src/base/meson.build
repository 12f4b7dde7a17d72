base_deps = [gio_dep, declare_dependency(include_directories: includes)]

base_lib = static_library('base',
  'ags-bidi.c',
  'ags-clock.c',
  'ags-fiber.c',
  'ags-property.c',
  dependencies: base_deps,
)

base_dep = declare_dependency(link_with: base_lib, dependencies: base_deps)
