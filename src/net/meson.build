net_deps = [base_dep, json_dep, soup_dep]

net_lib = static_library('net',
  'ags-access.c',
  'ags-address.c',
  'ags-certificate.c',
  'ags-connect-frames.c',
  'ags-connect-subscriber.c',
  'ags-connect.c',
  'ags-error.c',
  'ags-http-exchange.c',
  'ags-http-failure.c',
  'ags-http-response.c',
  'ags-http.c',
  'ags-json-parse.c',
  'ags-json.c',
  'ags-line-splitter.c',
  'ags-route.c',
  'ags-rpc.c',
  'ags-sse-parser.c',
  'ags-sse-subscriber.c',
  'ags-web-socket.c',
  dependencies: net_deps,
  include_directories: includes,
)

net_dep = declare_dependency(
  link_with: net_lib,
  dependencies: net_deps,
  include_directories: includes,
)
