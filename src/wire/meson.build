wire_lib = static_library('wire',
  'cyt-address.c',
  'cyt-class-code.c',
  'cyt-connection.c',
  'cyt-line-reader.c',
  'cyt-login-line.c',
  'cyt-message.c',
  'cyt-program.c',
  'cyt-value.c',
  'cyt-value-text.c',
  dependencies: [base_dep, gnutls_dep],
  pic: true,
)
wire_dep = declare_dependency(link_with: wire_lib, dependencies: base_dep)
