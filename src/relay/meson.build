# All but main (), so that tests can link it.
relay_lib = static_library('relay',
  'ags-keeper.c',
  'ags-keeper-client.c',
  'ags-keeper-commands.c',
  'ags-keeper-hello.c',
  'ags-keeper-input.c',
  'ags-kept-journal.c',
  'ags-kept-record.c',
  'ags-serve.c',
  'ags-serve-child.c',
  'ags-serve-job.c',
  'ags-serve-login.c',
  'ags-serve-request.c',
  'ags-shelf.c',
  'ags-ward.c',
  dependencies: wire_dep,
)

relay_dep = declare_dependency(link_with: relay_lib, dependencies: wire_dep)

# It is copied to other machines, whose libc may be older, and perhaps over a slow link.
relay_link_args = ['-static', '-s', '-Wl,--gc-sections']
if (get_option('b_sanitize') != 'none' or get_option('fuzzer')
    or not cc.links('int main (void) { return 0; }', args: relay_link_args, name: 'static libc'))
  relay_link_args = []
endif

executable('agent-shell-relay', 'main.c',
  dependencies: relay_dep,
  link_args: relay_link_args,
  install: true,
  install_dir: pkglibexecdir,
)
